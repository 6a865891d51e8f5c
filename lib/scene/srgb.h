#pragma once

#include <cmath>

namespace packer {

// What a screen shows for a linear colour value, from 0 to 1 (IEC 61966-2-1).
inline double linear_to_srgb(double value) {
    return value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

}  // namespace packer

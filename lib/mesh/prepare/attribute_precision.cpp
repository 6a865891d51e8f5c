#include "lib/mesh/prepare/attribute_precision.h"

#include <algorithm>
#include <cmath>

namespace packer {
namespace {

uint32_t divisor_of(int bits, double coarseness) {
    constexpr double noise = 1e-6, largest = 1 << 28;
    return uint32_t(std::clamp(std::ceil((std::exp2(bits) - 1) / coarseness - noise), 1.0, largest));
}

}  // namespace

AttributePrecision::AttributePrecision(const MeshOptions& options, const UvStretches& stretches)
    : normal_error(options.normal_error),
      uv_divisors{divisor_of(options.uv_bits, options.uv_coarseness / stretches[0]),
                  divisor_of(options.uv_bits, options.uv_coarseness / stretches[1])},
      color_divisor(divisor_of(options.color_bits, options.color_coarseness)),
      colors_on_screen(!options.fixed.colors),
      skin_bits(options.skin_bits) {}

AttributeLimits AttributePrecision::limits() const {
    return {.normal = normal_error,
            .uvs = {0.5 / uv_divisors[0], 0.5 / uv_divisors[1]},
            .color = 0.5 / color_divisor,
            .color_on_screen = colors_on_screen ? std::optional(1.0 / color_divisor) : std::nullopt,
            .weight = 1 / (std::exp2(skin_bits) - 1)};
}

}  // namespace packer

// How many seeds a slow property test tries.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

namespace packer {

// The usual number, times the environment's PACKER_SEED_FACTOR.
inline uint32_t seed_count(uint32_t usual) {
    const char* factor = std::getenv("PACKER_SEED_FACTOR");
    return factor ? uint32_t(std::ceil(usual * std::stod(factor))) : usual;
}

}  // namespace packer

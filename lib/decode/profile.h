#pragma once

#include <array>

namespace packer {

enum class Profile { min, raw, fast };  // in the order of pk_profile

constexpr std::array profile_names = {"min", "raw", "fast"};

inline const char* name_of(Profile profile) { return profile_names[size_t(profile)]; }

}  // namespace packer

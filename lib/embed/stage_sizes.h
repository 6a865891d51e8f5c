// What each stage adds to a trusted decoder that has the earlier stages of its family: bytes of x86-64 code and tables
// at -Os, after xz. `scripts/decoder_size --update` measures them and rewrites the table.
#pragma once

#include <cstddef>
#include <string_view>

namespace packer {

struct StageSize {
    std::string_view name;
    size_t min, raw;
};

// clang-format off
constexpr StageSize stage_sizes[] = {
    {"container", 0, 0},
};
// clang-format on

}  // namespace packer

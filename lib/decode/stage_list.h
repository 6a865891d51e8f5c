#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/codec/stages.h"

namespace packer {

struct NamedStage {
    uint32_t family, bit;
    std::string_view name;
};

inline pk::Stages stages_of(const pk_file& file) {
    return {{file.stages[0], file.stages[1], file.stages[2], file.stages[3]}};
}

// Family by family, without those that this build lacks.
inline std::vector<NamedStage> list_stages(const pk::Stages& stages) {
    std::vector<NamedStage> list;
    for (uint32_t family = 0; family < pk::family_count; family++) {
        const uint32_t mask = stages.masks[family] & pk::built_stages.masks[family];
        for (uint32_t bit = 0; bit < 32; bit++) {
            if (mask >> bit & 1) list.push_back({family, bit, pk::stage_name(family, bit)});
        }
    }
    return list;
}

inline std::vector<std::string> stage_names(const pk::Stages& stages) {
    std::vector<std::string> names;
    for (const NamedStage& stage : list_stages(stages)) names.emplace_back(stage.name);
    return names;
}

}  // namespace packer

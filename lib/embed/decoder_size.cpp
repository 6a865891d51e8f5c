#include "lib/embed/decoder_size.h"

#include "lib/decode/stage_list.h"
#include "lib/embed/stage_sizes.h"

namespace packer {
namespace {

// For a stage that is newer than the table.
constexpr size_t typical_stage_bytes = 300;

size_t stage_bytes(Profile profile, std::string_view name) {
    for (const StageSize& size : stage_sizes) {
        if (size.name == name) return profile == Profile::min ? size.min : size.raw;
    }
    return typical_stage_bytes;
}

}  // namespace

size_t estimate_decoder_bytes(Profile profile, const pk::Stages& stages) {
    size_t bytes = stage_bytes(profile, "container");
    for (const NamedStage& stage : list_stages(stages)) bytes += stage_bytes(profile, stage.name);
    return bytes;
}

}  // namespace packer

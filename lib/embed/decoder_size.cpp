#include "lib/embed/decoder_size.h"

#include <lzma.h>

#include <algorithm>

#include "lib/base/error.h"
#include "lib/decode/stage_list.h"
#include "lib/embed/stage_sizes.h"

namespace packer {
namespace {

// For a stage that is newer than the table.
constexpr size_t typical_stage_bytes = 300;

size_t stage_bytes(Profile profile, std::string_view name, bool is_constant) {
    for (const StageSize& size : stage_sizes) {
        if (size.name == name) return is_constant ? size.constant : profile == Profile::min ? size.min : size.raw;
    }
    return typical_stage_bytes;
}

// The stages that bring the program's reader, the stack machine and the general mesh maker all but vanish beside
// recipes that are code, and an operator loses only its dispatch. Fitted to the samples, to about a kilobyte.
size_t operator_bytes_as_code(pk::RecipeStage stage, size_t interpreted_bytes) {
    using enum pk::RecipeStage;
    return stage == recipes || stage == shapes || stage == transform ? 50 : interpreted_bytes * 19 / 20;
}

size_t lzma_size(ByteView bytes, uint32_t context_bits) {
    lzma_options_lzma options;
    lzma_lzma_preset(&options, 9 | LZMA_PRESET_EXTREME);
    options.dict_size = uint32_t(std::clamp<size_t>(bytes.size(), LZMA_DICT_SIZE_MIN, options.dict_size));
    options.lc = context_bits;
    options.lp = options.pb = 0;
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN, nullptr}};
    Bytes compressed(lzma_stream_buffer_bound(bytes.size()));
    size_t size = 0;
    if (lzma_raw_buffer_encode(filters, nullptr, bytes.data(), bytes.size(), compressed.data(), &size,
                               compressed.size()) != LZMA_OK)
        throw Error("xz failed");
    return size;
}

}  // namespace

size_t estimate_decoder_bytes(Profile profile, const pk::Stages& stages, const Folded& folded) {
    const bool is_constant[pk::family_count] = {folded.scene, folded.meshes, folded.clips, false};
    size_t bytes = stage_bytes(profile, "container", folded.scene);
    for (const NamedStage& stage : list_stages(stages)) {
        if (folded.binds && stage.name == "derived-binds") continue;
        const size_t whole = stage_bytes(profile, stage.name, is_constant[stage.family]);
        const bool is_code = folded.recipes && stage.family == family_of(pk::RecipeStage::recipes);
        bytes += is_code ? operator_bytes_as_code(pk::RecipeStage(stage.bit), whole) : whole;
    }
    if (profile == Profile::fast && !stages.has(pk::SceneStage::blocks))
        bytes += stage_bytes(profile, "blocks", false);  // which stands for the general container
    if (stages.has(pk::ClipStage::clips) && !folded.vectors) bytes += stage_bytes(profile, "vectors", folded.clips);
    if (stages.has(pk::ClipStage::clips) && folded.rotations) bytes -= stage_bytes(profile, "rotations", folded.clips);
    return bytes;
}

// With the best number of context bits, which matters only where there are few bytes.
size_t size_after_xz(ByteView bytes) {
    constexpr size_t few_bytes = 1 << 18;
    size_t least = lzma_size(bytes, 0);
    for (uint32_t bits = 1; bits <= LZMA_LCLP_MAX && bytes.size() <= few_bytes; bits++)
        least = std::min(least, lzma_size(bytes, bits));
    return least;
}

}  // namespace packer

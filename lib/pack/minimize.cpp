#include "lib/pack/minimize.h"

#include <lzma.h>

#include <algorithm>

#include "lib/base/progress.h"
#include "lib/decode/loaded_file.h"
#include "lib/decode/stage_list.h"
#include "lib/embed/decoder_size.h"

namespace packer {
namespace {

// Without xz's own header, which the executable has anyway.
size_t size_after_xz(ByteView bytes) {
    lzma_options_lzma options;
    lzma_lzma_preset(&options, 9 | LZMA_PRESET_EXTREME);
    options.dict_size = uint32_t(std::clamp<size_t>(bytes.size(), LZMA_DICT_SIZE_MIN, options.dict_size));
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN, nullptr}};
    Bytes compressed(lzma_stream_buffer_bound(bytes.size()));
    size_t size = 0;
    if (lzma_raw_buffer_encode(filters, nullptr, bytes.data(), bytes.size(), compressed.data(), &size,
                               compressed.size()) != LZMA_OK)
        throw Error("xz failed");
    return size;
}

pk::Stages without(pk::Stages stages, const NamedStage& stage) {
    stages.masks[stage.family] &= ~(1u << stage.bit);
    return stages;
}

bool has_stage(const pk::Stages& stages, const NamedStage& stage) {
    return stages.masks[stage.family] >> stage.bit & 1;
}

// The stages that an encoder may do without, heaviest first. Scenes and recipes need nearly all of theirs.
std::vector<NamedStage> removable_stages(Profile profile, const pk::Stages& used) {
    pk::Stages optional = {{0, ~0u, ~0u, 0}};
    optional.add(pk::SceneStage::common_words);
    optional.add(pk::SceneStage::derived_binds);
    optional.remove(pk::MeshStage::meshes);
    optional.remove(pk::MeshStage::lean_meshes);
    optional.remove(pk::MeshStage::fast_meshes);
    optional.remove(pk::ClipStage::clips);
    std::vector<NamedStage> stages = list_stages(used);
    std::erase_if(stages, [&](const NamedStage& stage) { return !has_stage(optional, stage); });
    std::ranges::stable_sort(
        stages, {}, [&](const NamedStage& stage) { return estimate_decoder_bytes(profile, without(used, stage)); });
    return stages;
}

struct Candidate {
    Encoding encoding;
    size_t total = 0;
    pk::Stages used;
};

}  // namespace

TotalSize total_size(ByteView file) {
    const pk_file opened = open_file(file);
    return {opened.profile == PK_RAW ? size_after_xz(file) : file.size(),
            estimate_decoder_bytes(Profile(opened.profile), stages_of(opened))};
}

Encoding minimize_total(const std::function<Bytes(const Encoding&)>& encode, const Encoding& start) {
    const auto weigh = [&](const Encoding& encoding) {
        const Bytes file = encode(encoding);
        return Candidate{encoding, total_size(file).sum(), stages_of(open_file(file))};
    };
    std::optional<Candidate> winner;
    for (const Profile profile : {Profile::min, Profile::raw}) {
        Candidate best = weigh({profile, start.effort, start.allowed});
        const size_t bare_decoder = estimate_decoder_bytes(profile, {});
        if (winner && best.total - estimate_decoder_bytes(profile, best.used) + bare_decoder >= winner->total) continue;
        const std::vector<NamedStage> stages = removable_stages(profile, best.used);
        Progress progress("weighing stages", stages.size());
        for (const NamedStage& stage : stages) {
            if (has_stage(best.used, stage)) {
                const Candidate tried = weigh({profile, start.effort, without(best.encoding.allowed, stage)});
                if (tried.total < best.total) best = tried;
            }
            progress.advance();
        }
        if (!winner || best.total < winner->total) winner = best;
    }
    return winner->encoding;
}

}  // namespace packer

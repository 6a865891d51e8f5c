#include "lib/pack/minimize.h"

#include <algorithm>
#include <bit>

#include "lib/base/progress.h"
#include "lib/container/seal.h"
#include "lib/decode/loaded_file.h"
#include "lib/decode/stage_list.h"
#include "lib/embed/specialise.h"

namespace packer {
namespace {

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
    optional.add(pk::SceneStage::blocks);
    optional.remove(pk::MeshStage::meshes);
    optional.remove(pk::MeshStage::lean_meshes);
    optional.remove(pk::MeshStage::fast_meshes);
    optional.remove(pk::MeshStage::tiny_meshes);
    optional.remove(pk::ClipStage::clips);
    std::vector<NamedStage> stages = list_stages(used);
    std::erase_if(stages, [&](const NamedStage& stage) { return !has_stage(optional, stage); });
    std::ranges::stable_sort(
        stages, {}, [&](const NamedStage& stage) { return estimate_decoder_bytes(profile, without(used, stage)); });
    return stages;
}

struct Candidate {
    Encoding encoding;
    TotalSize size;
    pk::Stages used;
    size_t stored;
};

// The model of `raw` saves about a third of what xz leaves of faces and points, so less data cannot pay for its code.
// It reads some 50 KB of plain bytes in a second, so more would take too long.
constexpr size_t least_modelled_data = 6000, most_modelled_bytes = 128 << 10;

bool may_model(const Candidate& plain) {
    return plain.used.has(pk::MeshStage::tiny_meshes) && plain.encoding.allowed.has(pk::MeshStage::modelled_meshes) &&
           plain.size.data >= least_modelled_data && plain.stored <= most_modelled_bytes;
}

// The model finds many copies by itself, so it is also tried without their stage.
std::vector<Encoding> modelled_encodings(const Candidate& plain) {
    constexpr size_t slots_per_byte = 4;
    Encoding encoding = plain.encoding;
    encoding.mesh_model_slots = uint32_t(std::bit_ceil(slots_per_byte * plain.stored));
    std::vector<Encoding> encodings = {encoding};
    encoding.allowed.remove(pk::MeshStage::patches);
    if (plain.used.has(pk::MeshStage::patches)) encodings.push_back(encoding);
    return encodings;
}

}  // namespace

TotalSize total_size(ByteView file) {
    const pk_file opened = open_file(file);
    if (opened.profile == PK_RAW) return estimate_embedded_size(seal(Bytes(file.begin(), file.end())));
    return {file.size(), estimate_decoder_bytes(Profile(opened.profile), stages_of(opened))};
}

Encoding minimize_total(const std::function<Bytes(const Encoding&)>& encode, const Encoding& start,
                        std::span<const Profile> profiles) {
    const auto weigh = [&](const Encoding& encoding) {
        const Bytes file = encode(encoding);
        return Candidate{encoding, total_size(file), stages_of(open_file(file)), file.size()};
    };
    std::optional<Candidate> winner;
    for (const Profile profile : profiles) {
        Candidate best = weigh({profile, start.effort, start.allowed});
        if (winner && best.size.data / (may_model(best) ? 2 : 1) >= winner->size.sum()) continue;
        const std::vector<NamedStage> stages = removable_stages(profile, best.used);
        Progress progress("weighing stages", stages.size());
        for (const NamedStage& stage : stages) {
            if (has_stage(best.used, stage)) {
                const Candidate tried = weigh({profile, start.effort, without(best.encoding.allowed, stage)});
                if (tried.size.sum() < best.size.sum()) best = tried;
            }
            progress.advance();
        }
        for (const Encoding& modelled : may_model(best) ? modelled_encodings(best) : std::vector<Encoding>()) {
            if (const Candidate tried = weigh(modelled); tried.size.sum() < best.size.sum()) best = tried;
        }
        if (!winner || best.size.sum() < winner->size.sum()) winner = best;
    }
    return winner->encoding;
}

}  // namespace packer

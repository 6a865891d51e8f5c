#include "lib/pack/minimize.h"

#include <algorithm>
#include <bit>

#include "lib/base/progress.h"
#include "lib/container/seal.h"
#include "lib/decode/byte_shares.h"
#include "lib/decode/stage_list.h"
#include "lib/embed/specialise.h"

namespace packer {
namespace {

constexpr uint32_t clip_family = family_of(pk::ClipStage::clips);

pk::Stages without(pk::Stages stages, const NamedStage& stage) {
    stages.masks[stage.family] &= ~(1u << stage.bit);
    return stages;
}

bool has_stage(const pk::Stages& stages, const NamedStage& stage) {
    return stages.masks[stage.family] >> stage.bit & 1;
}

// The stages that an encoder can do without. The others come with what is in the file, or with its profile.
pk::Stages optional_stages() {
    pk::Stages optional = {{0, ~0u, ~0u, 0}};
    using enum pk::MeshStage;
    for (const auto stage : {pk::SceneStage::common_words, pk::SceneStage::derived_binds, pk::SceneStage::blocks})
        optional.add(stage);
    for (const auto stage : {meshes, polygons, attributes, normals, primitives, parts, skins, tangents, morphs,
                             custom_attributes, groups, lists, far_meshes, lean_meshes, fast_meshes, tiny_meshes})
        optional.remove(stage);
    for (const auto stage :
         {pk::ClipStage::clips, pk::ClipStage::key_times, pk::ClipStage::morph_weights, pk::ClipStage::visibility})
        optional.remove(stage);
    return optional;
}

pk::Stages optional_clip_stages() {
    pk::Stages stages = {};
    stages.masks[clip_family] = optional_stages().masks[clip_family];
    return stages;
}

struct Candidate {
    Encoding encoding;
    TotalSize size;
    pk::Stages used;
    Bytes file;

    size_t decoder_bytes_without(const pk::Stages& stages) const {
        pk::Stages rest = used;
        for (const NamedStage& stage : list_stages(stages)) rest = without(rest, stage);
        return estimate_decoder_bytes(encoding.profile, rest);
    }

    // What it would weigh if it could lose the code of these stages, and gain no data by that.
    size_t least_without(const pk::Stages& stages) const {
        return size.sum() - std::min(size.decoder, decoder_bytes_without({}) - decoder_bytes_without(stages));
    }

    // Those of `stages` that it uses, heaviest first.
    std::vector<NamedStage> heaviest_of(const pk::Stages& stages) const {
        std::vector<NamedStage> list = list_stages(used);
        std::erase_if(list, [&](const NamedStage& stage) { return !has_stage(stages, stage); });
        std::ranges::stable_sort(list, {}, [&](const NamedStage& stage) {
            return estimate_decoder_bytes(encoding.profile, without(used, stage));
        });
        return list;
    }
};

void keep_lighter(Candidate& best, Candidate other) {
    if (other.size.sum() < best.size.sum()) best = std::move(other);
}

// The model of `raw` saves about a third of what xz leaves of faces and points, so less data cannot pay for its code.
// It reads some 50 KB of plain bytes in a second, so more would take too long.
constexpr size_t least_modelled_data = 6000, most_modelled_bytes = 128 << 10;

bool may_model(const Candidate& plain) {
    return plain.used.has(pk::MeshStage::tiny_meshes) && plain.encoding.allowed.has(pk::MeshStage::modelled_meshes) &&
           plain.size.data >= least_modelled_data;
}

bool may_fit_curves(const Candidate& plain) {
    return plain.encoding.profile == Profile::raw && plain.used.has(pk::ClipStage::clips);
}

// With the seeds of recipes, and without the clips and images that may be most of a file.
size_t stored_mesh_bytes(const Bytes& draft) {
    const LoadedFile sealed = seal(draft);
    size_t bytes = 0;
    for (const ByteShare& share : inspect_pk(Bytes(sealed.bytes().begin(), sealed.bytes().end())).tree.children)
        bytes += share.kind == "mesh" || share.kind == "recipe" ? share.bytes : 0;
    return bytes;
}

class TotalSearch {
public:
    TotalSearch(const std::function<Bytes(const Encoding&)>& encode, const Encoding& start)
        : encode_(encode), start_(start) {}

    Encoding run() {
        std::vector<Candidate> starts;
        for (const Profile profile : small_profiles) {
            Encoding encoding = start_;
            encoding.profile = profile;
            starts.push_back(weigh(encoding));
        }
        std::ranges::stable_sort(starts, {}, [](const Candidate& start) { return start.size.sum(); });
        Candidate best = refined(starts.front());
        if (least_hope(starts.back()) < best.size.sum()) keep_lighter(best, refined(starts.back()));
        return best.encoding;
    }

private:
    // No other coding of `raw` leaves less than a quarter of its data.
    static size_t least_hope(const Candidate& start) {
        const bool may_recode = may_model(start) || may_fit_curves(start);
        return start.least_without(optional_stages()) - (may_recode ? start.size.data * 3 / 4 : 0);
    }

    Candidate weigh(const Encoding& encoding) const {
        Bytes file = encode_(encoding);
        return {encoding, total_size(file), stages_of(open_file(file)), std::move(file)};
    }

    Candidate refined(Candidate best) const {
        drop_stages(best, optional_stages());
        if (start_.may_remesh) try_source_faces(best);
        if (may_fit_curves(best)) try_fitted_curves(best);
        if (may_model(best)) try_mesh_model(best);
        return best;
    }

    // Tries without each once. Where one goes, another may come into use.
    void drop_stages(Candidate& best, pk::Stages untried) const {
        choose_keys_or_wavelets(best, untried);
        for (auto stages = best.heaviest_of(untried); !stages.empty(); stages = best.heaviest_of(untried)) {
            Progress progress("weighing stages", stages.size());
            for (const NamedStage& stage : stages) {
                if (has_stage(best.used, stage)) {
                    Encoding encoding = best.encoding;
                    encoding.allowed = without(encoding.allowed, stage);
                    untried = without(untried, stage);
                    keep_lighter(best, weigh(encoding));
                }
                progress.advance();
            }
        }
    }

    // Each can stand in for the other, so the first to be tried must not simply lose.
    void choose_keys_or_wavelets(Candidate& best, pk::Stages& untried) const {
        const auto rivals = {pk::ClipStage::curve_keys, pk::ClipStage::wavelet};
        if (!std::ranges::all_of(rivals, [&](auto stage) { return best.used.has(stage) && untried.has(stage); }))
            return;
        const Encoding both = best.encoding;
        for (const pk::ClipStage stage : rivals) {
            Encoding encoding = both;
            encoding.allowed.remove(stage);
            keep_lighter(best, weigh(encoding));
        }
        if (best.encoding != both) return;
        for (const pk::ClipStage stage : rivals) untried.remove(stage);
    }

    // The source's own faces may have copies or a cage that new ones lose, or need fewer stages.
    void try_source_faces(Candidate& best) const {
        Encoding encoding = start_;
        encoding.profile = best.encoding.profile;
        encoding.may_remesh = false;
        try_from(encoding, optional_stages(), best);
    }

    void try_fitted_curves(Candidate& best) const {
        Encoding encoding = best.encoding;
        encoding.allowed.masks[clip_family] = start_.allowed.masks[clip_family];
        encoding.fits_raw_curves = true;
        try_from(encoding, optional_clip_stages(), best);
    }

    void try_from(const Encoding& encoding, const pk::Stages& optional, Candidate& best) const {
        Candidate other = weigh(encoding);
        if (other.least_without(optional) >= best.size.sum()) return;
        drop_stages(other, optional);
        keep_lighter(best, std::move(other));
    }

    // The model finds many copies by itself, so it is also tried without their stage.
    void try_mesh_model(Candidate& best) const {
        constexpr size_t slots_per_byte = 4;
        const size_t stored = stored_mesh_bytes(best.file);
        if (stored < least_modelled_data || stored > most_modelled_bytes) return;
        const bool has_patches = best.used.has(pk::MeshStage::patches);
        Encoding encoding = best.encoding;
        encoding.mesh_model_slots = uint32_t(std::bit_ceil(slots_per_byte * stored));
        keep_lighter(best, weigh(encoding));
        encoding.allowed.remove(pk::MeshStage::patches);
        if (has_patches) keep_lighter(best, weigh(encoding));
    }

    const std::function<Bytes(const Encoding&)>& encode_;
    Encoding start_;
};

}  // namespace

TotalSize total_size(ByteView file) { return estimate_embedded_size(seal(Bytes(file.begin(), file.end()))).size; }

Encoding minimize_total(const std::function<Bytes(const Encoding&)>& encode, const Encoding& start) {
    return TotalSearch(encode, start).run();
}

}  // namespace packer

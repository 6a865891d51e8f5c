#include "lib/anim/plan_clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "lib/anim/encode_clip.h"
#include "lib/anim/references.h"
#include "lib/anim/switches.h"
#include "lib/base/parallel.h"
#include "lib/base/progress.h"
#include "lib/base/too_fine.h"
#include "lib/container/write.h"
#include "lib/decode/loaded_file.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

using pk::ClipStage;

// The stored nodes as the runtime will have them. The loader's rounding of a rotation shows at the end of a long lever.
LoadedFile load_skeleton(const Scene& source, const std::vector<Node>& stored_nodes, const Encoding& encoding) {
    Scene skeleton;
    for (size_t index = 0; index < stored_nodes.size(); index++) {
        const Node& node = stored_nodes[index];
        skeleton.nodes.push_back({.parent = node.parent,
                                  .rest = node.rest,
                                  .matrix = node.matrix,
                                  .weights = rest_weights(source, source.nodes[index])});
    }
    return LoadedFile(write_pk(skeleton, {}, encoding));
}

std::vector<Node> nodes_of(const LoadedFile& skeleton) {
    std::vector<Node> nodes = unpack(skeleton).nodes;
    for (Node& node : nodes) node.rest.rotation = glm::normalize(node.rest.rotation);
    return nodes;
}

// Names the clip that is farthest from what floats can hold, so that one loosening is enough for all.
TooFine too_fine(const anim::Job& job, const pk_scene& stored_scene) {
    std::vector<ClipError> errors(job.source.clips.size());
    parallel_for(errors.size(), [&](size_t clip) { errors[clip] = anim::least_error(job, stored_scene, clip); });
    const ClipError worst = std::ranges::max(errors, {}, &ClipError::share);
    const double excess = worst.share / anim::passing_share;
    return {
        fmt::format("the error asked for is finer than 32-bit floats can hold: in clip \"{}\" at {:g} s, node \"{}\" "
                    "stays {:.3g} times as far off",
                    job.source.clips[worst.clip].name, worst.time, job.source.nodes[worst.node].name, excess),
        excess};
}

// `fast` loads its clips one by one, and links would upset the rounding of its frames.
// `raw` is for the least decoder, so it has no model but the samples, unless the others have been found to pay.
Encoding with_profile_stages(Encoding encoding) {
    if (encoding.profile == Profile::min || encoding.fits_raw_curves) return encoding;
    encoding.allowed.remove(ClipStage::clip_links);
    encoding.allowed.remove(ClipStage::curve_links);
    if (encoding.profile == Profile::fast) return encoding;
    for (const ClipStage stage :
         {ClipStage::curve_keys, ClipStage::wavelet, ClipStage::corrections, ClipStage::holds}) {
        encoding.allowed.remove(stage);
    }
    return encoding;
}

// Groups of clips, each of which refers only to those in the groups before it.
std::vector<std::vector<size_t>> waves_of(std::span<const anim::References> references) {
    std::vector<std::vector<size_t>> waves;
    std::vector<size_t> wave_of(references.size());
    for (size_t clip = 0; clip < references.size(); clip++) {
        size_t& wave = wave_of[clip];
        if (references[clip].base) wave = wave_of[clip - references[clip].base] + 1;
        for (const uint32_t back : references[clip].shapes) wave = std::max(wave, wave_of[clip - back] + 1);
        waves.resize(std::max(waves.size(), wave + 1));
        waves[wave].push_back(clip);
    }
    return waves;
}

}  // namespace

std::vector<Item> plan_clips(const Scene& source, const std::vector<Node>& stored_nodes, const ClipLimits& limits,
                             const Encoding& encoding) {
    const size_t count = source.clips.size();
    if (count == 0) return {};
    const LoadedFile skeleton = load_skeleton(source, stored_nodes, encoding);
    const std::vector<Node> nodes = nodes_of(skeleton);
    const anim::Job job = {source, nodes, limits, with_profile_stages(encoding),
                           anim::choose_steps(source, nodes, limits)};

    std::vector<anim::Draft> drafts(count);
    parallel_for(count, [&](size_t clip) { drafts[clip] = anim::draft_clip(job, clip, {job.steps}); });
    const std::vector<anim::References> references =
        job.allows(ClipStage::clip_links) ? anim::choose_references(drafts) : std::vector<anim::References>(count);

    std::vector<std::shared_ptr<const anim::ClipPlan>> plans(count);
    std::atomic<bool> is_too_fine = false;
    Progress progress("clips", count);
    for (const std::vector<size_t>& wave : waves_of(references)) {
        parallel_for(wave.size(), [&](size_t index) {
            if (is_too_fine) return;
            const size_t clip = wave[index];
            anim::EarlierClips earlier;
            if (const uint32_t back = references[clip].base) earlier.base = {back, plans[clip - back].get()};
            for (const uint32_t back : references[clip].shapes)
                earlier.shapes.push_back({back, plans[clip - back].get()});
            plans[clip] = anim::encode_clip(job, skeleton.scene(), clip, std::move(drafts[clip]), earlier);
            if (!plans[clip]) is_too_fine = true;
            progress.advance();
        });
        if (is_too_fine) throw too_fine(job, skeleton.scene());
    }

    std::vector<Item> items;
    for (size_t clip = 0; clip < count; clip++) {
        const auto switches = anim::plan_switches(source.clips[clip], stored_nodes, plans[clip]->grid);
        items.push_back(anim::item_of(source.clips[clip], plans[clip], switches));
    }
    return items;
}

}  // namespace packer

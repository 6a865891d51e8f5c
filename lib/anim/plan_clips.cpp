#include "lib/anim/plan_clips.h"

#include <algorithm>

#include "lib/anim/encode_clip.h"
#include "lib/anim/references.h"
#include "lib/base/parallel.h"
#include "lib/base/progress.h"

namespace packer {
namespace {

using pk::ClipStage;

// The stored nodes as the runtime will have them, in floats.
class StoredSkeleton {
public:
    StoredSkeleton(const Scene& source, std::vector<Node> stored_nodes) : nodes(std::move(stored_nodes)) {
        for (size_t index = 0; index < nodes.size(); index++) {
            pk_node& node = loaded_.emplace_back();
            node.parent = nodes[index].parent;
            node.item = -1;
            round_transform(nodes[index].rest, node);
            if (const std::optional<Mat4>& matrix = nodes[index].matrix) {
                std::vector<float>& values = arrays_.emplace_back();
                for (int i = 0; i < 16; i++) values.push_back(float((*matrix)[i / 4][i % 4]));
                node.matrix = values.data();
            }
            const std::vector<double>& weights = nodes[index].weights = rest_weights(source, source.nodes[index]);
            nodes[index].mesh = -1;
            node.weights = arrays_.emplace_back(weights.begin(), weights.end()).data();
            node.weight_count = uint32_t(weights.size());
        }
        scene.nodes = loaded_.data();
        scene.node_count = uint32_t(loaded_.size());
    }

    std::vector<Node> nodes;
    pk_scene scene = {};

private:
    static void round_transform(const Transform& rest, pk_node& node) {
        const Quat& q = rest.rotation;
        std::ranges::copy(std::array{float(q.x), float(q.y), float(q.z), float(q.w)}, node.rest.rotation);
        for (int axis = 0; axis < 3; axis++) {
            node.rest.translation[axis] = float(rest.translation[axis]);
            node.fine_translation[axis] = float(rest.translation[axis] - node.rest.translation[axis]);
            node.rest.scale[axis] = float(rest.scale[axis]);
        }
    }

    std::vector<pk_node> loaded_;
    std::vector<std::vector<float>> arrays_;
};

// `fast` loads its clips one by one, and links would upset the rounding of its frames.
// `raw` is for the least decoder, so it has no model but the samples.
Encoding with_profile_stages(Encoding encoding) {
    if (encoding.profile == Profile::min) return encoding;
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
    const StoredSkeleton skeleton(source, stored_nodes);
    const anim::Job job = {source, skeleton.nodes, limits, with_profile_stages(encoding),
                           anim::choose_steps(source, skeleton.nodes, limits)};

    std::vector<anim::Draft> drafts(count);
    parallel_for(count, [&](size_t clip) { drafts[clip] = anim::draft_clip(job, clip, {}); });
    const std::vector<anim::References> references =
        job.allows(ClipStage::clip_links) ? anim::choose_references(drafts) : std::vector<anim::References>(count);

    std::vector<std::shared_ptr<const anim::ClipPlan>> plans(count);
    Progress progress("clips", count);
    for (const std::vector<size_t>& wave : waves_of(references)) {
        parallel_for(wave.size(), [&](size_t index) {
            const size_t clip = wave[index];
            anim::EarlierClips earlier;
            if (const uint32_t back = references[clip].base) earlier.base = {back, plans[clip - back].get()};
            for (const uint32_t back : references[clip].shapes)
                earlier.shapes.push_back({back, plans[clip - back].get()});
            plans[clip] = anim::encode_clip(job, skeleton.scene, clip, std::move(drafts[clip]), earlier);
            progress.advance();
        });
    }

    std::vector<Item> items;
    for (size_t clip = 0; clip < count; clip++) items.push_back(anim::item_of(source.clips[clip], plans[clip]));
    return items;
}

}  // namespace packer

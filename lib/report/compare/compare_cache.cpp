#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <numeric>
#include <set>

#include "lib/anim/select.h"
#include "lib/pack/presets.h"
#include "lib/reduce/morph_frames.h"
#include "lib/report/compare/byte_codecs.h"
#include "lib/report/compare/methods.h"
#include "lib/report/compare/played_error.h"
#include "lib/scene/caches.h"

namespace packer {
namespace {

// Only what the baselines store too: the meshes that caches move, under nodes that stand still.
void keep_only_caches(Scene& scene) {
    std::set<int> moved;
    for (Clip& clip : scene.clips) {
        std::erase_if(clip.channels, [](const Channel& channel) { return channel.property != Property::vertices; });
        for (const Channel& channel : clip.channels) moved.insert(channel.node);
    }
    std::erase_if(scene.clips, [](const Clip& clip) { return clip.channels.empty(); });
    std::vector<Mesh> meshes;
    std::map<int, int> places;
    for (int index = 0; Node & node : scene.nodes) {
        node.skin = -1;
        if (!moved.contains(index++)) node.mesh = -1, node.weights.clear();
        if (node.mesh < 0) continue;
        const auto [place, is_new] = places.try_emplace(node.mesh, int(meshes.size()));
        if (is_new) meshes.push_back(std::move(scene.meshes[node.mesh]));
        node.mesh = place->second;
    }
    for (Mesh& mesh : meshes) {
        for (Primitive& primitive : mesh.primitives) primitive.attributes.clear();
    }
    scene.meshes = std::move(meshes);
    scene.skins.clear();
}

// In world space, for each take of each cache.
std::vector<PointFrames> frames_in_world(Scene scene) {
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    std::vector<PointFrames> all;
    for (const Cache& cache : take_out_caches(scene)) {
        for (const Cache::Take& take : cache.takes) {
            PointFrames frames;
            for (size_t key = 0; key < take.times().size(); key++) {
                for (const Channel& channel : take.channels) {
                    for (size_t width = channel.width(), at = key * width; at < (key + 1) * width; at += 3)
                        frames.places.push_back(
                            transform_point(world[channel.node], glm::make_vec3(&channel.values[at])));
                }
            }
            frames.point_count = frames.places.size() / take.times().size();
            if (frames.point_count > 0) all.push_back(std::move(frames));
        }
    }
    return all;
}

Trial cache_baseline_trial(const Method& method, const std::vector<PointFrames>& takes, double error) {
    Trial trial{method.name};
    size_t count = 0;
    for (const PointFrames& frames : takes) {
        const CodedFrames coded = method.code_frames(frames, 2 * error / std::numbers::sqrt3);
        trial.bytes += coded.bytes;
        trial.decode_seconds += coded.decode_seconds;
        for (size_t at = 0; at < frames.places.size(); at++, count++) {
            const double gap = glm::distance(frames.places[at], coded.decoded[at]);
            trial.error.worst = std::max(trial.error.worst, gap);
            trial.error.mean += gap;
        }
    }
    trial.error.mean /= double(count);
    return trial;
}

// Of starting each player, and playing each frame in turn without normals.
double time_playing(const LoadedFile& file, const Scene& source) {
    std::vector<const pk_clip*> clips;
    for (const pk_item& item : std::span(file.scene().items, file.scene().item_count)) {
        if (item.clip) clips.push_back(item.clip);
    }
    std::vector<float> positions;
    return time_decoding([&] {
        for (uint32_t index = 0; index < cache_count(file); index++) {
            const CachePlayer player(file, index);
            positions.resize(3 * size_t(player.get().vertex_count));
            for (size_t clip = 0; clip < clips.size(); clip++) {
                for (const double time : source.clips[clip].channels.front().times)
                    pk_play(&player.get(), clips[clip], float(time), PK_CLAMP, positions.data(), nullptr);
            }
        }
    });
}

}  // namespace

std::optional<Comparison> compare_cache(Scene scene, const CompareOptions& options) {
    if (scene.clips.empty() || !(options.as_cache || has_caches(scene))) return std::nullopt;
    const double error = options.anim.error_or_default().resolve(clip_scene_size(scene), scene.unit);
    scene.clips = select_clips(scene.clips, options.anim);
    const bool was_morphed = options.as_cache && morph_frames_to_caches(scene, nullptr);
    keep_only_caches(scene);
    const std::vector<PointFrames> takes = frames_in_world(scene);
    if (takes.empty()) return std::nullopt;

    Comparison comparison{.subject = Subject::cache, .unit = scene.unit, .counted_noun = "frame", .error_asked = error};
    for (const PointFrames& frames : takes) {
        comparison.count += frames.places.size() / frames.point_count;
        comparison.raw_bytes += frames.places.size() * sizeof(glm::vec3);
    }
    std::vector<size_t> clips(scene.clips.size());
    std::iota(clips.begin(), clips.end(), 0);
    run_methods(comparison, options, [&](const Method& method, double coarseness, Illustrations* illustrations) {
        if (!method.profile) return cache_baseline_trial(method, takes, error * coarseness);
        const Bytes bytes = compress_cache(scene, error * coarseness, was_morphed, {*method.profile, options.effort});
        const LoadedFile file(bytes);
        PlayedError played = measure_played(scene, file, unpack(file), clips);
        if (illustrations) {
            illustrations->tree = inspect_pk(bytes).tree;
            for (const size_t clip : clips)
                illustrations->clips.push_back({scene.clips[clip].name, std::move(played.over_time[clip])});
        }
        return Trial{method.name, bytes.size(), played.distance, time_loading(bytes) + time_playing(file, scene)};
    });
    return comparison;
}

}  // namespace packer

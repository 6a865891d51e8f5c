#include "lib/measure/cache_error.h"

#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "formats/codec/cache/header.h"
#include "lib/base/error.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

std::vector<Mat4> world_at(const Player& player, double time) {
    Pose pose;
    player.sample(time, pose);
    return world_matrices(player.nodes, pose.transforms);
}

double stretch_of(const Stance& stance) {
    double stretch = stance.joints.empty() ? largest_stretch(Mat3(stance.world)) : 0;
    for (const Mat4& joint : stance.joints) stretch = std::max(stretch, largest_stretch(Mat3(joint)));
    return stretch;
}

// The stances of a scene's nodes at one time. Many nodes may have one skin.
class NodeStances {
public:
    struct Stretched {
        Stance stance;
        double stretch = 0;
    };

    NodeStances(const Scene& scene, std::vector<Mat4> world) : scene_(scene), world_(std::move(world)) {}

    const Stretched& of(int node, int skin) {
        if (skin >= 0 && skin == skin_) return last_;
        skin_ = skin;
        last_.stance = skin < 0 ? Stance{world_[node]} : stance_of(scene_, {node, scene_.nodes[node].mesh}, world_);
        last_.stretch = stretch_of(last_.stance);
        return last_;
    }

private:
    const Scene& scene_;
    std::vector<Mat4> world_;
    int skin_ = -1;
    Stretched last_;
};

// For each time of the file, that of the source.
std::map<float, double> times_to_measure(const Cache::Take& take, const Clip& clip, bool between_frames) {
    std::map<float, double> times;
    if (between_frames) {
        Clip keys = {.channels = {{.times = take.times()}}};
        for (const Channel& channel : clip.channels) keys.channels.push_back({.times = channel.times});
        for (const double time : measured_times(keys)) times[float_time(time)] = float_time(time);
    }
    const std::vector<float> stored = stored_times(take);
    for (size_t frame = 0; frame < stored.size(); frame++) times[stored[frame]] = take.times()[frame];
    return times;
}

}  // namespace

std::vector<float> stored_times(const Cache::Take& take) {
    const std::vector<double>& times = take.times();
    std::vector<float> stored(times.size());
    const double rate = double(times.size() - 1) / (times.back() - times.front());
    const auto is_near = [](float own, double time) {
        return std::abs(own - time) <= 2 * std::numeric_limits<float>::epsilon() * std::abs(time);
    };
    for (const double tried : {std::round(rate), rate}) {
        // A step must not come before that of the clip's joints.
        if (!std::isnormal(tried) || take.interpolation() == Interpolation::step) continue;
        const pk::cache::Timeline even = {float(times.front()), float(tried)};
        for (uint32_t frame = 0; frame < stored.size(); frame++) stored[frame] = even.time_of(frame);
        if (std::ranges::equal(stored, times, is_near)) return stored;
    }
    std::ranges::transform(times, stored.begin(), float_time);
    return stored;
}

CachedVertices::CachedVertices(const Verification& subject, const DecodedFile& file, const Cache& cache,
                               size_t found_skins)
    : subject_(subject), file_(file), cache_(cache), found_skins_(int(found_skins)) {
    for (const int node : cache.nodes) trace_node(subject.offsets.first_node + node);
}

void CachedVertices::trace_node(int node) {
    const int item = file_.loaded.nodes[node].item;
    if (item < 0) return;
    const MeshTrace& trace = *subject_.trace;
    const pk_primitive* stored = file_.loaded.items[item].mesh->primitives;
    const Primitive* decoded = file_.scene.meshes[file_.scene.nodes[node].mesh].primitives.data();
    for (const BatchTrace& batch : trace.shapes[trace.items[item - subject_.offsets.first_item].shape]) {
        finest_error_ = std::min(finest_error_, std::ranges::min(batch.errors));
        for (const std::vector<uint32_t>& sources : batch.vertices) {
            parts_.push_back({stored++, uint32_t(node), uint32_t(origins_.size())});
            origins_.resize(origins_.size() + decoded->positions.size());
            const std::span own = std::span(origins_).last(decoded->positions.size());
            for (const VertexPair& pair : pair_vertices(*decoded++, sources)) {
                const std::vector<uint32_t>& points = batch.source.cache_points;
                if (own[pair.decoded].primitive && points[own[pair.decoded].vertex] != points[pair.source])
                    throw Error("internal error: vertices that a geometry cache parts were welded");
                own[pair.decoded] = {&batch.source, pair.source};
            }
        }
    }
}

double CachedVertices::aim(const Cache::Take& take, double time, float stored_time,
                           const std::function<void(size_t, const Aim&)>& visit) const {
    const Scene& source = subject_.source;
    const pk_clip& clip = *file_.loaded.items[subject_.offsets.first_clip_item + take.clip].clip;
    NodeStances ours(source, world_matrices(source.nodes, sample_pose(source.nodes, source.clips[take.clip], time)));
    NodeStances theirs(file_.scene, world_at(play(file_.loaded, clip), stored_time));
    double stretch = 0;
    auto part = parts_.begin();
    for (const Channel& channel : take.channels) {
        const int node = subject_.offsets.first_node + channel.node, skin = source.nodes[channel.node].skin;
        if (part == parts_.end() || int(part->node) != node) continue;
        std::vector<double> points(channel.width());
        sample_channel(channel, time, points);
        const Stance& own = ours.of(channel.node, skin < found_skins_ ? skin : -1).stance;
        const NodeStances::Stretched& other = theirs.of(node, file_.scene.nodes[node].skin);
        stretch = std::max(stretch, other.stretch);
        for (const Primitive& primitive : file_.scene.meshes[file_.scene.nodes[node].mesh].primitives) {
            for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
                const Origin& origin = origins_[part->first_vertex + vertex];
                if (!origin.primitive) continue;  // it is in no face
                const Vec3 point = glm::make_vec3(&points[3 * size_t(origin.primitive->cache_points[origin.vertex])]);
                visit(part->first_vertex + vertex,
                      {primitive.positions[vertex], other.stance.matrix_of(primitive, vertex),
                       transform_point(own.matrix_of(*origin.primitive, origin.vertex), point), point});
            }
            ++part;
        }
    }
    return stretch;
}

double CachedVertices::measure(const CachePlayer* player, bool between_frames) const {
    double worst = 0;
    std::vector<glm::vec3> played(count());
    for (const Cache::Take& take : cache_.takes) {
        const pk_clip* clip = file_.loaded.items[subject_.offsets.first_clip_item + take.clip].clip;
        const auto measure_at = [&](double time, float stored_time) {
            if (player) pk_play(&player->get(), clip, stored_time, PK_CLAMP, &played.data()->x, nullptr);
            aim(take, time, stored_time, [&](size_t vertex, const Aim& aim) {
                const double gap =
                    glm::distance(aim.wanted, player ? Vec3(played[vertex]) : transform_point(aim.matrix, aim.rest));
                worst = std::isnan(gap) ? INFINITY : std::max(worst, gap);
            });
        };
        for (const auto& [stored_time, time] : times_to_measure(take, subject_.source.clips[take.clip], between_frames))
            measure_at(time, stored_time);
    }
    return worst;
}

}  // namespace packer

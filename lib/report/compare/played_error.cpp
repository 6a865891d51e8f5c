#include "lib/report/compare/played_error.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "lib/base/error.h"
#include "lib/decode/cache_player.h"
#include "lib/measure/nearest_points.h"
#include "lib/scene/posing.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

// The vertices of all instances of a scene, in world space.
class ShownVertices {
public:
    // Moves the vertices of a node's primitive, in world space, or returns false to leave them to its stance.
    using Mover = std::function<bool(int node, size_t primitive, const Stance&, std::span<Vec3>)>;

    explicit ShownVertices(const Scene& scene) : scene_(scene), instances_(instances_of(scene)) {
        for (const Node& node : scene.nodes)
            first_weights_.push_back(first_weights_.back() + weight_count(scene, node));
        for (const Mesh& mesh : scene.meshes) {
            moving_.emplace_back();
            for (const Primitive& primitive : mesh.primitives) {
                MovingVertices& own = moving_.back().emplace_back();
                for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) own.add(primitive, vertex);
            }
        }
    }

    std::vector<Vec3> at_rest() const { return place(world_matrices(scene_.nodes), {}, {}); }

    std::vector<Vec3> at(const Player& player, double time, const Mover& mover) const {
        Pose pose;
        player.sample(time, pose);
        return place(world_matrices(player.nodes, pose.transforms), pose.weights, mover);
    }

    // The places of those that a face uses.
    std::vector<size_t> used() const {
        std::vector<size_t> places;
        size_t first = 0;
        for (const Instance& instance : instances_) {
            for (const Primitive& primitive : scene_.meshes[instance.mesh].primitives) {
                for (const uint32_t vertex : std::set(primitive.indices.begin(), primitive.indices.end()))
                    places.push_back(first + vertex);
                first += primitive.positions.size();
            }
        }
        return places;
    }

private:
    std::vector<Vec3> place(const std::vector<Mat4>& world, std::span<const double> weights, const Mover& mover) const {
        std::vector<Vec3> places;
        for (const Instance& instance : instances_) {
            const size_t node = size_t(instance.node);
            const auto own = weights.empty() || instance.node < 0
                                 ? std::span<const double>()
                                 : weights.first(first_weights_[node + 1]).subspan(first_weights_[node]);
            const Stance stance = stance_of(scene_, instance, world, own);
            for (size_t index = 0; index < moving_[instance.mesh].size(); index++) {
                const MovingVertices& vertices = moving_[instance.mesh][index];
                places.resize(places.size() + vertices.positions.size());
                const std::span added = std::span(places).last(vertices.positions.size());
                if (mover && mover(instance.node, index, stance, added)) continue;
                for (size_t vertex = 0; vertex < added.size(); vertex++) added[vertex] = stance.place(vertices, vertex);
            }
        }
        return places;
    }

    const Scene& scene_;
    std::vector<Instance> instances_;
    std::vector<size_t> first_weights_ = {0};
    std::vector<std::vector<MovingVertices>> moving_;  // by mesh and primitive
};

std::vector<Vec3> source_vertices(const Scene& scene, const ShownVertices& shown, const Clip& clip, double time) {
    std::map<int, std::vector<double>> frames;
    for (const Channel& channel : clip.channels) {
        if (channel.property != Property::vertices) continue;
        sample_channel(channel, time, frames[channel.node] = std::vector<double>(channel.width()));
    }
    return shown.at(play(scene, clip), time, [&](int node, size_t index, const Stance& stance, std::span<Vec3> places) {
        const auto frame = frames.find(node);
        if (frame == frames.end()) return false;
        const Primitive& primitive = scene.meshes[scene.nodes[node].mesh].primitives[index];
        for (size_t vertex = 0; vertex < places.size(); vertex++) {
            const Vec3 point = glm::make_vec3(&frame->second[3 * size_t(primitive.cache_points[vertex])]);
            places[vertex] = transform_point(stance.matrix_of(primitive, vertex), point);
        }
        return true;
    });
}

// A file's vertices, with those of its caches from the runtime's players.
class FileVertices {
public:
    FileVertices(const LoadedFile& file, const Scene& decoded) : scene_(file.scene()), shown_(decoded) {
        for (uint32_t index = 0, count = cache_count(file); index < count; index++) players_.emplace_back(file, index);
        for (uint32_t item = 0; item < scene_.item_count; item++) {
            if (scene_.items[item].kind == PK_CLIP) clip_items_.push_back(item);
        }
    }

    std::vector<Vec3> at_rest() const { return shown_.at_rest(); }

    // The times of a clip's frames, rising.
    std::set<float> frame_times(size_t clip) const {
        std::set<float> times;
        for (const CachePlayer& player : players_) {
            for (const pk_take& take : player.takes()) {
                for (uint32_t frame = 0; take.clip == clip_items_[clip] && frame < take.frame_count; frame++)
                    times.insert(pk_frame_time(&player.get(), take.first_frame + frame));
            }
        }
        return times;
    }

    std::vector<Vec3> at(size_t clip, float time) const {
        const pk_clip& stored = *scene_.items[clip_items_[clip]].clip;
        std::vector<std::vector<glm::vec3>> played;
        std::map<int, std::vector<const glm::vec3*>> of_nodes;  // for each primitive
        for (const CachePlayer& player : players_) {
            glm::vec3* positions = played.emplace_back(player.get().vertex_count).data();
            pk_play(&player.get(), &stored, time, PK_CLAMP, reinterpret_cast<float*>(positions), nullptr);
            for (const pk_cache_part& part : player.parts())
                of_nodes[int(part.node)].push_back(positions + part.first_vertex);
        }
        return shown_.at(play(scene_, stored), time,
                         [&](int node, size_t index, const Stance&, std::span<Vec3> places) {
                             const auto parts = of_nodes.find(node);
                             if (parts != of_nodes.end())
                                 std::copy_n(parts->second[index], places.size(), places.begin());
                             return parts != of_nodes.end();
                         });
    }

private:
    const pk_scene& scene_;
    ShownVertices shown_;
    std::vector<CachePlayer> players_;
    std::vector<uint32_t> clip_items_;
};

// One time of one clip of the source, and that time as the file has it.
struct PlayedMoment {
    size_t clip;
    double time;
    float stored_time;
};

void add_played_moments(const Clip& clip, size_t index, const std::set<float>& frames,
                        std::vector<PlayedMoment>& moments) {
    constexpr double slack = 4 * std::numeric_limits<float>::epsilon();  // between a frame's time and its stored one
    std::set<double> times;
    for (const Channel& channel : clip.channels) {
        if (channel.property == Property::vertices) times.insert(channel.times.begin(), channel.times.end());
    }
    const bool has_frames = !times.empty();
    for (const double time : has_frames ? std::vector(times.begin(), times.end()) : measured_times(clip)) {
        const double reach = slack * std::abs(time);
        auto frame = frames.find(float_time(time));
        if (frame == frames.end()) frame = frames.lower_bound(float(time - reach));
        if (frame != frames.end() && *frame <= time + reach) {
            moments.push_back({index, time, *frame});
        } else {
            moments.push_back({index, has_frames ? time : float_time(time), float_time(time)});
        }
    }
}

// A vertex of the file that may be what became of one of the source.
struct PlayedCandidate {
    uint32_t vertex;
    double worst_square = 0;
};

// Pieces that part later may have any number of vertices at one place, so it is places that are counted.
std::vector<PlayedCandidate> candidates_near(const NearestPoints& nearest, const Vec3& position) {
    constexpr size_t places = 5, most = 1024;
    for (size_t count = 2 * places;; count *= 2) {
        const std::vector<NearestPoints::Found> found = nearest.around(position, count);
        std::vector<PlayedCandidate> candidates;
        for (size_t rank = 0, passed = 0; rank < found.size(); rank++) {
            if (rank > 0 && found[rank].distance > found[rank - 1].distance && ++passed == places) return candidates;
            candidates.push_back({found[rank].index});
        }
        if (found.size() < count || count >= most) return candidates;
    }
}

double played_gap_square(const Vec3& a, const Vec3& b) {
    const double square = glm::dot(a - b, a - b);
    return std::isnan(square) ? INFINITY : square;
}

}  // namespace

PlayedError measure_played(const Scene& source, const LoadedFile& file, const Scene& decoded,
                           const std::vector<size_t>& clips) {
    const ShownVertices ours(source);
    const FileVertices theirs(file, decoded);
    const std::vector<size_t> used = ours.used();
    std::vector<PlayedMoment> moments;
    for (size_t clip = 0; clip < clips.size(); clip++)
        add_played_moments(source.clips[clip], clip, theirs.frame_times(clips[clip]), moments);
    const auto vertices_at = [&](const PlayedMoment& moment) {
        return std::pair(source_vertices(source, ours, source.clips[moment.clip], moment.time),
                         theirs.at(clips[moment.clip], moment.stored_time));
    };

    const std::vector<Vec3> our_rest = ours.at_rest(), their_rest = theirs.at_rest();
    if (their_rest.empty()) throw Error("it shows no mesh");
    const NearestPoints nearest(their_rest);
    std::vector<std::vector<PlayedCandidate>> candidates;
    candidates.reserve(used.size());
    for (const size_t vertex : used) candidates.push_back(candidates_near(nearest, our_rest[vertex]));
    for (const PlayedMoment& moment : moments) {
        const auto [wanted, got] = vertices_at(moment);
        for (size_t own = 0; own < used.size(); own++) {
            for (PlayedCandidate& each : candidates[own])
                each.worst_square = std::max(each.worst_square, played_gap_square(wanted[used[own]], got[each.vertex]));
        }
    }
    for (auto& own : candidates) own = {std::ranges::min(own, {}, &PlayedCandidate::worst_square)};

    PlayedError error;
    error.over_time.resize(clips.size());
    for (const PlayedMoment& moment : moments) {
        const auto [wanted, got] = vertices_at(moment);
        ErrorAtTime& now = error.over_time[moment.clip].emplace_back(ErrorAtTime{moment.time});
        for (size_t own = 0; own < used.size(); own++) {
            const double gap = std::sqrt(played_gap_square(wanted[used[own]], got[candidates[own].front().vertex]));
            now.worst = std::max(now.worst, gap);
            now.mean += gap / double(used.size());
        }
        error.distance.mean += now.mean / double(moments.size());
        if (now.worst <= error.distance.worst) continue;
        error.distance.worst = now.worst;
        error.clip = moment.clip;
        error.time = moment.time;
    }
    return error;
}

}  // namespace packer

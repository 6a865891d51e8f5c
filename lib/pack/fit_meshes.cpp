#include "lib/pack/fit_meshes.h"

#include <algorithm>

#include "lib/mesh/prepare/predict_rounding.h"

namespace packer {
namespace {

constexpr int most_skin_bits = 16;

bool deforms_at_rest(const Scene& scene) {
    const auto has_weight = [](const Mesh& mesh) { return std::ranges::any_of(mesh.targets, &MorphTarget::weight); };
    return !scene.skins.empty() || std::ranges::any_of(scene.meshes, has_weight) ||
           !std::ranges::all_of(scene.nodes, [](const Node& node) { return node.weights.empty(); });
}

bool bound_by_clips(const std::vector<MeshRoom>& rooms) {
    return std::ranges::any_of(rooms, [](const MeshRoom& room) { return room.error_in_clips.has_value(); });
}

// What rounding alone does to each mesh, at rest and at some times of each clip.
PosedErrors rounding_errors(const Scene& scene, const std::vector<MeshRoom>& rooms, const MeshOptions& options) {
    constexpr size_t times_in_all = 400, least_times_per_clip = 4;
    PredictedRounding rounded = predict_rounding(scene, options);
    const PosedMeasure measure(scene, rounded.scene, std::move(rounded.pairs), std::move(rounded.vertices));
    PosedErrors errors = measure.at_rest();
    if (!bound_by_clips(rooms)) return errors;
    for (const Clip& clip : scene.clips) {
        const size_t times = least_times_per_clip + times_in_all / scene.clips.size();
        const PosedErrors found = measure.in_clip(clip, play(rounded.scene, clip), times);
        for (size_t mesh = 0; mesh < errors.size(); mesh++) {
            const double distance = found[mesh].distance;
            if (const std::optional<double> error = rooms[mesh].error_in_clips)
                errors[mesh].add({distance, distance / *error});
        }
    }
    return errors;
}

// By how many times the worst mesh is past its room.
double excess_of(const PosedErrors& errors, const std::vector<MeshRoom>& rooms) {
    double excess = 0;
    for (size_t mesh = 0; mesh < rooms.size(); mesh++) excess = std::max(excess, errors[mesh].share / rooms[mesh].all);
    return excess;
}

// Looks at the meshes with exact skin weights, and lowers the share of each whose positions take more than their room.
void fit_positions(const Scene& scene, const std::vector<MeshRoom>& rooms, MeshOptions& options) {
    MeshOptions exact_skin = options;
    exact_skin.skin_bits = most_skin_bits;
    const PosedErrors errors = rounding_errors(scene, rooms, exact_skin);
    for (size_t mesh = 0; mesh < rooms.size(); mesh++) {
        const double factor = std::min(1.0, rooms[mesh].positions / errors[mesh].share);
        options.position_aims[mesh].share *= factor;
        options.position_aims[mesh].most *= factor;
    }
}

}  // namespace

std::vector<double> fit_meshes(const Scene& scene, std::vector<MeshRoom> rooms, MeshOptions& options) {
    // Of a still mesh's room, what its positions keep once its skin weights are seen to need some.
    constexpr double share_beside_weights = 0.8;
    // Looking cannot tell a large growth, as cells that are larger than the mesh all give it the same error.
    constexpr double largest_visible_growth = 2;
    for (const MeshRoom& room : rooms) {
        const double growth = room.growth > largest_visible_growth ? room.growth : 1;
        options.position_aims.push_back(
            {room.positions, room.positions * room.error_in_clips.value_or(INFINITY) / growth});
    }
    std::vector<double> distances(rooms.size());
    if (options.grid || (!deforms_at_rest(scene) && !bound_by_clips(rooms))) return distances;

    PosedErrors errors = rounding_errors(scene, rooms, options);
    if (excess_of(errors, rooms) > 1) {
        for (size_t mesh = 0; mesh < rooms.size(); mesh++) {
            MeshRoom& room = rooms[mesh];
            if (errors[mesh].share > room.all)
                room.positions = std::min(room.positions, share_beside_weights * room.all);
        }
        fit_positions(scene, rooms, options);
        errors = rounding_errors(scene, rooms, options);
    }
    while (excess_of(errors, rooms) > 1 && !scene.skins.empty() && options.skin_bits < most_skin_bits) {
        const double missing_bits = std::ceil(std::log2(excess_of(errors, rooms)));
        options.skin_bits = int(std::min<double>(most_skin_bits, options.skin_bits + missing_bits));
        errors = rounding_errors(scene, rooms, options);
    }
    std::ranges::transform(errors, distances.begin(), &PosedError::distance);
    return distances;
}

}  // namespace packer

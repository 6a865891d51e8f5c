#include "lib/reduce/retarget/sole.h"

#include <set>

#include "lib/scene/posing.h"

namespace packer::retargeting {
namespace {

// At rest, in world space: the vertices that mostly follow a foot or what is below it.
std::vector<Sole::Corner> vertices_of_foot(const Skeleton& skeleton, int foot, int toes) {
    const Scene& scene = skeleton.scene;
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    std::vector<Sole::Corner> found;
    for (const Instance& instance : instances_of(scene)) {
        const int skin = scene.nodes[instance.node].skin;
        if (skin < 0 && !skeleton.holds(foot, instance.node)) continue;
        const Stance stance = stance_of(scene, instance, world);
        for (const Primitive& primitive : scene.meshes[instance.mesh].primitives) {
            for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
                double of_foot = 0, of_toes = 0;
                const auto add = [&](int node, double weight) {
                    if (skeleton.holds(foot, node)) of_foot += weight;
                    if (toes >= 0 && skeleton.holds(toes, node)) of_toes += weight;
                };
                if (skin < 0) {
                    add(instance.node, 1);
                } else {
                    for_each_link(primitive, vertex,
                                  [&](uint32_t joint, double weight) { add(scene.skins[skin].joints[joint], weight); });
                }
                if (of_foot < 0.5) continue;
                found.push_back({transform_point(stance.matrix_of(primitive, vertex), primitive.positions[vertex]),
                                 of_toes / of_foot});
            }
        }
    }
    return found;
}

// The farthest in each of a fan of directions downwards: of the whole foot, and of its part behind the toes.
std::vector<Sole::Corner> corners_among(const std::vector<Sole::Corner>& vertices) {
    constexpr double slopes[] = {-4, -1, -0.3, 0, 0.3, 1, 4};
    std::set<const Sole::Corner*> farthest;
    for (const double most_share : {0.5, 1.0}) {
        for (const double x : slopes) {
            for (const double z : slopes) {
                farthest.insert(&*std::ranges::max_element(vertices, {}, [&](const Sole::Corner& vertex) {
                    return std::pair(vertex.share_of_toes <= most_share, glm::dot(vertex.point, Vec3(x, -1, z)));
                }));
            }
        }
    }
    std::vector<Sole::Corner> corners;
    corners.reserve(farthest.size());
    for (const Sole::Corner* corner : farthest) corners.push_back(*corner);
    return corners;
}

}  // namespace

Sole sole_of(const Skeleton& skeleton, const Humanoid::Side& side, const Pose& neutral, double leg_length) {
    constexpr Vec3 usual_heel(0, -0.09, -0.05), usual_ball(0, -0.09, 0.16);  // in leg lengths
    const Placement &rest = skeleton.rest[side.leg.end], &flat = neutral[side.leg.end];
    Vec3 ball = side.toes < 0 ? usual_ball * leg_length : neutral[side.toes].position - flat.position;
    std::vector<Sole::Corner> vertices = vertices_of_foot(skeleton, side.leg.end, side.toes);
    if (vertices.empty()) {
        ball.y = std::min(ball.y, usual_ball.y * leg_length);
        const Vec3 heel(0, ball.y, usual_heel.z * leg_length);
        return {heel, ball, ball, {{heel}, {ball}}};
    }

    Box all, underside;
    for (Sole::Corner& vertex : vertices) {
        vertex.point = flat.rotation * glm::conjugate(rest.rotation) * (vertex.point - rest.position);
        all.add(vertex.point);
    }
    for (const Sole::Corner& vertex : vertices) {
        if (vertex.point.y <= all.low.y + all.size().y / 4) underside.add(vertex.point);
    }
    const bool bends = std::ranges::any_of(vertices, [](const Sole::Corner& each) { return each.share_of_toes > 0.5; });
    const Vec3 heel(0, all.low.y, underside.low.z), tip(0, all.low.y, underside.high.z);
    return {heel, bends ? Vec3(ball.x, tip.y, ball.z) : tip, tip, corners_among(vertices)};
}

}  // namespace packer::retargeting

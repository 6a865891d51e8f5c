// Two-bone and look-at IK. Directions are found in world space and brought into each joint's parent's space, so
// ancestors may be scaled or mirrored.
#include "formats/extras/pose/hierarchy.h"

namespace pk::posing {
namespace {

// The rotation, in a node's parent's space, that takes one world direction to another. If they are opposite it is
// about `axis`.
Quaternion swing(const Affine& parent, Vector from, Vector to, Vector axis) {
    from = unit(unmap_direction(parent, from));
    to = unit(unmap_direction(parent, to));
    if (!has_direction(from) || !has_direction(to)) return no_rotation;
    return rotation_between(from, to, unit_or(reject(unit(unmap_direction(parent, axis)), from), perpendicular(from)));
}

// What is left of a direction at right angles to a unit axis; zero where rounding would decide it.
Vector side_of(Vector direction, Vector axis) {
    const Vector side = reject(unit(direction), axis);
    return dot(side, side) > 1e-8f ? unit(side) : Vector{0, 0, 0};
}

//            middle
//           /      \        The middle joint bends until the tip is as far from the upper joint as the target is.
//      upper ------ tip     Then the upper joint swings the tip onto the target, and twists the middle to the pole.
struct LimbSolver {
    const pk_scene& scene;
    const pk_limb& limb;
    pk_transform* pose;

    Vector place(uint32_t node) const { return world_map(scene, pose, node).origin; }
    void turn_node(uint32_t node, Vector from, Vector to, Vector axis) const {
        turn(pose[node], swing(parent_map(scene, pose, node), from, to, axis));
    }

    // Returns whether the bones can span the distance.
    bool bend(float distance) const {
        const Vector upper = place(limb.middle) - place(limb.upper), lower = place(limb.tip) - place(limb.middle);
        const float a = length(upper), b = length(lower);
        if (!(a * b > 0)) return false;
        const float wanted = (distance * distance - a * a - b * b) / (2 * a * b);
        const float straightness = wanted > 1 ? 1 : wanted < -1 ? -1 : wanted;
        const Vector along = unit(upper);
        const Vector side = unit_or(side_of(lower, along), perpendicular(along));
        turn_node(limb.middle, lower, along * straightness + side * square_root(1 - straightness * straightness),
                  cross(along, side));
        return wanted * wanted <= 1.0001f;
    }

    void aim(Vector target) const {
        const Vector start = place(limb.upper);
        turn_node(limb.upper, place(limb.tip) - start, target - start, {0, 0, 0});
    }

    void twist(Vector pole) const {
        const Vector start = place(limb.upper), axis = unit(place(limb.tip) - start);
        turn_node(limb.upper, side_of(place(limb.middle) - start, axis), side_of(pole - start, axis), axis);
    }
};

}  // namespace

}  // namespace pk::posing

extern "C" int pk_two_bone_ik(const pk_scene* scene, const pk_limb* limb, const float* target, const float* pole,
                              float share, pk_transform* pose) {
    using namespace pk::posing;
    float *upper = pose[limb->upper].rotation, *middle = pose[limb->middle].rotation;
    const Quaternion old_upper = quaternion_at(upper), old_middle = quaternion_at(middle);

    const LimbSolver solver = {*scene, *limb, pose};
    const bool reached = solver.bend(length(vector_at(target) - solver.place(limb->upper)));
    solver.aim(vector_at(target));
    if (pole) solver.twist(vector_at(pole));

    store(lerp(old_upper, quaternion_at(upper), share), upper);
    store(lerp(old_middle, quaternion_at(middle), share), middle);
    return reached;
}

extern "C" void pk_look_at(const pk_scene* scene, uint32_t node, const float* forward, const float* target,
                           float max_angle, float share, pk_transform* pose) {
    using namespace pk::posing;
    const Affine world = world_map(*scene, pose, node);
    Quaternion rotation = swing(parent_map(*scene, pose, node), map_direction(world, vector_at(forward)),
                                vector_at(target) - world.origin, {0, 0, 0});
    if (max_angle < pk::pi && rotation.w < pk::cosine(max_angle / 2)) {
        rotation = {unit(rotation.v) * pk::sine(max_angle / 2), pk::cosine(max_angle / 2)};
    }
    turn(pose[node], lerp(no_rotation, rotation, share));
}

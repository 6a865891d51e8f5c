// From a ragdoll back to a pose, and to the place where it would get up.
#include "formats/extras/pose/ragdoll/state.h"

namespace pk::ragdoll {
namespace {

// Between the last two ticks.
Placement shown(const State& state, const Solid& solid) {
    return {float3::lerp(solid.centre, solid.before.centre, state.ahead),
            lerp(solid.rotation, solid.before.rotation, state.ahead)};
}

// A node's axes are found in its parent's space, so the nodes above it may be scaled or mirrored.
void put_node(pk_transform& local, const Affine& parent, const Vector& place, const Quaternion& frame) {
    const auto axis = [&](const Vector& own, float scale) {
        return unmap_direction(parent, rotate(frame, own)) * (scale < 0 ? -1.0f : 1.0f);
    };
    store(frame_of(axis({1, 0, 0}, local.scale[0]), axis({0, 1, 0}, local.scale[1])), local.rotation);
    store(unmap_direction(parent, place - parent.origin), local.translation);
}

}  // namespace
}  // namespace pk::ragdoll

// Each solid is hung from its parent's joint, so the little that the solver leaves open never shows.
extern "C" void pk_ragdoll_pose(const pk_ragdoll* ragdoll, const pk_transform* place, pk_transform* pose) {
    using namespace pk::ragdoll;
    const State& state = *static_cast<const State*>(ragdoll);
    Placement hung[PK_MAX_BONES];
    for (uint32_t index = 0; index < state.solid_count; index++) {
        hung[index] = shown(state, state.solids[index]);
        if (index == 0) continue;
        const Joint& joint = state.joints[index];
        const Placement& parent = hung[joint.parent];
        hung[index].centre = parent.centre + float3_of(rotate(parent.rotation, joint.in_parent) -
                                                       rotate(hung[index].rotation, joint.in_child));
    }
    Affine to_origin = place ? affine_of(*place) : no_change;
    to_origin.origin = to_origin.origin - state.origin;
    for (const Rider* rider = state.riders; rider < state.riders + state.rider_count; rider++) {
        const Placement& solid = hung[rider->solid];
        put_node(pose[rider->node], to_origin * pk::posing::parent_map(*state.scene, pose, rider->node),
                 (vector_of(solid.centre) + rotate(solid.rotation, rider->place)) * state.size,
                 solid.rotation * rider->rotation);
    }
}

extern "C" pk_landing pk_ragdoll_landing(const pk_ragdoll* ragdoll) {
    using namespace pk::ragdoll;
    const State& state = *static_cast<const State*>(ragdoll);
    pk_landing landing = {{{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}}, 0};
    if (state.solid_count == 0) return landing;
    const Vector normal = unit(vector_at(state.surroundings.normal));
    const Vector up = unit_or(vector_at(state.surroundings.gravity) * -1, unit_or(normal, state.up));
    const Placement hips = shown(state, state.solids[0]);
    const Quaternion fall = hips.rotation * conjugate(state.hips_frame);
    const Vector front = rotate(fall, unit(state.forward));
    landing.face_up = dot(front, up);

    // From its back it rises toward its feet, and from its front toward its head.
    const Vector heading = reject(front - rotate(fall, state.up) * landing.face_up, up);
    const Quaternion rotation = frame_of(heading, up) * conjugate(frame_of(state.forward, state.up));
    const Vector standing = rotate(rotation, state.hips) * state.scale.x, centre = state.in_game(hips.centre);
    const float clearance = height_above_ground(state.surroundings, normal, centre) / dot(normal, up);
    const float drop = is_finite({clearance, 0, 0}) ? clearance : dot(standing, up);
    store(rotation, landing.place.rotation);
    store(centre - reject(standing, up) - up * drop, landing.place.translation);
    store(state.scale, landing.place.scale);
    return landing;
}

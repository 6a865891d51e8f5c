// Splitting a clip into a pose that stays in place and the rigid motion that carries it.
#include "formats/extras/pose/hierarchy.h"

namespace pk::posing {
namespace {

struct RigidMove {
    Quaternion rotation;
    Vector translation;
};

RigidMove operator*(const RigidMove& a, const RigidMove& b) {
    return {unit(a.rotation * b.rotation), a.translation + rotate(a.rotation, b.translation)};
}

RigidMove inverse(const RigidMove& motion) {
    return {conjugate(motion.rotation), rotate(conjugate(motion.rotation), motion.translation * -1)};
}

RigidMove repeated(RigidMove motion, int32_t times) {
    RigidMove result = {no_rotation, {0, 0, 0}};
    if (times < 0) motion = inverse(motion);
    for (; times != 0; times /= 2, motion = motion * motion) {
        if (times % 2 != 0) result = result * motion;
    }
    return result;
}

pk_transform transform_of(const RigidMove& motion) {
    pk_transform transform = {{}, {}, {1, 1, 1}};
    store(motion.rotation, transform.rotation);
    store(motion.translation, transform.translation);
    return transform;
}

RigidMove take_motion(const pk_root& root, pk_transform* pose) {
    pk_transform& local = pose[root.node];
    const pk_transform& rest = root.scene->nodes[root.node].rest;
    const Affine parent = parent_map(*root.scene, pose, root.node);
    const Vector up = unit(vector_at(root.up));

    const Vector shift = map_direction(parent, vector_at(local.translation) - vector_at(rest.translation));
    const Vector travel = root.flags & PK_ROOT_CLIMBS ? shift : reject(shift, up);
    store(vector_at(rest.translation) + unmap_direction(parent, shift - travel), local.translation);
    if (!(root.flags & PK_ROOT_TURNS)) return {no_rotation, travel};

    // The heading is the twist about the upward axis in the turn away from the rest pose.
    const Vector axis = unit(unmap_direction(parent, up));
    const Quaternion change = quaternion_at(local.rotation) * conjugate(quaternion_at(rest.rotation));
    const Quaternion twist = unit(Quaternion{axis * dot(change.v, axis), change.w});
    turn(local, conjugate(twist));
    const Quaternion heading = {up * (determinant(parent) < 0 ? -dot(twist.v, axis) : dot(twist.v, axis)), twist.w};
    const Vector pivot = map_point(parent, vector_at(rest.translation));
    return {heading, travel + pivot - rotate(heading, pivot)};
}

// How many whole loops lie between a clip's start and a time.
int32_t loops_before(const pk_clip& clip, float time, pk_playback playback) {
    constexpr float most_loops = 1e9f;
    const float loops = (time - clip.start) / (clip.end - clip.start);
    if (playback != PK_LOOP || !(loops > -most_loops && loops < most_loops)) return 0;
    return int32_t(loops) - (loops < float(int32_t(loops)));
}

}  // namespace

}  // namespace pk::posing

extern "C" pk_transform pk_take_root_motion(const pk_root* root, pk_transform* pose) {
    using namespace pk::posing;
    return transform_of(take_motion(*root, pose));
}

extern "C" pk_transform pk_root_step(const pk_root* root, const pk_clip* clip, const pk_link* links, float from,
                                     float to, pk_playback playback, pk_transform* pose) {
    using namespace pk::posing;
    const auto motion_at = [&](float time, int32_t loops) {
        time -= float(loops) * (clip->end - clip->start);
        if (links) {
            pk_sample_bound(clip, links, time, PK_CLAMP, pose, nullptr);
        } else {
            pk_sample(clip, time, PK_CLAMP, pose, nullptr);
        }
        return take_motion(*root, pose);
    };
    const int32_t first_loop = loops_before(*clip, from, playback), last_loop = loops_before(*clip, to, playback);
    RigidMove step = inverse(motion_at(from, first_loop));
    if (first_loop != last_loop) {
        const RigidMove end = motion_at(clip->end, 0);
        step = step * repeated(end * inverse(motion_at(clip->start, 0)), last_loop - first_loop);
    }
    return transform_of(step * motion_at(to, last_loop));
}

extern "C" void pk_apply_step(pk_transform* place, const pk_transform* step) {
    using namespace pk::posing;
    store(map_point(affine_of(*place), vector_at(step->translation)), place->translation);
    store(unit(quaternion_at(place->rotation) * quaternion_at(step->rotation)), place->rotation);
}

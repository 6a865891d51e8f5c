// From a body and two poses to a ragdoll in motion.
#include "formats/extras/pose/ragdoll/state.h"

namespace pk::ragdoll {
namespace {

constexpr float persons_beat = 0.4283f;  // the square root of 1.8 m over 9.81 m/s²
constexpr float shortest_beat = 0.05f, longest_beat = 5;

float scale_of(const Affine& map) { return (length(map.x) + length(map.y) + length(map.z)) / 3; }

// How a node has moved from its rest pose.
struct Move {
    Vector from, to;  // its place in the scene at rest, and now from the ragdoll's origin
    Quaternion rest_frame, frame;
    float scale;
    bool is_mirrored, is_sound;

    Move(const pk_scene& scene, uint32_t node, const pk_moment& moment, const Vector& origin) {
        Affine place = moment.place ? affine_of(*moment.place) : no_change;
        place.origin = place.origin - origin;
        const Affine rest = posing::world_map(scene, nullptr, node),
                     now = place * posing::world_map(scene, moment.pose, node);
        from = rest.origin, to = now.origin;
        rest_frame = frame_of(rest.x, rest.y), frame = frame_of(now.x, now.y);
        scale = scale_of(now) / scale_of(rest);
        is_sound = is_finite(now.x + now.y + now.z);
        is_mirrored = (determinant(now) < 0) != (determinant(rest) < 0);
    }

    Quaternion rotation() const { return frame * conjugate(rest_frame); }
};

Vector centre_of(const pk_bone& bone) { return lerp(vector_at(bone.ends[0]), vector_at(bone.ends[1]), 0.5f); }
Vector half_of(const pk_bone& bone) { return vector_at(bone.ends[1]) - centre_of(bone); }

bool is_range(const float* range) {
    return range[0] <= range[1] && range[1] - range[0] <= 2 * pi && range[0] >= -2 * pi && range[1] <= 2 * pi;
}

bool is_valid(const pk_surroundings& around) {
    return is_finite(vector_at(around.gravity)) && is_finite(vector_at(around.normal)) &&
           is_finite({around.level, around.friction, 0});
}

bool is_valid(const pk_body& body) {
    constexpr float least_mass = 1e-12f;  // floats could not hold the inverse of a lighter bone's inertia
    if (!is_finite(vector_at(body.up)) || !is_finite(vector_at(body.forward))) return false;
    if (body.bone_count - 1 >= PK_MAX_BONES || !(body.size > 0 && body.bones[0].mass > 0)) return false;
    for (uint32_t index = 0; index < body.bone_count; index++) {
        const pk_bone& bone = body.bones[index];
        if (bone.node >= body.scene->node_count || (index > 0 && uint32_t(bone.parent) >= index)) return false;
        if (!(bone.mass >= 0 && bone.radius >= 0 && is_finite({bone.mass, bone.radius, 0}))) return false;
        if (bone.mass > 0 && bone.mass < least_mass) return false;
        if (!is_finite(vector_at(bone.along)) || !is_finite(vector_at(bone.toward))) return false;
        if (!is_range(bone.bend) || !is_range(bone.spread) || !is_range(bone.twist)) return false;
    }
    return true;
}

class Builder {
public:
    Builder(State& state, const pk_body& body) : state_(state), body_(body) {}

    // Returns false if the bone cannot be where it is.
    bool add(const pk_bone& bone, const pk_moment& now) {
        const Move move(*body_.scene, bone.node, now, state_.origin);
        const uint32_t holder = state_.rider_count ? state_.riders[bone.parent].solid : 0;
        const uint32_t index = bone.mass > 0 ? state_.solid_count++ : holder;
        Solid& solid = state_.solids[index];
        const Float3 pivot = float3_of(move.to * (1 / state_.size));
        if (bone.mass > 0) {
            bones_[index] = &bone;
            make_solid(solid, bone, move);
            if (index > 0) make_joint(state_.joints[index], holder, index, pivot);
            for (uint32_t other = 0; other < index; other++)
                state_.spacings[pair_index(other, index)] = other == holder ? 0 : spacing(*bones_[other], bone);
        }
        Rider& rider = state_.riders[state_.rider_count++];
        rider = {bone.node, index, on_solid(solid, pivot), conjugate(solid.rotation) * move.frame};
        return move.is_sound && is_finite(rider.place) && is_finite(solid.own_half) &&
               !(move.is_mirrored && index == 0);
    }

    bool set_speeds(const pk_moment& before, float seconds) {
        const float share = state_.substep_seconds / seconds;
        for (uint32_t index = 0; index < state_.solid_count; index++) {
            Solid& solid = state_.solids[index];
            const Placement old =
                placement(*bones_[index], Move(*body_.scene, bones_[index]->node, before, state_.origin));
            const Quaternion turn = solid.rotation * conjugate(old.rotation);
            const float angle = 2 * arctangent(length(turn.v), magnitude(turn.w));
            solid.motion = (solid.centre - old.centre) * share;
            solid.spin = float3_of(unit(turn.v) * (turn.w < 0 ? -angle * share : angle * share));
            if (!is_finite(vector_of(solid.motion + solid.spin))) return false;
            solid.motion = at_most(solid.motion, fastest_motion), solid.spin = at_most(solid.spin, fastest_spin);
        }
        return true;
    }

private:
    static Vector on_solid(const Solid& solid, Float3 point) {
        return vector_of(rotate(conjugate(solid.rotation), point - solid.centre));
    }

    Placement placement(const pk_bone& bone, const Move& move) const {
        const Vector offset = rotate(move.rotation(), centre_of(bone) - move.from) * (1 / body_.size);
        return {float3_of(move.to * (1 / state_.size) + offset), unit(move.rotation() * frame_of(bone))};
    }

    // Inertia is the same about every axis, and rather more than a capsule's, which keeps small bones steady.
    void make_solid(Solid& solid, const pk_bone& bone, const Move& move) const {
        static_cast<Placement&>(solid) = placement(bone, move);
        solid.before = solid.waiting = solid;
        solid.own_half = rotate(conjugate(frame_of(bone)), half_of(bone)) * (1 / body_.size);
        solid.half = rotate(solid.rotation, float3_of(solid.own_half));
        solid.radius = bone.radius / body_.size;
        const float extent = most(length(solid.own_half) + solid.radius, 0.06f);
        solid.inverse_mass = 1 / bone.mass;
        solid.inverse_inertia = solid.inverse_mass / (0.5f * extent * extent);
    }

    void make_joint(Joint& joint, uint32_t holder, uint32_t index, Float3 pivot) const {
        const pk_bone& bone = *bones_[index];
        const Solid &parent = state_.solids[holder], &child = state_.solids[index];
        const auto about = [](const Vector& turn) {
            return Quaternion{unit(turn) * sine(length(turn) / 2), cosine(length(turn) / 2)};
        };
        const auto middle = [](const float* range) { return (range[0] + range[1]) / 2; };
        const auto limit = [](const float* range) { return sine((range[1] - range[0]) / 4); };
        joint = Joint{holder,
                      on_solid(parent, pivot),
                      on_solid(child, pivot),
                      conjugate(frame_of(*bones_[holder])) * frame_of(bone) *
                          about({middle(bone.bend), 0, -middle(bone.spread)}) * about({0, middle(bone.twist), 0}),
                      {limit(bone.bend), limit(bone.twist), limit(bone.spread)}};
        joint.slack = float3::length(excess_of(joint, parent.rotation, child.rotation));
        steady(state_.solids[holder], joint.in_parent), steady(state_.solids[index], joint.in_child);
    }

    // A small shape on a long lever would whirl, were its mass not spread as far as its joints.
    static void steady(Solid& solid, const Vector& lever) {
        solid.inverse_inertia = least(solid.inverse_inertia, solid.inverse_mass / (0.4f * dot(lever, lever) + 1e-6f));
    }

    // Bones that overlap at rest only keep from going much deeper.
    float spacing(const pk_bone& a, const pk_bone& b) const {
        const float scale = 1 / body_.size;
        const auto segment_of = [&](const pk_bone& bone) {
            return Segment{float3_of((centre_of(bone) - centre_of(a)) * scale), float3_of(half_of(bone) * scale)};
        };
        const float at_rest = square_root(square_distance(segment_of(a), segment_of(b)));
        const bool are_joined =
            a.parent == b.parent || (b.parent > 0 && &body_.bones[body_.bones[b.parent].parent] == &a);
        const float touching = 0.9f * (a.radius + b.radius) * scale;
        return least(touching, (are_joined ? 0.7f : 0.9f) * at_rest);
    }

    State& state_;
    const pk_body& body_;
    const pk_bone* bones_[PK_MAX_BONES] = {};  // of each solid
};

// A node can only be posed after those above it.
void sort_riders(State& state) {
    for (uint32_t sorted = 1; sorted < state.rider_count; sorted++) {
        const Rider rider = state.riders[sorted];
        uint32_t at = sorted;
        for (; at > 0 && state.riders[at - 1].node > rider.node; at--) state.riders[at] = state.riders[at - 1];
        state.riders[at] = rider;
    }
}

bool start(State& state, const pk_body& body, const pk_surroundings* surroundings, const pk_moment& now,
           const pk_moment* before, float seconds) {
    state.scene = body.scene;
    state.scale = now.place ? vector_at(now.place->scale) : Vector{1, 1, 1};
    const Move root(*body.scene, body.bones[0].node, now, {});
    state.origin = root.to;
    state.size = body.size * root.scale;
    state.up = unit(vector_at(body.up)), state.forward = vector_at(body.forward);
    state.hips = centre_of(body.bones[0]);
    state.hips_frame = frame_of(body.bones[0]);

    state.surroundings = surroundings ? *surroundings : pk_usual_surroundings(&body);
    float* const gravity = state.surroundings.gravity;
    if (!surroundings) store(vector_at(gravity) * root.scale, gravity);
    if (!(state.size > 0) || !is_finite(state.origin) || !is_valid(state.surroundings)) return false;
    const float pull = length(vector_at(gravity));
    const float beat = pull > 0 ? within(square_root(state.size / pull), shortest_beat, longest_beat) : persons_beat;
    state.substep_seconds = beat / substeps_per_beat;

    Builder builder(state, body);
    for (uint32_t index = 0; index < body.bone_count; index++) {
        if (!builder.add(body.bones[index], now)) return false;
    }
    sort_riders(state);
    return !before || seconds == 0 || (seconds > 0 && builder.set_speeds(*before, seconds));
}

}  // namespace
}  // namespace pk::ragdoll

extern "C" pk_surroundings pk_usual_surroundings(const pk_body* body) {
    using namespace pk::ragdoll;
    pk_surroundings usual = {};
    store(unit(vector_at(body->up)), usual.normal);
    store(vector_at(usual.normal) * (-body->size / (persons_beat * persons_beat)), usual.gravity);
    usual.friction = 0.8f;
    return usual;
}

extern "C" pk_status pk_ragdoll_start(pk_ragdoll* ragdoll, const pk_body* body, const pk_surroundings* surroundings,
                                      const pk_moment* now, const pk_moment* before, float seconds) {
    using namespace pk::ragdoll;
    State& state = *static_cast<State*>(ragdoll);
    const pk_surroundings given = surroundings ? *surroundings : pk_surroundings{};  // they may be the ragdoll's own
    clear(state);
    if (is_valid(*body) && start(state, *body, surroundings ? &given : nullptr, *now, before, seconds)) return PK_OK;
    clear(state);
    state.at_rest = 1;
    return PK_BAD_ARGUMENT;
}

// Solids share the impulse by how near they are, so that a hit on a hand does not fling it faster than joints can hold.
extern "C" void pk_ragdoll_push(pk_ragdoll* ragdoll, const float* point, const float* impulse) {
    using namespace pk::ragdoll;
    constexpr float spread = 0.2f;
    State& state = *static_cast<State*>(ragdoll);
    if (state.solid_count == 0 || !is_finite(vector_at(impulse)) || (point && !is_finite(vector_at(point)))) return;
    const auto nearness = [&](const Solid& solid) {
        const float away =
            point ? least(pk::float3::length(solid.centre - state.from_game(vector_at(point))) / spread, 1e3f) : 0;
        return 1 / (1 + away * away * away);
    };
    Solid* const end = state.solids + state.solid_count;
    float moved_mass = 0;
    for (const Solid* solid = state.solids; solid < end; solid++) moved_mass += nearness(*solid) / solid->inverse_mass;
    const Float3 change = float3_of(vector_at(impulse)) * (state.substep_seconds / state.size / moved_mass);
    for (Solid* solid = state.solids; solid < end; solid++)
        solid->motion = at_most(solid->motion + change * nearness(*solid), fastest_motion);
    state.at_rest = state.still_ticks = 0;
    state.calm = 0;
}

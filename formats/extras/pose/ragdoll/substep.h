// One substep: each solid coasts, by Verlet's rule, and is then moved as its joints and contacts demand. After
// Jakobsen, "Advanced Character Physics", and Müller and others, "Detailed Rigid Body Simulation with Extended Position
// Based Dynamics". Corrections are small, so they add up as vectors and are applied at the end.
#pragma once

#include "formats/extras/pose/ragdoll/state.h"

namespace pk::ragdoll {

using float3::cross;
using float3::dot;

// In one substep. They were tuned on falls of people, a bull and some worms, to end soon without looking stiff.
constexpr float joint_damping = 0.025f;                  // the share of its spin that a joint takes away
constexpr float rolling_damping = 0.02f;                 // likewise the ground
constexpr float calm_damping = 0.3f;                     // likewise of all motion, once the body is wholly calm
constexpr float slack_taken = 1 / substeps_per_beat;     // radians
constexpr float easing_out = 0.15f / substeps_per_beat;  // of an overlap that was there before
constexpr uint32_t passes = 2;

// For a turn of well under a radian.
inline void turn_by(Quaternion& rotation, Float3 turn) {
    const Float3 half = turn * 0.5f, axis = float3_of(rotation.v);
    const Float3 v = axis + half * rotation.w + cross(half, axis);
    const float w = rotation.w - dot(half, axis), scale = 1.5f - 0.5f * (dot(v, v) + w * w);
    rotation = {vector_of(v * scale), w * scale};
}

inline Float3 correction_at(const Solid& solid, Float3 arm) { return solid.shift + cross(solid.turn, arm); }
inline Float3 motion_at(const Solid& solid, Float3 arm) { return solid.motion + cross(solid.spin, arm); }

// How far a unit push along `direction` moves the point at `arm`, times the square of that direction's length.
inline float give_at(const Solid& solid, Float3 arm, Float3 direction, float square) {
    const Float3 lever = cross(arm, direction);
    return solid.inverse_mass * square + solid.inverse_inertia * dot(lever, lever);
}

inline void push_at(Solid& solid, Float3 arm, Float3 push) {
    solid.shift = solid.shift + push * solid.inverse_mass;
    solid.turn = solid.turn + cross(arm, push) * solid.inverse_inertia;
}

// Turns the child against its parent, each by as much as its inertia lets it.
inline void turn_apart(Solid& parent, Solid& child, Float3 turn) {
    const Float3 childs = turn * (child.inverse_inertia / (parent.inverse_inertia + child.inverse_inertia));
    child.turn = child.turn + childs;
    parent.turn = parent.turn + (childs - turn);
}

inline void coast(Solid& solid, Float3 gravity, float kept) {
    solid.motion = solid.motion * kept + gravity;
    solid.spin = solid.spin * kept;
    solid.centre = solid.centre + solid.motion;
    turn_by(solid.rotation, solid.spin);
    solid.half = rotate(solid.rotation, float3_of(solid.own_half));
    solid.shift = solid.turn = Float3{};
}

inline void apply_corrections(Solid& solid) {
    solid.centre = solid.centre + solid.shift;
    turn_by(solid.rotation, at_most(solid.turn, fastest_spin));
    solid.motion = at_most(solid.motion + solid.shift, fastest_motion);
    solid.spin = at_most(solid.spin + solid.turn, fastest_spin);
}

inline void measure_joint(Joint& joint, Solid& parent, Solid& child) {
    joint.parent_arm = rotate(parent.rotation, float3_of(joint.in_parent));
    joint.child_arm = rotate(child.rotation, float3_of(joint.in_child));
    joint.gap = parent.centre + joint.parent_arm - child.centre - joint.child_arm;
    joint.excess = excess_of(joint, parent.rotation, child.rotation);
    if (joint.slack > 0) {
        const float angle = float3::length(joint.excess);
        joint.slack = most(least(joint.slack, angle) - slack_taken, 0.0f);
        if (angle > 0) joint.excess = joint.excess * (1 - joint.slack / angle);
    }
    turn_apart(parent, child, (parent.spin - child.spin) * joint_damping);
}

inline void hold_limits(const Joint& joint, Solid& parent, Solid& child) {
    const float square = dot(joint.excess, joint.excess);
    if (square < 1e-14f) return;
    const float left = 1 - dot(child.turn - parent.turn, joint.excess) / square;
    turn_apart(parent, child, joint.excess * most(left, 0.0f));
}

inline void close_gap(const Joint& joint, Solid& parent, Solid& child) {
    const Float3 gap = joint.gap + correction_at(parent, joint.parent_arm) - correction_at(child, joint.child_arm);
    const float square = dot(gap, gap) + 1e-20f;
    const Float3 push =
        gap *
        (square / (give_at(parent, joint.parent_arm, gap, square) + give_at(child, joint.child_arm, gap, square)));
    push_at(child, joint.child_arm, push);
    push_at(parent, joint.parent_arm, Float3{} - push);
}

inline void keep_apart(Solid& a, Solid& b, float spacing) {
    const Nearest nearest = nearest_between({a.centre, a.half}, {b.centre, b.half});
    const Float3 arm_a = a.half * nearest.first, arm_b = b.half * nearest.second;
    const Float3 apart = b.centre + arm_b - a.centre - arm_a;
    const float square = dot(apart, apart);
    if (square >= spacing * spacing || square < 1e-12f) return;
    const float inverse = inverse_sqrt(square);
    const Float3 normal = apart * inverse;
    const float depth =
        least(spacing - square * inverse, easing_out + dot(motion_at(a, arm_a) - motion_at(b, arm_b), normal));
    if (depth <= 0) return;
    const Float3 push = normal * (depth / (give_at(a, arm_a, normal, 1) + give_at(b, arm_b, normal, 1)));
    push_at(b, arm_b, push);
    push_at(a, arm_a, Float3{} - push);
}

// For the sphere at `offset` from the solid's centre. Returns whether it touches.
inline bool keep_above(Solid& solid, Float3 offset, const Plane& ground, float friction) {
    const Float3 normal = ground.normal;
    const float sunk = ground.level + solid.radius - dot(solid.centre + offset, normal);
    const float lifted = dot(correction_at(solid, offset), normal);
    if (sunk <= lifted) return false;
    const Float3 arm = offset - normal * solid.radius, coasted = motion_at(solid, arm);
    const float depth = least(sunk, easing_out - dot(coasted, normal)) - lifted;
    if (depth <= 0) return false;
    const float load = depth / give_at(solid, arm, normal, 1);
    push_at(solid, arm, normal * load);

    const Float3 slip = float3::reject(coasted + correction_at(solid, arm), normal);
    const float square = dot(slip, slip) + 1e-20f;
    push_at(solid, arm, at_most(slip * (-square / give_at(solid, arm, slip, square)), friction * load));
    solid.turn = solid.turn - solid.spin * rolling_damping;
    return true;
}

// `spheres` of each solid meet the ground: none, those at its ends, or one in its middle too. Returns whether any does.
inline bool substep(State& state, Float3 gravity, uint32_t spheres) {
    Solid* const solids = state.solids;
    const uint32_t count = state.solid_count;
    const float friction = most(state.surroundings.friction, 0.0f);
    const float kept = 1 - calm_damping * state.calm * state.calm;
    bool touches = false;
    for (uint32_t i = 0; i < count; i++) coast(solids[i], gravity, kept);
    for (uint32_t i = 0; i < state.pair_count; i++) {
        const Pair pair = state.pairs[i];
        keep_apart(solids[pair.first], solids[pair.second], state.spacings[pair_index(pair.first, pair.second)]);
    }
    for (uint32_t i = 1; i < count; i++) measure_joint(state.joints[i], solids[state.joints[i].parent], solids[i]);
    for (uint32_t pass = 0; pass < passes; pass++) {
        for (uint32_t i = 1; i < count; i++) hold_limits(state.joints[i], solids[state.joints[i].parent], solids[i]);
        for (uint32_t i = 1; i < count; i++) close_gap(state.joints[i], solids[state.joints[i].parent], solids[i]);
        for (uint32_t sphere = 0; sphere < spheres; sphere++) {
            for (uint32_t i = 0; i < count; i++)
                touches |=
                    keep_above(solids[i], solids[i].half * sphere_places[sphere], solids[i].grounds[sphere], friction);
        }
    }
    for (uint32_t i = 0; i < count; i++) apply_corrections(solids[i]);
    return touches;
}

}  // namespace pk::ragdoll

// What stands behind a pk_ragdoll. Lengths are shares of the character's size, from an origin that follows it, and time
// is counted in substeps. So it falls alike at any scale, and as finely far from the game's origin as near it.
#pragma once

#include "formats/extras/pose/ragdoll/shapes.h"

namespace pk::ragdoll {

using float3::float3_of;
using float3::StoredFloat3;
using float3::vector_of;

// A beat is the square root of size over gravity: 0.43 s for a person, whose ticks are then 1/60 s apart.
constexpr uint32_t ticks_per_beat = 26, substeps = 8;
constexpr float substeps_per_beat = ticks_per_beat * substeps;

// In a substep. For a person they are 220 m/s and 120 radians a second.
constexpr float fastest_motion = 0.25f, fastest_spin = 0.25f;

struct Placement {
    StoredFloat3 centre;
    Quaternion rotation;
};

struct Plane {
    StoredFloat3 normal;
    float level;
};

constexpr float sphere_places[] = {-1, 1, 0};  // along a solid; the last is only for uneven ground

// A bone with mass.
struct Solid : Placement {
    StoredFloat3 motion, spin;  // in the last substep
    StoredFloat3 shift, turn;   // the corrections in this one
    StoredFloat3 half;          // from its centre to one of its spheres
    float inverse_mass, inverse_inertia, radius;
    Vector own_half;            // in its own axes
    Placement before, waiting;  // at the tick before, and when the ragdoll last stirred
    Plane grounds[3];           // under each of its spheres
};

// What holds a solid to its parent.
struct Joint {
    uint32_t parent;
    Vector in_parent, in_child;  // where it is from each one's centre, in their own axes
    Quaternion middle;           // the child's axes in the parent's, in the middle of its limits
    Vector limits;               // about each of those axes, as sines of half the angle
    float slack;                 // how far beyond them it may be for now, in radians

    // In this substep.
    StoredFloat3 parent_arm, child_arm, gap;
    StoredFloat3 excess;  // the turn that would bring it back within its limits
};

// Where a bone's node is on its solid.
struct Rider {
    uint32_t node, solid;
    Vector place;
    Quaternion rotation;
};

// Two solids that may meet in this tick.
struct Pair {
    uint8_t first, second;
};
constexpr uint32_t most_pairs = PK_MAX_BONES * (PK_MAX_BONES - 1) / 2;
constexpr uint32_t pair_index(uint32_t first, uint32_t second) { return second * (second - 1) / 2 + first; }

struct State : pk_ragdoll {
    const pk_scene* scene;
    Vector origin;
    float size, substep_seconds;
    float ahead;  // how many ticks the simulation is past the time that is shown, below 1
    float calm;   // from 0 to 1 as it lies on the ground and hardly moves
    uint32_t still_ticks;

    // For the landing.
    Vector up, forward, hips;  // in the scene
    Vector scale;              // of the place
    Quaternion hips_frame;     // the first solid's axes in the scene

    uint32_t solid_count, rider_count, pair_count;
    Solid solids[PK_MAX_BONES];
    Joint joints[PK_MAX_BONES];  // from the second on
    Rider riders[PK_MAX_BONES];
    float spacings[most_pairs];  // how far apart each two solids' segments stay
    Pair pairs[most_pairs];

    Vector in_game(Float3 point) const { return origin + vector_of(point) * size; }
    Float3 from_game(const Vector& point) const { return float3_of((point - origin) * (1 / size)); }
};
static_assert(sizeof(State) <= PK_RAGDOLL_SIZE);

inline bool is_finite(const Vector& v) { return magnitude(v.x) + magnitude(v.y) + magnitude(v.z) < 1e18f; }

inline Float3 rotate(const Quaternion& rotation, Float3 v) {
    const Float3 axis = float3_of(rotation.v), half = float3::cross(axis, float3::cross(axis, v) + v * rotation.w);
    return v + (half + half);
}

inline Float3 at_most(Float3 v, float limit) {
    const float square = float3::dot(v, v);
    return square > limit * limit ? v * (limit * inverse_sqrt(square)) : v;
}

// How far a point of the game is above the ground, along the plane's unit normal.
inline float height_above_ground(const pk_surroundings& around, const Vector& normal, const Vector& point) {
    float where[3];
    store(point, where);
    return dot(point, normal) - around.level - (around.height ? around.height(around.user, where) : 0);
}

// The turn of the child, in radians about the game's axes, that brings a joint back within its limits. The rotation
// from their middle is split into a twist about y and a swing, and the swing kept in a circle with two sides cut off.
inline Float3 excess_of(const Joint& joint, const Quaternion& parent, const Quaternion& child) {
    const Quaternion middle = parent * joint.middle;
    Quaternion off = conjugate(middle) * child;
    if (off.w < 0) off = off * -1;
    const float scale = inverse_sqrt(off.w * off.w + off.v.y * off.v.y + 1e-12f);
    const float twist = off.v.y * scale, untwisted = off.w * scale;
    const Vector angles = {off.v.x * untwisted + off.v.z * twist, twist, off.v.z * untwisted - off.v.x * twist};

    const Vector& limits = joint.limits;
    Vector kept = {within(angles.x, -limits.x, limits.x), within(angles.y, -limits.y, limits.y),
                   within(angles.z, -limits.z, limits.z)};
    const float widest = most(limits.x, limits.z), swing = kept.x * kept.x + kept.z * kept.z;
    if (swing > widest * widest) {
        const float shrink = widest * inverse_sqrt(swing);
        kept.x *= shrink, kept.z *= shrink;
    } else if (kept.x == angles.x && kept.y == angles.y && kept.z == angles.z) {
        return Float3{};
    }
    const Quaternion allowed = Quaternion{{kept.x, 0, kept.z}, square_root(1 - least(swing, widest * widest))} *
                               Quaternion{{0, kept.y, 0}, square_root(1 - kept.y * kept.y)};
    return rotate(middle, float3_of((allowed * conjugate(off)).v * 2));
}

}  // namespace pk::ragdoll

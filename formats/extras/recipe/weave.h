// From a shape to the constant part of a cloth: particles, springs and colliders.
#pragma once

#include "formats/extras/recipe/skin.h"

namespace pk::recipe {

// A point that the skeleton carries.
struct Anchor {
    Vector rest;
    uint32_t joints[link_count];
    float weights[link_count];
    float radius;  // of a collider's point
    bool pinned;   // of a particle
};

struct Spring {
    uint32_t ends[2];
    float shares[2];  // of the error, that each end makes good
    float square;     // of the rest length
};

// A triangle of anchors; or, if the last two are the same, the spheres along a bone.
struct Obstacle {
    uint32_t anchors[3];
};

// The columns of a cloth command's first table.
struct Fabric {
    float stiffness, friction, drag, margin;
};

struct Cloth {
    Anchor* anchors;  // one for each particle, then the points of the colliders
    Spring* springs;
    Obstacle* obstacles;
    uint32_t particle_count, anchor_count, spring_count, obstacle_count;
    Fabric fabric;
    Vector gravity;
};

constexpr float tick_seconds = 1.0f / 120;
constexpr uint32_t substeps = 4;
constexpr uint32_t ticks_per_gust = 8;       // how often a particle evaluates the wind's formula
constexpr uint32_t obstacles_per_tick = 48;  // with more, particles take turns to look for their nearest

// The state of a cloth is a Clock, a Carried for each anchor, a Particle for each particle and a Ball for each
// obstacle.
struct Clock {
    float behind;  // seconds since the last tick
    uint32_t ticks;
};

struct Carried {
    Vector frame_start, frame_end;
    Vector position, motion;  // at the end of the tick, and in each of its substeps
};

// The plane that keeps a particle out of its nearest obstacle during one tick.
struct Contact {
    Vector normal, motion;
    float level;
};

struct Particle {
    Vector position, previous;
    Vector wind;
    Contact contact;
    uint32_t obstacle;
};

struct Ball {
    Vector centre;
    float radius;
};

inline size_t state_size(const Cloth& cloth) {
    return sizeof(Clock) + cloth.anchor_count * sizeof(Carried) + cloth.particle_count * sizeof(Particle) +
           cloth.obstacle_count * sizeof(Ball);
}

inline void add_anchors(Cloth& cloth, const Shape& shape) {
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        Anchor& anchor = cloth.anchors[cloth.anchor_count++];
        anchor.rest = vector_at(shape.row(vertex));
        strongest_links(shape, vertex, anchor.joints, anchor.weights);
    }
}

inline void add_spring(Cloth& cloth, uint32_t a, uint32_t b, float stiffness) {
    const Vector between = cloth.anchors[a].rest - cloth.anchors[b].rest;
    const float free_a = real(!cloth.anchors[a].pinned), free_b = real(!cloth.anchors[b].pinned);
    if (!has_direction(between) || free_a + free_b == 0) return;
    const float share = stiffness / (free_a + free_b);
    cloth.springs[cloth.spring_count++] = {{a, b}, {free_a * share, free_b * share}, dot(between, between)};
}

// At most three for a corner. Edges hold their length; springs across faces and over vertices resist shear and bending.
inline void add_springs(Cloth& cloth, const Shape& shape) {
    constexpr float shear_stiffness = 0.1f;
    const float bend_stiffness = cloth.fabric.stiffness * cloth.fabric.stiffness;
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        const uint32_t from = shape.from(corner), next = shape.next(corner), twin = shape.corners[corner].twin;
        const Face& face = shape.faces[shape.corners[corner].face];
        if (face.size == 2) {
            if (corner != face.first) continue;
            add_spring(cloth, from, shape.to(corner), 1);
            if (corner > 0 && shape.from(corner - 1) == from) {
                add_spring(cloth, shape.from(shape.previous(corner - 1)), shape.to(corner), bend_stiffness);
            }
            continue;
        }
        if (twin > corner) add_spring(cloth, from, shape.to(corner), 1);
        if (face.size > 4 || (face.size == 4 && next < shape.next(next) && corner < next)) {
            add_spring(cloth, from, shape.to(next), shear_stiffness);
        }
        if (twin == absent) continue;
        const uint32_t this_side = shape.from(shape.previous(corner)), that_side = shape.to(shape.next(twin));
        if (this_side < that_side) add_spring(cloth, this_side, that_side, bend_stiffness);
    }
}

inline void add_bones(Cloth& cloth, const Skeleton& skeleton, const Table& radii) {
    const uint32_t first = cloth.anchor_count;
    for (uint32_t joint = 0; joint < radii.rows; joint++) {
        cloth.anchors[cloth.anchor_count++] = {skeleton.joints[joint], {joint}, {1}, radii[joint], false};
    }
    for (const Bone* bone = skeleton.bones; bone < skeleton.bones + skeleton.bone_count; bone++) {
        cloth.obstacles[cloth.obstacle_count++] = {{first + bone->joint, first + bone->end, first + bone->end}};
    }
}

inline void add_triangles(Cloth& cloth, const Shape& body) {
    const uint32_t first = cloth.anchor_count;
    add_anchors(cloth, body);
    for (uint32_t corner = 0; corner < body.corner_count; corner++) {
        const uint32_t start = body.faces[body.corners[corner].face].first;
        if (corner < start + 2) continue;
        cloth.obstacles[cloth.obstacle_count++] = {
            {first + body.from(start), first + body.from(corner - 1), first + body.from(corner)}};
    }
}

// It collides with the bones of `skeleton` and the faces of `body`, either of which may be empty.
inline const Cloth* weave(Memory& memory, const Shape& shape, const Command& command, const Skeleton& skeleton,
                          const Shape& body) {
    const Table &fabric = command.tables[0], &radii = command.tables[1];
    Cloth* cloth = memory.keep<Cloth>(1);
    const VertexPlaces places(memory, shape);
    if (!memory.require(fabric.rows == 1 && radii.rows == (skeleton.bone_count ? shape.layout.joint_count() : 0))) {
        return nullptr;
    }
    cloth->anchors = memory.keep<Anchor>(shape.vertex_count + radii.rows + body.vertex_count);
    cloth->springs = memory.keep<Spring>(3 * shape.corner_count);
    cloth->obstacles = memory.keep<Obstacle>(skeleton.bone_count + body.corner_count);
    if (memory.failed()) return nullptr;
    cloth->fabric = {saturate(fabric[0]), fabric[1], fabric[2], fabric[3]};
    cloth->gravity = vector_of(constant_vector(command.formulas[1]));
    cloth->particle_count = shape.vertex_count;
    add_anchors(*cloth, shape);
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        cloth->anchors[vertex].pinned = number_at(command.formulas[0], places.inputs(vertex)) > 0.5f;
    }
    add_springs(*cloth, shape);
    add_bones(*cloth, skeleton, radii);
    add_triangles(*cloth, body);
    return cloth;
}

}  // namespace pk::recipe

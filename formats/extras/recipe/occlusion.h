// Ambient occlusion at each vertex, by rays through a tree of bounding boxes.
//
// All the rays of a vertex walk the tree together. They share their origin, so a box around it needs no test, a box
// below its horizon needs one, and the work that depends on the origin is done once for a box or a triangle.
#pragma once

#include "formats/extras/recipe/places.h"

namespace pk::recipe {

constexpr uint32_t max_rays = 1024;

// The plan reckons with so many tests for a ray. On a tangle that needs 16 times more, the rays that are left escape.
constexpr uint32_t usual_tests_per_ray = 64, max_tests_per_ray = 1024;

struct Triangle {
    uint32_t vertices[3];
    uint32_t padding;  // so that one instruction moves it
};

struct BoxNode {
    Bounds box;
    uint32_t first, count;  // triangles; an inner node has a count of 0, and its children are `first` and the next
    uint32_t depth;
};

struct BoxTree {
    static constexpr uint32_t leaf_size = 4;
    static constexpr uint32_t halving_depth = 32;  // from here on nodes split by count, which bounds the depth
    static constexpr uint32_t max_depth = halving_depth + 24;

    Triangle* triangles;
    BoxNode* nodes;
};

// Moves the triangles on the low side of the middle of the box's longest axis to the front, and counts them.
inline uint32_t split_triangles(const Shape& shape, Triangle* triangles, const BoxNode& node) {
    const Float3 size = node.box.high - node.box.low, middle_sum = (node.box.low + node.box.high) * 1.5f;
    uint32_t axis = size[1] > size[0], low_count = 0;
    if (size[2] > size[axis]) axis = 2;
    for (uint32_t i = 0; i < node.count; i++) {
        const Triangle triangle = triangles[i];
        float sum = 0;
        for (const uint32_t vertex : triangle.vertices) sum += shape.row(vertex)[axis];
        if (sum >= middle_sum[axis]) continue;
        triangles[i] = triangles[low_count];
        triangles[low_count++] = triangle;
    }
    return low_count;
}

inline BoxTree build_tree(Memory& memory, const Shape& shape) {
    const uint32_t count = shape.corner_count - 2 * shape.face_count;
    const BoxTree tree = {memory.scratch<Triangle>(count), memory.scratch<BoxNode>(2 * count)};
    leave_room_for_old_decoders(memory, 4 * size_t(count) + 40);
    if (memory.failed()) return {};
    Triangle* made = tree.triangles;
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
        const uint32_t first = shape.faces[shape.corners[corner].face].first;
        if (corner >= first + 2) *made++ = {{shape.from(first), shape.from(corner - 1), shape.from(corner)}};
    }
    tree.nodes[0].count = count;
    uint32_t node_count = 1;
    for (BoxNode* node = tree.nodes; node->count; node++) {
        Triangle* triangles = tree.triangles + node->first;
        Bounds box = no_bounds();
        for (uint32_t i = 0; i < node->count; i++) {
            for (const uint32_t vertex : triangles[i].vertices) box.add(shape.position(vertex));
        }
        node->box = box;
        if (node->count <= BoxTree::leaf_size) continue;
        uint32_t low_count = split_triangles(shape, triangles, *node);
        const bool is_deep = meets<Case::tangles>(memory, node->depth >= BoxTree::halving_depth);
        if (is_deep || low_count == 0 || low_count == node->count) low_count = node->count / 2;
        BoxNode &low = tree.nodes[node_count], &high = (&low)[1];
        low.first = node->first, low.count = low_count;
        high.first = node->first + low_count, high.count = node->count - low_count;
        if (may_meet<Case::tangles>) low.depth = high.depth = node->depth + 1;
        node->first = node_count, node->count = 0;
        node_count += 2;
    }
    return tree;
}

// The rays of one vertex. Those that entered each box on the way down to the current one are at the front of `order_`.
class RayFan {
public:
    RayFan(Memory& memory, uint32_t count, float reach)
        : memory_(memory),
          rays_(memory.scratch<Ray>(count)),
          order_(memory.scratch<RayLink>(count)),
          count_(count),
          reach_(reach) {
        constexpr float golden_turn = 0.381966011f;
        leave_room_for_old_decoders(memory, 216 * size_t(count));
        for (uint32_t i = 0; i < count && !memory.failed(); i++) {
            // A sunflower's spiral on the disc, lifted to the hemisphere, is denser where light counts more.
            const float square = (real(i) + 0.5f) / real(count), radius = square_root(square);
            Ray& ray = *(order_[i].ray = &rays_[i]);
            ray.local[0] = radius * cosine_of_turns(real(i) * golden_turn);
            ray.local[1] = radius * sine_of_turns(real(i) * golden_turn);
            ray.local[2] = square_root(1 - square);
        }
    }

    // The share of rays that hit nothing. `spin` turns them about the normal, so that neighbours show no bands.
    float open_share(const Shape& shape, const BoxTree& tree, Float3 origin, Float3 normal, float spin) const {
        aim(normal, spin);
        const BoxNode* nodes[BoxTree::max_depth + 2];  // a stack of those that are yet to be visited
        uint32_t ray_counts[BoxTree::max_depth + 2];
        nodes[0] = tree.nodes, ray_counts[0] = count_;
        uint32_t open = meets<Case::no_shadows>(memory_, !(reach_ > 0)) ? 0 : count_;
        for (size_t depth = 1, tests = 0;
             depth-- > 0 && !meets<Case::tangles>(memory_, tests >= count_ * max_tests_per_ray);) {
            const BoxNode& node = *nodes[depth];
            tests += ray_counts[depth];
            const uint32_t entering = enter(node.box.low - origin, node.box.high - origin, normal, ray_counts[depth]);
            if (entering == 0) continue;
            if (node.count == 0) {
                nodes[depth] = tree.nodes + node.first, nodes[depth + 1] = nodes[depth] + 1;
                ray_counts[depth] = ray_counts[depth + 1] = entering;
                depth += 2;
            }
            for (uint32_t i = 0; i < node.count; i++) {
                open -= block(shape, tree.triangles[node.first + i], origin, normal, entering);
            }
        }
        return real(open) / real(count_);
    }

private:
    struct Ray {
        StoredFloat3 direction, inverse;
        float local[3];
        float reach;  // negative once it is blocked
    };

    struct RayLink {
        Ray* ray;
    };

    void aim(Float3 normal, float spin) const {
        constexpr float no_zero = 1e-20f;
        const Float3 first = perpendicular(normal);
        const Float3 x = first * cosine_of_turns(spin) + cross(normal, first) * sine_of_turns(spin),
                     y = cross(normal, x);
        for (Ray* ray = rays_; ray != rays_ + count_; ray++) {
            const Float3 direction = x * ray->local[0] + y * ray->local[1] + normal * ray->local[2];
            ray->direction = direction;
            ray->inverse = 1 / (direction + no_zero);
            ray->reach = reach_;
        }
    }

    // Of the first `count` rays, moves those that enter a box to the front, and counts them.
    uint32_t enter(Float3 low, Float3 high, Float3 normal, uint32_t count) const {
        if (sum_of(most(low * normal, high * normal)) <= 0) return 0;
        if (most_of(most(low, 0 - high)) <= 0) return count;
        uint32_t entering = 0;
        for (uint32_t i = 0; i < count; i++) {
            Ray* ray = order_[i].ray;
            const Float3 a = low * ray->inverse, b = high * ray->inverse;
            order_[i] = order_[entering];
            order_[entering].ray = ray;
            entering += most_of(most(least(a, b), each(0))) <= least(least_of(most(a, b)), ray->reach);
        }
        return entering;
    }

    // How many more of the first `count` rays a triangle blocks. A ray hits if it is inside the three planes through
    // the origin and an edge.
    uint32_t block(const Shape& shape, const Triangle& triangle, Float3 origin, Float3 normal, uint32_t count) const {
        Float3 spokes[4], planes[3];
        bool is_above = false;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            spokes[i] = shape.position(triangle.vertices[i]) - origin;
            is_above |= dot(spokes[i], normal) > 0;
        }
        if (!is_above) return 0;
        spokes[3] = spokes[0];
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) planes[i] = cross(spokes[i], spokes[i + 1]);
        const float volume = dot(spokes[0], planes[1]), sign = volume < 0 ? -1.0f : 1.0f;
        uint32_t blocked = 0;
        for (uint32_t index = 0; index < count; index++) {
            Ray& ray = *order_[index].ray;
            float sum = 0;
            bool is_inside = true;
            PK_UNROLLED for (const Float3& plane : planes) {
                const float side = dot(plane, ray.direction) * sign;
                is_inside &= side >= 0;
                sum += side;
            }
            if (is_inside && volume * sign < sum * ray.reach) ray.reach = -1, blocked++;
        }
        return blocked;
    }

    Memory& memory_;
    Ray* rays_;
    RayLink* order_;
    uint32_t count_;
    float reach_;
};

// Darkens each vertex by the share of its rays that are blocked within `reach`; 0 means at any distance.
inline void occlude(Memory& memory, const Shape& shape, uint32_t ray_count, float reach) {
    constexpr float lift_share = 1.0f / 8192;  // of the diagonal: keeps a vertex's own faces out of its rays
    if (!memory.require(shape.layout.colored() && ray_count - 1 < max_rays)) return;
    if (meets<Case::no_shadows>(memory, shape.corner_count == 2 * shape.face_count)) return;
    const VertexPlaces places(memory, shape);
    const BoxTree tree = build_tree(memory, shape);
    if (memory.failed()) return;
    const float diagonal = may_meet<Case::unused_points> ? diagonal_of(shape) : tree.nodes[0].box.diagonal();
    const RayFan fan(memory, ray_count, reach > 0 ? reach : 2 * diagonal);
    if (memory.failed()) return;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        const Float3 normal = unit_or_up(places.normal(vertex));
        const Float3 origin = shape.position(vertex) + normal * (diagonal * lift_share);
        const float open = fan.open_share(shape, tree, origin, normal, real(hash(0, vertex) >> 24) / 256);
        store(float3_at(shape.color(vertex)) * open, shape.color(vertex));
    }
}

}  // namespace pk::recipe

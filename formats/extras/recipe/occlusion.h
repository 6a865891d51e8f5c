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
    Vector corners[3];

    float centre_sum(uint32_t axis) const {
        float sum[3];
        store(corners[0] + corners[1] + corners[2], sum);
        return sum[axis];
    }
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
inline uint32_t split_triangles(Triangle* triangles, const BoxNode& node) {
    const Bounds& box = node.box;
    uint32_t axis = 0, low_count = 0;
    for (uint32_t other = 1; other < 3; other++) {
        if (box.high[other] - box.low[other] > box.high[axis] - box.low[axis]) axis = other;
    }
    for (uint32_t i = 0; i < node.count; i++) {
        const Triangle triangle = triangles[i];
        if (triangle.centre_sum(axis) >= (box.low[axis] + box.high[axis]) * 1.5f) continue;
        triangles[i] = triangles[low_count];
        triangles[low_count++] = triangle;
    }
    const bool useful = low_count > 0 && low_count < node.count && node.depth < BoxTree::halving_depth;
    return useful ? low_count : node.count / 2;
}

inline BoxTree build_tree(Memory& memory, const Shape& shape) {
    const uint32_t count = shape.corner_count - 2 * shape.face_count;
    const BoxTree tree = {memory.scratch<Triangle>(count), memory.scratch<BoxNode>(2 * count + 1)};
    if (memory.failed()) return {};
    for (uint32_t corner = 0, made = 0; corner < shape.corner_count; corner++) {
        const uint32_t first = shape.faces[shape.corners[corner].face].first;
        if (corner < first + 2) continue;
        tree.triangles[made++] = {{shape.position(shape.from(first)), shape.position(shape.from(corner - 1)),
                                   shape.position(shape.from(corner))}};
    }
    tree.nodes[0].count = count;
    for (uint32_t index = 0, node_count = 1; index < node_count; index++) {
        BoxNode& node = tree.nodes[index];
        node.box = {};
        for (uint32_t i = 0; i < 3 * node.count; i++)
            node.box.add(&tree.triangles[node.first + i / 3].corners[i % 3].x);
        if (node.count <= BoxTree::leaf_size) continue;
        const uint32_t low_count = split_triangles(tree.triangles + node.first, node);
        tree.nodes[node_count] = {{}, node.first, low_count, node.depth + 1};
        tree.nodes[node_count + 1] = {{}, node.first + low_count, node.count - low_count, node.depth + 1};
        node.first = node_count;
        node.count = 0;
        node_count += 2;
    }
    return tree;
}

// The rays of one vertex. `lists` has them all, then those that entered each box on the way down to the current one.
class RayFan {
public:
    RayFan(Memory& memory, uint32_t count, float reach)
        : rays_(memory.scratch<Ray>(count)),
          lists_(memory.scratch<uint32_t>(count * (BoxTree::max_depth + 2))),
          count_(count),
          reach_(reach) {
        constexpr float golden_turn = 0.381966011f;
        for (uint32_t i = 0; i < count && !memory.failed(); i++) {
            // A sunflower's spiral on the disc, lifted to the hemisphere, is denser where light counts more.
            const float square = (real(i) + 0.5f) / real(count), radius = square_root(square);
            rays_[i].local = {radius * cosine_of_turns(real(i) * golden_turn),
                              radius * sine_of_turns(real(i) * golden_turn), square_root(1 - square)};
            lists_[i] = i;
        }
    }

    // The share of rays that hit nothing. `spin` turns them about the normal, so that neighbours show no bands.
    float open_share(const BoxTree& tree, const Vector& origin, const Vector& normal, float spin) {
        aim(origin, normal, spin);
        struct Visit {
            uint32_t node;
            RayList rays;
        } stack[BoxTree::max_depth + 2];
        stack[0] = {0, {lists_, lists_ + count_}};
        for (uint32_t depth = 1, tests = 0; depth && tests < count_ * max_tests_per_ray;) {
            const Visit visit = stack[--depth];
            const BoxNode& node = tree.nodes[visit.node];
            const RayList entering = enter(node.box, visit.rays);
            tests += uint32_t(visit.rays.end - visit.rays.first);
            if (entering.first == entering.end) continue;
            for (uint32_t i = 0; i < node.count; i++) block(tree.triangles[node.first + i], entering);
            if (node.count) continue;
            for (uint32_t child = 0; child < 2; child++) stack[depth++] = {node.first + child, entering};
        }
        uint32_t open = 0;
        for (uint32_t i = 0; i < count_; i++) open += rays_[i].reach > 0;
        return real(open) / real(count_);
    }

private:
    struct Ray {
        Vector local, direction, inverse;
        float reach;  // negative once it is blocked
    };
    struct RayList {
        uint32_t *first, *end;
    };

    void aim(Vector origin, Vector normal, float spin) {
        constexpr float no_zero = 1e-20f;
        origin_ = origin;
        normal_ = normal;
        const Vector first = perpendicular(normal);
        const Vector x = first * cosine_of_turns(spin) + cross(normal, first) * sine_of_turns(spin),
                     y = cross(normal, x);
        for (Ray* ray = rays_; ray < rays_ + count_; ray++) {
            const Vector to = ray->direction = x * ray->local.x + y * ray->local.y + normal * ray->local.z;
            ray->inverse = {1 / (to.x + no_zero), 1 / (to.y + no_zero), 1 / (to.z + no_zero)};
            ray->reach = reach_;
        }
    }

    RayList enter(const Bounds& box, RayList rays) const {
        const Vector low = vector_at(box.low) - origin_, high = vector_at(box.high) - origin_;
        const float top = most(low.x * normal_.x, high.x * normal_.x) + most(low.y * normal_.y, high.y * normal_.y) +
                          most(low.z * normal_.z, high.z * normal_.z);
        if (top <= 0) return {};
        if (most(most(low.x, low.y), low.z) <= 0 && least(least(high.x, high.y), high.z) >= 0) return rays;
        RayList entering = {rays.end, rays.end};
        for (; rays.first < rays.end; rays.first++) {
            const Ray* ray = &rays_[*rays.first];
            const Vector a = {low.x * ray->inverse.x, low.y * ray->inverse.y, low.z * ray->inverse.z};
            const Vector b = {high.x * ray->inverse.x, high.y * ray->inverse.y, high.z * ray->inverse.z};
            const float in = most(most(least(a.x, b.x), least(a.y, b.y)), least(a.z, b.z));
            const float out = least(least(most(a.x, b.x), most(a.y, b.y)), least(most(a.z, b.z), ray->reach));
            *entering.end = *rays.first;
            entering.end += (in <= out) & (out >= 0);
        }
        return entering;
    }

    // A ray hits if it is inside the three planes through the origin and an edge.
    void block(const Triangle& triangle, RayList rays) const {
        const Vector a = triangle.corners[0] - origin_, b = triangle.corners[1] - origin_,
                     c = triangle.corners[2] - origin_;
        if (most(most(dot(a, normal_), dot(b, normal_)), dot(c, normal_)) <= 0) return;
        const float volume = dot(a, cross(b, c)), sign = volume < 0 ? -1.0f : 1.0f;
        const Vector ab = cross(a, b) * sign, bc = cross(b, c) * sign, ca = cross(c, a) * sign;
        for (; rays.first < rays.end; rays.first++) {
            Ray& ray = rays_[*rays.first];
            const float u = dot(ab, ray.direction), v = dot(bc, ray.direction), w = dot(ca, ray.direction);
            if (least(least(u, v), w) >= 0 && volume * sign < (u + v + w) * reach_) ray.reach = -1;
        }
    }

    Ray* rays_;
    uint32_t* lists_;
    uint32_t count_;
    float reach_;
    Vector origin_ = {}, normal_ = {};
};

// Darkens each vertex by the share of its rays that are blocked within `reach`; 0 means at any distance.
inline void occlude(Memory& memory, const Shape& shape, uint32_t ray_count, float reach) {
    constexpr float lift_share = 1.0f / 8192;  // of the diagonal: keeps a vertex's own faces out of its rays
    if (!memory.require(shape.layout.colored() && ray_count - 1 < max_rays)) return;
    if (shape.corner_count == 2 * shape.face_count) return;
    const VertexPlaces places(memory, shape);
    const BoxTree tree = build_tree(memory, shape);
    const float diagonal = diagonal_of(shape);
    RayFan fan(memory, ray_count, reach > 0 ? reach : 2 * diagonal);
    if (memory.failed()) return;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        const Vector normal = unit_or(places.normal(vertex), {0, 1, 0});
        const Vector origin = shape.position(vertex) + normal * (diagonal * lift_share);
        const float open = fan.open_share(tree, origin, normal, real(hash(0, vertex) >> 24) / 256);
        float* color = shape.row(vertex) + Layout::first_color;
        store(vector_at(color) * open, color);
    }
}

}  // namespace pk::recipe

// Polygons to triangles by clipping ears. After Meisters, "Polygons have ears".
#include "formats/extras/gpu/faces.h"

namespace pk::gpu {
namespace {

// A polygon that loses one corner at a time.
class Outline {
public:
    // `next` has room for a link from each corner.
    Outline(const Vertices& vertices, Face face, uint32_t* next)
        : vertices_(vertices), face_(face), next_(next), normal_(area_normal(vertices.primitive, face)) {
        for (uint32_t corner = 0; corner < face.size; corner++) next[corner] = corner + 1;
        next[face.size - 1] = 0;
    }

    // A convex polygon becomes the fan about its first corner.
    uint32_t* clip_ears(uint32_t* triangles) {
        const bool convex = face_.size == 3 || is_convex();
        uint32_t before = 0;
        uint64_t effort = 0;
        for (uint32_t left = face_.size; left >= 3; left--) {
            // An outline that crosses itself may have no ear; then any corner goes.
            effort += effort_per_corner;
            if (!convex && left > 3) {
                for (uint32_t tries = left; tries > 0 && effort >= left; tries--) {
                    if (is_ear(before, effort)) break;
                    before = next_[before];
                }
            }
            const uint32_t tip = next_[before];
            *triangles++ = vertices_.at(face_.corners + before);
            *triangles++ = vertices_.at(face_.corners + tip);
            *triangles++ = vertices_.at(face_.corners + next_[tip]);
            next_[before] = next_[tip];
        }
        return triangles;
    }

private:
    // Tests of a point that each corner may cost. It keeps the work linear, and is ample for 10,000 corners.
    static constexpr uint32_t effort_per_corner = 1 << 16;

    Vector at(uint32_t corner) const { return position_of(vertices_.primitive, face_.corners[corner]); }
    float left_turn(Vector a, Vector b, Vector c) const { return dot(cross(b - a, c - a), normal_); }

    bool is_convex() const {
        for (uint32_t corner = 0; corner < face_.size; corner++) {
            if (!(left_turn(at(corner), at(next_[corner]), at(next_[next_[corner]])) > 0)) return false;
        }
        return true;
    }

    // Whether the corner after `before` turns left and its triangle holds no other corner. Corners that repeat one of
    // the triangle's, as at the bridge to a hole, do not count.
    bool is_ear(uint32_t before, uint64_t& effort) const {
        const uint32_t after = next_[next_[before]];
        const Vector a = at(before), b = at(next_[before]), c = at(after);
        effort--;
        if (!(left_turn(a, b, c) > 0)) return false;
        for (uint32_t other = next_[after]; other != before; other = next_[other], effort--) {
            const Vector point = at(other);
            const bool inside =
                left_turn(c, a, point) >= 0 && left_turn(a, b, point) >= 0 && left_turn(b, c, point) >= 0;
            if (inside && has_direction(point - a) && has_direction(point - b) && has_direction(point - c))
                return false;
        }
        return true;
    }

    const Vertices& vertices_;
    Face face_;
    uint32_t* next_;
    Vector normal_;
};

}  // namespace

void triangulate(const Vertices& vertices, uint32_t* triangles, uint32_t* scratch) {
    for_each_face(vertices.primitive, [&](Face face) {
        if (face.size >= 3) triangles = Outline(vertices, face, scratch).clip_ears(triangles);
    });
}

}  // namespace pk::gpu

extern "C" uint32_t pk_triangle_count(const pk_primitive* primitive) {
    using namespace pk::gpu;
    uint32_t count = 0;
    for_each_face(*primitive, [&](Face face) { count += face.size < 3 ? 0 : face.size - 2; });
    return count;
}

extern "C" void pk_triangulate(const pk_primitive* primitive, uint32_t* triangles, uint32_t* scratch) {
    using namespace pk::gpu;
    triangulate({*primitive, false}, triangles, scratch);
}

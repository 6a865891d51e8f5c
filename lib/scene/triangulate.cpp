// Ear clipping (Meisters, "Polygons have ears", 1975), as seen along the polygon's mean normal.
#include "lib/scene/triangulate.h"

namespace packer {
namespace {

// Clipping takes cubic time at worst, so a polygon with more corners than this becomes a fan.
constexpr size_t max_clipped_corners = 4096;

class Outline {
public:
    Outline(const std::vector<Vec3>& positions, std::span<const uint32_t> corners)
        : positions_(positions), corners_(corners.begin(), corners.end()) {
        for (size_t i = 1; i + 1 < size(); i++) normal_ += glm::cross(at(i) - at(0), at(i + 1) - at(0));
    }

    size_t size() const { return corners_.size(); }
    const std::vector<uint32_t>& corners() const { return corners_; }

    bool is_convex() const {
        for (size_t i = 0; i < size(); i++) {
            if (turn(at(i), at(i + 1), at(i + 2)) < 0) return false;
        }
        return true;
    }

    // Whether the triangle of the three corners from `first` lies inside the polygon.
    bool is_ear(size_t first) const {
        const Vec3 &a = at(first), &b = at(first + 1), &c = at(first + 2);
        if (turn(a, b, c) <= 0) return a == b || b == c;
        for (size_t i = 3; i < size(); i++) {
            const Vec3& other = at(first + i);
            if (other == a || other == b || other == c) continue;  // the two sides of a bridge to a hole
            if (turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0) return false;
        }
        return true;
    }

    void clip(size_t first, std::vector<uint32_t>& triangles) {
        for (size_t i = 0; i < 3; i++) triangles.push_back(corners_[(first + i) % size()]);
        corners_.erase(corners_.begin() + ptrdiff_t((first + 1) % size()));
    }

private:
    const Vec3& at(size_t corner) const { return positions_[corners_[corner % size()]]; }
    double turn(const Vec3& a, const Vec3& b, const Vec3& c) const {
        return glm::dot(glm::cross(b - a, c - a), normal_);
    }

    const std::vector<Vec3>& positions_;
    std::vector<uint32_t> corners_;
    Vec3 normal_{0};
};

void add_fan(std::span<const uint32_t> corners, std::vector<uint32_t>& triangles) {
    for (size_t i = 1; i + 1 < corners.size(); i++) {
        triangles.insert(triangles.end(), {corners[0], corners[i], corners[i + 1]});
    }
}

void add_ears(Outline outline, std::vector<uint32_t>& triangles) {
    if (!outline.is_convex()) {
        // A polygon that crosses itself may run out of ears.
        for (size_t first = 0, misses = 0; outline.size() > 3 && misses < outline.size();) {
            if (outline.is_ear(first)) {
                outline.clip(first, triangles);
                misses = 0;
            } else {
                misses++;
            }
            first = (first + 1) % outline.size();
        }
    }
    add_fan(outline.corners(), triangles);
}

}  // namespace

std::vector<uint32_t> triangulate(const Primitive& primitive) {
    std::vector<uint32_t> triangles;
    triangles.reserve(primitive.indices.size());
    const uint32_t* next = primitive.indices.data();
    for (const uint32_t size : primitive.face_sizes) {
        const std::span corners(next, size);
        next += size;
        if (size <= 3 || size > max_clipped_corners) {
            add_fan(corners, triangles);
        } else {
            add_ears(Outline(primitive.positions, corners), triangles);
        }
    }
    return triangles;
}

}  // namespace packer

// What the two measures of mesh_error.h share.
#pragma once

#include <algorithm>

#include "lib/measure/mesh_error.h"

namespace packer {

class DeviationTally {
public:
    void add(double error) {
        worst_ = std::max(worst_, error);
        sum_ += error;
        count_++;
    }
    std::optional<Deviation> result() const {
        return count_ ? std::optional(Deviation{worst_, sum_ / double(count_)}) : std::nullopt;
    }

private:
    double worst_ = 0, sum_ = 0;
    size_t count_ = 0;
};

// Calls `visit(corners, shows)` for each face. Points and segments show; a polygon does if it has area.
template <class Visit>
void visit_faces(const Primitive& primitive, Visit visit) {
    const uint32_t* next = primitive.indices.data();
    for (const uint32_t size : primitive.face_sizes) {
        const auto edge = [&](uint32_t corner) {
            return primitive.positions[next[corner]] - primitive.positions[*next];
        };
        bool shows = size < 3;
        for (uint32_t corner = 2; corner < size && !shows; corner++) {
            shows = glm::cross(edge(corner - 1), edge(corner)) != Vec3(0);
        }
        visit(std::span(next, size), shows);
        next += size;
    }
}

}  // namespace packer

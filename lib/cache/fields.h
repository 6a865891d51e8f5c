#pragma once

#include <span>
#include <vector>

#include "lib/scene/math.h"

namespace packer {

// Some vectors for each point of a mesh, such as its offset in each frame. They are floats, as there are many.
class Fields {
public:
    Fields() = default;
    Fields(size_t count, size_t point_count) : point_count_(point_count), vectors_(count * point_count) {}

    size_t count() const { return point_count_ ? vectors_.size() / point_count_ : 0; }
    size_t point_count() const { return point_count_; }

    std::span<glm::vec3> operator[](size_t field) { return all().subspan(field * point_count_, point_count_); }
    std::span<const glm::vec3> operator[](size_t field) const {
        return all().subspan(field * point_count_, point_count_);
    }
    std::span<glm::vec3> all() { return vectors_; }
    std::span<const glm::vec3> all() const { return vectors_; }

private:
    size_t point_count_ = 0;
    std::vector<glm::vec3> vectors_;
};

inline float longest(std::span<const glm::vec3> vectors) {
    float square = 0;
    for (const glm::vec3& vector : vectors) square = std::max(square, glm::dot(vector, vector));
    return std::sqrt(square);
}

}  // namespace packer

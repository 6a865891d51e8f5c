#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "packer.h"

namespace packer {

// A pk_primitive made by hand, with the arrays that it points into.
class TestPrimitive {
public:
    TestPrimitive(const std::vector<float>& positions, const std::vector<std::vector<uint32_t>>& faces)
        : vertex_count_(uint32_t(positions.size() / 3)) {
        add(PK_POSITION, positions);
        for (const auto& face : faces) {
            indices_.insert(indices_.end(), face.begin(), face.end());
            sizes_.push_back(uint32_t(face.size()));
        }
    }

    pk_attribute& add(pk_semantic semantic, const std::vector<float>& values, int32_t target = -1) {
        return describe(floats_.emplace_back(values).data(), values.size(), semantic, PK_FLOAT, target);
    }
    pk_attribute& add_integers(pk_semantic semantic, const std::vector<uint32_t>& values) {
        return describe(integers_.emplace_back(values).data(), values.size(), semantic, PK_UINT32, -1);
    }

    const pk_primitive* get() {
        const bool uniform = !sizes_.empty() && sizes_ == std::vector(sizes_.size(), sizes_[0]);
        primitive_ = {.attributes = attributes_.data(),
                      .indices = indices_.data(),
                      .face_sizes = uniform ? nullptr : sizes_.data(),
                      .attribute_count = uint32_t(attributes_.size()),
                      .vertex_count = vertex_count_,
                      .index_count = uint32_t(indices_.size()),
                      .face_count = uint32_t(sizes_.size()),
                      .face_size = uniform ? sizes_[0] : 0};
        return &primitive_;
    }

private:
    pk_attribute& describe(const void* values, size_t count, pk_semantic semantic, pk_type type, int32_t target) {
        return attributes_.emplace_back(
            pk_attribute{values, "", semantic, type, uint32_t(count / vertex_count_), 0, target});
    }

    uint32_t vertex_count_;
    std::deque<std::vector<float>> floats_;
    std::deque<std::vector<uint32_t>> integers_;
    std::vector<pk_attribute> attributes_;
    std::vector<uint32_t> indices_, sizes_;
    pk_primitive primitive_ = {};
};

}  // namespace packer

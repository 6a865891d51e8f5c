// Memory and shapes for calling the operators directly.
#pragma once

#include <memory>
#include <vector>

#include "formats/extras/recipe/topology.h"

namespace pk::recipe {

using FaceList = std::vector<std::vector<uint32_t>>;

class Workbench {
public:
    explicit Workbench(size_t bytes = 16 << 20)
        : block_(new uint8_t[bytes]), memory(pk_file{}, {nullptr, nullptr, &block_[0], &block_[0] + bytes}) {}

    Shape shape(const std::vector<Vector>& points, const FaceList& faces, const Layout& layout = {false, 0, false}) {
        uint32_t corner_count = 0;
        for (const std::vector<uint32_t>& face : faces) corner_count += uint32_t(face.size());
        Shape result = reserve(memory, layout, uint32_t(points.size()), uint32_t(faces.size()), corner_count);
        for (const Vector& point : points) result.add_vertex(float3_of(point));
        for (const std::vector<uint32_t>& face : faces) {
            result.add_face(-1);
            for (const uint32_t vertex : face) result.add_corner(vertex, {});
        }
        connect(memory, result);
        return result;
    }

private:
    std::unique_ptr<uint8_t[]> block_;

public:
    Memory memory;
};

}  // namespace pk::recipe

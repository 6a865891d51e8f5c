#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

#include "lib/report/compare/mesh_baselines.h"
#include "lib/scene/triangulate.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

// The attributes of the merged mesh, without values.
std::vector<Attribute> merged_layout(const std::vector<Placed>& pieces, KeepSet keep) {
    std::vector<Attribute> layout;
    for (const auto& [semantic, kept] : {std::pair(Semantic::normal, Kept::normal), std::pair(Semantic::uv, Kept::uv0),
                                         std::pair(Semantic::color, Kept::color)}) {
        uint32_t width = 0;
        for (const Placed& piece : pieces) {
            if (const Attribute* attribute = piece.primitive.find(semantic)) width = std::max(width, attribute->width);
        }
        if (width > 0 && keep.has(kept)) layout.push_back({semantic, width});
    }
    return layout;
}

// A vertex's position and then its attributes.
void append_vertex_row(const Primitive& primitive, uint32_t vertex, const std::vector<Attribute>& layout,
                       std::vector<double>& rows) {
    for (int axis = 0; axis < 3; axis++) rows.push_back(primitive.positions[vertex][axis] + 0.0);  // -0 welds with 0
    for (const Attribute& wanted : layout) {
        const Attribute* own = primitive.find(wanted.semantic);
        const double absent = wanted.semantic == Semantic::uv ? 0 : 1;
        for (size_t i = 0; i < wanted.width; i++)
            rows.push_back(own && i < own->width ? own->row(vertex)[i] + 0.0 : absent);
    }
}

}  // namespace

bool suits_baselines(const Primitive& primitive, bool scene_has_polygons) {
    if (primitive.face_sizes.empty()) return false;
    return scene_has_polygons ? primitive.has_polygons() : primitive.face_sizes.front() == 1;
}

Primitive merge_for_baselines(const Scene& scene, KeepSet keep) {
    std::vector<Placed> pieces = place_in_world(scene);
    const bool has_polygons = triangle_count(scene) > 0;
    std::erase_if(pieces, [&](const Placed& piece) { return !suits_baselines(piece.primitive, has_polygons); });
    Primitive merged{.attributes = merged_layout(pieces, keep)};
    size_t width = 3;
    for (const Attribute& attribute : merged.attributes) width += attribute.width;

    std::vector<double> rows;
    for (const Placed& piece : pieces) {
        const std::vector<uint32_t> indices = has_polygons ? triangulate(piece.primitive) : piece.primitive.indices;
        for (const uint32_t vertex : indices) {
            append_vertex_row(piece.primitive, vertex, merged.attributes, rows);
        }
    }
    const size_t corners = rows.size() / width;
    merged.indices.resize(corners);
    if (has_polygons) {
        meshopt_generateVertexRemap(merged.indices.data(), nullptr, corners, rows.data(), corners,
                                    width * sizeof(double));
    } else {
        std::iota(merged.indices.begin(), merged.indices.end(), 0);
    }
    for (size_t corner = 0; corner < corners; corner++) {
        if (merged.indices[corner] < merged.positions.size()) continue;  // vertices are numbered by first use
        const double* row = &rows[corner * width];
        merged.positions.emplace_back(row[0], row[1], row[2]);
        row += 3;
        for (Attribute& attribute : merged.attributes) {
            attribute.values.insert(attribute.values.end(), row, row + attribute.width);
            row += attribute.width;
        }
    }
    merged.face_sizes.assign(has_polygons ? corners / 3 : corners, has_polygons ? 3 : 1);
    return merged;
}

Scene scene_of(Primitive primitive) {
    Scene scene;
    scene.meshes.emplace_back().primitives.push_back(std::move(primitive));
    return scene;
}

}  // namespace packer

#include "lib/mesh/prepare/stitches.h"

#include <algorithm>

#include "lib/scene/cache_points.h"
#include "lib/scene/faces.h"

namespace packer {
namespace {

constexpr size_t most_own_stitches = 16;

// Under any morph target, pose or cache.
bool always_coincide(const Primitive& primitive, uint32_t a, uint32_t b) {
    const auto cannot_part_them = [&](const Attribute& attribute) {
        const bool moves = attribute.semantic == Semantic::position || attribute.semantic == Semantic::joints ||
                           attribute.semantic == Semantic::weights;
        return !moves || std::ranges::equal(attribute.row(a), attribute.row(b));
    };
    return primitive.positions[a] == primitive.positions[b] &&
           cache_point_of(primitive, a) == cache_point_of(primitive, b) &&
           std::ranges::all_of(primitive.attributes, cannot_part_them);
}

}  // namespace

size_t drop_stitches(Primitive& primitive) {
    const auto is_stitch = [&](std::span<const uint32_t> face) {
        return face.size() == 3 &&
               (always_coincide(primitive, face[0], face[1]) || always_coincide(primitive, face[1], face[2]) ||
                always_coincide(primitive, face[2], face[0]));
    };
    size_t count = 0;
    for_each_face(primitive, [&](std::span<const uint32_t> face) { count += is_stitch(face); });
    if (count <= most_own_stitches || count == primitive.face_sizes.size()) return 0;

    std::vector<uint32_t> indices, face_sizes;
    for_each_face(primitive, [&](std::span<const uint32_t> face) {
        if (is_stitch(face)) return;
        indices.insert(indices.end(), face.begin(), face.end());
        face_sizes.push_back(uint32_t(face.size()));
    });
    primitive.indices = std::move(indices);
    primitive.face_sizes = std::move(face_sizes);
    return count;
}

}  // namespace packer

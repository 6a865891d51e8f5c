#include "lib/compare/mesh_pictures.h"

#include <algorithm>
#include <cmath>

#include "lib/export/picture.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

Vec3 color_of_hex(uint32_t hex) { return linear_from_srgb(Vec3(hex >> 16, hex >> 8 & 255, hex & 255) / 255.0); }

Vec3 error_color(double share) {
    constexpr size_t spans = std::size(error_ramp) - 1;
    const double at = std::clamp(share, 0.0, 1.0) * spans;
    const size_t span = std::min(size_t(at), spans - 1);
    return glm::mix(color_of_hex(error_ramp[span]), color_of_hex(error_ramp[span + 1]), at - double(span));
}

// `color_at` takes a piece of place_in_world, its number, and the numbers of a face and of one of its vertices.
template <class ColorAt>
Bytes draw_colored(const Scene& scene, ColorAt color_at) {
    const std::vector<Placed> pieces = place_in_world(scene);
    Scene colored;
    colored.meshes.resize(1);
    for (size_t number = 0; number < pieces.size(); number++) {
        const Primitive& source = pieces[number].primitive;
        Primitive loose{.attributes = {{Semantic::color, 3}}, .face_sizes = source.face_sizes};
        for (size_t face = 0; face < source.face_sizes.size(); face++) {
            for (uint32_t corner = 0; corner < source.face_sizes[face]; corner++) {
                const uint32_t vertex = source.indices[loose.indices.size()];
                const Vec3 color = color_at(pieces[number], number, face, vertex);
                loose.indices.push_back(uint32_t(loose.positions.size()));
                loose.positions.push_back(source.positions[vertex]);
                loose.attributes[0].values.insert(loose.attributes[0].values.end(), {color.r, color.g, color.b});
            }
        }
        colored.meshes[0].primitives.push_back(std::move(loose));
    }
    return draw_picture(colored, {.width = 600, .height = 420});
}

}  // namespace

Bytes draw_errors(const Scene& scene, const VertexError& error, double limit) {
    return draw_colored(scene, [&](const Placed&, size_t piece, size_t, uint32_t vertex) {
        return error_color(error.of_vertices[piece][vertex] / limit);
    });
}

}  // namespace packer

#include "lib/report/compare/mesh_pictures.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "lib/mesh/prepare/regions.h"
#include "lib/report/compare/picture.h"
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

// Steps of the golden angle around the hues keep the colours of parts apart.
Vec3 part_color(size_t part) {
    const double hue = 0.58 + double(part) * std::numbers::phi;
    return linear_from_srgb(0.68 + 0.27 * glm::cos(2 * std::numbers::pi * (hue - Vec3(0, 1, 2) / 3.0)));
}

// Bind space may lie on its side, so a skinned mesh is shown as its first joint holds it.
Mat4 standing_matrix(const Scene& scene, const std::vector<Mat4>& world, int node) {
    if (node < 0 || scene.nodes[node].skin < 0) return Mat4{1};
    const Skin& skin = scene.skins[scene.nodes[node].skin];
    return skin.joints.empty() ? Mat4(1) : world[skin.joints.front()] * skin.inverse_binds.front();
}

// `color_at` takes a piece of place_in_world, its number, and one of its vertices.
template <class ColorAt>
Bytes draw_colored(const Scene& scene, ColorAt color_at) {
    const std::vector<Placed> pieces = place_in_world(scene);
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    Scene colored;
    colored.meshes.resize(1);
    for (size_t number = 0; number < pieces.size(); number++) {
        const Primitive& source = pieces[number].primitive;
        Primitive plain{source.positions, {{Semantic::color, 3}}, source.indices, source.face_sizes};
        const Mat4 standing = standing_matrix(scene, world, pieces[number].instance.node);
        for (uint32_t vertex = 0; vertex < source.positions.size(); vertex++) {
            plain.positions[vertex] = transform_point(standing, source.positions[vertex]);
            const Vec3 color = color_at(pieces[number], number, vertex);
            plain.attributes[0].values.insert(plain.attributes[0].values.end(), {color.r, color.g, color.b});
        }
        colored.meshes[0].primitives.push_back(std::move(plain));
    }
    return draw_picture(colored, {.width = 600, .height = 420});
}

}  // namespace

Bytes draw_parts(const Scene& scene, size_t& part_count) {
    const Selection selection = select_kept(scene, {});
    const Shapes shapes = find_shapes(selection);
    std::map<std::pair<int, size_t>, std::vector<size_t>> parts;  // of each vertex, by shape and primitive
    part_count = 0;
    for (const std::vector<uint32_t>& shapes_that_touch : shapes.families) {
        const Family family = weld_family(selection, shapes, shapes_that_touch, false);
        const Regions regions = find_regions(family);
        for (const Member& member : family.members) {
            std::vector<size_t>& of_vertex = parts[{member.shape, member.index}];
            for (const uint32_t point : member.point_of_vertex) {
                of_vertex.push_back(point < regions.of_point.size() ? part_count + regions.of_point[point] : 0);
            }
        }
        part_count += regions.list.size();
    }
    return draw_colored(selection.scene, [&](const Placed& piece, size_t, uint32_t vertex) {
        const auto found = parts.find({shapes.of_mesh[piece.instance.mesh], piece.index});
        return part_color(found == parts.end() ? 0 : found->second[vertex]);
    });
}

Bytes draw_errors(const Scene& scene, const VertexError& error, double limit) {
    return draw_colored(scene, [&](const Placed&, size_t piece, uint32_t vertex) {
        return error_color(error.of_vertices[piece][vertex] / limit);
    });
}

}  // namespace packer

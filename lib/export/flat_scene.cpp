#include "lib/export/flat_scene.h"

#include <cmath>

#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/export/writers.h"

namespace packer {
namespace {

// Floats serve while rounding to them stays below both these shares: of a cell of the grid, and of a primitive's size.
constexpr double harmless_share_of_cell = 1.0 / 256;
constexpr double harmless_share_of_size = 1.0 / (1 << 21);

// The least step along an axis between corners that follow each other: about one cell, if the primitive is on a grid.
double finest_step(const Primitive& primitive) {
    double finest = std::numeric_limits<double>::infinity();
    for (size_t corner = 1; corner < primitive.indices.size(); corner++) {
        const Vec3 step = glm::abs(primitive.positions[primitive.indices[corner]] -
                                   primitive.positions[primitive.indices[corner - 1]]);
        for (int axis = 0; axis < 3; axis++) {
            if (step[axis] > 0) finest = std::min(finest, step[axis]);
        }
    }
    return finest;
}

bool floats_would_harm(const Scene& scene, const Placed& piece) {
    Box box;
    double farthest = 0;
    for (const Vec3& position : piece.primitive.positions) {
        box.add(position);
        farthest = std::max({farthest, std::abs(position.x), std::abs(position.y), std::abs(position.z)});
    }
    const double rounding = farthest * std::numeric_limits<float>::epsilon() / 2;
    const double cell = finest_step(scene.meshes[piece.instance.mesh].primitives[piece.index]) *
                        largest_stretch(Mat3(piece.instance.world));
    return farthest > std::numeric_limits<float>::max() || rounding > cell * harmless_share_of_cell ||
           rounding > box.longest_side() * harmless_share_of_size;
}

void note_scene_losses(const Scene& scene, std::vector<std::string>& not_stored) {
    if (!scene.clips.empty()) note_once(not_stored, "clips");
    if (!scene.extras.empty()) note_once(not_stored, "extras");
    for (const Node& node : scene.nodes) {
        if (node.parent >= 0 || node.mesh < 0) note_once(not_stored, "the node hierarchy");
        if (!node.extras.empty()) note_once(not_stored, "extras");
        if (!node.gltf.empty()) note_once(not_stored, "cameras, lights and glTF extensions");
    }
    for (const Mesh& mesh : scene.meshes) {
        if (!mesh.extras.empty()) note_once(not_stored, "extras");
    }
}

}  // namespace

FlatScene flatten_for_export(const Scene& scene, Exported& exported) {
    FlatScene flat{place_in_world(scene)};
    if (flat.pieces.empty()) throw Error("there is no geometry, and this format holds nothing else; use .glb or .gltf");
    flat.needs_doubles =
        std::ranges::any_of(flat.pieces, [&](const Placed& piece) { return floats_would_harm(scene, piece); });
    note_scene_losses(scene, exported.not_stored);
    return flat;
}

std::string plural_name(const Attribute& attribute) {
    if (attribute.target >= 0) return "morph targets";
    switch (attribute.semantic) {
        case Semantic::position: return "positions";
        case Semantic::normal: return "normals";
        case Semantic::tangent: return "tangents";
        case Semantic::uv: return attribute.set ? "further UV sets" : "UVs";
        case Semantic::color: return attribute.set ? "further colour sets" : "colours";
        case Semantic::joints:
        case Semantic::weights: return "skins";
        case Semantic::custom: break;
    }
    return "attribute " + attribute.name;
}

}  // namespace packer

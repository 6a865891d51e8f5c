#include <algorithm>
#include <cmath>

#include "lib/base/error.h"
#include "lib/import/common/axes.h"
#include "lib/import/common/readers.h"
#include "lib/import/fbx/parts.h"
#include "lib/scene/hierarchy.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace fbx {
namespace {

Frame frame_of(const Document& document) {
    constexpr double metres_per_centimetre = 0.01;
    const Properties& settings = document.settings();
    Mat3 axes{0};
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const auto axis = int(std::clamp<int64_t>(settings.integer(name, row), 0, 2));
        axes[axis][row++] = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
    }
    const double unit = settings.number("UnitScaleFactor");
    const double metres = (unit > 0 && limits::magnitude.allows(unit) ? unit : 1) * metres_per_centimetre;
    return {glm::determinant(axes) == 0 ? Mat3(1) : axes, document.source().options().unit.value_or(metres)};
}

void scale_roots(Scene& scene, double factor) {
    for (Node& node : scene.nodes) {
        if (node.parent >= 0) continue;
        node.rest.translation *= factor;
        node.rest.scale *= factor;
    }
    for (Clip& clip : scene.clips) {
        for (Channel& channel : clip.channels) {
            const bool scaled = channel.property == Property::translation || channel.property == Property::scale;
            if (!scaled || scene.nodes[channel.node].parent >= 0) continue;
            for (double& value : channel.values) value *= factor;
        }
    }
}

// Blender writes metres under roots that scale them by 100. There the unit undoes the roots' scale, and elsewhere it
// goes into the data. The world is the same either way, but no node is left with a needless scale.
void enter_frame(Scene& scene, const Frame& frame, Source& source) {
    constexpr double slack = 1e-4;
    const bool roots_undo_unit = std::ranges::any_of(scene.nodes, [&](const Node& node) {
        return node.parent < 0 && std::abs(std::abs(node.rest.scale.x) * frame.metres - 1) < slack;
    });
    change_file_axes(scene, frame.axes, roots_undo_unit ? 1 : frame.metres, source);
    if (roots_undo_unit) scale_roots(scene, frame.metres);
    scene.unit = 1;
}

// glTF ignores the node of a skinned mesh, so viewers take the vertices to be in world space when they frame or cull
// it.
void bind_in_world_space(Scene& scene) {
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    for (size_t index = 0; index < world.size(); index++) {
        const Node& node = scene.nodes[index];
        if (node.skin < 0 || !(glm::determinant(world[index]) > 0)) continue;
        for (Primitive& primitive : scene.meshes[node.mesh].primitives)
            primitive = transformed(std::move(primitive), world[index]);
        for (Mat4& inverse_bind : scene.skins[node.skin].inverse_binds) inverse_bind *= glm::inverse(world[index]);
    }
}

void name_other_objects(const Document& document) {
    for (const Object& object : document.objects()) {
        if (object.kind() == "Audio") document.source().not_stored("sounds");
        if (object.type() == "VertexCacheDeformer" && !document.source().options().cache)
            document.source().not_stored("geometry caches");
        if (object.kind() == "Constraint") document.source().not_stored("constraints that were not baked into keys");
    }
}

}  // namespace
}  // namespace fbx

Scene read_fbx(Bytes bytes, Source& source) {
    using namespace fbx;
    const Document document(std::move(bytes), source);
    std::deque<Take> takes;
    for (const Object& object : document.objects()) {
        if (object.kind() == "AnimationStack") takes.emplace_back(object, document);
    }

    Scene scene;
    const ModelTree tree(document, takes, scene);
    if (scene.nodes.empty()) throw Error("it holds no model");
    const NodeSliders sliders = add_meshes(document, tree, scene);
    add_clips(document, takes, tree, sliders, scene);
    const Frame frame = frame_of(document);
    enter_frame(scene, frame, source);
    add_cameras_and_lights(document, tree, frame, scene);
    if (!source.options().cache) bind_in_world_space(scene);  // a cache takes the skin's place, under its node
    give_skins_a_common_root(scene, "RootNode");
    sort_depth_first(scene);
    name_other_objects(document);
    return scene;
}

}  // namespace packer

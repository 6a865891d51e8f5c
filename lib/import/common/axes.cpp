#include "lib/import/common/axes.h"

#include <algorithm>
#include <utility>

#include "lib/scene/faces.h"
#include "lib/scene/hierarchy.h"

namespace packer {
namespace {

// Multiplies the first three numbers of each row.
void map_rows(std::vector<double>& values, size_t width, const Mat3& matrix) {
    for (size_t row = 0; row < values.size(); row += width) {
        const Vec3 mapped = matrix * Vec3(values[row], values[row + 1], values[row + 2]);
        for (int axis = 0; axis < 3; axis++) values[row + axis] = mapped[axis];
    }
}

// How each kind of value changes. A transform M becomes C M C⁻¹, so that every node's own axes change too.
struct AxisChange {
    Mat3 directions, lengths, rotation_axes, scales;
    bool mirrors;

    AxisChange(const Mat3& axes, double scale)
        : directions(axes),
          lengths(axes * scale),
          rotation_axes(axes * glm::determinant(axes)),
          scales(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])),
          mirrors(glm::determinant(axes) < 0) {}

    void apply(Mat4& matrix) const {
        const Vec3 translation = lengths * Vec3(matrix[3]);
        matrix = Mat4(directions * Mat3(matrix) * glm::transpose(directions));
        matrix[3] = Vec4(translation, 1);
    }

    void apply(Node& node) const {
        const Quat& rotation = node.rest.rotation;
        node.rest = {lengths * node.rest.translation,
                     Quat(rotation.w, rotation_axes * Vec3(rotation.x, rotation.y, rotation.z)),
                     scales * node.rest.scale};
        if (node.matrix) apply(*node.matrix);
    }

    void apply(Channel& channel) const {
        if (channel.property == Property::translation || channel.property == Property::vertices)
            map_rows(channel.values, 3, lengths);
        if (channel.property == Property::rotation) map_rows(channel.values, 4, rotation_axes);
        if (channel.property == Property::scale) map_rows(channel.values, 3, scales);
    }

    void apply(Attribute& attribute) const {
        if (attribute.semantic > Semantic::tangent) return;
        map_rows(attribute.values, attribute.width, attribute.semantic == Semantic::position ? lengths : directions);
        if (mirrors && attribute.width == 4) {
            for (size_t sign = 3; sign < attribute.values.size(); sign += 4) attribute.values[sign] *= -1;
        }
    }

    void apply(Primitive& primitive) const {
        for (Vec3& position : primitive.positions) position = lengths * position;
        for (Attribute& attribute : primitive.attributes) apply(attribute);
        if (mirrors && primitive.has_polygons()) reverse_winding(primitive);
    }
};

// Cameras and lights look along their node's -Z, which a turn of the axes moves. They get a child that looks as before.
void keep_aim(Scene& scene, const Mat3& turn) {
    const size_t count = scene.nodes.size();
    for (size_t index = 0; index < count; index++) {
        std::string& gltf = scene.nodes[index].gltf;
        if (!gltf.starts_with("{\"camera\":") && !gltf.starts_with("{\"light\":")) continue;
        Node child{.parent = int(index), .rest = {.rotation = glm::quat_cast(turn)}, .gltf = std::exchange(gltf, "")};
        scene.nodes.push_back(std::move(child));
    }
    if (scene.nodes.size() > count) sort_depth_first(scene);
}

}  // namespace

Mat3 turn_to_y(UpAxis up) {
    if (up == UpAxis::z) return {Vec3(1, 0, 0), Vec3(0, 0, -1), Vec3(0, 1, 0)};
    if (up == UpAxis::x) return {Vec3(0, 1, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1)};
    return Mat3{1};
}

void change_axes(Scene& scene, const Mat3& axes, double scale) {
    if (axes == Mat3(1) && scale == 1) return;
    const AxisChange change(axes, scale);
    for (Node& node : scene.nodes) change.apply(node);
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) change.apply(primitive);
    }
    for (Skin& skin : scene.skins) {
        for (Mat4& inverse_bind : skin.inverse_binds) change.apply(inverse_bind);
    }
    for (Clip& clip : scene.clips) {
        for (Channel& channel : clip.channels) change.apply(channel);
    }
    // A left-handed camera looks along +Z, so a mirror in Z alone already gives the right aim.
    const Mat3 turn(axes[0], axes[1], glm::cross(axes[0], axes[1]));
    if (turn != Mat3(1)) keep_aim(scene, turn);
}

void change_file_axes(Scene& scene, const Mat3& axes, double scale, Source& source) {
    change_axes(scene, axes, scale);
    source.saved_vertices().conversion = axes * scale;
}

}  // namespace packer

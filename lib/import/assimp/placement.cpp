#include <algorithm>
#include <cmath>

#include "lib/import/assimp/parts.h"
#include "lib/import/common/axes.h"

namespace packer::assimp {
namespace {

// A uniform scale, after swaps and flips of the axes.
struct Frame {
    Mat3 axes{1};
    double scale = 1;
};

std::optional<Frame> as_frame(const Mat4& matrix) {
    constexpr double float_slack = 1e-6;
    const double scale = glm::length(matrix[0]);
    if (!(scale > 0) || Vec3(matrix[3]) != Vec3(0)) return std::nullopt;
    Frame frame{.scale = scale};
    for (int column = 0; column < 3; column++) {
        const Vec3 axis = Vec3(matrix[column]) / scale;
        frame.axes[column] = glm::round(axis);
        if (!(glm::distance(axis, frame.axes[column]) < float_slack)) return std::nullopt;
    }
    return glm::transpose(frame.axes) * frame.axes == Mat3(1) ? std::optional(frame) : std::nullopt;
}

// glTF wants the joints of a skin to have a common root.
bool skins_need_root(const Scene& scene) {
    std::vector<int> branches;  // for each node, the child of the root that it is under
    for (const Node& node : scene.nodes)
        branches.push_back(node.parent <= 0 ? int(branches.size()) : branches[node.parent]);
    return std::ranges::any_of(scene.skins, [&](const Skin& skin) {
        return std::ranges::any_of(skin.joints,
                                   [&](int joint) { return branches[joint] != branches[skin.joints.front()]; });
    });
}

// If the root holds nothing but a transform, takes that from it, and removes it unless a skin needs it.
std::optional<Frame> remove_root(Scene& scene) {
    Node& root = scene.nodes.front();
    const auto has_root = [](const Skin& skin) { return std::ranges::count(skin.joints, 0) > 0; };
    const auto moves_root = [](const Clip& clip) { return std::ranges::count(clip.channels, 0, &Channel::node) > 0; };
    const std::optional<Frame> frame = as_frame(root.local_matrix());
    if (!frame || root.mesh >= 0 || std::ranges::any_of(scene.skins, has_root) ||
        std::ranges::any_of(scene.clips, moves_root)) {
        return std::nullopt;
    }
    if (skins_need_root(scene)) {
        root.rest = {};
        root.matrix.reset();
        return frame;
    }
    if (!root.name.starts_with('<') && !root.name.starts_with('$')) scene.name = root.name;
    scene.extras = root.extras;
    scene.nodes.erase(scene.nodes.begin());
    for (Node& node : scene.nodes) node.parent--;
    for (Skin& skin : scene.skins) {
        for (int& joint : skin.joints) joint--;
    }
    for (Clip& clip : scene.clips) {
        for (Channel& channel : clip.channels) channel.node--;
    }
    return frame;
}

}  // namespace

void settle_placement(Conversion& conversion) {
    Scene& scene = conversion.scene;
    if (const std::optional<Frame> frame = remove_root(scene))
        change_file_axes(scene, frame->axes, frame->scale, conversion.source);
    if (was_read_by(conversion.input, "glTF")) scene.unit = conversion.source.options().unit.value_or(1);
}

}  // namespace packer::assimp

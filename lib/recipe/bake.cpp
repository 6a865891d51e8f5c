#include "lib/recipe/bake.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "lib/base/error.h"
#include "lib/scene/image_files.h"
#include "lib/scene/sampling.h"
#include "packer_recipe.h"

namespace packer {
namespace {

constexpr double camera_rate = 60, morph_rate = 24;  // samples a second
constexpr double most_camera_samples = 1e6;
constexpr size_t most_morph_targets = 240, most_morphed_vertices = 1 << 23;  // the last over all targets together

std::vector<double> sample_times(double start, double end, double rate, double most_steps) {
    const size_t steps = size_t(std::clamp(std::round((end - start) * rate), 1.0, std::max(1.0, most_steps)));
    std::vector<double> times;
    for (size_t step = 0; step <= steps; step++)
        times.push_back(std::lerp(start, std::max(start, end), double(step) / double(steps)));
    return times;
}

Bytes draw_png(const pk_recipe& texture) {
    Bytes pixels(size_t{4} * texture.width * texture.height);
    pk_draw_texture(&texture, texture.width, texture.height, pixels.data());
    return encode_png(pixels, int(texture.width), int(texture.height), 4);
}

// A scene without nodes shows each mesh once; with any, it needs a node for that.
void give_meshes_nodes(Scene& scene) {
    if (!scene.nodes.empty()) return;
    for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++)
        scene.nodes.push_back({.name = scene.meshes[mesh].name, .mesh = int(mesh)});
}

void bake_camera(const pk_item& item, Scene& scene, std::vector<std::string>& warnings) {
    give_meshes_nodes(scene);
    const std::vector<double> times = sample_times(0, item.recipe->duration, camera_rate, most_camera_samples);
    Channel translation = {int(scene.nodes.size()), Property::translation, Interpolation::linear, times};
    Channel rotation = {translation.node, Property::rotation, Interpolation::linear, times};
    Node node = {.name = *item.name ? item.name : "camera"};
    std::vector<float> views;
    for (const double time : times) {
        pk_camera camera = {};
        pk_sample_camera(item.recipe, float(time), &camera);
        const Vec3 forward = glm::make_vec3(camera.forward), up = glm::make_vec3(camera.up);
        const Quat turn = glm::normalize(glm::quat_cast(Mat3(glm::cross(forward, up), up, -forward)));
        translation.values.insert(translation.values.end(), camera.position, camera.position + 3);
        rotation.values.insert(rotation.values.end(), {turn.x, turn.y, turn.z, turn.w});
        if (views.empty()) node.rest = {glm::make_vec3(camera.position), turn};
        views.push_back(std::clamp(camera.field_of_view, 0.001f, 3.14f));
    }
    node.gltf =
        fmt::format(R"({{"camera":{{"type":"perspective","perspective":{{"yfov":{},"znear":0.01}}}}}})", views[0]);
    if (std::ranges::min(views) != std::ranges::max(views))
        warnings.emplace_back("a camera's field of view changes; it is exported as it starts");
    scene.nodes.push_back(node);
    if (item.recipe->duration > 0) scene.clips.push_back({node.name, {translation, rotation}});
}

// Turns frames of a moving mesh into morph targets, and plays them one after the other.
class Flipbook {
public:
    Flipbook(const pk_recipe& recipe, Scene& scene, int mesh) : recipe_(recipe), scene_(scene), mesh_(mesh) {
        give_meshes_nodes(scene);
        positions_.resize(size_t{3} * recipe.vertex_count);
        normals_.resize(positions_.size());
    }

    void bake_animation() {
        const Take take = {scene_.clips.size(),
                           sample_times(0, recipe_.duration, morph_rate, double(most_frames()) - 1)};
        scene_.clips.push_back({scene_.meshes[mesh_].name.empty() ? "animate" : scene_.meshes[mesh_].name});
        for (const double time : take.times) {
            pk_animate_vertices(&recipe_, float(time), positions_.data(), normals_.data());
            add_frame();
        }
        add_channels({take});
    }

    // Under each clip that moves its skin, or alone. The frames are already posed, so its nodes lose their skin.
    void bake_cloth() {
        constexpr double idle_seconds = 4;
        int skin = -1;
        for (Node& node : scene_.nodes) {
            if (node.mesh == mesh_) skin = std::max(skin, std::exchange(node.skin, -1));
        }
        std::vector<Take> takes;
        for (size_t clip = 0; skin >= 0 && clip < scene_.clips.size() && takes.size() < most_frames() / 2; clip++) {
            const std::vector<Channel>& channels = scene_.clips[clip].channels;
            if (std::ranges::find_first_of(channels, scene_.skins[skin].joints, {}, &Channel::node) != channels.end())
                takes.push_back({clip});
        }
        for (Take& take : takes) {
            const Clip& clip = scene_.clips[take.clip];
            take.times =
                sample_times(clip.start(), clip.end(), morph_rate, double(most_frames()) / double(takes.size()) - 1);
        }
        if (takes.empty()) {
            takes.push_back(
                {scene_.clips.size(), sample_times(0, idle_seconds, morph_rate, double(most_frames()) - 1)});
            scene_.clips.push_back({"cloth"});
        }
        for (const Take& take : takes) simulate(take, skin);
        for (Primitive& primitive : scene_.meshes[mesh_].primitives) {
            std::erase_if(primitive.attributes, [](const Attribute& attribute) {
                return attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights;
            });
        }
        add_channels(takes);
    }

private:
    struct Take {
        size_t clip;
        std::vector<double> times;
    };

    size_t most_frames() const {
        return std::clamp<size_t>(most_morphed_vertices / (recipe_.vertex_count + 1), 2, most_morph_targets);
    }

    // Empty at rest.
    std::vector<float> skinning_matrices(const Clip& clip, int skin, double time) const {
        std::vector<float> matrices;
        if (skin < 0) return matrices;
        const std::vector<Mat4> world = world_matrices(scene_.nodes, sample_pose(scene_.nodes, clip, time));
        for (size_t joint = 0; joint < scene_.skins[skin].joints.size(); joint++) {
            const Mat4 matrix = world[scene_.skins[skin].joints[joint]] * scene_.skins[skin].inverse_binds[joint];
            matrices.insert(matrices.end(), glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
        }
        matrices.resize(std::max<size_t>(matrices.size(), size_t{16} * recipe_.joint_count));
        return matrices;
    }

    // A skinned cloth plays the clip for a while before it is recorded, so that it has settled into a loop.
    void simulate(const Take& take, int skin) {
        constexpr double settling_seconds = 3, most_rounds = 8;
        const Clip& clip = scene_.clips[take.clip];
        std::vector<float> state(recipe_.cloth_size / sizeof(float));
        std::vector<float> matrices = skinning_matrices(clip, skin, take.times[0]);
        pk_cloth_reset(&recipe_, state.data(), skin < 0 ? nullptr : matrices.data());
        const double length = take.times.back() - take.times[0];
        for (int left = skin < 0 ? 0 : int(std::min(most_rounds, std::ceil(settling_seconds / length))); left >= 0;
             left--) {
            for (size_t frame = 0; frame < take.times.size(); frame++) {
                matrices = skinning_matrices(clip, skin, take.times[frame]);
                const double seconds = frame ? take.times[frame] - take.times[frame - 1] : 0;
                pk_cloth_step(&recipe_, state.data(), skin < 0 ? nullptr : matrices.data(), float(seconds), nullptr);
                pk_cloth_vertices(&recipe_, state.data(), positions_.data(), normals_.data());
                if (left == 0) add_frame();
            }
        }
    }

    void add_frame() {
        Mesh& mesh = scene_.meshes[mesh_];
        const int target = int(mesh.targets.size());
        mesh.targets.emplace_back();
        size_t first = 0;
        for (Primitive& primitive : mesh.primitives) {
            const auto add_offsets = [&](Semantic semantic, const std::vector<float>& moved, const double* rest) {
                Attribute offsets = {.semantic = semantic, .width = 3, .target = target};
                for (size_t i = 0; i < 3 * primitive.positions.size(); i++)
                    offsets.values.push_back(moved[first + i] - rest[i]);
                primitive.attributes.push_back(std::move(offsets));
            };
            add_offsets(Semantic::position, positions_, glm::value_ptr(primitive.positions[0]));
            if (const Attribute* normals = primitive.find(Semantic::normal))
                add_offsets(Semantic::normal, normals_, normals->values.data());
            first += 3 * primitive.positions.size();
        }
    }

    void add_channels(const std::vector<Take>& takes) {
        const size_t count = scene_.meshes[mesh_].targets.size();
        size_t target = count;
        for (const Take& take : takes) target -= take.times.size();
        for (const Take& take : takes) {
            Channel channel = {0, Property::weights, Interpolation::linear, take.times,
                               std::vector<double>(take.times.size() * count)};
            for (size_t frame = 0; frame < take.times.size(); frame++) channel.values[frame * count + target++] = 1;
            for (; channel.node < std::ssize(scene_.nodes); channel.node++) {
                if (scene_.nodes[channel.node].mesh == mesh_) scene_.clips[take.clip].channels.push_back(channel);
            }
        }
    }

    const pk_recipe& recipe_;
    Scene& scene_;
    int mesh_;
    std::vector<float> positions_, normals_;
};

}  // namespace

std::vector<std::string> bake_recipes(const pk_scene& loaded, Scene& scene) {
    std::vector<std::string> warnings;
    for (Image& image : scene.images) {
        const int item = std::exchange(image.item, -1);
        const pk_recipe* recipe = item < 0 ? nullptr : loaded.items[item].recipe;
        if (item >= 0 && (!recipe || recipe->kind != PK_TEXTURE))
            throw Error("the file is damaged: no texture draws one of its images");
        if (recipe) image.data = draw_png(*recipe);
    }
    int mesh = -1;
    for (const pk_item& item : std::span(loaded.items, loaded.item_count)) {
        mesh += item.mesh != nullptr;
        if (!item.recipe) continue;
        if (item.recipe->kind == PK_ANIMATED_MESH) Flipbook(*item.recipe, scene, mesh).bake_animation();
        if (item.recipe->kind == PK_CLOTH) Flipbook(*item.recipe, scene, mesh).bake_cloth();
        if (item.recipe->kind == PK_CAMERA_PATH) bake_camera(item, scene, warnings);
    }
    return warnings;
}

}  // namespace packer

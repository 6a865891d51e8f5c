// A camera path as a camera node and a clip.
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include "lib/recipe/bake/kinds.h"

namespace packer::baking {
namespace {

constexpr double camera_rate = 60, most_camera_samples = 1e6;

std::string camera_json(float field_of_view) {
    // A double would be printed with nine more digits than the float has.
    using FloatJson =
        nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, int64_t, uint64_t, float>;
    const FloatJson perspective = {{"yfov", field_of_view}, {"znear", 0.01f}};
    return FloatJson{{"camera", {{"type", "perspective"}, {"perspective", perspective}}}}.dump();
}

}  // namespace

double camera_steps(const Subject& camera) {
    constexpr double numbers_in_a_key = 9;
    return std::clamp(camera.recipe.duration * camera_rate, 1.0, most_camera_samples) * numbers_in_a_key *
           steps_to_store;
}

void bake_camera(const Subject& camera, Scene& scene, Warnings& warnings) {
    give_meshes_nodes(scene);
    const std::vector<double> times = sample_times(0, camera.recipe.duration, camera_rate, most_camera_samples);
    Channel translation = {int(scene.nodes.size()), Property::translation, Interpolation::linear, times};
    Channel rotation = {translation.node, Property::rotation, Interpolation::linear, times};
    Node node = {.name = camera.name.empty() ? "camera" : camera.name};
    std::vector<float> views;
    for (const double time : times) {
        pk_camera now = {};
        pk_sample_camera(&camera.recipe, float(time), &now);
        const Vec3 forward = glm::make_vec3(now.forward), up = glm::make_vec3(now.up);
        const Quat turn = glm::normalize(glm::quat_cast(Mat3(glm::cross(forward, up), up, -forward)));
        translation.values.insert(translation.values.end(), now.position, now.position + 3);
        rotation.values.insert(rotation.values.end(), {turn.x, turn.y, turn.z, turn.w});
        if (views.empty()) node.rest = {glm::make_vec3(now.position), turn};
        views.push_back(std::clamp(now.field_of_view, 0.001f, 3.14f));
    }
    node.gltf = camera_json(views[0]);
    if (std::ranges::min(views) != std::ranges::max(views))
        warnings.emplace_back("a camera's field of view changes; it is exported as it starts");
    scene.nodes.push_back(node);
    if (camera.recipe.duration > 0) scene.clips.push_back({node.name, {translation, rotation}});
}

}  // namespace packer::baking

// Cloth as frames of a simulation: under each clip that moves its skin, or alone.
#include <glm/gtc/type_ptr.hpp>

#include "formats/extras/recipe/loaded.h"
#include "formats/extras/recipe/weave.h"
#include "lib/base/notes.h"
#include "lib/recipe/bake/flipbook.h"
#include "lib/scene/sampling.h"

namespace packer::baking {
namespace {

int skin_of(int mesh, const Scene& scene) {
    int skin = -1;
    for (const Node& node : scene.nodes) {
        if (node.mesh == mesh) skin = std::max(skin, node.skin);
    }
    return skin;
}

std::vector<size_t> clips_that_move(int skin, const Scene& scene) {
    std::vector<size_t> clips;
    if (skin < 0) return clips;
    for (size_t clip = 0; clip < scene.clips.size(); clip++) {
        const std::vector<Channel>& channels = scene.clips[clip].channels;
        if (std::ranges::find_first_of(channels, scene.skins[skin].joints, {}, &Channel::node) != channels.end())
            clips.push_back(clip);
    }
    return clips;
}

// Without a clip that moves it, its one take is of a clip that the scene has yet to get.
std::vector<Take> plan_takes(const Subject& cloth, const Scene& scene) {
    constexpr double idle_seconds = 4;
    const size_t frames = most_targets(cloth.recipe);
    std::vector<size_t> clips = clips_that_move(skin_of(cloth.mesh, scene), scene);
    if (clips.empty()) return {{scene.clips.size(), sample_times(0, idle_seconds, frame_rate, double(frames) - 1)}};
    clips.resize(std::min(clips.size(), frames / 2));
    std::vector<Take> takes;
    takes.reserve(clips.size());
    for (const size_t clip : clips) {
        const double most_steps = double(frames) / double(clips.size()) - 1;
        takes.push_back(
            {clip, sample_times(scene.clips[clip].start(), scene.clips[clip].end(), frame_rate, most_steps)});
    }
    return takes;
}

double length_of(const Take& take) { return take.times.back() - take.times.front(); }

// A skinned cloth plays the clip for a while before it is recorded, so that it has settled into a loop.
int settling_rounds(const Take& take, int skin) {
    constexpr double settling_seconds = 3, most_rounds = 8;
    return skin < 0 ? 0 : int(std::min(most_rounds, std::ceil(settling_seconds / length_of(take))));
}

// However far apart a take's frames are, the cloth sees all the poses between them.
double poses_per_frame(const Take& take) {
    return std::max(1.0, std::round(length_of(take) / double(take.times.size() - 1) * frame_rate));
}

class ClothSimulation {
public:
    ClothSimulation(const pk_recipe& recipe, const Scene& scene, int skin, const Take& take)
        : recipe_(recipe), scene_(scene), skin_(skin), take_(take), state_(recipe.cloth_size / sizeof(float)) {
        pk_cloth_reset(&recipe_, state_.data(), pose_at(take.times[0]));
    }

    // From the frame before it; or, for the first, from the last without delay.
    void advance_to(size_t frame) {
        const double from = take_.times[frame ? frame - 1 : 0], to = take_.times[frame];
        const size_t poses = frame ? size_t(poses_per_frame(take_)) : 1;
        for (size_t pose = 1; pose <= poses; pose++) {
            const float* matrices = pose_at(std::lerp(from, to, double(pose) / double(poses)));
            pk_cloth_step(&recipe_, state_.data(), matrices, float((to - from) / double(poses)), nullptr);
        }
    }

    Frame frame() const {
        Frame frame(frame_size(recipe_));
        pk_cloth_vertices(&recipe_, state_.data(), frame.data(), normals_in(frame));
        return frame;
    }

private:
    // Skinning matrices, or null without a skin.
    const float* pose_at(double time) {
        if (skin_ < 0) return nullptr;
        const Skin& skin = scene_.skins[skin_];
        const std::vector<Mat4> world =
            world_matrices(scene_.nodes, sample_pose(scene_.nodes, scene_.clips[take_.clip], time));
        matrices_.clear();
        for (size_t joint = 0; joint < skin.joints.size(); joint++) {
            const Mat4 matrix = world[skin.joints[joint]] * skin.inverse_binds[joint];
            matrices_.insert(matrices_.end(), glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
        }
        matrices_.resize(std::max<size_t>(matrices_.size(), size_t{16} * recipe_.joint_count));
        return matrices_.data();
    }

    const pk_recipe& recipe_;
    const Scene& scene_;
    int skin_;
    const Take& take_;
    std::vector<float> state_, matrices_;
};

double steps_per_tick(const pk_recipe& recipe) {
    using namespace pk::recipe;
    const Loaded& loaded = static_cast<const Loaded&>(recipe);
    const Cloth& cloth = *loaded.cloth;
    const double per_particle = substeps + std::min(cloth.obstacle_count, obstacles_per_tick) +
                                steps_of(loaded.ending->formulas[2]) / ticks_per_gust;
    return cloth.particle_count * per_particle + double(cloth.spring_count) * substeps + cloth.anchor_count +
           cloth.obstacle_count;
}

// The frames are already posed.
void remove_skin(int mesh, Scene& scene) {
    for (Node& node : scene.nodes) {
        if (node.mesh == mesh) node.skin = -1;
    }
    for (Primitive& primitive : scene.meshes[mesh].primitives) {
        std::erase_if(primitive.attributes, [](const Attribute& attribute) {
            return attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights;
        });
    }
}

}  // namespace

double cloth_steps(const Subject& cloth, const Scene& scene) {
    constexpr double steps_to_pose_a_node = 64;
    const double per_second = steps_per_tick(cloth.recipe) / pk::recipe::tick_seconds +
                              frame_rate * steps_to_pose_a_node * double(scene.nodes.size());
    double steps = 0;
    for (const Take& take : plan_takes(cloth, scene)) {
        steps += (settling_rounds(take, skin_of(cloth.mesh, scene)) + 1) * length_of(take) * per_second;
        steps += double(take.times.size() * frame_size(cloth.recipe)) * steps_to_store;
    }
    return steps;
}

void bake_cloth(const Subject& cloth, Scene& scene, Warnings& warnings) {
    const int skin = skin_of(cloth.mesh, scene);
    std::vector<Take> takes = plan_takes(cloth, scene);
    if (takes[0].clip == scene.clips.size()) scene.clips.push_back({"cloth"});
    for (Take& take : takes) {
        ClothSimulation simulation(cloth.recipe, scene, skin, take);
        for (int rounds_left = settling_rounds(take, skin); rounds_left >= 0; rounds_left--) {
            for (size_t frame = 0; frame < take.times.size(); frame++) {
                simulation.advance_to(frame);
                if (rounds_left == 0) add_frame(simulation.frame(), scene.meshes[cloth.mesh], take);
            }
        }
        if (poses_per_frame(take) > 1) {
            note_once(warnings, fmt::format("a cloth has morph targets for only {:.2g} frames a second",
                                            double(take.times.size() - 1) / length_of(take)));
        }
    }
    remove_skin(cloth.mesh, scene);
    for (const Take& take : takes) add_channels(take, cloth.mesh, scene);
}

}  // namespace packer::baking

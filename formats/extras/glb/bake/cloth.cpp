// Cloth as frames of a simulation: under each clip that moves its skin, or alone.
#include "formats/extras/glb/bake/bake.h"
#include "formats/extras/recipe/loaded.h"
#include "formats/extras/recipe/weave.h"
#include "packer_pose.h"

namespace pk::glb {
namespace {

struct ClothTake {
    Animation* animation;  // null for the one take of a cloth that no clip moves
    EvenTimes times;

    // However far apart its frames are, the cloth sees all the poses between them.
    double poses_per_frame() const {
        return double(int32_t(clamped(times.length / times.steps * frame_rate + 0.5, 1.0, 1e9)));
    }

    // Under a clip it plays for a while before it is recorded, so that it has settled into a loop.
    uint32_t settling_rounds() const {
        constexpr double settling_seconds = 3;
        constexpr uint32_t most_rounds = 8;
        uint32_t rounds = 0;
        while (animation && rounds < most_rounds && rounds * times.length < settling_seconds) rounds++;
        return rounds;
    }
};

struct ClothPlan {
    const pk_skin* skin = nullptr;
    ClothTake takes[most_recipe_targets / 2] = {};
    uint32_t take_count = 0;
};

bool moves_any(const pk_clip& clip, const bool* is_joint) {
    for (uint32_t track = 0; track < clip.track_count; track++) {
        if (is_joint[pk_clip_track(&clip, track).node]) return true;
    }
    return false;
}

void plan_cloth(Document& document, const Shape& shape, ClothPlan& plan) {
    constexpr double idle_seconds = 4;
    for (const Place& place : Span(document.places, document.place_count)) {
        if (place.shape == &shape - document.shapes && place.skin >= 0) plan.skin = &document.scene.skins[place.skin];
    }
    const uint32_t frames = most_targets(*shape.item->recipe);
    Arena work = document.work;
    if (bool* is_joint = plan.skin ? work.take<bool>(document.scene.node_count, false) : nullptr) {
        for (const uint32_t joint : Span(plan.skin->joints, plan.skin->joint_count)) is_joint[joint] = true;
        for (Animation& animation : Span(document.animations, document.animation_count)) {
            if (plan.take_count < frames / 2 && animation.item && moves_any(*animation.item->clip, is_joint))
                plan.takes[plan.take_count++].animation = &animation;
        }
    }
    for (ClothTake& take : Span(plan.takes, plan.take_count)) {
        const pk_clip& clip = *take.animation->item->clip;
        take.times = {clip.start, clip.end, frame_rate, frames / plan.take_count - 1};
    }
    if (plan.take_count == 0) plan.takes[plan.take_count++].times = {0, idle_seconds, frame_rate, frames - 1};
}

class ClothSimulation {
public:
    ClothSimulation(const Document& document, const pk_recipe& recipe, const pk_skin* skin, const ClothTake& take)
        : scene_(document.scene), recipe_(recipe), skin_(skin), take_(take) {
        Arena work = document.work;
        state_ = work.take<float>(recipe.cloth_size / sizeof(float) + 1);
        pose_ = work.take<pk_transform>(scene_.node_count);
        world_ = work.take<float>(uint64_t(16) * scene_.node_count);
        matrices_ = work.take<float>(
            uint64_t(16) * greatest(greatest(recipe.joint_count, 1u), skin ? skin->joint_count : 0), 0);
    }

    // Fills the take's frames, from `frame` on.
    void record(const Flipbook& frames, float* frame) {
        if (!state_ || !pose_ || !world_ || !matrices_) return;
        pk_cloth_reset(&recipe_, state_, pose_at(take_.times.start));
        for (uint32_t round = 0; round < take_.settling_rounds(); round++) {
            for (uint32_t key = 0; key < take_.times.count(); key++) advance_to(key);
        }
        for (uint32_t key = 0; key < take_.times.count(); key++, frame += frames.stride) {
            advance_to(key);
            pk_cloth_vertices(&recipe_, state_, frame, normals_in(frames, frame));
        }
    }

private:
    // From the frame before it; or, for the first, from the last without delay.
    void advance_to(uint32_t key) {
        const double poses = key ? take_.poses_per_frame() : 1;
        const double seconds = key ? take_.times.length / take_.times.steps / poses : 0;
        for (int32_t left = int32_t(poses) - 1; left >= 0; left--)
            pk_cloth_step(&recipe_, state_, pose_at(take_.times.at(key - left / poses)), float(seconds), nullptr);
    }

    // Skinning matrices, or null without a skin.
    const float* pose_at(double time) {
        if (!skin_) return nullptr;
        if (take_.animation) {
            pk_sample(take_.animation->item->clip, float(time), PK_CLAMP, pose_, nullptr);
        } else {
            pk_rest_pose(&scene_, pose_, nullptr);
        }
        pk_local_to_world(&scene_, pose_, world_);
        pk_skinning_matrices(skin_, world_, matrices_);
        return matrices_;
    }

    const pk_scene& scene_;
    const pk_recipe& recipe_;
    const pk_skin* skin_;
    const ClothTake& take_;
    pk_transform* pose_;
    float *state_, *world_, *matrices_;
};

double steps_per_tick(const pk_recipe& cloth_recipe) {
    const recipe::Loaded& loaded = static_cast<const recipe::Loaded&>(cloth_recipe);
    const recipe::Cloth& cloth = *loaded.cloth;
    const double per_particle = recipe::substeps + least(cloth.obstacle_count, recipe::obstacles_per_tick) +
                                recipe::steps_of(loaded.ending->formulas[2]) / recipe::ticks_per_gust;
    return cloth.particle_count * per_particle + double(cloth.spring_count) * recipe::substeps + cloth.anchor_count +
           cloth.obstacle_count;
}

}  // namespace

double cloth_steps(Document& document, const Shape& shape) {
    constexpr double steps_to_pose_a_node = 64;
    const pk_recipe& cloth = *shape.item->recipe;
    const double per_second =
        steps_per_tick(cloth) / recipe::tick_seconds + frame_rate * steps_to_pose_a_node * document.scene.node_count;
    ClothPlan plan;
    plan_cloth(document, shape, plan);
    double steps = 0;
    for (const ClothTake& take : Span(plan.takes, plan.take_count)) {
        steps += (take.settling_rounds() + 1) * take.times.length * per_second;
        steps += 6.0 * cloth.vertex_count * take.times.count() * steps_to_store;
    }
    return steps;
}

void bake_cloth(Document& document, Shape& shape) {
    ClothPlan plan;
    plan_cloth(document, shape, plan);
    Flipbook frames = empty_flipbook(*shape.item);
    for (const ClothTake& take : Span(plan.takes, plan.take_count)) frames.count += take.times.count();
    frames.positions = document.buffer.take<float>(uint64_t(frames.count) * frames.stride);
    if (!frames.positions) return;
    shape.frames = frames;
    shape.is_posed = true;

    uint32_t first = 0;
    for (const ClothTake& take : Span(plan.takes, plan.take_count)) {
        ClothSimulation(document, *shape.item->recipe, plan.skin, take)
            .record(frames, frames.positions + first * frames.stride);
        const uint32_t input = add_even_times(document, take.times);
        const uint32_t output =
            add_flips(document, take.times.count(), shape.target_count(), shape.own_targets + first);
        play_frames(document, take.animation ? *take.animation : add_animation(document, "cloth"), shape, input,
                    output);
        if (take.poses_per_frame() > 1)
            document.note(PK_GLB_FEWER_FRAMES, shape.item->name, float(take.times.steps / take.times.length));
        first += take.times.count();
    }
    for (size_t frame = 0; frame < frames.count; frame++)
        subtract_rest(*shape.item->mesh, frames, frames.positions + frame * frames.stride);
}

}  // namespace pk::glb

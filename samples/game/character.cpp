#include "character.h"

#include <cmath>
#include <stdexcept>
#include <string>

namespace {

constexpr float fade_seconds = 0.5f;

uint32_t found(int32_t index, const char* name) {
    if (index < 0) throw std::runtime_error(std::string("the character has no ") + name);
    return uint32_t(index);
}

const pk_clip& clip_named(const pk_scene& scene, const char* name) {
    return *scene.items[found(pk_find_item(&scene, PK_CLIP, name), name)].clip;
}

uint32_t node_named(const pk_scene& scene, const char* name) { return found(pk_find_node(&scene, name), name); }

float duration(const pk_clip& clip) { return clip.end - clip.start; }

}  // namespace

Character::Character(const pk_scene& scene)
    : scene_(scene),
      walk_(clip_named(scene, "walk")),
      run_(clip_named(scene, "run")),
      wave_(clip_named(scene, "wave")),
      from_back_(clip_named(scene, "rise from back")),
      from_front_(clip_named(scene, "rise from front")),
      root_{&scene, node_named(scene, "hips"), {0, 1, 0}, 0},
      head_(node_named(scene, "head")),
      ragdoll_memory_(PK_RAGDOLL_SIZE / sizeof(uint64_t)),
      pose_(scene.node_count),
      other_pose_(scene.node_count),
      arm_mask_(scene.node_count),
      world_(scene.node_count),
      palette_(scene.skin_count ? scene.skins[0].joint_count : 0) {
    if (palette_.empty()) throw std::runtime_error("the character has no skin");
    pk_mask_branch(&scene, node_named(scene, "right arm"), 1, arm_mask_.data());
    pk_rest_pose(&scene, pose_.data(), nullptr);
    std::vector<char> scratch(pk_body_scratch(&scene));
    if (pk_fit_body(&scene, -1, root_.up, scratch.data(), &body_) != PK_OK)
        throw std::runtime_error("the character has no body");
}

// Poses a clip in place at the phase `to`, and returns how far it carried the character since `from`.
pk_transform Character::advance(const pk_clip& clip, float from, float to, pk_playback playback,
                                std::vector<pk_transform>& pose) const {
    const float before = clip.start + from * duration(clip), now = clip.start + to * duration(clip);
    const pk_transform step = pk_root_step(&root_, &clip, nullptr, before, now, playback, pose.data());
    pk_sample(&clip, now, playback, pose.data(), nullptr);
    pk_take_root_motion(&root_, pose.data());
    return step;
}

void Character::update(float seconds, const Controls& controls) {
    switch (state_) {
        case State::walking: controls.trips ? trip(seconds, controls) : walk(seconds, controls); break;
        case State::falling: fall(seconds); break;
        case State::rising: rise(seconds); break;
    }
    fading_ = glm::max(fading_ - seconds / fade_seconds, 0.0f);
    if (fading_ > 0)
        pk_blend(pose_.data(), faded_pose_.data(), glm::smoothstep(0.0f, 1.0f, fading_), nullptr, scene_.node_count);
    pk_local_to_world(&scene_, pose_.data(), &world_[0][0].x);
    pk_skinning_matrices(&scene_.skins[0], &world_[0][0].x, &palette_[0][0].x);
}

void Character::walk(float seconds, const Controls& controls) {
    // Both gaits share one phase, so that their feet land together.
    const float next_phase = phase_ + seconds / glm::mix(duration(walk_), duration(run_), controls.pace);
    pk_transform step = advance(walk_, phase_, next_phase, PK_LOOP, pose_);
    const pk_transform running_step = advance(run_, phase_, next_phase, PK_LOOP, other_pose_);
    pk_blend(&step, &running_step, controls.pace, nullptr, 1);
    pk_blend(pose_.data(), other_pose_.data(), controls.pace, nullptr, scene_.node_count);
    phase_ = glm::fract(next_phase);

    const float half_turn = controls.turning * seconds / 2;
    const pk_transform turn = {{0, std::sin(half_turn), 0, std::cos(half_turn)}, {0, 0, 0}, {1, 1, 1}};
    pk_apply_step(&place_, &step);
    pk_apply_step(&place_, &turn);

    pk_sample(&wave_, wave_time_ += seconds, PK_LOOP, other_pose_.data(), nullptr);
    pk_blend(pose_.data(), other_pose_.data(), controls.waving, arm_mask_.data(), scene_.node_count);

    const glm::vec3 forward = {0, 0, 1}, gaze = glm::inverse(placement()) * glm::vec4(controls.gaze, 1);
    pk_look_at(&scene_, head_, &forward.x, &gaze.x, glm::radians(50.0f), controls.waving, pose_.data());
}

// One more frame of walking gives the ragdoll its speed.
void Character::trip(float seconds, const Controls& controls) {
    const pk_transform last_place = place_;
    const std::vector<pk_transform> last_pose = pose_;
    walk(seconds, controls);
    if (fading_ > 0) return;
    const pk_moment before = {&last_place, last_pose.data()}, now = {&place_, pose_.data()};
    if (pk_ragdoll_start(ragdoll(), &body_, nullptr, &now, &before, seconds) != PK_OK) return;
    state_ = State::falling;

    // It is shoved back, in the chest.
    const glm::vec3 chest = placement() * glm::vec4(0, 1.4f, 0, 1), shove = placement() * glm::vec4(0, 0, -1.6f, 0);
    pk_ragdoll_push(ragdoll(), &chest.x, &shove.x);
}

void Character::fall(float seconds) {
    pk_ragdoll_step(ragdoll(), seconds);
    const pk_landing landing = pk_ragdoll_landing(ragdoll());
    place_ = landing.place;
    pk_ragdoll_pose(ragdoll(), &place_, pose_.data());
    if (!ragdoll()->at_rest) return;
    rising_ = landing.face_up > 0 ? &from_back_ : &from_front_;
    fade_to(State::rising);
}

void Character::rise(float seconds) {
    const float next_phase = phase_ + seconds / duration(*rising_);
    const pk_transform step = advance(*rising_, phase_, next_phase, PK_CLAMP, pose_);
    pk_apply_step(&place_, &step);
    phase_ = next_phase;
    if (phase_ >= 1) fade_to(State::walking);
}

void Character::fade_to(State state) {
    state_ = state;
    phase_ = 0;
    faded_pose_ = pose_;
    fading_ = 1;
}

glm::mat4 Character::placement() const {
    glm::mat4 matrix;
    pk_transform_matrix(&place_, &matrix[0].x);
    return matrix;
}

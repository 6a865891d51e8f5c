#include "character.h"

#include <cmath>
#include <stdexcept>
#include <string>

namespace {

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
      root_{&scene, node_named(scene, "hips"), {0, 1, 0}, 0},
      head_(node_named(scene, "head")),
      pose_(scene.node_count),
      other_pose_(scene.node_count),
      arm_mask_(scene.node_count),
      world_(scene.node_count),
      palette_(scene.skin_count ? scene.skins[0].joint_count : 0) {
    if (palette_.empty()) throw std::runtime_error("the character has no skin");
    pk_mask_branch(&scene, node_named(scene, "right arm"), 1, arm_mask_.data());
}

// Poses a clip in place at the phase `to`, and returns how far it carried the character since `from`.
pk_transform Character::advance(const pk_clip& clip, float from, float to, std::vector<pk_transform>& pose) const {
    const float before = clip.start + from * duration(clip), now = clip.start + to * duration(clip);
    const pk_transform step = pk_root_step(&root_, &clip, nullptr, before, now, PK_LOOP, pose.data());
    pk_sample(&clip, now, PK_LOOP, pose.data(), nullptr);
    pk_take_root_motion(&root_, pose.data());
    return step;
}

void Character::update(float seconds, const Controls& controls) {
    // Both gaits share one phase, so that their feet land together.
    const float next_phase = phase_ + seconds / glm::mix(duration(walk_), duration(run_), controls.pace);
    pk_transform step = advance(walk_, phase_, next_phase, pose_);
    const pk_transform running_step = advance(run_, phase_, next_phase, other_pose_);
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

    pk_local_to_world(&scene_, pose_.data(), &world_[0][0].x);
    pk_skinning_matrices(&scene_.skins[0], &world_[0][0].x, &palette_[0][0].x);
}

glm::mat4 Character::placement() const {
    glm::mat4 matrix;
    pk_transform_matrix(&place_, &matrix[0].x);
    return matrix;
}

// A character that walks or runs by root motion, and can wave and look about as it goes.
#pragma once

#include <packer_pose.h>

#include <glm/glm.hpp>
#include <vector>

struct Controls {
    float pace = 0;     // 0 walks, 1 runs
    float turning = 0;  // radians a second, to the left
    float waving = 0;   // from 0 to 1
    glm::vec3 gaze = {0, 0, 0};
};

class Character {
public:
    explicit Character(const pk_scene& scene);

    void update(float seconds, const Controls& controls);

    // From the character's own space to the game's.
    glm::mat4 placement() const;
    const std::vector<glm::mat4>& skinning_matrices() const { return palette_; }

private:
    pk_transform advance(const pk_clip& clip, float from, float to, std::vector<pk_transform>& pose) const;

    const pk_scene& scene_;
    const pk_clip &walk_, &run_, &wave_;
    pk_root root_;
    uint32_t head_;
    float phase_ = 0, wave_time_ = 0;
    pk_transform place_ = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
    std::vector<pk_transform> pose_, other_pose_;
    std::vector<float> arm_mask_;
    std::vector<glm::mat4> world_, palette_;
};

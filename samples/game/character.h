// A character that walks or runs by root motion, and can wave and look about as it goes. When it trips it
// becomes a ragdoll, and gets up where that comes to rest.
#pragma once

#include <packer_pose.h>

#include <glm/glm.hpp>
#include <vector>

struct Controls {
    float pace = 0;     // 0 walks, 1 runs
    float turning = 0;  // radians a second, to the left
    float waving = 0;   // from 0 to 1
    bool trips = false;
    glm::vec3 gaze = {0, 0, 0};
};

class Character {
public:
    enum class State { walking, falling, rising };

    explicit Character(const pk_scene& scene);

    void update(float seconds, const Controls& controls);

    State state() const { return state_; }
    float head_height() const { return (placement() * world_[head_][3]).y; }

    // From the character's own space to the game's.
    glm::mat4 placement() const;
    const std::vector<glm::mat4>& skinning_matrices() const { return palette_; }

private:
    pk_transform advance(const pk_clip& clip, float from, float to, pk_playback playback,
                         std::vector<pk_transform>& pose) const;
    void walk(float seconds, const Controls& controls);
    void trip(float seconds, const Controls& controls);
    void fall(float seconds);
    void rise(float seconds);
    void fade_to(State state);
    pk_ragdoll* ragdoll() { return reinterpret_cast<pk_ragdoll*>(ragdoll_memory_.data()); }

    const pk_scene& scene_;
    const pk_clip &walk_, &run_, &wave_, &from_back_, &from_front_;
    const pk_clip* rising_ = nullptr;
    pk_root root_;
    uint32_t head_;
    pk_body body_;
    std::vector<uint64_t> ragdoll_memory_;
    State state_ = State::walking;
    float phase_ = 0, wave_time_ = 0;
    float fading_ = 0;  // the share of the pose that is still `faded_pose_`
    pk_transform place_ = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
    std::vector<pk_transform> pose_, other_pose_, faded_pose_;
    std::vector<float> arm_mask_;
    std::vector<glm::mat4> world_, palette_;
};

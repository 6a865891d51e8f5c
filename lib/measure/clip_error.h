// How far a clip is from its source, in world space.
#pragma once

#include <functional>

#include "lib/measure/clip_limits.h"
#include "packer.h"

namespace packer {

// A local transform for each node, and all nodes' morph weights in turn.
struct Pose {
    std::vector<Transform> transforms;
    std::vector<double> weights;
};

// Something that plays a clip on nodes that match the source's one to one.
struct Player {
    std::vector<Node> nodes;  // for their parents and matrices
    std::function<void(double time, Pose&)> sample;
    bool takes_float_times = false;  // then it is compared with the source at float times
};

// Plays by glTF's rules. `scene` and `clip` must outlive the player.
Player play(const Scene& scene, const Clip& clip);

// Plays with the runtime's sampler.
Player play(const pk_scene& scene, const pk_clip& clip);

// Every key, with gaps of over 1/20 s filled at 60 Hz.
std::vector<double> checked_times(const Clip& clip);

// The times at which limits hold: the checked times, and those midway between them.
std::vector<double> measured_times(const Clip& clip);

// What an unscaled probe's position is multiplied by, where its node stretches it by `stretch`. A node that has
// collapsed has no direction, and one that nearly has is held only to the precision of floats.
double unscaling(const Probe& probe, double stretch, double largest_stretch);

// For each node, a bound on how much it stretches anything during the clip.
std::vector<double> largest_stretches(const std::vector<Node>& nodes, const Clip& clip);

// Likewise, at rest and during all of them.
std::vector<double> stretches_in_any_pose(const std::vector<Node>& nodes, std::span<const Clip> clips);

// The first float that is not before `time`, so that a step key is not missed.
float float_time(double time);

// A probe whose source moves by less than this share of its limit from one checked time to the next is still.
constexpr double still_share = 0.01;

struct ClipError {
    double worst = 0;         // the farthest that a probe is off at a measured time
    double mean = 0;          // of each node's farthest probe, over nodes and checked times
    double worst_weight = 0;  // the farthest that a morph weight is off
    double jitter = 0;        // the most that a probe moves between two checked times while its source is still
    double share = 0;         // the largest error as a share of its limit: at most 1 if all hold
    size_t clip = 0;          // where `share` is reached
    int node = -1;
    double time = 0;
    size_t samples = 0;  // behind `mean`

    void add(const ClipError& other);
};

struct ErrorAtTime {
    double time = 0, worst = 0, mean = 0;
    double share = 0;  // of the limit, here or midway to the next time
    int node = -1;     // where `share` is reached
};

// Measures clip `index` of `source` as `decoded` plays it. `over_time`, if given, gets a row for each checked time.
ClipError measure_clip(const Scene& source, size_t index, const Player& decoded, const ClipLimits& limits,
                       std::vector<ErrorAtTime>* over_time = nullptr);

}  // namespace packer

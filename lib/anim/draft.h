// A clip laid out as tracks and curves, before any curve is fitted.
#pragma once

#include "lib/anim/clip_plan.h"
#include "lib/anim/steps.h"

namespace packer::anim {

// What all the clips of a scene share.
struct Job {
    const Scene& source;
    const std::vector<Node>& stored_nodes;  // as the runtime will have them
    const ClipLimits& limits;
    Encoding encoding;
    std::vector<NodeSteps> steps;

    bool allows(pk::ClipStage stage) const { return encoding.allowed.has(stage); }
};

// What a curve should be.
struct WantedCurve {
    std::vector<double> values;  // in steps, at each key of its timeline; just one if it is still
    bool searched = false;       // else it is simply rounded
};

struct Draft {
    std::shared_ptr<ClipPlan> plan;  // its curves have their ids, steps, loops and holds
    std::vector<WantedCurve> wanted;
};

// One try at a clip. Each is finer than the one before, until the limits hold.
struct Attempt {
    std::span<const NodeSteps> steps;
    double fineness = 1;  // a factor on every step
    bool searches = true;
};

Draft draft_clip(const Job& job, size_t clip, const Attempt& attempt);

}  // namespace packer::anim

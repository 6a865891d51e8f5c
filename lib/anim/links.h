// Chooses the earlier curves that a curve is predicted from.
#pragma once

#include "lib/anim/clip_plan.h"

namespace packer::anim {

// A curve's wavelet coefficients, in which its cost and its likeness to another are easy to judge.
struct Spectrum {
    explicit Spectrum(std::vector<double> values);

    std::vector<float> coefficients;  // without the level
    std::vector<float> outline;       // the same on a logarithmic scale and of unit length, so that no burst dominates
};

struct Leader {
    LinkPlan link;
    std::shared_ptr<const Spectrum> spectrum;
};

// The few leaders, if any, that save more than their links cost, with their gains.
std::vector<LinkPlan> choose_links(const Spectrum& wanted, std::span<const Leader> leaders);

// A leader's shape in steps, stretched as the decoder will stretch it.
std::vector<double> stretched_shape(const CurvePlan& leader, int32_t gain, size_t frame_count);

}  // namespace packer::anim

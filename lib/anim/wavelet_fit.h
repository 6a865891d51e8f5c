// The wavelet model's side of the search.
#pragma once

#include "lib/anim/clip_plan.h"
#include "lib/anim/frame_costs.h"

namespace packer::anim {

// The coefficients of a curve, unrounded and in their bands' units. The first is its level, in steps.
std::vector<float> analyse_wavelet(std::vector<double> values);

// What each coefficient adds to a curve of some length.
class WaveletBasis {
public:
    explicit WaveletBasis(size_t frame_count);

    // Rounds the coefficients of `wanted`, and rather down than up.
    ModelPlan fit(std::span<const double> wanted) const;

    // Tries each coefficient one up and one down.
    void improve(ModelPlan& curve, FrameCosts& costs) const;

private:
    struct Atom {
        uint32_t first, count;
        size_t offset;  // into `shifts_`
    };

    Atom add_atom(size_t frame);

    std::vector<Atom> atoms_;  // by frame
    std::vector<float> shifts_;
};

}  // namespace packer::anim

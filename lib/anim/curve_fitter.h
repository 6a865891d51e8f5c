// Fits one curve at a time, with whichever model costs least.
#pragma once

#include "lib/anim/draft.h"
#include "lib/anim/key_fit.h"
#include "lib/anim/wavelet_fit.h"

namespace packer::anim {

// For the curves of one clip's main timeline.
class CurveFitter {
public:
    CurveFitter(const Job& job, size_t frame_count);

    // Whether a curve may have a model other than samples, and links and corrections.
    bool is_free(const CurvePlan& curve, std::span<const double> wanted) const;

    // The first fit of a curve's own part, by least squares. `usual_level` is the level that is cheapest to code.
    ModelPlan fit(const CurvePlan& curve, std::span<const double> wanted, int32_t usual_level, bool free);

    // One pass over a curve's numbers.
    void improve(CurvePlan& curve, bool free, bool repairs, FrameCosts& costs);

    // Tries the nearest levels, and the usual one.
    void improve_level(CurvePlan& curve, int32_t usual_level, FrameCosts& costs) const;

private:
    void start_costs(const CurvePlan& curve, const ModelPlan& model, std::span<const double> wanted, float weight);
    ModelPlan fit_wavelet(std::span<const double> wanted) const;
    ModelPlan fit_keys(Model kind, const CurvePlan& curve, std::span<const double> wanted, int32_t level);

    void count_keys(const ModelPlan& model, float change);
    void price_keys();

    const Job& job_;
    size_t frame_count_;
    WaveletBasis wavelet_;
    ModelPricer pricer_;
    FrameCosts squares_;
    std::vector<float> ones_;
    std::vector<float> key_counts_;  // at each frame, over the curves
    std::vector<float> key_prices_;
    std::vector<FrameValue> last_keys_;  // of the curve before
};

}  // namespace packer::anim

// The search of one section of a rig: it lowers bits + the sum of weight * (error / limit)^8 one curve at a time, and
// raises the weights wherever an error is over its limit, until none is.
#pragma once

#include "lib/anim/curve_fitter.h"
#include "lib/anim/error_field.h"

namespace packer::anim {

// The finished clips that one refers to.
struct EarlierClips {
    struct Clip {
        uint32_t clips_back = 0;
        const ClipPlan* plan = nullptr;
    };
    Clip base;
    std::vector<Clip> shapes;
};

// What the sections of a clip share.
struct ClipSearch {
    const Job& job;
    const Draft& draft;
    const EarlierClips& earlier;
    Rig& rig;
    CurveFitter& fitter;
    const std::vector<float>& strictness;
};

class SectionSearch {
public:
    SectionSearch(const ClipSearch& clip, size_t first_body, size_t end_body);

    // Fits the curves, and then trades bits against error for as long as the effort says.
    void optimise();

    // Spends bits only where an error is over its limit. Returns whether none is any longer.
    bool repair();

private:
    struct SearchedCurve {
        size_t index = 0;
        bool moves = false, free = false;
        int32_t usual_level = 0;
        std::vector<uint32_t> repeated_frames;
        std::vector<Influence> influences;  // itself, then the curves that follow it, in order
    };

    void choose_all_links();
    void find_influences();
    void fit(const SearchedCurve& curve);
    void improve(const SearchedCurve& curve, bool only_broken);
    void start_costs(const SearchedCurve& curve, std::span<const Influence> influences, bool only_broken);
    void add_leash(size_t index);
    void publish(std::span<const Influence> curves);
    void publish(size_t index) { publish(std::array{Influence{index}}); }

    ClipSearch clip_;
    ClipPlan& plan_;
    ErrorField field_;
    FrameCosts costs_;
    std::vector<SearchedCurve> curves_;
};

}  // namespace packer::anim

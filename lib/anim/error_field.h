// The world-space errors of some consecutive bodies, and how their curves change them.
//
// A large rig is searched in such sections, parents first, so that time is linear in the number of joints. A section
// also watches a few probes of the bodies that hang below it, as if those were going to be exact.
#pragma once

#include "lib/anim/frame_costs.h"
#include "lib/anim/rig.h"

namespace packer::anim {

// A curve that moves by `gain` steps for each step of another.
struct Influence {
    size_t curve = 0;
    float gain = 1;
};

struct NewValues {
    size_t curve = 0;
    std::vector<double> values;  // in its property's units
    double step = 1;
};

class ErrorField {
public:
    // `strictness` has a factor on the errors of each frame, which the caller may raise later.
    ErrorField(Rig& rig, size_t first_body, size_t end_body, const std::vector<float>& strictness);

    // Finds the exact errors of the watched probes. Between calls they follow the curves linearly.
    void measure();

    // The same, after it has started to watch any other probe that is near its limit.
    void measure_all();

    // Planted probes are held to a share of their limits, so that they do not shimmer. This gives them all of it.
    void release_planted() { holds_planted_ = false; }

    bool holds() const;

    // Multiplies the weight of each error whose square is over `rising_square` by about `rise`, and that of each small
    // one by `fall`.
    void reweigh(float rise, float fall, float rising_square);

    // Fills in the terms and `worst` for the first of the curves, which moves the others.
    void find_costs(std::span<const Influence> influences, FrameCosts& costs);

    // For each frame, the shift of a curve that leaves the least squared error.
    std::vector<float> best_shifts(size_t curve);

    // Whether any probe under a curve's body was over its limit at the last measurement.
    bool is_broken_under(size_t curve) const;

    // Gives curves new values. Doing several at once reads a long clip's errors only once.
    void set_values(std::vector<NewValues> curves);

private:
    struct Vec3x4 {
        Float4 x, y, z;

        Float4 dot(const Vec3x4& other) const { return x * other.x + y * other.y + z * other.z; }
        void set(size_t lane, const Vec3& to) { x[lane] = float(to.x), y[lane] = float(to.y), z[lane] = float(to.z); }
    };
    struct Velocity {
        Vec3x4 columns[3], offset;

        Vec3x4 at(const Vec3x4& point) const;
    };
    // A watched probe at four frames. Errors are in its limits.
    struct Cell {
        Vec3x4 position, error;
        Float4 per_limit, weight;
    };
    struct Candidate {
        size_t body;  // the nearest in the section
        size_t own_body, probe;
        bool watched = false;
        std::vector<bool> planted;  // at each frame
    };
    struct Range {
        size_t first = 0, end = 0;
    };

    void add_candidates();
    void watch_spread(std::span<Candidate> candidates) const;
    void lay_out();
    void linearise();
    ProbePlace place(const Candidate& candidate, size_t frame) const;
    double per_limit(const Candidate& candidate, size_t frame) const;
    void find_planted(Candidate& candidate) const;
    Vec3 centre(size_t frame) const { return rig_.true_world(first_body_, frame).offset; }
    Range watched_under(size_t curve) const;
    std::span<Cell> cells(size_t block) { return {&cells_[block * watched_.size()], watched_.size()}; }
    void measure_watched();

    Rig& rig_;
    size_t first_body_, end_body_, block_count_;
    const std::vector<float>& strictness_;
    bool is_coarse_ = false, holds_planted_ = true;
    std::vector<Candidate> candidates_;              // by body
    std::vector<std::span<Candidate>> by_body_;      // of each body that has any
    std::vector<size_t> watched_;                    // candidates
    std::vector<size_t> first_watched_;              // for each body, and one beyond
    std::vector<Cell> cells_;                        // by block of four frames, then by watched probe
    std::vector<ProbePlace> places_;                 // by frame, then by watched probe
    std::vector<bool> broken_;                       // for each watched probe
    std::vector<std::vector<Velocity>> velocities_;  // by curve, then by block
};

}  // namespace packer::anim

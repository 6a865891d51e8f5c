// Passes of edits over a whole overlay.
#pragma once

#include <unordered_map>

#include "lib/remesh/editor.h"
#include "lib/remesh/quadrics.h"

namespace packer {

// How hard a pass tries each edge.
enum class Care {
    hasty,     // once, and only if it looks easy
    thorough,  // at the best position, and in the order of the true errors
    forceful,  // also past the limit, where the neighbours can mend that
};

class Simplifier {
public:
    explicit Simplifier(Overlay& overlay);

    // No edit will pass these. They may only grow.
    void set_limits(const SurfaceErrors& limits) { editor_.limits() = limits; }
    void set_least_quality(double quality) { editor_.least_quality() = quality; }

    // Collapses edges, the cheapest first, until none can or only `fewest_faces` are left.
    void collapse(Care care, size_t fewest_faces = 0);

    // Flips edges and moves points where that lowers the distances, which makes room for more collapses.
    void polish();

    // The same to make the faces even, as far as the limits allow.
    void even_out();

    // Rounds the points to a grid, which must be within their reach. From then on a collapse only removes one.
    void round_points(double step);

    // Puts every point on a grid, and keeps them there from then on. Where they find no place the step is halved, as
    // far as `finest_step`. False if that is not enough.
    bool snap(double step, double finest_step);

    // Tries again to bring the points that got a finer step onto the others' grid.
    void snap_strays();

private:
    struct Candidate;
    struct Failure {
        float distance;  // the limit that it would need
        uint32_t time;
    };

    std::optional<Candidate> candidate_for(uint32_t a, uint32_t b, Care care) const;
    bool is_known_to_fail(uint32_t a, uint32_t b, Care care) const;
    double fit_collapse(uint32_t from, uint32_t into, Care care);
    void note_collapse(uint32_t from, uint32_t into, bool has_moved);
    void note_change(const Edit& edit);
    bool needs_snapping(uint32_t point) const;
    bool snap_somehow(uint32_t point);

    Overlay& overlay_;
    const Sheet& sheet_;
    Editor editor_;
    Quadrics quadrics_;
    bool keeps_points_ = false;

    // Time counts edits. For each point: when its faces last changed, and when it was last placed for another too.
    uint32_t time_ = 0, polished_at_ = 0;
    std::vector<uint32_t> changed_at_, merged_at_;
    std::unordered_map<uint64_t, Failure> failures_;  // by edge
};

}  // namespace packer

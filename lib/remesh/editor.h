// Single edits of an overlay: it finds where each should put its centre, and makes it if it keeps the limits.
#pragma once

#include <functional>

#include "lib/remesh/journal.h"
#include "lib/remesh/slopes.h"

namespace packer {

class Editor {
public:
    explicit Editor(Overlay& overlay) : overlay_(overlay), sheet_(overlay.sheet), fitter_(overlay) {}

    // No edit will pass these.
    SurfaceErrors& limits() { return fitter_.limits; }
    const SurfaceErrors& limits() const { return fitter_.limits; }
    double& least_quality() { return fitter_.least_quality; }

    // Above 0, points are placed on this grid.
    double step = 0;

    // Each of these prepares a collapse for `commit`, and returns its share of the limits. The first leaves `into` as
    // it is. The second places it anew, at `guess` or, if it `searches`, near that.
    double fit_removal(uint32_t from, uint32_t into);
    double fit_merger(uint32_t from, uint32_t into, const Vec3& guess, bool searches);

    // False if what was prepared breaks a limit after all.
    bool commit();

    // Lets what `prepare` prepares go past the limit of distance, and then mends that with flips and moves around it.
    // If they cannot, all is as it was.
    bool force(const std::function<void()>& prepare);

    // Whether flips and moves make the faces even, as a cage needs them, instead of lowering the distances.
    bool evens_out = false;

    // Each does so only if that is for the better.
    bool flip(uint32_t face, uint32_t side);
    bool move(uint32_t index);

    // Moves a point to one of so many promising points of a grid.
    bool snap(uint32_t point, double own_step, size_t tries);

    // Of the latest edit.
    const Edit& edit() const { return edit_; }
    const Fit& fit() const { return best_; }

private:
    bool improves(const Vec3& position, bool keeps_anchors);
    bool starts_at(const Vec3& position, bool keeps_anchors);
    bool move_to_middle();
    void search_from_best();
    void mend_around(uint32_t centre, double limit);

    Overlay& overlay_;
    const Sheet& sheet_;
    Fitter fitter_;
    Edit edit_;
    Fit best_, trial_;
    Slopes slopes_;
    std::optional<Journal> journal_;
};

// A fit that takes no more of the limits is not worth improving.
constexpr double easy_share = 0.35;

// `force` goes this far past the limit. Further finds little more, and takes long.
constexpr double forced_share = 1.4;

// Larger fans take long to try, and cost more bits than they save.
constexpr size_t most_faces_around = 16;

}  // namespace packer

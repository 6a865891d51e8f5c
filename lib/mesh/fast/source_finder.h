// The parse of a crafted surface. It is greedy, but judges each source by following it over the faces to come.
#pragma once

#include <optional>

#include "lib/mesh/fast/shapes.h"
#include "lib/mesh/fast/turns.h"
#include "lib/mesh/fast/write_crafted.h"

namespace packer::fast {

struct FoundSource {
    uint32_t edge;
    Motion motion;
    uint32_t rank;    // 1 more than its rank among the motions so far, or 0 for a new one
    Quaternion turn;  // of a new one
};

class SourceFinder {
public:
    // `own_bits` has what each face costs if it is no copy. `is_long` is that of Motion::apply.
    SourceFinder(const Script& script, std::span<const float> own_bits, bool is_long, const CraftedEffort& effort);

    // A source that saves more than it costs. `is_lost` says that the face inherited none that fits.
    std::optional<FoundSource> find(uint32_t face, const Motions& motions, bool is_lost, bool starts_component);

    // Notes what the faces to come will cost with the source that was just found.
    void take(uint32_t face, const FoundSource& found);

private:
    struct Forecast {
        float own_bits, bits;  // if it is no copy, and with the sources so far
        uint32_t source = 0;   // the number of the one that it is expected to copy
        uint32_t visit = 0;
        uint8_t fresh;  // as in Move
        bool can_be_copy;
    };

    // How a source is followed.
    struct Walk {
        size_t most_faces;
        Mat3* products = nullptr;  // if set, the motion may be somewhat off, and this sums what best_rotation needs
        bool is_taken = false;
    };

    struct Search;

    void try_exact_motions(Search& search, const Likeness& likeness, const Motions& motions);
    void try_fitted_motion(Search& search);
    float offer(Search& search, const Likeness& likeness, const FoundSource& source, float motion_bits);
    std::optional<float> bits_as_copy(uint32_t face, const Likeness& likeness, const Motion& motion,
                                      Mat3* products) const;
    float saving(uint32_t face, uint32_t edge, const Motion& motion, const Walk& walk);
    void spread(uint32_t face, const Likeness& likeness);

    const pk::Surface& surface_;
    FaceShapes shapes_;
    bool is_long_;
    CraftedEffort effort_;
    std::vector<Forecast> forecasts_;  // for each face
    uint32_t visit_ = 0, source_count_ = 0;
    uint32_t lost_source_ = 0;  // whose forecasts no longer hold
    std::vector<Likeness> alike_;
    std::vector<std::pair<uint32_t, uint32_t>> queue_;  // a face, and the edge that stands for its first
};

}  // namespace packer::fast

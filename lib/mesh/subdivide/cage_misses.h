// How far a subdivided cage is from its source, and what each miss costs, in bits.
#pragma once

#include "lib/measure/surface_proof.h"
#include "lib/mesh/subdivide/cage_model.h"

namespace packer {

class CageMisses {
public:
    // A signed distance, in reaches, that grows as the surface moves along `direction`.
    struct Miss {
        Vec3 direction;
        double size;
        double lever;  // how far it follows its point when that alone moves
    };

    // Of the misses around a point of the surface, only the two extremes count.
    struct Band {
        std::array<Miss, 2> ends;
        double urgency = 1;  // it grows while they stay out of reach

        double worst() const { return std::max(-ends[0].size, ends[1].size); }
    };

    // The model must outlive it.
    CageMisses(const CageProblem& problem, const CageModel& model);

    std::vector<Band> bands;  // for each point of the model's surface
    bool is_local = false;    // whether only what is out of reach is being mended

    // Raises the price of coming near the limit.
    void tighten();

    // Finds the bands anew, from the points of both surfaces and from those at which a proof has failed.
    void measure();

    // Proves both surfaces within reach wherever that is not yet known. False if a triangle failed.
    bool prove();

    // Of a miss of this size, and its first and second derivatives.
    double price(const Band& band, double size) const;
    std::pair<double, double> slopes(const Band& band, double size) const;

private:
    struct SourceProbe {
        Vec3 place;
        uint32_t near;  // a face of the surface
    };
    struct SurfaceProbe {
        SurfacePoint point;
        uint32_t near;  // a face of the source
    };

    void add_miss(const SurfacePoint& own, const Vec3& source);
    void doubt_what_moved();

    const LinkedTriangles &source_, &surface_;
    const CageModel& model_;
    double reach_;
    double strictness_ = 1;
    TriangleIndex source_index_, surface_index_;
    std::vector<SourceProbe> source_probes_;    // first one for each point of the source
    std::vector<SurfaceProbe> surface_probes_;  // first one for each point of the surface
    std::vector<Vec3> proved_points_;
    std::vector<bool> doubted_sources_, doubted_faces_;
};

}  // namespace packer

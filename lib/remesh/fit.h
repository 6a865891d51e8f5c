// An edit with its centre at one position: laid over the source, measured, and perhaps applied.
#pragma once

#include "lib/remesh/edit.h"

namespace packer {

struct Fit {
    // A point of the source, and the point of a new face that stands for it.
    struct Sample {
        enum class Kind { anchor, crossing, bend, inside };

        Kind kind;
        uint32_t face;   // of the edit
        uint32_t owner;  // of a crossing or a bend, its spoke
        uint32_t source_face;
        SourcePoint source;
        Vec3 place;    // on the source
        Vec3 weights;  // on the face
        double reach;
        double distance;  // as a share of that
    };

    // The crossings of a spoke, unless it keeps its old path.
    struct Stretch {
        size_t begin, end;
        bool is_new;
    };

    Vec3 position{0};
    double share = INFINITY;  // the worst error that has been measured, of its limit
    double distance_share = INFINITY;
    double strain = INFINITY;
    SurfaceErrors errors;
    bool keeps_anchors = true;

    std::vector<Anchor> anchors;  // for each of the centre's wedges
    std::vector<double> rows;
    std::vector<Triangle> triangles;  // for each face
    std::vector<Vec3> normals;
    std::vector<Stretch> stretches;  // for each spoke
    std::vector<Crossing> crossings;
    std::vector<uint32_t> inside;
    std::vector<size_t> inside_ends;  // for each face
    std::vector<Sample> samples;
};

class Fitter {
public:
    explicit Fitter(Overlay& overlay) : overlay_(overlay), sheet_(overlay.sheet), encloser_(overlay.sheet) {}

    SurfaceErrors limits;
    double least_quality = 0.03;  // of a new face, unless it was worse: its height over its longest side

    // Lays the edit and measures its distances, and if those hold, its attributes. The share is infinite if the faces
    // are misshapen, or it is far beyond the limits.
    void fit(const Edit& edit, const Vec3& position, bool keeps_anchors, Fit& fit);

    // The slower checks, for a fit that holds so far. If they fail, the fit's share says by how much.
    bool confirm(const Edit& edit, Fit& fit) const;

    void apply(const Edit& edit, const Fit& fit);

private:
    bool shape_faces(const Edit& edit, Fit& fit) const;
    void find_anchors(const Edit& edit, Fit& fit) const;
    Anchor nearest_anchor(const Edit& edit, const Vec3& position) const;
    void slide_anchors(const Edit& edit, Fit& fit) const;
    bool trace_spokes(const Edit& edit, Fit& fit) const;
    bool share_out_wedges(const Edit& edit, Fit& fit);
    bool measure_distances(const Edit& edit, Fit& fit) const;
    void measure_attributes(const Edit& edit, Fit& fit) const;
    double lean_of_flat_face(const Edit& edit, const Fit& fit, uint32_t face) const;
    bool faces_outward(const Edit& edit, const Fit& fit, uint32_t face) const;

    const Anchor& anchor_of(const Edit::Face& face, const Fit& fit, uint32_t corner) const;
    Triangle anchor_triangle(const Edit::Face& face, const Fit& fit) const;
    std::array<Encloser::Side, 3> loop_of(const Edit& edit, const Fit& fit, uint32_t face) const;
    Blend blend_of(const Edit& edit, const Fit& fit, const Fit::Sample& sample) const;

    Overlay& overlay_;
    const Sheet& sheet_;
    Encloser encloser_;
};

}  // namespace packer

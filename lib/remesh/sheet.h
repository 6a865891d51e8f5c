// The source of a simplification: triangles, cut apart along borders, seams and creases.
//
// A wedge is a fan of corners at one point that no cut parts. The surface's own "points" are the wedges, so nothing
// that walks over it can cross a cut.
#pragma once

#include <optional>

#include "lib/remesh/channels.h"
#include "lib/scene/linked_triangles.h"

namespace packer {

// What may become of a point.
struct PointRule {
    double reach = 1;           // the unit of the distances around it
    std::optional<Vec3> fixed;  // where it must stay
    uint32_t planes = 0;        // a bit for each axis on which it must stay at 0
};

// Triangles of a primitive. No two corners of one have the same point.
struct SheetSource {
    std::vector<Vec3> points;
    std::vector<PointRule> rules;   // for each point
    std::vector<uint32_t> corners;  // the point at each
    std::vector<Replica> replicas;
    uint32_t mirrors = 0;  // a bit for each axis along which points are to stay above 0, as they have mirror images
};

enum class PointKind {
    inner,
    on_curve,  // one cut runs through it, along which it may slide
    corner,    // it keeps its anchors, but may merge with another along a cut
};

// A point of the source's surface.
struct SourcePoint {
    std::array<uint32_t, 3> wedges;
    Vec3 weights;
};

// Flat faces that meet at a smaller angle are taken for the facets of a curved surface.
constexpr double usual_crease = 30;  // degrees

struct Sheet {
    // The primitive and the poses must outlive it. Flat faces that meet at less than `crease` degrees are not cut.
    Sheet(const Primitive& primitive, const SheetSource& source, const Poses& mesh_poses, double crease);

    VertexChannels channels;
    const Poses& poses;
    LinkedTriangles surface;
    std::vector<Vec3> face_normals;
    uint32_t mirrors;

    // For each point.
    std::vector<PointRule> rules;
    std::vector<PointKind> kinds;

    // For each wedge.
    std::vector<uint32_t> point_of;
    std::vector<uint32_t> homes;  // its first corner, counter-clockwise
    std::vector<bool> is_flat;    // whether its faces are shaded flat, and get the normals of whatever they become
    std::vector<double> rows;

    const double* row(uint32_t wedge) const { return rows.data() + wedge * channels.width(); }
    bool is_open(uint32_t wedge) const { return surface.twins[homes[wedge]] == pk::none; }

    // The neighbours of an open wedge along its border.
    uint32_t ahead(uint32_t wedge) const { return surface.end_of(homes[wedge]); }
    uint32_t behind(uint32_t wedge) const;

    Blend blend(const SourcePoint& point) const {
        const auto [a, b, c] = point.wedges;
        return {{surface.points[a], surface.points[b], surface.points[c]}, {row(a), row(b), row(c)}, point.weights};
    }
};

}  // namespace packer

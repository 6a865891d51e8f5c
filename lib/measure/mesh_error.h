// How far decoded geometry is from its source, in world space at rest, whatever the order of vertices, faces and nodes.
//
// Nothing says which vertex became which, so each is paired with its nearest. That is its true move while vertices are
// more than twice the error apart, and never more than its true move. Polygons without area are not asked for.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

struct Deviation {
    double worst = 0;  // infinite if one scene has geometry and the other has none
    double mean = 0;
};

struct VertexError {
    Deviation position;  // from each vertex to the nearest of the other scene, both ways

    // From each source vertex to the best of the decoded ones that may be its own. Empty unless both scenes have it.
    std::optional<Deviation> normal;  // degrees
    std::optional<Deviation> uv;      // the larger of u and v, over all sets
    std::optional<Deviation> color;   // the largest of the components, over all sets
    std::optional<Deviation> morph;   // the position under the worst morph target

    // For each piece of place_in_world(source), the position error of each vertex.
    std::vector<std::vector<double>> of_vertices;
};

VertexError measure_vertices(const Scene& source, const Scene& decoded);

// From the vertices and face centres of each scene to the nearest point on any face of the other. It sees faces that
// were lost or invented, and suits a simplified mesh, whose vertices are not the source's.
Deviation measure_surface(const Scene& source, const Scene& decoded);

// How near any of the points comes to a face, at rest; infinite without faces.
double nearest_approach(const Scene& scene, const std::vector<Vec3>& points);

}  // namespace packer

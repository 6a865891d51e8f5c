// How much of a family's errors the nodes take.
#pragma once

#include "lib/mesh/prepare/family.h"

namespace packer {

// What a file's nodes do to a family's instances at rest, at worst.
struct NodeDrift {
    double shift = 0;       // in world space
    double noise = 0;       // about what floats alone may shift them by
    double turn = 0;        // of a normal, in degrees
    double distortion = 1;  // the factor by which an instance can widen the angle between two normals
};

// The nodes and skins of a scene before and after rounding. Both scenes must outlive it.
class RoundedNodes {
public:
    RoundedNodes(const Scene& source, const Scene& stored);

    NodeDrift drift_of(const Family& family) const;

private:
    // What floats add to the error of a node's world matrix.
    struct Noise {
        double angle = 0, shift = 0;
    };

    const Scene &source_, &stored_;
    std::vector<Mat4> source_world_, stored_world_;
    std::vector<Noise> noise_;
};

// Rounds a scene's nodes with the share of `least_error` that makes the file smallest for so many points.
void round_nodes_for_meshes(Scene& scene, double least_error, size_t point_count, const MeshOptions& options);

}  // namespace packer

// What the precision options ask of each point, and how much of that the nodes take.
#pragma once

#include "lib/mesh/prepare/family.h"

namespace packer {

// How far a point can be from the nearest corner of a grid of cubes, in cells.
constexpr double half_diagonal = 0.8660254037844386;

// For each point of the family, how far it may move in world space: the least that any primitive at it allows.
// `node_noise` is the shift that floats in the nodes cause by themselves.
std::vector<double> point_errors(const Family& family, const Selection& selection, const MeshOptions& options,
                                 double node_noise);

// What a file's nodes do to a family's instances, at worst.
struct NodeDrift {
    double shift = 0;       // in world space
    double turn = 0;        // of a normal, in degrees
    double distortion = 1;  // the factor by which an instance can widen the angle between two normals
};

// The nodes of a scene before and after rounding.
class RoundedNodes {
public:
    // Rounds the scene's nodes, with the share of `least_error` that makes the file smallest for so many points.
    RoundedNodes(Scene& scene, double least_error, size_t point_count, double normal_error);

    NodeDrift drift_of(const Family& family) const;

private:
    // What floats add to the error of a node's world matrix.
    struct Noise {
        double angle = 0, shift = 0;
    };

    std::vector<Mat4> source_world_, stored_world_;
    std::vector<Noise> noise_;
    std::vector<bool> skinned_;
};

}  // namespace packer

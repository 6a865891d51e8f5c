// What the precision options ask of each point.
#pragma once

#include "lib/mesh/prepare/family.h"

namespace packer {

// How far a point can be from the nearest corner of a grid of cubes, in cells.
constexpr double half_diagonal = 0.8660254037844386;

constexpr int default_bits = 12;

inline double error_of_bits(int bits, double side) { return side / (std::exp2(bits) - 1) * half_diagonal; }

// An error that the encoder picks itself is never finer than this, which floats can safely hold. `node_noise` is the
// shift that floats in the nodes cause by themselves.
double least_own_error(const Family& family, double node_noise);

// For each point of the family, how far it may move in world space: the least that any primitive at it allows.
std::vector<double> point_errors(const Family& family, const Selection& selection, const MeshOptions& options,
                                 double least_own);

// For each point, what rounding it and its nodes may take of its error. The nodes have taken `spent`.
std::vector<double> position_errors(const Family& family, std::span<const double> errors, double spent);

}  // namespace packer

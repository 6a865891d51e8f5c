// Every pose in which a mesh is seen, laid out so that one gap can be followed through all of them quickly.
#pragma once

#include <span>

#include "lib/scene/scene.h"

namespace packer {

// The difference of two points of a mesh, as a sum over what moves them.
struct PosedGap {
    struct Term {
        uint32_t joint;  // its place in the skin; 0 without one
        int target;      // the morph target whose weight scales the term, or -1
        Vec4 vector;     // in the mesh's space: what the joint's matrix multiplies
    };
    std::vector<Term> terms;  // those of one joint are together, and the first has no target
};

class Poses {
public:
    Poses() = default;

    // Of the instances at rest and at the measured times of the clips, if the primitive has a skin or morph targets.
    Poses(const Scene& scene, std::span<const Clip> clips, std::span<const Instance> instances,
          const Primitive& primitive);

    bool empty() const { return count_ == 0; }

    // The greatest length of the gap, or some length above `enough`. It is in the mesh's units, as the pose's most
    // stretched joint scales them, or that at rest if it is more.
    double longest(const PosedGap& gap, double enough) const;

private:
    static constexpr size_t lanes = 32;
    using Lanes = std::array<double, lanes>;  // a value in each of some poses

    size_t count_ = 0, joint_count_ = 0, target_count_ = 0;
    std::vector<std::array<Lanes, 12>> matrices_;  // for each block of poses and each joint, by rows
    std::vector<Lanes> weights_;                   // for each block and each target
};

}  // namespace packer

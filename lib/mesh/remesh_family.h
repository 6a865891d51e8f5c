// --remesh: a family with other vertices and faces, simplified or as a cage, whichever is smaller.
#pragma once

#include "lib/mesh/coded_family.h"
#include "lib/mesh/prepare/snapped_scene.h"
#include "lib/remesh/meetings.h"

namespace packer {

class Remesher {
public:
    // `clips` move the scene's nodes. All must outlive it.
    Remesher(const SnappedScene& scene, std::span<const Clip> clips, const MeshOptions& options,
             const Encoding& encoding);

    // Notes where the borders of a family's batches are. Call it for all families, then `find_meetings`.
    void add_family(const SnappedFamily& snapped, std::span<const Batch> batches);
    void find_meetings();

    // The batches are those that were added, on any lattice. Nothing if none of them can be changed for the better.
    std::optional<CodedFamily> remesh(const SnappedFamily& snapped, std::span<const Batch> batches) const;

private:
    class Trials;

    bool may_change(const Batch& batch) const;

    const SnappedScene& scene_;
    std::span<const Clip> clips_;
    const MeshOptions& options_;
    const Encoding& encoding_;
    std::vector<double> node_stretches_;  // the most in any clip
    std::vector<Rim> rims_;
    std::vector<size_t> first_rims_;                   // for each family
    std::vector<std::vector<uint32_t>> fixed_points_;  // for each rim
};

}  // namespace packer

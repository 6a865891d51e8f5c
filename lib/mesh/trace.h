// What the self-check needs of a plan: which vertex of the source each decoded index stands for.
#pragma once

#include "lib/mesh/prepare/options.h"
#include "lib/scene/scene.h"

namespace packer {

struct BatchTrace {
    Primitive source;                             // only its vertices
    std::vector<double> errors;                   // for each of them, what was asked
    std::vector<std::vector<uint32_t>> vertices;  // for each of the batch's primitives, that of each index
    size_t face_count = 0, index_count = 0;       // in the source
    size_t part_count = 0;
};

struct MeshTrace {
    struct ItemTrace {
        uint32_t shape;
        std::vector<Instance> instances;  // as the source places them
        size_t shown_count;               // how many of them are real
    };

    std::vector<std::vector<BatchTrace>> shapes;
    std::vector<ItemTrace> items;
    MeshOptions options;
};

}  // namespace packer

// What the encoder says of a surface before its faces.
#pragma once

#include <stdint.h>

#include "formats/codec/coder.h"

namespace pk::surface {

constexpr Stream header_stream = first_mesh_stream + 4;
constexpr Stream degree_stream = header_stream + 1;
constexpr Stream link_stream = header_stream + 2;
constexpr Stream far_link_stream = header_stream + 3;
constexpr Stream diagonal_stream = header_stream + 4;
constexpr Stream image_stream = header_stream + 5;
constexpr Stream flips_stream = header_stream + 6;
constexpr Stream first_residual_stream = header_stream + 7;

// A stage that the file uses may still be off in one surface.
constexpr uint32_t option_of(MeshStage stage) {
    return stage == MeshStage::quads          ? 1 << 2
           : stage == MeshStage::mirrors      ? 1 << 3
           : stage == MeshStage::dictionaries ? 1 << 4
           : stage == MeshStage::patches      ? 1 << 5
                                              : 1 << 6;  // neighbour_fit
}

constexpr bool matching_built = built<MeshStage::mirrors> || built<MeshStage::patches>;

struct Header {
    static constexpr uint32_t tolerance_shift = 7, greatest_tolerance = 7, greatest_vertex_shift = 3;

    uint32_t corner_count;
    uint32_t options;  // from the lowest bits: the vertex shift, a bit for each stage, the tolerance
    bool lasts;        // whether the model keeps the surface for later ones to copy from; this is not stored

    template <MeshStage stage>
    bool uses() const {
        return built<stage> && options & option_of(stage);
    }
    bool uses_matches() const { return uses<MeshStage::mirrors>() || uses<MeshStage::patches>(); }
    uint32_t vertex_limit() const { return corner_count >> (options & greatest_vertex_shift); }

    // How unlike two patches may be and still match, as a power of two.
    uint32_t tolerance() const { return options >> tolerance_shift & greatest_tolerance; }
};

}  // namespace pk::surface

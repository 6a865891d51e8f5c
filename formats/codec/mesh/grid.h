// A mesh's grid of cubes: where its whole-numbered points lie.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/mesh/fields.h"
#include "formats/codec/real_math.h"

namespace pk {

// Point p is at origin + (p + anchor) * cell. With a mantissa of up to 20 bits, doubles work that out exactly, so
// meshes on one grid give the same floats for the same point, in whatever fraction of a cell they count.
struct MeshGrid {
    static constexpr int32_t usual_exponent = -16;
    static constexpr int32_t exponent_limit = 110;
    static constexpr int32_t anchor_steps = 64;  // in a cell

    int32_t mantissa, exponent;
    int32_t anchor_cells[3];
    int32_t anchor_fraction[3];
    double origin[3];

    double cell() const { return double(mantissa) * double(power_of_two(exponent)); }
    double anchor(uint32_t axis) const { return anchor_cells[axis] + anchor_fraction[axis] * (1.0 / anchor_steps); }
};

template <class Coder>
void code_mesh_origin(Coder& coder, double* origin) {
    if (!code_mesh_field(coder, MeshField::has_origin, origin[0] != 0 || origin[1] != 0 || origin[2] != 0)) return;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint64_t bits = PK_BIT_CAST(uint64_t, origin[axis]);
        const uint32_t high = code_mesh_field(coder, MeshField::origin, uint32_t(bits >> 32), 1);
        const uint32_t low = code_mesh_field(coder, MeshField::origin, uint32_t(bits));
        coder.require((high >> 20 & 0x7ff) != 0x7ff);
        origin[axis] = PK_BIT_CAST(double, uint64_t(high) << 32 | low);
    }
}

// A reader passes zeros.
template <class Coder>
void code_mesh_grid(Coder& coder, MeshGrid& grid) {
    grid.mantissa = int32_t(code_mesh_field(coder, MeshField::cell_mantissa, uint32_t(grid.mantissa)));
    const int32_t difference =
        unzigzag(code_mesh_field(coder, MeshField::cell_exponent, zigzag(grid.exponent - MeshGrid::usual_exponent)));
    grid.exponent = int32_t(uint32_t(difference) + uint32_t(MeshGrid::usual_exponent));
    coder.require(grid.mantissa > 0 && grid.exponent >= -MeshGrid::exponent_limit &&
                  grid.exponent <= MeshGrid::exponent_limit);

    if (coder.template uses<MeshStage::anchors>()) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            grid.anchor_cells[axis] =
                unzigzag(code_mesh_field(coder, MeshField::anchor, zigzag(grid.anchor_cells[axis])));
            grid.anchor_fraction[axis] = int32_t(code_mesh_field(
                coder, MeshField::anchor_fraction, uint32_t(grid.anchor_fraction[axis]), grid.anchor_cells[axis] != 0));
        }
    }
    if (coder.template uses<MeshStage::far_meshes>()) code_mesh_origin(coder, grid.origin);
}

}  // namespace pk

// A chunk's triangles. Along a coarser neighbour, each vertex that it lacks gives way to the nearest that it has:
//
//     o-------o-------o    the side
//     | \   / | \   / |
//     |  \ /  |  \ /  |
//     o---o---o---o---o
//
// The diagonals alternate, so that one passes through each corner and no triangle there has two sides to follow.
#include "packer_world.h"

namespace pk::recipe {
namespace {

uint32_t nearest_shared(uint32_t cell, uint32_t levels) {
    constexpr uint32_t most_levels = 6;
    static_assert(1 << most_levels == PK_CHUNK_CELLS);
    const uint32_t step = 1u << (levels < most_levels ? levels : most_levels);
    return (cell + step / 2) & ~(step - 1);
}

uint16_t chunk_vertex(uint32_t x, uint32_t z, const uint8_t* coarser) {
    if (x % PK_CHUNK_CELLS == 0) {
        z = nearest_shared(z, coarser[x / PK_CHUNK_CELLS]);
    } else if (z % PK_CHUNK_CELLS == 0) {
        x = nearest_shared(x, coarser[2 + z / PK_CHUNK_CELLS]);
    }
    return uint16_t(z * (PK_CHUNK_CELLS + 1) + x);
}

}  // namespace
}  // namespace pk::recipe

extern "C" uint32_t pk_chunk_indices(const uint8_t coarser[4], uint16_t* indices) {
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < PK_CHUNK_CELLS * PK_CHUNK_CELLS; cell++) {
        const uint32_t x = cell % PK_CHUNK_CELLS, z = cell / PK_CHUNK_CELLS;
        const auto corner = [&](uint32_t turn) {  // counter-clockwise from above, and from an end of the diagonal
            turn += (x + z) % 2;
            return pk::recipe::chunk_vertex(x + turn / 2 % 2, z + (turn + 1) / 2 % 2, coarser);
        };
        for (uint32_t first = 0; first < 4; first += 2) {
            const uint16_t a = corner(first), b = corner(first + 1), c = corner(first + 2);
            if (a == b || b == c) continue;
            indices[count++] = a, indices[count++] = b, indices[count++] = c;
        }
    }
    return count;
}

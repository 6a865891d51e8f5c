// A surface as a cage that is subdivided, with details that move some points of each level.
#pragma once

#include "formats/codec/subdivision/refinement.h"
#include "formats/codec/surface/fixed.h"

namespace pk::subdivision {

// In steps of the header's.
struct Detail {
    uint32_t vertex;
    int32_t along_normal;
    int32_t shift[3];  // only if that is 0
};

struct Details {
    uint32_t count;
    Detail* list;  // in the order of their vertices
};

struct Header {
    static constexpr uint32_t most_levels = 8, usual_fraction_bits = 6;

    uint32_t levels;  // 0 if the surface is no cage
    Scheme scheme;
    uint32_t fraction_bits;  // by which the points of the result are finer than the cage's
    uint32_t detail_step;    // in those finer units
    bool has_diagonals;      // whether the last level's quads were two triangles each
};

template <class Coder>
Header code_header(Coder& coder, Header header) {
    header.levels = code_mesh_field(coder, MeshField::levels, header.levels);
    if (header.levels == 0) return {};
    const uint32_t scheme = code_mesh_field(coder, MeshField::scheme, uint32_t(header.scheme) + header.has_diagonals);
    header.has_diagonals = scheme == uint32_t(Scheme::count);
    header.fraction_bits =
        Header::usual_fraction_bits -
        code_mesh_field(coder, MeshField::fraction_bits, Header::usual_fraction_bits - header.fraction_bits, 1);
    header.detail_step = code_mesh_field(coder, MeshField::detail_step, header.detail_step);
    if (!coder.require(header.levels <= Header::most_levels && scheme <= uint32_t(Scheme::count) &&
                       header.fraction_bits <= Header::usual_fraction_bits))
        return {};
    header.scheme = Scheme(scheme - header.has_diagonals);
    return header;
}

// A reader passes empty ones, and gets them in scratch memory.
template <class Coder>
Details code_details(Coder& coder, Details details, uint32_t level, uint32_t vertex_count) {
    details.count = code_mesh_field(coder, MeshField::detail_count, details.count);
    if constexpr (Coder::reads) details.list = coder.template scratch<Detail>(details.count);
    uint32_t next = 0, gap_bits = 0;
    for (uint32_t i = 0; i < details.count && !coder.failed(); i++) {
        Detail& detail = details.list[i];
        const uint32_t gap = coder.number(detail_gap_stream, detail.vertex - next, level, gap_bits);
        if (!coder.require(gap < vertex_count - next)) break;
        detail.vertex = next + gap;
        next = detail.vertex + 1;
        gap_bits = uint32_t(surface::logarithm(int32_t(gap))) >> 9;
        detail.along_normal = code_signed(coder, detail_stream, detail.along_normal, 0, level);
        for (uint32_t axis = 0; axis < 3 && detail.along_normal == 0; axis++)
            detail.shift[axis] = code_signed(coder, detail_stream, detail.shift[axis], 1, level);
    }
    return details;
}

// For each vertex, the sum over its corners of the cross product of their two edges.
struct NormalSum {
    uint64_t axis[3];  // wraps

    surface::Vector direction() const {
        uint64_t sizes[3];
        for (uint32_t i = 0; i < 3; i++) sizes[i] = axis[i] >> 63 ? 0 - axis[i] : axis[i];
        while ((sizes[0] | sizes[1] | sizes[2]) >> 20) {
            for (uint64_t& size : sizes) size >>= 1;
        }
        surface::Vector vector;
        for (uint32_t i = 0; i < 3; i++) vector[i] = axis[i] >> 63 ? -int32_t(sizes[i]) : int32_t(sizes[i]);
        return surface::direction(vector);
    }
};

inline void sum_normals(const Level& level, NormalSum* sums) {
    for (uint32_t corner = 0; corner < level.corner_count; corner++) {
        const uint32_t vertex = level.to(corner);
        const int32_t *before = level.points[level.from(corner)].axis, *own = level.points[vertex].axis,
                      *after = level.points[level.to(level.nexts[corner])].axis;
        const auto product = [&](uint32_t i, uint32_t j) {
            return uint64_t(int64_t(wrapping_difference(after[i], own[i])) * wrapping_difference(before[j], own[j]));
        };
        for (uint32_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) sums[vertex].axis[i] += product(j, k) - product(k, j);
    }
}

// The normals are those from before any point moves.
template <class Memory>
void add_details(Memory& memory, const Level& level, const Details& details, uint32_t step) {
    if (details.count == 0) return;
    const auto mark = memory.mark();
    NormalSum* normals = memory.template scratch<NormalSum>(level.vertex_count);
    if (memory.failed()) return;
    sum_normals(level, normals);
    for (const Detail* detail = details.list; detail != details.list + details.count; detail++) {
        const surface::Vector normal = normals[detail->vertex].direction();
        const int32_t height = wrapping_product(detail->along_normal, int32_t(step));
        for (uint32_t axis = 0; axis < 3; axis++) {
            int32_t& value = level.points[detail->vertex].axis[axis];
            value = wrapping_sum(value, surface::divide(int64_t(normal[axis]) * height, surface::unit));
            value = wrapping_sum(value, wrapping_product(detail->shift[axis], int32_t(step)));
        }
    }
    memory.release(mark);
}

// As Surface has them. The quads of one face of the level before tell of each other.
template <class Coder>
void code_diagonals(Coder& coder, Level& level) {
    if constexpr (Coder::reads) level.diagonals = coder.template scratch<uint8_t>(level.face_count);
    for (uint32_t face = 0, recent = 0; face < level.face_count && !coder.failed(); face++) {
        const bool is_second = code_flag(coder, detail_stream, level.diagonals[face] == 2, 2, recent & 15);
        level.diagonals[face] = 1 + is_second;
        recent = 2 * recent + is_second;
    }
}

// Numbers the vertices in the order of their first use, as the codec of attributes expects.
template <class Memory>
Surface renumber_vertices(Memory& memory, const Level& level) {
    Surface result = level;
    result.points = memory.template scratch<GridPoint>(level.vertex_count);
    result.vertices = memory.template scratch<uint32_t>(level.corner_count);
    uint32_t* numbers = memory.template scratch<uint32_t>(level.vertex_count);  // 1 + the vertex in the result
    if (memory.failed()) return {};
    result.vertex_count = 0;
    for (uint32_t corner = 0; corner < level.corner_count; corner++) {
        uint32_t& number = numbers[level.vertices[corner]];
        if (!number) {
            result.points[result.vertex_count] = level.points[level.vertices[corner]];
            number = ++result.vertex_count;
        }
        result.vertices[corner] = number - 1;
    }
    require_on_grid(memory, result);
    return result;
}

// `details_of(level, surface)` gives the details of each level in turn, from 0.
template <class Memory, class DetailsOf>
Level subdivide(Memory& memory, const Surface& cage, const Header& header, DetailsOf details_of) {
    Level level = first_level(memory, cage);
    scale_points(level.points, level.vertex_count, 1u << header.fraction_bits);
    for (uint32_t index = 0; index < header.levels && !memory.failed(); index++) {
        const Level coarse = level;
        level = split_faces(memory, coarse, header.scheme);
        smooth_points(memory, coarse, level, header.scheme);
        if (!memory.failed()) add_details(memory, level, details_of(index, level), header.detail_step);
    }
    return level;
}

template <class Coder>
Surface read_subdivision(Coder& coder, const Surface& cage, const Header& header) {
    Level level = subdivide(coder, cage, header, [&](uint32_t index, const Level& fine) {
        return code_details(coder, Details{}, index, fine.vertex_count);
    });
    if (header.has_diagonals) code_diagonals(coder, level);
    return renumber_vertices(coder, level);
}

}  // namespace pk::subdivision

#include "lib/mesh/polygons/seeds.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <map>

#include "formats/codec/mixer.h"

namespace packer {
namespace {

// A seed's first point, then its first edges, without their signs.
using SeedShape = std::array<std::array<uint32_t, 3>, 4>;

SeedShape seed_shape(const HalfEdges& mesh, uint32_t corner) {
    SeedShape shape;
    pk::GridPoint from = {};
    for (auto& sizes : shape) {
        for (uint32_t axis = 0; axis < 3; axis++)
            sizes[axis] = uint32_t(std::abs(mesh.point(corner).axis[axis] - from.axis[axis]));
        from = mesh.point(corner);
        corner = mesh.next(corner);
    }
    return shape;
}

// Roughly: a size is cheap if it is small, or if the seed before had it.
uint32_t seed_bits(const SeedShape& shape, const SeedShape& last) {
    constexpr uint32_t new_size_bits = 4;
    const auto gap = [](uint32_t a, uint32_t b) { return std::max(a, b) - std::min(a, b); };
    const auto bits_of = [](uint32_t size) { return size ? new_size_bits + uint32_t(std::bit_width(size)) : 0; };
    uint32_t total = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        total += bits_of(std::min(shape[0][axis], gap(shape[0][axis], last[0][axis])));
        for (size_t edge = 1; edge < shape.size(); edge++) {
            uint32_t bits = bits_of(shape[edge][axis]);
            for (uint32_t other = 0; other < 3; other++) {
                const uint32_t miss = gap(shape[edge][axis], last[edge][other]);
                if (miss <= 1) bits = std::min(bits, 1 + miss + 2 * (other != axis));
            }
            total += bits;
        }
    }
    return total;
}

}  // namespace

Components find_components(const HalfEdges& mesh) {
    Components components;
    std::vector<bool> reached(mesh.face_count());
    const auto reach = [&](uint32_t face) {
        if (reached[face]) return;
        reached[face] = true;
        for (uint32_t corner = mesh.face_starts[face]; corner < mesh.face_starts[face + 1]; corner++)
            components.back().push_back(corner);
    };
    std::map<size_t, size_t> first_of_size;
    for (uint32_t face = 0; face < mesh.face_count(); face++) {
        if (reached[face]) continue;
        const std::vector<uint32_t>& corners = components.emplace_back();
        reach(face);
        for (size_t done = 0; done < corners.size();) {
            const uint32_t twin = mesh.twins[corners[done++]];
            if (twin != pk::none) reach(mesh.faces[twin]);
        }
        first_of_size.try_emplace(corners.size(), components.size());
    }
    std::ranges::stable_sort(components, {}, [&](const auto& corners) { return first_of_size[corners.size()]; });
    return components;
}

std::vector<uint32_t> choose_seeds(const HalfEdges& mesh, const Components& components, uint32_t variant) {
    constexpr size_t most_candidates = 4096;
    constexpr uint32_t luck_bits = 24;
    std::vector<uint32_t> seeds;
    SeedShape last = {};
    for (const std::vector<uint32_t>& corners : components) {
        std::pair<uint32_t, uint32_t> best = {pk::none, corners[0]};
        const size_t candidates = variant == 0 ? 0 : std::min(corners.size(), most_candidates);
        for (size_t i = 0; i < candidates; i++) {
            const SeedShape shape = seed_shape(mesh, corners[i]);
            const uint32_t luck =
                variant > 1 ? (pk::hash(variant, shape[1][0] + shape[1][1] + shape[1][2]) >> 8) % luck_bits : 0;
            best = std::min(best, {seed_bits(shape, last) + luck, corners[i]});
        }
        seeds.push_back(best.second);
        last = seed_shape(mesh, best.second);
    }
    return seeds;
}

}  // namespace packer

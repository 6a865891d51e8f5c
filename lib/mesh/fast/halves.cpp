#include "lib/mesh/fast/halves.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "formats/codec/mesh/assembly.h"
#include "formats/codec/mixer.h"

namespace packer::fast {
namespace {

// A half is no use if more than one in so many of its corners is off its image's place.
constexpr size_t corners_per_stray = 4;

bool is_same_point(const pk::GridPoint& a, const pk::GridPoint& b) { return std::ranges::equal(a.axis, b.axis); }

uint32_t key_of_edge(const pk::GridPoint& from, const pk::GridPoint& to) {
    uint32_t key = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        key = pk::hash(key, uint32_t(from.axis[axis]) * 65599 + uint32_t(to.axis[axis]));
    return key;
}

class HalfFinder {
public:
    HalfFinder(const HalfEdges& mesh, const MirrorPlane& plane) : mesh_(mesh), halves_{plane} {}

    Halves find(const Components& components, std::span<const uint32_t> seeds) {
        const std::vector<std::pair<uint32_t, uint32_t>> starts = find_starts(components);
        if (starts.empty()) return halves_;
        halves_.images.assign(mesh_.corner_count(), pk::none);
        halves_.twins = mesh_.twins;
        std::vector<uint32_t> half_seeds;
        for (size_t index = 0; index < components.size(); index++) {
            const auto [edge, image] = starts[index];
            if (image != pk::none && halves_.images[edge] == pk::none && halves_.images[image] == pk::none &&
                pair_half(edge, image))
                half_seeds.push_back(std::ranges::count(half_, seeds[index]) ? seeds[index] : edge);
        }
        for (const uint32_t seed : seeds) {
            if (halves_.images[seed] == pk::none) halves_.seeds.push_back(seed);
        }
        halves_.seeds.insert(halves_.seeds.end(), half_seeds.begin(), half_seeds.end());
        return std::move(halves_);
    }

private:
    // For each component an edge and its image, by their places; or nothing, if none has one.
    std::vector<std::pair<uint32_t, uint32_t>> find_starts(const Components& components) const {
        constexpr size_t tries = 4;
        std::unordered_map<uint32_t, std::pair<size_t, uint32_t>> wanted;
        for (size_t index = 0; index < components.size(); index++) {
            for (size_t i = 0; i < tries; i++) {
                const uint32_t edge = components[index][i * components[index].size() / tries];
                const MirrorPlane& plane = halves_.plane;
                wanted.try_emplace(
                    key_of_edge(plane.image_of(mesh_.point(mesh_.next(edge))), plane.image_of(mesh_.point(edge))),
                    index, edge);
            }
        }
        std::vector<std::pair<uint32_t, uint32_t>> starts;
        for (uint32_t image = 0; image < mesh_.corner_count(); image++) {
            const auto entry = wanted.find(key_of_edge(mesh_.point(image), mesh_.point(mesh_.next(image))));
            if (entry == wanted.end()) continue;
            starts.resize(components.size(), {0, pk::none});
            starts[entry->second.first] = {entry->second.second, image};
        }
        return starts;
    }

    // Pairs all that can be reached without crossing the plane. If that is no half, it leaves nothing.
    bool pair_half(uint32_t first_edge, uint32_t first_image) {
        constexpr size_t strays_at_first = 16;
        half_.clear();
        strays_ = 0;
        bool fits = pair_face(first_edge, first_image);
        for (size_t next = 0; fits && next < half_.size(); next++) {
            const uint32_t image = halves_.images[half_[next]], twin = mesh_.twins[half_[next]],
                           other = mesh_.twins[image];
            if (twin == image) continue;
            if (twin == pk::none || other == pk::none) {
                fits = twin == other;
            } else if (halves_.images[twin] == pk::none) {
                fits = pair_face(twin, other) && strays_ <= strays_at_first + half_.size() / corners_per_stray;
            } else {
                fits = halves_.images[twin] == other && is_in_half_[twin];
            }
        }
        fits = fits && strays_ <= half_.size() / corners_per_stray;
        for (const uint32_t edge : half_) {
            const uint32_t image = halves_.images[edge];
            if (fits && mesh_.twins[edge] == image) halves_.twins[edge] = pk::none;
            if (fits) continue;
            halves_.images[edge] = halves_.images[image] = pk::none;
            is_in_half_[edge] = false;
        }
        halves_.corner_count += fits ? half_.size() : 0;
        return fits;
    }

    bool pair_face(uint32_t edge, uint32_t image) {
        if (halves_.images[image] != pk::none || mesh_.faces[edge] == mesh_.faces[image]) return false;
        if (mesh_.degree(edge) != mesh_.degree(image) || !diagonal_at(mesh_, edge) != !diagonal_at(mesh_, image))
            return false;
        is_in_half_.resize(mesh_.corner_count());
        for (; halves_.images[edge] == pk::none; edge = mesh_.next(edge), image = mesh_.previous(image)) {
            halves_.images[edge] = image;
            halves_.images[image] = edge;
            is_in_half_[edge] = true;
            half_.push_back(edge);
            strays_ += !is_same_point(halves_.plane.image_of(mesh_.point(edge)), mesh_.point(mesh_.next(image)));
        }
        return true;
    }

    const HalfEdges& mesh_;
    Halves halves_;
    std::vector<uint32_t> half_;  // the edges of the one that is being paired
    std::vector<bool> is_in_half_;
    size_t strays_ = 0;
};

// A copy with matches, and room for twice as much.
pk::Surface with_room_for_image(Script& script) {
    const pk::Surface& half = script.surface;
    pk::Surface whole =
        pk::start_assembly(script.memory, {2 * half.vertex_count, 2 * half.face_count, 2 * half.corner_count}, half);
    pk::append_range(script.memory, whole, half, {{}, pk::extent_of(half)});
    return whole;
}

void write_corrections(Recording& out, const pk::Surface& surface, uint32_t first,
                       std::span<const pk::GridPoint> truth) {
    for (uint32_t vertex = first, last = first; vertex < surface.vertex_count; vertex++) {
        pk::GridPoint& point = surface.points[vertex];
        const pk::GridPoint& wanted = truth[vertex - first];
        if (is_same_point(point, wanted)) continue;
        out.number(symbol::correction[0], vertex + 1 - std::exchange(last, vertex + 1));
        for (uint32_t axis = 0; axis < 3; axis++)
            out.signed_number(symbol::correction[1], pk::wrapping_difference(wanted.axis[axis], point.axis[axis]));
        point = wanted;
    }
    out.number(symbol::correction[0], 0);
}

}  // namespace

std::optional<Halves> find_halves(const HalfEdges& mesh, const Components& components,
                                  std::span<const uint32_t> seeds) {
    std::optional<Halves> best;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const auto [low, high] =
            std::ranges::minmax(mesh.points, {}, [&](const pk::GridPoint& point) { return point.axis[axis]; });
        std::vector<int32_t> places = {low.axis[axis] + high.axis[axis]};
        if (places[0] != 0 && low.axis[axis] < 0 && high.axis[axis] > 0) places.push_back(0);
        for (const int32_t place : places) {
            Halves found = HalfFinder(mesh, {axis, place}).find(components, seeds);
            if (found.corner_count > (best ? best->corner_count : 0)) best = std::move(found);
        }
    }
    return best;
}

void write_mirror_image(Recording& out, const HalfEdges& mesh, const Halves& halves, Script& script) {
    std::vector<uint32_t>& corners = script.corners;
    pk::Surface& surface = script.surface = with_room_for_image(script);
    const uint32_t first_new_vertex = surface.vertex_count;
    const uint32_t* const starts = surface.face_starts;
    const auto first_face =
        uint32_t(std::find(starts, starts + surface.face_count, corners.size() - halves.corner_count) - starts);
    out.raw(2, halves.plane.axis);
    out.signed_number(symbol::correction[0], halves.plane.twice_place);
    out.number(symbol::correction[0], first_face);

    const auto is_welded = [&](uint32_t corner, uint32_t context) {
        return out.bit(context, mesh.twins[corners[corner]] != pk::none);
    };
    const auto is_flipped = [&](uint32_t face, uint32_t context) {
        return out.bit(context, diagonal_at(mesh, halves.images[corners[starts[face]]]) == surface.diagonals[face]);
    };
    std::vector<uint32_t> images(surface.vertex_count);
    MirrorImage(surface, halves.plane, first_face, images.data()).append(is_welded, is_flipped);

    std::vector<pk::GridPoint> truth(surface.vertex_count - first_new_vertex);
    for (size_t corner = corners.size(); corner < surface.corner_count; corner++) {
        corners.push_back(mesh.next(halves.images[corners[surface.matches[corner]]]));
        if (surface.vertices[corner] >= first_new_vertex)
            truth[surface.vertices[corner] - first_new_vertex] = mesh.point(corners.back());
    }
    write_corrections(out, surface, first_new_vertex, truth);
}

}  // namespace packer::fast

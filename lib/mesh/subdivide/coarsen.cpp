#include "lib/mesh/subdivide/coarsen.h"

#include <optional>

#include "lib/scene/numbering.h"

namespace packer {
namespace {

// A larger face of a cage takes quadratic time to solve for.
constexpr uint32_t most_corners_of_a_face = 64;

// A coarse corner is known by its *own* corner: the fine one at its vertex, which starts the first half of its edge.
class Coarsener {
public:
    Coarsener(const Level& fine, Scheme scheme) : fine_(fine), scheme_(scheme), taken_(fine.face_count) {}

    std::optional<Coarser> grow_from(uint32_t seed) {
        std::vector<uint32_t> waiting = {seed};
        while (!waiting.empty()) {
            const uint32_t first = waiting.back();
            waiting.pop_back();
            if (taken_[first / face_size()]) continue;
            if (!take_face(first, waiting)) return std::nullopt;
        }
        if (owns_.size() * 4 != fine_.corner_count) return std::nullopt;
        const Numbering points =
            number_distinct(owns_.size(), [&](uint32_t corner) { return fine_.vertices[owns_[corner]]; });
        result_.polygons.point_count = uint32_t(points.count());
        result_.polygons.corners = points.numbers;
        return splits_into_fine() ? std::optional(std::move(result_)) : std::nullopt;
    }

private:
    uint32_t face_size() const { return scheme_ == Scheme::catmull_clark ? 4 : 3; }
    uint32_t next(uint32_t corner) const { return fine_.nexts[corner]; }
    uint32_t previous(uint32_t corner) const { return next(face_size() == 4 ? next(next(corner)) : next(corner)); }

    // That of the next corner of the coarse face.
    uint32_t next_own(uint32_t own) const {
        const uint32_t inward = fine_.twins[next(own)];
        if (inward == pk::none) return pk::none;
        if (scheme_ == Scheme::catmull_clark) return next(next(inward));
        const uint32_t outward = fine_.twins[next(inward)];
        return outward == pk::none ? pk::none : previous(outward);
    }

    bool take_face(uint32_t first, std::vector<uint32_t>& waiting) {
        uint32_t size = 0, own = first;
        do {
            if (own == pk::none || taken_[own / face_size()] || ++size > most_corners_of_a_face) return false;
            taken_[own / face_size()] = true;
            owns_.push_back(own);
            if (fine_.twins[own] != pk::none) waiting.push_back(next(fine_.twins[own]));
            own = next_own(own);
        } while (own != first);
        result_.polygons.face_sizes.push_back(size);
        return scheme_ == Scheme::catmull_clark ? size >= 3 : size == 3;
    }

    bool splits_into_fine() {
        std::vector<uint32_t>& order = result_.order;
        order.resize(fine_.corner_count);
        for (uint32_t corner = 0; corner < owns_.size(); corner++) {
            for (uint32_t i = 0, child = owns_[corner]; i < face_size(); i++, child = next(child))
                order[pk::subdivision::child_of(scheme_, corner, i)] = child;
            if (face_size() == 3)
                order[pk::subdivision::child_of(scheme_, corner, 3)] = next(fine_.twins[next(owns_[corner])]);
        }
        const Levels levels(result_.polygons, scheme_, 1);
        const Level& split = levels.last();
        std::vector<uint32_t> vertices(split.vertex_count, pk::none);
        std::vector<bool> seen(order.size());
        for (uint32_t corner = 0; corner < order.size(); corner++) {
            uint32_t& vertex = vertices[split.vertices[corner]];
            if (seen[order[corner]] || (vertex != pk::none && vertex != fine_.vertices[order[corner]])) return false;
            vertex = fine_.vertices[order[corner]];
            seen[order[corner]] = true;
        }
        return split.vertex_count == fine_.vertex_count;
    }

    const Level& fine_;
    Scheme scheme_;
    std::vector<bool> taken_;
    std::vector<uint32_t> owns_;
    Coarser result_;
};

}  // namespace

std::vector<Coarser> find_coarser(const Polygons& fine) {
    const uint32_t size = fine.face_sizes.front();
    if (size > 4 || fine.corners.size() % 4 != 0 ||
        std::ranges::count(fine.face_sizes, size) != std::ssize(fine.face_sizes))
        return {};
    const Scheme scheme = size == 4 ? Scheme::catmull_clark : Scheme::loop;
    const Levels levels(fine, scheme, 0);

    // The first triangle has an old vertex, or else is a middle one, and then its neighbour has.
    std::vector<uint32_t> seeds = {0, 1, 2};
    const uint32_t twin = levels[0].twins[0];
    if (size == 4 || twin != pk::none) seeds.push_back(size == 4 ? 3 : levels[0].nexts[levels[0].nexts[twin]]);
    std::vector<Coarser> found;
    for (const uint32_t seed : seeds) {
        if (std::optional<Coarser> coarser = Coarsener(levels[0], scheme).grow_from(seed))
            found.push_back(std::move(*coarser));
    }
    return found;
}

}  // namespace packer

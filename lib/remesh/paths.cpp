#include "lib/remesh/paths.h"

namespace packer {
namespace {

// From a wedge's home face to that of another of its corners.
void leave_wedge(const Sheet& sheet, uint32_t last, std::vector<Crossing>& path) {
    const LinkedTriangles& surface = sheet.surface;
    for (uint32_t corner = sheet.homes[surface.corners[last]]; corner != last; corner = surface.turn_left(corner))
        path.push_back({previous_corner(corner), Crossing::at_wedge});
}

// The other way.
void enter_wedge(const Sheet& sheet, uint32_t first, std::vector<Crossing>& path) {
    const LinkedTriangles& surface = sheet.surface;
    const uint32_t home = sheet.homes[surface.corners[first]];
    for (uint32_t corner = first; corner != home; corner = surface.turn_right(corner))
        path.push_back({corner, Crossing::at_wedge});
}

// The first corner around a wedge that `is_wanted`.
template <class IsWanted>
uint32_t find_around(const Sheet& sheet, uint32_t wedge, IsWanted is_wanted) {
    uint32_t corner = sheet.homes[wedge];
    do {
        if (is_wanted(corner)) return corner;
        corner = sheet.surface.turn_left(corner);
    } while (corner != pk::none && corner != sheet.homes[wedge]);
    return pk::none;
}

class Tracer {
public:
    Tracer(const Sheet& sheet, const Anchor& from, const Anchor& to, const Vec3& up, std::vector<Crossing>& path)
        : sheet_(sheet),
          surface_(sheet.surface),
          from_(from),
          to_(to),
          left_(glm::cross(up, to.place - from.place)),
          path_(path) {}

    bool trace(double most_stray) {
        if (from_.is_wedge()) {
            const uint32_t beside =
                find_around(sheet_, from_.wedge(), [&](uint32_t corner) { return ends_in(corner / 3); });
            if (beside != pk::none) {
                leave_wedge(sheet_, beside, path_);
                return finish(beside / 3);
            }
        } else if (ends_in(from_.face)) {
            return finish(from_.face);
        }
        const uint32_t first = first_exit();
        for (uint32_t exit = first; exit != pk::none;) {
            const double along = crossing_of(exit);
            const Vec3 place =
                glm::mix(surface_.points[surface_.corners[exit]], surface_.points[surface_.end_of(exit)], along);
            const Vec3 on_line = glm::mix(from_.place, to_.place, nearest_share(from_.place, to_.place, place));
            const uint32_t entry = surface_.twins[exit];
            if (entry == pk::none || !(squared_length(place - on_line) <= most_stray * most_stray)) return false;
            path_.push_back({exit, float(along)});
            if (ends_in(entry / 3)) return finish(entry / 3);
            exit = height_of(previous_corner(entry)) >= 0 ? next_corner(entry) : previous_corner(entry);
            if (exit == first) return false;
        }
        return false;
    }

private:
    double height_of(uint32_t corner) const {
        return glm::dot(surface_.points[surface_.corners[corner]] - from_.place, left_);
    }
    bool is_exit(uint32_t corner) const { return height_of(corner) < 0 && height_of(next_corner(corner)) >= 0; }
    double crossing_of(uint32_t exit) const {
        const double start = height_of(exit);
        return start / (start - height_of(next_corner(exit)));
    }

    uint32_t corner_at_end(uint32_t face) const {
        for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
            if (surface_.corners[corner] == to_.wedge()) return corner;
        }
        return pk::none;
    }
    bool ends_in(uint32_t face) const { return to_.is_wedge() ? corner_at_end(face) != pk::none : face == to_.face; }

    bool finish(uint32_t face) {
        if (to_.is_wedge()) enter_wedge(sheet_, corner_at_end(face), path_);
        return true;
    }

    uint32_t first_exit() {
        if (!from_.is_wedge()) {
            for (uint32_t corner = 3 * from_.face; corner < 3 * from_.face + 3; corner++) {
                if (is_exit(corner)) return corner;
            }
            return pk::none;
        }
        const uint32_t corner = find_around(sheet_, from_.wedge(), [&](uint32_t each) {
            const uint32_t exit = next_corner(each);
            if (!is_exit(exit)) return false;
            const Vec3 place = glm::mix(surface_.points[surface_.corners[exit]], surface_.points[surface_.end_of(exit)],
                                        crossing_of(exit));
            return glm::dot(place - from_.place, to_.place - from_.place) > 0;
        });
        if (corner == pk::none) return pk::none;
        leave_wedge(sheet_, corner, path_);
        return next_corner(corner);
    }

    const Sheet& sheet_;
    const LinkedTriangles& surface_;
    const Anchor &from_, &to_;
    const Vec3 left_;
    std::vector<Crossing>& path_;
};

}  // namespace

Anchor anchor_at(const Sheet& sheet, uint32_t wedge) {
    return {sheet.surface.points[wedge], {{wedge, wedge, wedge}, {1, 0, 0}}, sheet.homes[wedge] / 3};
}

Anchor anchor_at(const Sheet& sheet, const SurfacePoint& point) {
    constexpr double inset = 1e-7;
    const uint32_t* wedges = &sheet.surface.corners[3 * point.face];
    const Vec3 weights = point.weights * (1 - 3 * inset) + inset;
    return {point_at(sheet.surface.triangle(point.face), weights),
            {{wedges[0], wedges[1], wedges[2]}, weights},
            point.face};
}

bool trace_path(const Sheet& sheet, const Anchor& from, const Anchor& to, const Vec3& up, double most_stray,
                std::vector<Crossing>& path) {
    return Tracer(sheet, from, to, up, path).trace(most_stray);
}

void trace_edge(const Sheet& sheet, uint32_t corner, std::vector<Crossing>& path) {
    leave_wedge(sheet, corner, path);
    enter_wedge(sheet, next_corner(corner), path);
}

void trace_border(const Sheet& sheet, uint32_t from, uint32_t to, std::vector<Crossing>& path) {
    for (uint32_t wedge = from;;) {
        enter_wedge(sheet, next_corner(sheet.homes[wedge]), path);
        wedge = sheet.ahead(wedge);
        if (wedge == to) return;
        path.push_back({sheet.homes[wedge], 0});  // no crossing, but a bend
    }
}

Encloser::Encloser(const Sheet& sheet)
    : sheet_(sheet), crossed_(sheet.surface.corners.size()), marks_(sheet.homes.size()) {}

void Encloser::start() { offered_ = ++last_mark_; }

void Encloser::offer(std::span<const uint32_t> wedges) {
    for (const uint32_t wedge : wedges) marks_[wedge] = offered_;
}

void Encloser::count_crossings(const std::array<Side, 3>& loop, int sign) {
    for (const Side& side : loop) {
        const int step = side.is_reversed ? -sign : sign;
        for (const Crossing& crossing : side.path) {
            const uint32_t twin = sheet_.surface.twins[crossing.corner];
            if (twin == pk::none) continue;
            crossed_[crossing.corner] = int16_t(crossed_[crossing.corner] + step);
            crossed_[twin] = int16_t(crossed_[twin] - step);
        }
    }
}

bool Encloser::flood(const std::array<Side, 3>& loop, std::vector<uint32_t>& inside) {
    const LinkedTriangles& surface = sheet_.surface;
    const uint32_t mark = ++last_mark_;
    const size_t first = inside.size();
    const auto claim = [&](uint32_t wedge) {
        if (marks_[wedge] != offered_) return marks_[wedge] == mark;
        marks_[wedge] = mark;
        inside.push_back(wedge);
        return true;
    };
    for (const Side& side : loop) {
        for (const Crossing& crossing : side.path) {
            const int count = crossed_[crossing.corner];
            if (count == 0) continue;
            if (std::abs(count) > 1 ||
                !claim(count > 0 ? surface.end_of(crossing.corner) : surface.corners[crossing.corner]))
                return false;
        }
    }
    for (size_t next = first; next < inside.size(); next++) {
        const auto leaks = [&](uint32_t corner) {
            return crossed_[corner] > 0 || (crossed_[corner] == 0 && !claim(surface.end_of(corner)));
        };
        if (find_around(sheet_, inside[next], leaks) != pk::none) return false;
    }
    return true;
}

bool Encloser::take(const std::array<Side, 3>& loop, std::vector<uint32_t>& inside) {
    count_crossings(loop, 1);
    const bool is_clean = flood(loop, inside);
    count_crossings(loop, -1);
    return is_clean;
}

}  // namespace packer

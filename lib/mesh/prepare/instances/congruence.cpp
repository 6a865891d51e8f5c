#include "lib/mesh/prepare/instances/congruence.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "lib/scene/numbering.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

// Limits that keep the search linear on very symmetric shapes.
constexpr size_t most_first_points = 64, most_candidates = 128, most_tried = 12;

// Two points that fix a piece's orientation about its centre.
struct Handles {
    uint32_t first = 0, second = 0;
};

// Each is among the points with at least half the longest lever, and there has the rarest mark. So a shape that is
// symmetric but for its triangles has few motions to try.
Handles handles_of(const Piece& piece) {
    const Numbering marks = number_distinct(piece.marks.size(), [&](uint32_t point) { return piece.marks[point]; });
    std::vector<uint32_t> counts(marks.count());
    for (const uint32_t number : marks.numbers) counts[number]++;
    const auto best = [&](auto lever_of) {
        std::vector<double> levers(piece.points.size());
        std::ranges::transform(piece.points, levers.begin(), lever_of);
        const double longest = std::ranges::max(levers);
        const auto rank = [&](uint32_t point) {
            return std::tuple(2 * levers[point] < longest, counts[marks.numbers[point]], -levers[point]);
        };
        uint32_t chosen = 0;
        for (uint32_t point = 1; point < levers.size(); point++) chosen = rank(point) < rank(chosen) ? point : chosen;
        return chosen;
    };
    const uint32_t first = best([&](const Vec3& point) { return glm::distance(point, piece.centre); });
    const Vec3 arm = piece.points[first] - piece.centre;
    return {first, best([&](const Vec3& point) { return glm::length(glm::cross(arm, point - piece.centre)); })};
}

// Not finite if the handles are in line with the centre.
Mat3 axes_of(const Piece& piece, const Handles& handles) {
    const Vec3 along = glm::normalize(piece.points[handles.first] - piece.centre);
    const Vec3 across = glm::normalize(glm::cross(along, piece.points[handles.second] - piece.centre));
    return {along, glm::cross(across, along), across};
}

// A face, read from its lowest point and in one direction, so that equal faces sort together.
struct FaceReading {
    uint64_t hash;
    uint32_t start, size, lowest;
    bool backwards;

    uint32_t corner(uint32_t i) const { return start + (lowest + (backwards ? size - i : i)) % size; }
};

template <class PointOf>
std::vector<FaceReading> read_faces(const Piece& piece, bool backwards, PointOf point_of) {
    std::vector<FaceReading> faces;
    for (size_t index = 0; index < piece.face_count(); index++) {
        FaceReading face{0, piece.face_starts[index], piece.face_starts[index + 1] - piece.face_starts[index], 0,
                         backwards};
        for (uint32_t i = 1; i < face.size; i++) {
            if (point_of(face.start + i) < point_of(face.start + face.lowest)) face.lowest = i;
        }
        for (uint32_t i = 0; i < face.size; i++) face.hash = hash_into(face.hash + 1, point_of(face.corner(i)));
        faces.push_back(face);
    }
    std::ranges::stable_sort(faces, {}, &FaceReading::hash);
    return faces;
}

std::optional<std::vector<uint32_t>> match_corners(const Piece& original, const Piece& copy,
                                                   std::span<const uint32_t> points, bool mirrored) {
    const auto moved_point = [&](uint32_t corner) { return points[original.vertices[corner]]; };
    const std::vector<FaceReading> from = read_faces(original, mirrored, moved_point);
    const std::vector<FaceReading> to = read_faces(copy, false, [&](uint32_t corner) { return copy.vertices[corner]; });
    std::vector<uint32_t> corners(original.vertices.size());
    for (size_t face = 0; face < from.size(); face++) {
        if (from[face].size != to[face].size) return std::nullopt;
        for (uint32_t i = 0; i < from[face].size; i++) {
            if (moved_point(from[face].corner(i)) != copy.vertices[to[face].corner(i)]) return std::nullopt;
            corners[from[face].corner(i)] = to[face].corner(i);
        }
    }
    return corners;
}

// The turn that fits all the points best, after Kabsch. Two handles alone pass on their noise.
Similarity refitted(const Piece& original, const Piece& copy, const Congruence& match) {
    Mat3 covariance(0);
    for (size_t point = 0; point < match.points.size(); point++)
        covariance +=
            glm::outerProduct(copy.points[match.points[point]] - copy.centre, original.points[point] - original.centre);
    SingularVectors vectors = singular_vectors(covariance);
    if (match.motion.mirrors()) vectors.left[2] *= -1;
    Similarity motion{vectors.left * glm::transpose(vectors.right), match.motion.scale};
    motion.shift = copy.centre - motion(original.centre);
    return motion;
}

// How far a motion is from doing nothing, with any turn between the axes counting most.
double oddness(const Similarity& motion) {
    const Mat3 swap = nearest_axis_swap(motion.axes);
    constexpr double unnoticed = 1e-4, oddness_of_a_turn = 8;
    double skew = 0;
    for (int axis = 0; axis < 3; axis++) skew += glm::distance(swap[axis], motion.axes[axis]);
    return (skew > unnoticed ? oddness_of_a_turn : 0) + skew - (swap[0][0] + swap[1][1] + swap[2][2]) +
           (motion.mirrors() ? 0.5 : 0);
}

}  // namespace

CopyMatcher::CopyMatcher(const Piece& copy, std::span<const uint32_t> corner_keys)
    : copy_(copy), corner_keys_(corner_keys), tolerance_(congruence_tolerance * copy.step) {
    for (uint32_t point = 0; point < copy.points.size(); point++)
        sweep_.emplace_back(along_skew_line(copy.points[point]), point);
    std::ranges::sort(sweep_);
}

std::optional<std::vector<uint32_t>> CopyMatcher::match_points(const Piece& original, const Similarity& motion,
                                                               Likeness likeness) const {
    constexpr std::ptrdiff_t most_neighbours = 256;
    std::vector<uint32_t> points;
    std::vector<bool> taken(copy_.points.size());
    for (const Vec3& point : original.points) {
        const Vec3 moved = motion(point);
        const double along = along_skew_line(moved);

        // The point of the same number wins a near tie, as points that all but coincide cannot be told apart.
        uint32_t best = uint32_t(points.size());
        const auto is_free = [&](uint32_t other) {
            return !taken[other] && may_pair(original, uint32_t(points.size()), other, likeness);
        };
        double least = is_free(best) ? glm::distance(moved, copy_.points[best]) : 2 * tolerance_;
        const auto first = std::ranges::lower_bound(sweep_, std::pair(along - tolerance_, 0u));
        for (auto near = first; near != first + std::min(most_neighbours, sweep_.end() - first); ++near) {
            if (least <= tolerance_ / 16 || near->first > along + tolerance_) break;
            const double distance = glm::distance(moved, copy_.points[near->second]);
            if (distance < least && is_free(near->second)) std::tie(least, best) = std::pair(distance, near->second);
        }
        if (!(least <= tolerance_)) return std::nullopt;
        taken[best] = true;
        points.push_back(best);
    }
    return points;
}

bool CopyMatcher::seams_agree(const Piece& original, std::span<const uint32_t> corners) const {
    if (corner_keys_.empty()) return true;
    const Numbering vertices = number_distinct(corners.size(), [&](uint32_t corner) {
        return uint64_t(corner_keys_[original.batch_corners[corner]]) << 32 | original.vertices[corner];
    });
    const auto copied_key = [&](size_t corner) { return corner_keys_[copy_.batch_corners[corners[corner]]]; };
    for (size_t corner = 0; corner < corners.size(); corner++) {
        if (copied_key(corner) != copied_key(vertices.firsts[vertices.numbers[corner]])) return false;
    }
    return true;
}

std::optional<Congruence> CopyMatcher::match_under(const Piece& original, const Similarity& motion) const {
    if (original.points.size() != copy_.points.size() || original.face_count() != copy_.face_count())
        return std::nullopt;
    std::optional<std::vector<uint32_t>> points = match_points(original, motion, Likeness::faces);
    if (!points) return std::nullopt;
    std::optional<std::vector<uint32_t>> corners = match_corners(original, copy_, *points, motion.mirrors());
    if (!corners || !seams_agree(original, *corners)) return Congruence{motion, std::move(*points)};
    return Congruence{motion, std::move(*points), std::move(*corners)};
}

// Each takes the original's handles to two points of the copy that lie alike. Those that keep the source's order of
// points come first where there are attributes, as they are likely to keep those too; then the plainest.
std::vector<Similarity> CopyMatcher::candidate_motions(const Piece& original, Likeness likeness) const {
    const bool same_size = std::abs(copy_.radius - original.radius) < tolerance_ / 8;
    const double scale = same_size ? 1 : copy_.radius / original.radius;
    const Handles handles = handles_of(original);
    const Mat3 from = glm::transpose(axes_of(original, handles));
    const auto lies_alike = [&](const Vec3& a, const Vec3& b, const Vec3& copied_a, const Vec3& copied_b) {
        return std::abs(glm::distance(a, b) * scale - glm::distance(copied_a, copied_b)) <= tolerance_;
    };
    const Vec3 &first = original.points[handles.first], &second = original.points[handles.second];

    std::vector<std::pair<double, Similarity>> candidates;
    const uint32_t count = uint32_t(copy_.points.size());
    size_t firsts = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (firsts == most_first_points || candidates.size() >= most_candidates) break;
        Handles copied{(handles.first + i) % count};
        if (!may_pair(original, handles.first, copied.first, likeness) ||
            !lies_alike(first, original.centre, copy_.points[copied.first], copy_.centre))
            continue;
        firsts++;
        for (uint32_t j = 0; j < count; j++) {
            if (candidates.size() >= most_candidates) break;
            copied.second = (handles.second + j) % count;
            const Vec3& point = copy_.points[copied.second];
            if (!may_pair(original, handles.second, copied.second, likeness) ||
                !lies_alike(second, original.centre, point, copy_.centre) ||
                !lies_alike(second, first, point, copy_.points[copied.first]))
                continue;
            for (const double hand : {1, -1}) {
                Mat3 to = axes_of(copy_, copied);
                to[2] *= hand;
                Similarity motion{to * from, scale};
                motion.shift = copy_.centre - motion(original.centre);
                const bool in_order = i == 0 && j == 0 && !corner_keys_.empty();
                if (std::isfinite(motion.shift.x))
                    candidates.emplace_back(oddness(motion) - (in_order ? 100 : 0), motion);
            }
        }
    }
    std::ranges::stable_sort(candidates, {}, [](const auto& candidate) { return candidate.first; });
    std::vector<Similarity> motions;
    motions.reserve(candidates.size());
    for (const auto& [rank, motion] : candidates) motions.push_back(motion);
    return motions;
}

// If their seams differ under every motion, it has only the points.
std::optional<Congruence> CopyMatcher::find_same_faces(const Piece& original) const {
    std::optional<Congruence> best;
    size_t tried = 0;
    for (const Similarity& motion : candidate_motions(original, Likeness::faces)) {
        std::optional<Congruence> found = match_under(original, motion);
        if (!found) continue;
        if (found->keeps_faces()) return found;
        if (!best) best = std::move(found);
        if (++tried * original.points.size() > most_tried * std::max<size_t>(original.points.size(), 1000)) break;
    }
    return best;
}

std::optional<Congruence> CopyMatcher::find_same_points(const Piece& original) const {
    for (const Similarity& motion : candidate_motions(original, Likeness::points)) {
        if (std::optional<std::vector<uint32_t>> points = match_points(original, motion, Likeness::points))
            return Congruence{motion, std::move(*points)};
    }
    return std::nullopt;
}

std::optional<Congruence> CopyMatcher::find_match(const Piece& original) const {
    if (original.points.size() != copy_.points.size() || !(copy_.radius > 0 && original.radius > 0))
        return std::nullopt;
    std::optional<Congruence> best = find_same_faces(original);
    if (!best) best = find_same_points(original);
    if (best) best->motion = refitted(original, copy_, *best);
    return best;
}

}  // namespace packer

#include "lib/mesh/remesh/sheets.h"

#include <glm/ext/matrix_transform.hpp>

#include "lib/mesh/prepare/instances/congruence.h"
#include "lib/mesh/prepare/instances/lookalikes.h"
#include "lib/remesh/back_faces.h"
#include "lib/remesh/mirrors.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// Of a point's reach, the most that its copies or its mirror image may take by being unlike it.
constexpr double most_unlikeness = 0.4;

// The batch's triangles, with all that tells its pieces.
Batch triangles_of(const RemeshTask& task) {
    const Batch& batch = task.batch;
    Batch result{.points = batch.points,
                 .point_of_vertex = batch.point_of_vertex,
                 .pinned = task.is_fixed,
                 .sources = batch.sources};
    result.whole.indices = proper_triangles(batch);
    result.whole.face_sizes.assign(result.whole.indices.size() / 3, 3);
    return result;
}

class SheetFinder {
public:
    SheetFinder(const RemeshTask& task, double share)
        : task_(task), share_(share), triangles_(triangles_of(task)), pieces_(find_pieces(triangles_)) {
        std::erase_if(pieces_, [](const Piece& piece) { return !piece.has_one_step; });
    }

    std::vector<BatchSheet> find() {
        std::vector<bool> is_in_piece(triangles_.whole.indices.size());
        for (const std::vector<uint32_t>& group : group_lookalikes(pieces_)) add_group(group);
        for (const Piece& piece : pieces_) {
            for (const uint32_t corner : piece.batch_corners) is_in_piece[corner] = true;
        }
        std::vector<uint32_t> rest;
        for (uint32_t corner = 0; corner < is_in_piece.size(); corner++) {
            if (!is_in_piece[corner]) rest.push_back(corner);
        }
        if (!rest.empty()) add_sheet(rest);

        const auto is_normal = [](const Attribute& attribute) { return attribute.semantic == Semantic::normal; };
        const bool may_rejoin = std::ranges::all_of(task_.batch.whole.attributes, is_normal);
        for (BatchSheet& sheet : sheets_) {
            const double least = std::ranges::min(sheet.source.rules, {}, &PointRule::reach).reach;
            fold_back_faces(sheet.source);
            halve_at_mirrors(sheet.source, {most_unlikeness * least, sheet.step, may_rejoin});
        }
        return std::move(sheets_);
    }

private:
    void add_sheet(std::span<const uint32_t> corners) {
        const std::vector<uint32_t>& vertices = triangles_.whole.indices;
        const auto point_at_corner = [&](uint32_t i) { return triangles_.point_of_vertex[vertices[corners[i]]]; };
        const Numbering points = number_distinct(corners.size(), point_at_corner);
        BatchSheet& sheet =
            sheets_.emplace_back(BatchSheet{{.corners = points.numbers, .replicas = {{}}}, {{true, 1}}, INFINITY});
        for (const uint32_t corner : corners) sheet.source.replicas.front().vertices.push_back(vertices[corner]);
        for (const uint32_t first : points.firsts) {
            const LatticePoint& point = triangles_.points[point_at_corner(first)];
            const bool is_fixed = task_.is_fixed[point_at_corner(first)];
            const auto [step, rounded] =
                is_fixed ? round_within_reach(point) : std::pair<double, Vec3>(point.step, point.exact);
            sheet.source.points.push_back(point.exact);
            // What is fixed may be further off than the share, and then nothing near it can change.
            sheet.source.rules.push_back({std::max(share_ * point.reach, glm::distance(rounded, point.exact) * 1.001),
                                          is_fixed ? std::optional(rounded) : std::nullopt});
            sheet.step = std::min(sheet.step, step);
        }
    }

    // The motion as one that keeps the grid, if it all but does.
    static std::optional<Similarity> keeping_grid(const Congruence& match, const Piece& original, const Piece& copy) {
        constexpr double unnoticed = 0.1;  // steps
        const double step = original.step;
        Similarity motion{nearest_axis_swap(match.motion.axes)};
        motion.shift = glm::round((copy.centre - motion(original.centre)) / step) * step;
        for (size_t point = 0; point < original.points.size(); point++) {
            if (glm::distance(motion(original.points[point]), copy.points[match.points[point]]) > unnoticed * step)
                return std::nullopt;
        }
        return copy.step == original.step ? std::optional(motion) : std::nullopt;
    }

    bool add_copy(BatchSheet& sheet, const Piece& original, const Piece& copy, const Congruence& match) const {
        const std::optional<Similarity> on_grid = keeping_grid(match, original, copy);
        if (!on_grid && (!task_.may_copy || match.motion.scale > 1)) return false;
        const Similarity motion = on_grid.value_or(match.motion);
        const double room = share_ * copy.reach - (on_grid ? 0 : copy_step * half_diagonal);
        std::vector<PointRule> rules = sheet.source.rules;
        for (size_t point = 0; point < rules.size(); point++) {
            const double reach =
                (room - glm::distance(motion(original.points[point]), copy.points[match.points[point]])) / motion.scale;
            if (reach < (1 - most_unlikeness) * share_ * original.reach) return false;
            rules[point].reach = std::min(rules[point].reach, reach);
        }
        sheet.source.rules = std::move(rules);
        sheet.copies.push_back({on_grid.has_value(), motion.scale});
        Replica& replica = sheet.source.replicas.emplace_back(
            Replica{glm::translate(Mat4(1), motion.shift) * Mat4(motion.axes * motion.scale)});
        for (const uint32_t corner : match.corners)
            replica.vertices.push_back(triangles_.whole.indices[copy.batch_corners[corner]]);
        return true;
    }

    void add_group(std::span<const uint32_t> group) {
        constexpr size_t most_originals = 6;                 // so that the search is linear
        std::vector<std::pair<uint32_t, size_t>> originals;  // pieces, with their sheets
        for (const uint32_t index : group) {
            const Piece& piece = pieces_[index];
            std::optional<CopyMatcher> matcher;
            if (!originals.empty()) matcher.emplace(piece, keys_);
            const bool is_copy = std::ranges::any_of(originals, [&](const auto& original) {
                const std::optional<Congruence> match = matcher->find_match(pieces_[original.first]);
                return match && match->keeps_faces() &&
                       add_copy(sheets_[original.second], pieces_[original.first], piece, *match);
            });
            if (is_copy) continue;
            if (originals.size() == most_originals) originals.erase(originals.begin() + 1);
            originals.emplace_back(index, sheets_.size());
            add_sheet(piece.batch_corners);
        }
    }

    const RemeshTask& task_;
    double share_;
    Batch triangles_;
    std::vector<Piece> pieces_;
    // A sheet has the seams of all its copies. But with keys, a match prefers the motion that keeps the attributes.
    std::vector<uint32_t> keys_ =
        std::vector<uint32_t>(task_.batch.whole.attributes.empty() ? 0 : triangles_.whole.indices.size());
    std::vector<BatchSheet> sheets_;
};

}  // namespace

std::pair<double, Vec3> round_within_reach(const LatticePoint& point) {
    if (glm::distance(vector_of(point.rounded), point.exact) <= point.reach ||
        point.step * half_diagonal <= point.reach * 1.0001)
        return {point.step, vector_of(point.rounded)};
    const double step = std::exp2(std::ilogb(point.reach / half_diagonal));
    return {step, glm::round(point.exact / step) * step};
}

std::vector<BatchSheet> find_sheets(const RemeshTask& task, double share) { return SheetFinder(task, share).find(); }

}  // namespace packer

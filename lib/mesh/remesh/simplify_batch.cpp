#include "lib/mesh/remesh/simplify_batch.h"

#include <utility>

#include "lib/base/parallel.h"
#include "lib/mesh/remesh/sheets.h"
#include "lib/remesh/simplify.h"
#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// Morph offsets are rounded afterwards, to this share of a cell.
constexpr double morph_step = 0.25;

constexpr double finest_step = 1.0 / 64;

// A sheet after it has been simplified, with all its replicas.
struct SimplifiedSheet {
    Primitive primitive;
    std::vector<uint32_t> point_of_vertex;
    std::vector<Remeshed::Point> points;
    std::vector<std::pair<uint32_t, uint32_t>> starts;  // of each copy: its first vertex, and one of the batch's in it
    SurfaceErrors errors;
};

class SheetSimplifier {
public:
    SheetSimplifier(const RemeshTask& task, const BatchSheet& sheet, double share)
        : task_(task), batch_(task.batch), sheet_(sheet), share_(share) {}

    std::optional<SimplifiedSheet> run(Placing placing) {
        constexpr double fullest = 0.85;  // the share of its faces that it may keep
        SheetSource source = sheet_.source;
        for (Replica& replica : source.replicas) replica.to_mesh = task_.to_mesh() * replica.to_mesh;
        const Sheet sheet(batch_.whole, source, task_.poses, std::min(usual_crease, task_.limits.normal));
        Overlay overlay(sheet);
        const double finest = task_.lattice.is_binding ? sheet_.step : finest_step;
        const bool holds = placing == Placing::anew
                               ? simplify_onto_grid(overlay, task_.limits, sheet_.step, finest, task_.effort)
                               : remove_points(overlay, task_.limits, sheet_.step);
        if (!holds || double(overlay.face_count) > fullest * double(overlay.faces.size())) return std::nullopt;

        corner_of_point_.resize(source.points.size());
        for (uint32_t corner = 0; corner < source.corners.size(); corner++)
            corner_of_point_[source.corners[corner]] = corner;
        result_ = {.primitive = without_vertices(batch_.whole), .errors = overlay.errors};
        for (size_t copy = 0; copy < sheet_.copies.size(); copy++) add_copy(overlay, copy);
        return std::move(result_);
    }

private:
    Remeshed::Point point_of(const Overlay& overlay, uint32_t own, size_t replica, const BatchSheet::Copy& copy) const {
        const Replica& place = sheet_.source.replicas[replica];
        const uint32_t index = batch_.point_of_vertex[place.vertices[corner_of_point_[own]]];
        const LatticePoint& old = batch_.points[index];
        const PointRule& rule = sheet_.source.rules[own];
        const Vec3 exact = transform_point(place.to_mesh, overlay.points[own].position);
        const double step = !copy.is_on_grid ? copy_step : rule.fixed ? sheet_.step : overlay.points[own].step;
        const double reach = copy.is_on_grid ? 1e-6 : copy_step * half_diagonal;
        const double unused = std::max(0.0, 1 - overlay.errors.distance) * rule.reach * copy.scale;
        return {exact,
                glm::round(exact / step) * step,
                step,
                reach,
                std::max(0.0, share_ * old.reach - reach - unused),
                old.error,
                batch_.pinned[index],
                sheet_.copies.size() > 1 && &copy == sheet_.copies.data()};
    }

    // Its mirror images share the points on their planes, and its back all of them.
    void add_copy(const Overlay& overlay, size_t copy) {
        const size_t images = sheet_.source.replicas.size() / sheet_.copies.size();
        result_.starts.emplace_back(result_.primitive.positions.size(),
                                    sheet_.source.replicas[copy * images].vertices.front());
        std::vector<std::pair<uint32_t, size_t>> origins;  // for each new vertex, the overlay's point and the replica
        for (size_t replica = copy * images; replica < (copy + 1) * images; replica++) {
            for (const uint32_t point : append_replica(overlay, replica, result_.primitive))
                origins.emplace_back(point, replica);
        }
        const Vec3* positions = &result_.primitive.positions[result_.starts.back().first];
        const Numbering points = number_distinct(
            origins.size(), [&](uint32_t vertex) { return Vec4(positions[vertex], origins[vertex].first); });
        for (const uint32_t point : points.numbers)
            result_.point_of_vertex.push_back(uint32_t(result_.points.size()) + point);
        for (const uint32_t first : points.firsts)
            result_.points.push_back(
                point_of(overlay, origins[first].first, origins[first].second, sheet_.copies[copy]));
    }

    const RemeshTask& task_;
    const Batch& batch_;
    const BatchSheet& sheet_;
    double share_;
    std::vector<uint32_t> corner_of_point_;
    SimplifiedSheet result_;
};

// Adds the faces that have no changed point, as they are.
void keep_unchanged(const Batch& batch, const std::vector<bool>& is_changed, Remeshed& result) {
    Primitive& whole = result.batch.whole;
    std::vector<uint32_t> kept;
    for_each_face(batch.whole, [&](std::span<const uint32_t> face) {
        if (std::ranges::any_of(face, [&](uint32_t vertex) { return is_changed[batch.point_of_vertex[vertex]]; }))
            return;
        kept.insert(kept.end(), face.begin(), face.end());
        whole.face_sizes.push_back(uint32_t(face.size()));
    });
    result.source.indices = kept;
    result.source.face_sizes = whole.face_sizes;

    std::vector<uint32_t> vertices(batch.whole.positions.size(), pk::none), points(batch.points.size(), pk::none);
    for (const uint32_t vertex : kept) vertices[vertex] = 0;
    size_t source = SIZE_MAX;
    for (uint32_t vertex = 0; vertex < vertices.size(); vertex++) {
        if (vertices[vertex] == pk::none) continue;
        vertices[vertex] = uint32_t(whole.positions.size());
        const size_t before = std::exchange(source, batch.source_of(vertex));
        if (source != before) result.batch.sources.push_back({vertices[vertex], batch.sources[source].traits});
        append_vertex(batch.whole, vertex, whole);
        const uint32_t index = batch.point_of_vertex[vertex];
        if (points[index] == pk::none) {
            const LatticePoint& point = batch.points[index];
            const auto [step, rounded] = round_within_reach(point);
            points[index] = uint32_t(result.points.size());
            result.points.push_back(
                {point.exact, rounded, step, point.reach, 0, point.error, batch.pinned[index], false});
        }
        result.batch.point_of_vertex.push_back(points[index]);
    }
    for (const uint32_t vertex : kept) whole.indices.push_back(vertices[vertex]);
}

void add_simplified(const Batch& batch, const SimplifiedSheet& sheet, Remeshed& result) {
    Primitive& whole = result.batch.whole;
    const uint32_t first = uint32_t(whole.positions.size());
    for (const auto& [start, vertex] : sheet.starts)
        result.batch.sources.push_back({first + start, batch.sources[batch.source_of(vertex)].traits});
    for (size_t vertex = 0; vertex < sheet.point_of_vertex.size(); vertex++) {
        append_vertex(sheet.primitive, vertex, whole);
        result.batch.point_of_vertex.push_back(uint32_t(result.points.size()) + sheet.point_of_vertex[vertex]);
    }
    for (const uint32_t vertex : sheet.primitive.indices) whole.indices.push_back(first + vertex);
    whole.face_sizes.resize(whole.face_sizes.size() + sheet.primitive.face_sizes.size(), 3);
    result.points.insert(result.points.end(), sheet.points.begin(), sheet.points.end());
    result.errors.add(sheet.errors);
}

}  // namespace

std::optional<Remeshed> simplify_batch(const RemeshTask& task, Placing placing) {
    const Batch& batch = task.batch;
    const double share = share_of_reach - (has_morph_offsets(batch.whole) ? morph_step : 0);
    const std::vector<BatchSheet> sheets = find_sheets(task, share);
    std::vector<std::optional<SimplifiedSheet>> simplified(sheets.size());
    parallel_for(sheets.size(),
                 [&](size_t index) { simplified[index] = SheetSimplifier(task, sheets[index], share).run(placing); });

    std::vector<bool> is_changed(batch.points.size());
    for (size_t index = 0; index < sheets.size(); index++) {
        for (size_t replica = 0; replica < sheets[index].source.replicas.size() && simplified[index]; replica++) {
            for (const uint32_t vertex : sheets[index].source.replicas[replica].vertices)
                is_changed[batch.point_of_vertex[vertex]] = true;
        }
    }
    if (std::ranges::count(is_changed, true) == 0) return std::nullopt;

    Remeshed result{.batch = {.shape = batch.shape,
                              .primitive_count = batch.primitive_count,
                              .whole = without_vertices(batch.whole)},
                    .finest_step = has_morph_offsets(batch.whole) ? morph_step : 1,
                    .source = {.positions = batch.whole.positions}};
    keep_unchanged(batch, is_changed, result);
    const std::vector<uint32_t> triangles = proper_triangles(batch);
    for (size_t first = 0; first < triangles.size(); first += 3) {
        if (!is_changed[batch.point_of_vertex[triangles[first]]]) continue;
        result.source.indices.insert(result.source.indices.end(), &triangles[first], &triangles[first] + 3);
        result.source.face_sizes.push_back(3);
    }
    for (const std::optional<SimplifiedSheet>& sheet : simplified) {
        if (sheet) add_simplified(batch, *sheet, result);
    }
    for (const Remeshed::Point& point : result.points) {
        while (std::fmod(point.step, result.finest_step) != 0) result.finest_step /= 2;
    }

    // A primitive may have had only faces without area.
    std::vector<bool> has_faces(batch.primitive_count);
    for (const uint32_t vertex : result.batch.whole.indices) has_faces[result.batch.primitive_of(vertex)] = true;
    return std::ranges::count(has_faces, false) == 0 ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace packer

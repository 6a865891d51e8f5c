#include "lib/reduce/thin_mesh.h"

#include "lib/reduce/narrow_charts.h"
#include "lib/remesh/back_faces.h"
#include "lib/remesh/mirrors.h"
#include "lib/remesh/simplify.h"
#include "lib/scene/faces.h"

namespace packer {
namespace {

// Those of the charts that may be absorbed, as shares of the mesh's size.
constexpr std::array chart_widths = {0.005, 0.0125, 0.03, 0.06};

// Beside absorbed charts, flat faces that meet at up to this angle are bevels too.
constexpr double bevel_crease = 50;  // degrees

SheetSource source_of(const MeshToThin& mesh, const Primitive& primitive) {
    const std::vector<uint32_t>& vertices = mesh.joined.indices;
    const Numbering used =
        number_distinct(vertices.size(), [&](uint32_t corner) { return mesh.points.numbers[vertices[corner]]; });
    std::vector<bool> is_fixed(mesh.points.count());
    for (const uint32_t point : mesh.fixed_points) is_fixed[point] = true;
    SheetSource source{.corners = used.numbers, .replicas = {{Mat4(1), primitive.indices}}};
    Box box;
    for (const uint32_t corner : used.firsts) {
        const Vec3& place = source.points.emplace_back(mesh.joined.positions[vertices[corner]]);
        source.rules.push_back(
            {.fixed = is_fixed[mesh.points.numbers[vertices[corner]]] ? std::optional(place) : std::nullopt});
        box.add(place);
    }
    for (PointRule& rule : source.rules) rule.reach = box.longest_side();
    return source;
}

// Back faces and mirror images become replicas.
SheetSource without_repeats(SheetSource source, const MeshToThin& mesh) {
    constexpr double unlikeness = 1e-6;  // of two halves, as a share of the size
    fold_back_faces(source);
    if (mesh.fixed_points.empty()) halve_at_mirrors(source, {unlikeness * source.rules.front().reach});
    return source;
}

// The mesh with charts of up to some width absorbed, and how far it has been thinned.
class ThinningRun {
public:
    ThinningRun(const MeshToThin& mesh, Primitive primitive, const Poses& poses, double width)
        : primitive_(std::move(primitive)),
          source_(without_repeats(source_of(mesh, primitive_), mesh)),
          sheet_(primitive_, source_, poses, width > 0 ? bevel_crease : usual_crease),
          overlay_(sheet_),
          thinning_(overlay_),
          width_(width) {}

    // Where that is out of reach, the result is the last that was worth its error.
    void thin_to(size_t triangles, double most_distance) {
        constexpr double worthwhile = 0.96, surely_passed = 0.002;
        const size_t faces = (triangles + source_.replicas.size() - 1) / source_.replicas.size();
        while (overlay_.face_count > faces && thinning_.distance() <= most_distance && thinning_.advance(faces)) {
            if (thinning_.distance() > surely_passed &&
                double(this->triangles()) < worthwhile * double(kept_triangles()))
                keep();
        }
        has_arrived_ = overlay_.face_count <= faces;
        if (has_arrived_ && this->triangles() < kept_triangles()) keep();
    }

    // The least error wins among those that have arrived, and else the fewest triangles.
    std::pair<bool, double> rank() const {
        return {!has_arrived_,
                has_arrived_ ? std::max(overlay_.errors.distance, width_ / 2) : double(kept_triangles())};
    }
    size_t kept_triangles() const { return kept_ ? kept_->joined.face_sizes.size() : primitive_.face_sizes.size(); }
    const std::optional<Thinned>& kept() const { return kept_; }

private:
    size_t triangles() const { return overlay_.face_count * source_.replicas.size(); }

    void keep() {
        kept_ = {without_vertices(primitive_), overlay_.errors.distance * source_.rules.front().reach};
        for (size_t replica = 0; replica < source_.replicas.size(); replica++)
            append_replica(overlay_, replica, kept_->joined);
    }

    Primitive primitive_;
    SheetSource source_;
    Sheet sheet_;
    Overlay overlay_;
    Thinning thinning_;
    double width_;
    std::optional<Thinned> kept_;
    bool has_arrived_ = false;
};

// Null if absorbing changes nothing.
std::unique_ptr<ThinningRun> absorbing_run(const MeshToThin& mesh, const Poses& poses, double width) {
    const SheetSource source = source_of(mesh, mesh.joined);
    const Sheet sheet(mesh.joined, source, poses, bevel_crease);
    std::optional<Primitive> absorbed = absorb_narrow_charts(mesh.joined, sheet, width * source.rules.front().reach);
    if (!absorbed && (width != chart_widths.front() || std::ranges::count(sheet.is_flat, true) == 0)) return nullptr;
    return std::make_unique<ThinningRun>(mesh, std::move(absorbed).value_or(mesh.joined), poses, width);
}

}  // namespace

std::vector<Thinned> thin_mesh(const Scene& scene, const MeshToThin& mesh, const ThinningSteps& steps, size_t drawn) {
    std::vector<Thinned> results;
    if (mesh.joined.indices.empty()) return results;
    const Poses poses(scene, scene.clips, mesh.instances, mesh.joined);
    std::vector<std::unique_ptr<ThinningRun>> runs;
    runs.push_back(std::make_unique<ThinningRun>(mesh, mesh.joined, poses, 0));
    for (double triangles = double(std::min(drawn, mesh.joined.face_sizes.size()));
         std::ssize(results) < steps.count;) {
        const size_t wanted = size_t(std::ceil(steps.share * triangles));
        ThinningRun* best = runs.front().get();
        best->thin_to(wanted, INFINITY);
        for (size_t index = 0; index < chart_widths.size(); index++) {
            const auto [has_failed, error] = best->rank();
            if (!has_failed && error <= chart_widths[index] / 2) break;
            if (runs.size() == index + 1) runs.push_back(absorbing_run(mesh, poses, chart_widths[index]));
            ThinningRun* run = runs[index + 1].get();
            if (run) run->thin_to(wanted, has_failed ? INFINITY : error);
            if (run && run->rank() < best->rank()) best = run;
        }
        if (double(best->kept_triangles()) >= steps.fullest * triangles) break;
        triangles = double(best->kept_triangles());
        const double error_before = results.empty() ? 0 : results.back().error;
        double& error = results.emplace_back(best->kept().value()).error;
        error = std::max(error, error_before);
    }
    return results;
}

}  // namespace packer

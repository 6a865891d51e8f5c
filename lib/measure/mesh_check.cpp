#include "lib/measure/mesh_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/base/srgb.h"
#include "lib/measure/surface_check.h"
#include "lib/scene/posing.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

constexpr double float_step = std::numeric_limits<float>::epsilon();

void require_within(double error, double limit, const char* what) {
    if (!(error <= limit))
        throw Error(
            fmt::format("the self-check failed: {} is {:.6g} off, and only {:.6g} is allowed", what, error, limit));
}

void raise_to(std::optional<double>& worst, std::optional<double> error) {
    if (error) worst = std::max(worst.value_or(0), *error);
}

// The share of a vertex's weight that one joint has.
double weight_of(const Primitive& primitive, uint32_t vertex, double joint) {
    const std::span<const double> joints = primitive.find(Semantic::joints)->row(vertex),
                                  weights = primitive.find(Semantic::weights)->row(vertex);
    double own = 0, all = 0;
    for (size_t link = 0; link < std::min(joints.size(), weights.size()); link++) {
        if (!(weights[link] > 0)) continue;
        all += weights[link];
        if (joints[link] == joint) own += weights[link];
    }
    return own / all;  // not a number if it has no weights
}

struct Findings {
    MeshReport report;
    double share = 0;
    double squares = 0, corners = 0;
};

// One primitive against its source.
class PrimitiveCheck {
public:
    PrimitiveCheck(const BatchTrace& batch, std::span<const uint32_t> sources, const Primitive& decoded,
                   bool cell_is_given, Findings& findings)
        : batch_(batch),
          source_(batch.source),
          decoded_(decoded),
          pairs_(pair_vertices(decoded, sources)),
          spent_(batch.surface ? batch.surface->spent_by_attributes : AttributeLimits()),
          cell_is_given_(cell_is_given),
          findings_(findings),
          report_(findings.report) {}

    void check_instance(const Stance& ours, const Stance& theirs) {
        check_positions(ours, theirs);
        const Attribute* normals = source_.find(Semantic::normal);
        if (!normals || !has_faithful_normals(Mat3(ours.world))) return;
        raise_to(report_.normal_error, spent_.normal + check_directions(*normals, normal_matrix(Mat3(ours.world)),
                                                                        normal_matrix(Mat3(theirs.world))));
    }

    // Those that no transform changes.
    void check_values() {
        for (const Attribute& attribute : source_.attributes) {
            switch (attribute.semantic) {
                case Semantic::normal:
                case Semantic::tangent:
                    if (attribute.target < 0) check_directions(attribute, Mat3(1), Mat3(1));
                    break;
                case Semantic::uv:
                    raise_to(report_.uv_error,
                             spent_.uvs[attribute.set > 0] +
                                 check_numbers(attribute, float_room * batch_.limits.uvs[attribute.set > 0], "a UV"));
                    break;
                case Semantic::color:
                    raise_to(report_.color_error,
                             spent_.color + check_numbers(attribute, float_room * batch_.limits.color, "a colour"));
                    if (batch_.limits.color_on_screen) check_on_screen(attribute, *batch_.limits.color_on_screen);
                    break;
                case Semantic::custom: check_numbers(attribute, 0, "a custom attribute"); break;
                case Semantic::weights:
                    if (source_.find(Semantic::joints)) raise_to(report_.weight_error, spent_.weight + check_weights());
                    break;
                case Semantic::position:
                case Semantic::joints: break;
            }
        }
    }

private:
    static constexpr double float_room = 1.005;

    const Attribute& counterpart(const Attribute& attribute) const {
        const auto found = std::ranges::find_if(decoded_.attributes, [&](const Attribute& other) {
            return std::tie(other.semantic, other.set, other.target, other.name) ==
                   std::tie(attribute.semantic, attribute.set, attribute.target, attribute.name);
        });
        if (found == decoded_.attributes.end()) throw Error("the self-check failed: an attribute is missing");
        return *found;
    }

    void note_position(double error, double allowed) {
        if (std::isnan(error)) error = INFINITY;
        report_.error_reached = std::max(report_.error_reached, error);
        if (error > 0) findings_.share = std::max(findings_.share, error / allowed);
    }

    void check_positions(const Stance& ours, const Stance& theirs) {
        std::vector<std::pair<const Attribute*, const Attribute*>> targets;
        for (const Attribute& attribute : source_.attributes) {
            if (attribute.semantic == Semantic::position) targets.emplace_back(&attribute, &counterpart(attribute));
        }
        // Cells of a given size bound the rounding, but not what skins and morph weights make of it.
        const bool deforms = !ours.joints.empty() || std::ranges::any_of(ours.weights, std::identity());
        for (const VertexPair& pair : pairs_) {
            const Mat4 wanted = ours.matrix_of(source_, pair.source), got = theirs.matrix_of(decoded_, pair.decoded);
            const Vec3& position = source_.positions[pair.source];
            const Vec3 place = transform_point(wanted, position);
            const Vec3 gap = transform_point(got, decoded_.positions[pair.decoded]) - place;

            // Where the user names the cell, or the scene is a single point, nothing is set aside for floats.
            double allowed = cell_is_given_ && deforms ? INFINITY : batch_.errors[pair.source];
            const bool has_no_room = cell_is_given_ || allowed == 0;
            if (has_no_room) allowed += 4 * float_step * (glm::length(place) + glm::length(Mat3(wanted) * position));

            const double spent = batch_.spent_at(pair.source);
            Vec3 gap_at_rest = gap;
            for (const auto& [offsets, decoded_offsets] : targets) {
                const Vec3 shift = Mat3(wanted) * vec3_at(*offsets, pair.source);
                const Vec3 decoded_shift = Mat3(got) * vec3_at(*decoded_offsets, pair.decoded);
                note_position(spent + glm::length(gap + decoded_shift - shift),
                              allowed + (has_no_room ? 8 * float_step * glm::length(shift) : 0));
                gap_at_rest += theirs.weights[offsets->target] * decoded_shift - ours.weights[offsets->target] * shift;
            }
            note_position(spent + glm::length(gap), allowed);
            note_position(spent + glm::length(gap_at_rest), allowed);
            if (batch_.surface) continue;
            findings_.squares += glm::dot(gap, gap) * pair.corners;
            findings_.corners += pair.corners;
        }
    }

    double check_directions(const Attribute& attribute, const Mat3& source_matrix, const Mat3& decoded_matrix) const {
        const Attribute& decoded = counterpart(attribute);
        double worst = 0;
        for (const VertexPair& pair : pairs_) {  // a source of no length, or that is not a number, says nothing
            const Vec3 wanted = source_matrix * vec3_at(attribute, pair.source);
            if (wanted == Vec3(0)) continue;
            worst = std::fmax(worst, degrees_between(wanted, decoded_matrix * vec3_at(decoded, pair.decoded)));
        }
        constexpr double float_degrees = 1e-4;
        require_within(worst, batch_.limits.normal + float_degrees,
                       attribute.semantic == Semantic::normal ? "a normal" : "a tangent");
        return worst;
    }

    double check_numbers(const Attribute& attribute, double limit, const char* what) const {
        const Attribute& decoded = counterpart(attribute);
        double worst = 0;
        for (const VertexPair& pair : pairs_) {
            for (uint32_t i = 0; i < attribute.width; i++) {
                const double wanted = attribute.row(pair.source)[i],
                             error = std::abs(decoded.row(pair.decoded)[i] - wanted);
                if (!std::isfinite(wanted)) continue;
                require_within(error,
                               std::max(limit, std::abs(wanted) * float_step / 2 + std::numeric_limits<float>::min()),
                               what);
                worst = std::max(worst, error);
            }
        }
        return worst;
    }

    void check_on_screen(const Attribute& colors, double limit) const {
        const Attribute& decoded = counterpart(colors);
        for (const VertexPair& pair : pairs_) {
            for (uint32_t i = 0; i < std::min(colors.width, 3u); i++) {
                const double wanted = colors.row(pair.source)[i], got = decoded.row(pair.decoded)[i];
                if (wanted >= 0 && wanted <= 1)
                    require_within(std::abs(linear_to_srgb(got) - linear_to_srgb(wanted)), float_room * limit,
                                   "a colour");
            }
        }
    }

    double check_weights() const {
        const Attribute& joints = *source_.find(Semantic::joints);
        const Attribute& decoded_joints = counterpart(joints);
        double worst = 0;
        for (const VertexPair& pair : pairs_) {
            for (const std::span<const double> row : {joints.row(pair.source), decoded_joints.row(pair.decoded)}) {
                for (const double joint : row)
                    worst = std::fmax(worst, std::abs(weight_of(source_, pair.source, joint) -
                                                      weight_of(decoded_, pair.decoded, joint)));
            }
        }
        require_within(worst, float_room * batch_.limits.weight + 8 * float_step, "a skin weight");
        return worst;
    }

    const BatchTrace& batch_;
    const Primitive &source_, &decoded_;
    std::vector<VertexPair> pairs_;
    AttributeLimits spent_;
    bool cell_is_given_;
    Findings& findings_;
    MeshReport& report_;
};

void count_faces(MeshReport& report, const Primitive& primitive, size_t instances) {
    const size_t faces = primitive.face_sizes.size();
    if (primitive.has_polygons()) {
        report.triangles += (primitive.indices.size() - 2 * faces) * instances;
    } else {
        (primitive.face_sizes.front() == 1 ? report.points : report.segments) += faces * instances;
    }
}

void require_whole(bool whole) {
    if (!whole) throw Error("the self-check failed: the decoded faces are not those of the source");
}

void add_surface(Findings& findings, const SurfaceTrace& trace, std::span<const Primitive> decoded,
                 bool cell_is_given) {
    // A vertex that is rounded to a given cell may be the whole error off, and a proof needs a little room.
    constexpr double room_beside_cells = 1.01;
    const SurfaceGap gap = check_surface(trace, decoded);
    findings.share = std::max(findings.share, gap.share / (cell_is_given ? room_beside_cells : 1));
    findings.report.error_reached = std::max(findings.report.error_reached, gap.distance);
    findings.squares += gap.mean_square * double(trace.source.indices.size());
    findings.corners += double(trace.source.indices.size());
}

// Each instance of an item, in the source and as decoded.
using Stances = std::vector<std::pair<Stance, Stance>>;

Findings check_item(const MeshTrace& trace, const MeshTrace::ItemTrace& item, const Mesh& mesh,
                    const Stances& stances) {
    Findings findings;
    size_t next = 0;
    for (const BatchTrace& batch : trace.shapes[item.shape]) {
        size_t faces = 0, indices = 0;
        const size_t first = next, triangles_before = findings.report.triangles;
        for (const std::vector<uint32_t>& sources : batch.vertices) {
            require_whole(next < mesh.primitives.size() && mesh.primitives[next].indices.size() == sources.size());
            const Primitive& decoded = mesh.primitives[next++];
            faces += decoded.face_sizes.size();
            indices += decoded.indices.size();
            count_faces(findings.report, decoded, item.shown_count);
            PrimitiveCheck check(batch, sources, decoded, trace.cell_is_given, findings);
            check.check_values();
            for (const auto& [ours, theirs] : stances) check.check_instance(ours, theirs);
        }
        require_whole(faces == batch.face_count && indices == batch.index_count);
        findings.report.source_triangles += batch.surface ? batch.surface->source_triangles * item.shown_count
                                                          : findings.report.triangles - triangles_before;
        if (batch.surface)
            add_surface(findings, *batch.surface, std::span(mesh.primitives).subspan(first, next - first),
                        trace.cell_is_given);
    }
    return findings;
}

void report_what_was_asked(MeshReport& report, const MeshTrace& trace) {
    report.finest_error_asked = trace.shapes.empty() ? 0 : std::numeric_limits<double>::infinity();
    std::vector<double> of_shapes(trace.shapes.size());
    for (size_t shape = 0; shape < of_shapes.size(); shape++) {
        for (const BatchTrace& batch : trace.shapes[shape]) {
            const auto [finest, loosest] = std::ranges::minmax(batch.errors);
            of_shapes[shape] = std::max(of_shapes[shape], loosest);
            report.error_asked = std::max(report.error_asked, loosest);
            report.finest_error_asked = std::min(report.finest_error_asked, finest);
            report.parts += batch.part_count;
        }
    }
    for (const MeshTrace::ItemTrace& item : trace.items) report.items.push_back({of_shapes[item.shape]});
}

}  // namespace

bool has_faithful_normals(const Mat3& matrix) {
    constexpr double greatest_distortion = 64;
    return glm::determinant(matrix) != 0 &&
           largest_stretch(matrix) * largest_stretch(glm::inverse(matrix)) <= greatest_distortion;
}

MeshReport check_meshes(const MeshTrace& trace, const DecodedMeshes& decoded) {
    require_whole(decoded.first_mesh + trace.items.size() <= decoded.scene.meshes.size());
    const std::vector<Mat4> world = world_matrices(trace.stage.nodes);
    std::vector<Findings> of_items(trace.items.size());
    parallel_for(of_items.size(), [&](size_t item) {
        const int mesh = decoded.first_mesh + int(item);
        Stances stances;
        for (const Instance& instance : trace.items[item].instances) {
            const Instance stored = {instance.node < 0 ? -1 : decoded.first_node + instance.node, mesh};
            stances.emplace_back(stance_of(trace.stage, instance, world),
                                 stance_of(decoded.scene, stored, decoded.world));
        }
        of_items[item] = check_item(trace, trace.items[item], decoded.scene.meshes[mesh], stances);
    });

    MeshReport report;
    report_what_was_asked(report, trace);
    double squares = 0, corners = 0;
    for (size_t item = 0; item < of_items.size(); item++) {
        const Findings& findings = of_items[item];
        report.items[item].reached = findings.report.error_reached;
        report.items[item].share = findings.share;
        report.triangles += findings.report.triangles;
        report.source_triangles += findings.report.source_triangles;
        report.segments += findings.report.segments;
        report.points += findings.report.points;
        report.error_reached = std::max(report.error_reached, findings.report.error_reached);
        for (const auto worst :
             {&MeshReport::normal_error, &MeshReport::uv_error, &MeshReport::color_error, &MeshReport::weight_error}) {
            raise_to(report.*worst, findings.report.*worst);
        }
        squares += findings.squares;
        corners += findings.corners;
    }
    report.mean_error = corners > 0 ? std::sqrt(squares / corners) : 0;
    return report;
}

}  // namespace packer

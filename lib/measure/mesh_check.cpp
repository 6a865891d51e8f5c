#include "lib/measure/mesh_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "lib/base/error.h"
#include "lib/base/parallel.h"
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

double degrees_between(const Vec3& a, const Vec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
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
          cell_is_given_(cell_is_given),
          findings_(findings),
          report_(findings.report) {}

    void check_instance(const Mat4& source_world, const Mat4& decoded_world) {
        check_positions(source_world, decoded_world, nullptr);
        for (const Attribute& attribute : source_.attributes) {
            if (attribute.semantic == Semantic::position) check_positions(source_world, decoded_world, &attribute);
            if (attribute.semantic != Semantic::normal || attribute.target >= 0 ||
                !has_faithful_normals(Mat3(source_world)))
                continue;
            raise_to(report_.normal_error, check_directions(attribute, normal_matrix(Mat3(source_world)),
                                                            normal_matrix(Mat3(decoded_world))));
        }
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
                    raise_to(report_.uv_error, check_numbers(attribute, float_room * batch_.limits.uv, "a UV"));
                    break;
                case Semantic::color:
                    raise_to(report_.color_error,
                             check_numbers(attribute, float_room * batch_.limits.color, "a colour"));
                    break;
                case Semantic::custom: check_numbers(attribute, 0, "a custom attribute"); break;
                case Semantic::weights:
                    if (source_.find(Semantic::joints)) raise_to(report_.weight_error, check_weights());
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

    // At rest, or under the morph target of `offsets`.
    void check_positions(const Mat4& source_world, const Mat4& decoded_world, const Attribute* offsets) {
        const Attribute* decoded_offsets = offsets ? &counterpart(*offsets) : nullptr;
        for (const VertexPair& pair : pairs_) {
            const Vec3 local = source_.positions[pair.source] + (offsets ? vec3_at(*offsets, pair.source) : Vec3(0));
            const Vec3 wanted = transform_point(source_world, local);
            const Vec3 got =
                decoded_.positions[pair.decoded] + (offsets ? vec3_at(*decoded_offsets, pair.decoded) : Vec3(0));
            const double error = glm::distance(wanted, transform_point(decoded_world, got)),
                         asked = batch_.errors[pair.source];
            if (!(error <= asked)) {
                // Where the user names the cell, or the scene is a single point, nothing is set aside for floats.
                const double size = glm::length(wanted) + glm::length(Mat3(source_world) * local);
                require_within(error, asked + (cell_is_given_ || asked == 0 ? 4 * float_step * size : 0), "a vertex");
            }
            report_.error_reached = std::max(report_.error_reached, error);
            if (offsets) continue;
            findings_.squares += error * error * pair.corners;
            findings_.corners += pair.corners;
        }
    }

    double check_directions(const Attribute& attribute, const Mat3& source_matrix, const Mat3& decoded_matrix) const {
        const Attribute& decoded = counterpart(attribute);
        double worst = 0;
        for (const VertexPair& pair : pairs_) {  // a source of no length, or that is not a number, says nothing
            worst = std::fmax(worst, degrees_between(source_matrix * vec3_at(attribute, pair.source),
                                                     decoded_matrix * vec3_at(decoded, pair.decoded)));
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

// `decoded_worlds` has a matrix for each of the item's instances.
Findings check_item(const MeshTrace& trace, const MeshTrace::ItemTrace& item, const Mesh& mesh,
                    std::span<const Mat4> decoded_worlds) {
    Findings findings;
    size_t next = 0;
    for (const BatchTrace& batch : trace.shapes[item.shape]) {
        size_t faces = 0, indices = 0;
        for (const std::vector<uint32_t>& sources : batch.vertices) {
            require_whole(next < mesh.primitives.size() && mesh.primitives[next].indices.size() == sources.size());
            const Primitive& decoded = mesh.primitives[next++];
            faces += decoded.face_sizes.size();
            indices += decoded.indices.size();
            count_faces(findings.report, decoded, item.shown_count);
            PrimitiveCheck check(batch, sources, decoded, trace.cell_is_given, findings);
            check.check_values();
            for (size_t i = 0; i < item.instances.size(); i++)
                check.check_instance(item.instances[i].world, decoded_worlds[i]);
        }
        require_whole(faces == batch.face_count && indices == batch.index_count);
    }
    return findings;
}

void report_what_was_asked(MeshReport& report, const MeshTrace& trace) {
    report.finest_error_asked = trace.shapes.empty() ? 0 : std::numeric_limits<double>::infinity();
    for (const std::vector<BatchTrace>& batches : trace.shapes) {
        for (const BatchTrace& batch : batches) {
            const auto [finest, loosest] = std::ranges::minmax(batch.errors);
            report.error_asked = std::max(report.error_asked, loosest);
            report.finest_error_asked = std::min(report.finest_error_asked, finest);
            report.parts += batch.part_count;
        }
    }
}

}  // namespace

bool has_faithful_normals(const Mat3& matrix) {
    constexpr double greatest_distortion = 64;
    return glm::determinant(matrix) != 0 &&
           largest_stretch(matrix) * largest_stretch(glm::inverse(matrix)) <= greatest_distortion;
}

MeshReport check_meshes(const MeshTrace& trace, std::span<const Mesh> meshes, const std::vector<Node>& nodes) {
    require_whole(meshes.size() == trace.items.size());
    const std::vector<Mat4> world = world_matrices(nodes);
    std::vector<Findings> of_items(meshes.size());
    parallel_for(meshes.size(), [&](size_t index) {
        std::vector<Mat4> worlds;
        for (const Instance& instance : trace.items[index].instances) {
            worlds.push_back(instance.node < 0 || nodes[instance.node].skin >= 0 ? Mat4(1) : world[instance.node]);
        }
        of_items[index] = check_item(trace, trace.items[index], meshes[index], worlds);
    });

    MeshReport report;
    report_what_was_asked(report, trace);
    double squares = 0, corners = 0;
    for (const Findings& findings : of_items) {
        report.triangles += findings.report.triangles;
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

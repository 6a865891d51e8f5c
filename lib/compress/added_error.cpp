#include "lib/compress/added_error.h"

#include <glm/gtc/type_ptr.hpp>

#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/compress/primitives.h"
#include "lib/measure/posed_error.h"
#include "lib/scene/sampling.h"
#include "lib/scene/vectors.h"

namespace packer::compress {
namespace {

using Places = std::vector<uint32_t>;

template <class Visit>
void for_each_pair(const Places& places, Visit visit) {
    for (size_t vertex = 0; vertex < places.size(); vertex++) {
        if (places[vertex] != VertexOrder::unused) visit(vertex, places[vertex]);
    }
}

void require_unchanged(bool is_unchanged, const std::string& what) {
    if (!is_unchanged) throw Error("--compress changed " + what + "; this is a fault in packer");
}

// Sorted, with each triangle turned to its least form.
std::vector<std::array<uint32_t, 3>> face_set(const Primitive& primitive, const Places* places) {
    const size_t size = primitive.face_sizes.front();
    std::vector<std::array<uint32_t, 3>> faces(primitive.face_sizes.size());
    for (size_t corner = 0; corner < primitive.indices.size(); corner++)
        faces[corner / size][corner % size] = places ? (*places)[primitive.indices[corner]] : primitive.indices[corner];
    for (auto& face : faces) {
        if (size == 3) face = std::min({face, {face[1], face[2], face[0]}, {face[2], face[0], face[1]}});
    }
    std::ranges::sort(faces);
    return faces;
}

// The largest stretch of an instance's mesh, by its node or any of its joints.
double stretch_of(const Stance& stance) {
    double stretch = stance.joints.empty() ? largest_stretch(Mat3(stance.world)) : 0;
    for (const Mat4& joint : stance.joints) stretch = std::max(stretch, largest_stretch(Mat3(joint)));
    return stretch;
}

// The most that a vertex is off for morph weights that are off by `errors`.
double reach_of_weights(const MovingVertices& vertices, std::span<const double> errors) {
    double reach = 0;
    for (size_t vertex = 0; !errors.empty() && vertex < vertices.positions.size(); vertex++) {
        double sum = 0;
        for (const auto& [target, shift] : vertices.offsets_of(vertex)) sum += errors[target] * glm::length(shift);
        reach = std::max(reach, sum);
    }
    return reach;
}

class AddedMeasure {
public:
    AddedMeasure(const Plain& plain, ByteView compressed, const Trace& trace)
        : plain_(plain), ours_(plain.shown.scene), glb_(compressed), shown_(scene_of(glb_)), trace_(trace) {
        for (size_t node = 0; node < trace.holders.size(); node++) {
            const int own = plain.shown.places[node], mesh = ours_.nodes[own].mesh;
            if (mesh >= 0) pairs_.push_back({{own, mesh}, {shown_.places[trace.holders[node]], mesh}, size_t(mesh)});
        }
    }

    AddedErrors measure() {
        for (size_t mesh = 0; mesh < ours_.meshes.size(); mesh++) {
            for (size_t index = 0; index < ours_.meshes[mesh].primitives.size(); index++)
                measure_primitive(mesh, index);
        }
        const std::vector<Mat4> ours = world_matrices(ours_.nodes), theirs = world_matrices(shown_.scene.nodes);
        for (const InstancePair& pair : pairs_) {
            measure_at_rest(pair.vertices, stance_of(ours_, pair.source, ours),
                            stance_of(shown_.scene, pair.decoded, theirs));
        }
        if (!ours_.clips.empty() && plain_.own_clip_count > 0) measure_clips();
        return errors_;
    }

private:
    void measure_primitive(size_t mesh, size_t index) {
        const Places& places = trace_.places[mesh][index];
        require_unchanged(face_set(ours_.meshes[mesh].primitives[index], &places) ==
                              face_set(shown_.scene.meshes[mesh].primitives[index], nullptr),
                          "faces");
        const Json &ours = plain_.glb.json()["meshes"][mesh]["primitives"][index],
                   &theirs = glb_.json()["meshes"][mesh]["primitives"][index];
        for (auto member = ours["attributes"].begin(); member != ours["attributes"].end(); ++member) {
            const std::string& name = member.key();
            if (name == "POSITION") continue;
            const Rows given = plain_.glb.rows(*member);
            Rows decoded = glb_.rows(theirs["attributes"].at(name));
            if (kind_of(name) == "TEXCOORD") undo_texture_scale(decoded, ours.value("material", -1), set_of(name));
            measure_attribute(name, given, decoded, places, plain_.steps.meshes[mesh]);
            for (size_t target = 0; target < list_in(ours, "targets").size(); target++) {
                if (!ours["targets"][target].contains(name)) continue;
                measure_attribute(name, morphed(given, plain_.glb.rows(ours["targets"][target][name])),
                                  morphed(decoded, glb_.rows(theirs["targets"][target].at(name))), places,
                                  plain_.steps.meshes[mesh]);
            }
        }
    }

    static Rows morphed(Rows rows, const Rows& offsets) {
        for (size_t i = 0; i < offsets.values.size(); i++)
            rows.values[i / offsets.width * rows.width + i % offsets.width] += offsets.values[i];
        return rows;
    }

    void undo_texture_scale(Rows& uvs, int material, uint32_t set) const {
        const auto before = texture_scale(plain_.glb.json(), material, set),
                   after = texture_scale(glb_.json(), material, set);
        for (size_t i = 0; i < uvs.values.size(); i++) {
            if (before[i % 2] != 0) uvs.values[i] *= after[i % 2] / before[i % 2];
        }
    }

    void measure_attribute(const std::string& name, const Rows& given, const Rows& decoded, const Places& places,
                           const MeshSteps& steps) {
        const std::string kind = kind_of(name);
        const bool is_direction = kind == "NORMAL" || kind == "TANGENT";
        double gap = 0, degrees = 0;
        for_each_pair(places, [&](size_t own, size_t other) {
            const std::span<const double> ours = given.row(own), theirs = decoded.row(other);
            for (size_t i = is_direction ? 3 : 0; i < ours.size(); i++)
                gap = std::max(gap, std::abs(ours[i] - theirs[i]));
            if (is_direction)
                degrees =
                    std::max(degrees, degrees_between(glm::make_vec3(ours.data()), glm::make_vec3(theirs.data())));
        });
        if (is_direction) errors_.normals.add(degrees, steps.direction_error());
        if (kind == "TEXCOORD") return errors_.uvs.add(gap, steps.uv_step(set_of(name)) / 2);
        if (kind == "COLOR") return errors_.colors.add(gap, steps.color / 2);
        if (kind == "WEIGHTS") return errors_.skin_weights.add(gap, steps.weight);
        require_unchanged(gap == 0, name);
    }

    // At the rest weights, and under each morph target alone.
    void measure_at_rest(size_t mesh, const Stance& ours, const Stance& theirs) {
        const double stretch = stretch_of(ours);
        for (size_t index = 0; index < ours_.meshes[mesh].primitives.size(); index++) {
            const Primitive &given = ours_.meshes[mesh].primitives[index],
                            &decoded = shown_.scene.meshes[mesh].primitives[index];
            for_each_pair(trace_.places[mesh][index], [&](size_t own, size_t other) {
                const Mat4 a = ours.matrix_of(given, own), b = theirs.matrix_of(decoded, other);
                const Vec3 base =
                    transform_point(b, decoded.positions[other]) - transform_point(a, given.positions[own]);
                Vec3 blend = base;
                double gap = glm::length(base);
                for (size_t i = 0; i < given.attributes.size(); i++) {
                    if (given.attributes[i].semantic != Semantic::position) continue;
                    const Vec3 shift =
                        Mat3(b) * vec3_at(decoded.attributes[i], other) - Mat3(a) * vec3_at(given.attributes[i], own);
                    gap = std::max(gap, glm::length(base + shift));
                    blend += ours.weights[given.attributes[i].target] * shift;
                }
                const double cell = plain_.steps.meshes[mesh].cells.at(given.positions[own]);
                errors_.positions.add(std::max(gap, glm::length(blend)), error_of_cell(cell) * stretch);
            });
        }
    }

    // The compressed clip on the nodes of the plain scene.
    Clip on_plain_nodes(size_t index) const {
        Clip clip = shown_.scene.clips[index];
        for (size_t i = 0; i < clip.channels.size(); i++) clip.channels[i].node = ours_.clips[index].channels[i].node;
        return clip;
    }

    // For each mesh, the error of its worst instance in a clip: that of its vertices, its joints and its weights.
    std::vector<double> posed_errors(size_t clip, std::span<const PairedVertices> vertices) const {
        const ClipErrors& told = plain_.clip_errors[clip];
        const std::vector<double> stretches = largest_stretches(ours_.nodes, ours_.clips[clip]);
        std::vector<double> errors(ours_.meshes.size());
        for (const InstancePair& pair : pairs_) {
            const int node = pair.source.node, skin = ours_.nodes[node].skin;
            double of_curves = skin < 0 ? told.nodes[node] : 0, stretch = skin < 0 ? stretches[node] : 0;
            for (size_t i = 0; skin >= 0 && i < ours_.skins[skin].joints.size(); i++) {
                const int joint = ours_.skins[skin].joints[i];
                of_curves = std::max(of_curves, told.nodes[joint]);
                stretch = std::max(stretch, stretches[joint] * bind_stretches_[skin][i]);
            }
            const double own = error_of_cell(plain_.steps.meshes[pair.vertices].cells.coarsest) +
                               reach_of_weights(vertices[pair.vertices].source, told.limits.weight_errors[node]);
            errors[pair.vertices] = std::max(errors[pair.vertices], of_curves + own * stretch);
        }
        return errors;
    }

    void measure_clips() {
        for (const Skin& skin : ours_.skins) {
            std::vector<double>& stretches = bind_stretches_.emplace_back();
            for (const Mat4& bind : skin.inverse_binds) stretches.push_back(largest_stretch(Mat3(bind)));
        }
        std::vector<PairedVertices> vertices(ours_.meshes.size());
        for (size_t mesh = 0; mesh < vertices.size(); mesh++) {
            for (size_t index = 0; index < ours_.meshes[mesh].primitives.size(); index++) {
                for_each_pair(trace_.places[mesh][index], [&](size_t own, size_t other) {
                    vertices[mesh].add(ours_.meshes[mesh].primitives[index], own,
                                       shown_.scene.meshes[mesh].primitives[index], other);
                });
            }
        }
        const PosedMeasure posed(ours_, shown_.scene, pairs_, vertices);
        std::vector<AddedErrors> results(std::min(ours_.clips.size(), plain_.own_clip_count));
        parallel_for(results.size(), [&](size_t clip) {
            if (ours_.clips[clip].channels.empty()) return;
            const PosedErrors gaps = posed.in_clip(ours_.clips[clip], play(shown_.scene, shown_.scene.clips[clip]));
            const std::vector<double> told = posed_errors(clip, vertices);
            for (size_t mesh = 0; mesh < gaps.size(); mesh++) results[clip].posed.add(gaps[mesh].distance, told[mesh]);
            measure_nodes(clip, results[clip]);
        });
        for (const AddedErrors& result : results) {
            errors_.posed.add(result.posed);
            errors_.joints.add(result.joints);
            errors_.morph_weights.add(result.morph_weights);
        }
    }

    void measure_nodes(size_t clip, AddedErrors& result) const {
        const ClipLimits& told = plain_.clip_errors[clip].limits;
        const Clip played = on_plain_nodes(clip);
        const Player player = play(ours_, played);
        if (!told.probes.empty()) {
            ClipLimits points = {told.probes};
            for (const Node& node : ours_.nodes) points.weight_errors.emplace_back(weight_count(ours_, node), INFINITY);
            const ClipError error = measure_clip(ours_, clip, player, points);
            result.joints = {error.worst, std::ranges::max(plain_.clip_errors[clip].nodes), error.share};
        }
        double largest = 0;
        for (const std::vector<double>& errors : told.weight_errors) {
            for (const double error : errors) largest = std::max(largest, error);
        }
        if (largest == 0) return;
        const ClipError error = measure_clip(ours_, clip, player, {{}, told.weight_errors});
        result.morph_weights = {error.worst_weight, largest, error.share};
    }

    const Plain& plain_;
    const Scene& ours_;
    Glb glb_;
    GlbScene shown_;
    const Trace& trace_;
    std::vector<InstancePair> pairs_;
    std::vector<std::vector<double>> bind_stretches_;  // by skin and joint
    AddedErrors errors_;
};

}  // namespace

AddedErrors measure_added(const Plain& plain, ByteView compressed, const Trace& trace) {
    return AddedMeasure(plain, compressed, trace).measure();
}

}  // namespace packer::compress

#include "lib/report/compare/against.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "lib/anim/select.h"
#include "lib/anim/shell_limits.h"
#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/decode/cache_player.h"
#include "lib/export/worlds.h"
#include "lib/measure/mesh_error.h"
#include "lib/report/compare/guess_vertices.h"
#include "lib/report/compare/pairing.h"
#include "lib/report/compare/played_error.h"
#include "lib/scene/bounds.h"
#include "lib/scene/caches.h"
#include "lib/scene/posing.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

// A scene in which only some instances show.
Scene showing_only(Scene scene, const std::vector<InstancePair>& pairs, Instance InstancePair::*side) {
    std::set<int> nodes, meshes;
    for (const InstancePair& pair : pairs) {
        nodes.insert((pair.*side).node);
        meshes.insert((pair.*side).mesh);
    }
    for (size_t node = 0; node < scene.nodes.size(); node++) {
        if (!nodes.contains(int(node))) scene.nodes[node].mesh = -1;
    }
    for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++) {
        if (!meshes.contains(int(mesh))) scene.meshes[mesh].primitives.clear();
    }
    return scene;
}

std::string clip_label(const Scene& scene, size_t clip) {
    const std::string& name = scene.clips[clip].name;
    return "clip " + (name.empty() ? std::to_string(clip) : in_quotes(name));
}

Finding finding_of(const char* what, const Deviation& deviation, bool is_length = true) {
    return {what, "", is_length, deviation.worst, deviation.mean};
}

std::vector<Finding> measure_at_rest(const Scene& source, const Scene& decoded, bool simplified) {
    std::vector<Finding> findings = {finding_of("surface", measure_surface(source, decoded))};
    if (simplified) return findings;
    const VertexError error = measure_vertices(source, decoded);
    findings.insert(findings.begin(), finding_of("vertices", error.position));
    if (error.morph) findings.push_back(finding_of("morphs", *error.morph));
    if (error.normal) findings.push_back(finding_of("normals", *error.normal, false));
    if (error.uv) findings.push_back(finding_of("uvs", *error.uv, false));
    if (error.color) findings.push_back(finding_of("colors", *error.color, false));
    return findings;
}

// A file with more instances than the source may hold other assets, or may only have divided the source.
void measure_meshes(const Scene& source, const Scene& decoded, bool simplified, Verdict& verdict) {
    verdict.findings = measure_at_rest(source, decoded, simplified);
    const auto pairs = pair_instances(source, decoded);
    if (!pairs || pairs->size() == instances_of(decoded).size()) return;
    const std::vector<Finding> own =
        measure_at_rest(source, showing_only(decoded, *pairs, &InstancePair::decoded), simplified);
    if (own.front().worst >= verdict.findings.front().worst) return;
    verdict.findings = own;
    verdict.warnings.push_back("not measured: " +
                               counted(instances_of(decoded).size() - pairs->size(), "other instance"));
}

std::vector<Player> players_of(const pk_scene& scene, const std::vector<size_t>& clips) {
    std::vector<const pk_clip*> loaded;
    for (const pk_item& item : std::span(scene.items, scene.item_count)) {
        if (item.kind == PK_CLIP) loaded.push_back(item.clip);
    }
    std::vector<Player> players;
    players.reserve(clips.size());
    for (const size_t clip : clips) players.push_back(play(scene, *loaded.at(clip)));
    return players;
}

std::vector<Finding> measure_posed(const Scene& source, const Scene& decoded, const std::vector<Player>& players) {
    std::vector<InstancePair> pairs = pair_instances(source, decoded).value_or(std::vector<InstancePair>());
    if (pairs.empty()) throw Error("it shows fewer meshes than the source");
    const PosedMeasure measure = measure_by_guessing(source, decoded, pairs);
    const auto farthest = [](const PosedErrors& found) {
        return std::ranges::max(found, {}, &PosedError::distance).distance;
    };
    std::vector<double> errors(players.size() + 1, farthest(measure.at_rest()));
    parallel_for(players.size(),
                 [&](size_t clip) { errors[clip] = farthest(measure.in_clip(source.clips[clip], players[clip])); });
    const size_t worst = size_t(std::ranges::max_element(errors) - errors.begin());
    std::vector<Finding> findings = {
        {"posed", worst < players.size() ? clip_label(source, worst) : "at rest", true, errors[worst]}};

    // Bind space may have any scale, so the faces of skinned meshes cannot be held to the same error.
    std::erase_if(pairs, [&](const InstancePair& pair) {
        return pair.source.node >= 0 && source.nodes[pair.source.node].skin >= 0;
    });
    if (!pairs.empty()) {
        findings.push_back(
            finding_of("surface", measure_surface(showing_only(source, pairs, &InstancePair::source),
                                                  showing_only(decoded, pairs, &InstancePair::decoded))));
    }
    return findings;
}

// With a mesh of its own for each instance, which has the rest pose of its joints and morph targets in its vertices.
Scene standing_at_rest(const Scene& scene) {
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    Scene standing;
    for (const Instance& instance : instances_of(scene)) {
        const Stance stance = stance_of(scene, instance, world);
        standing.nodes.push_back(
            {.name = instance.node < 0 ? "" : scene.nodes[instance.node].name, .mesh = int(standing.meshes.size())});
        Mesh& mesh = standing.meshes.emplace_back();
        for (const Primitive& primitive : scene.meshes[instance.mesh].primitives)
            mesh.primitives.push_back(posed(primitive, stance));
    }
    return standing;
}

bool has_morph_clips(const Scene& scene) {
    return std::ranges::any_of(scene.clips, [](const Clip& clip) {
        return std::ranges::count(clip.channels, Property::weights, &Channel::property) > 0;
    });
}

// Whether the source has a cache, or morph animation of which --as-cache or --bones may have made one.
bool moves_as_cache(const Scene& source, const LoadedFile& file, const Scene& decoded) {
    const bool found_joints = decoded.skins.size() > source.skins.size() && !has_morph_clips(decoded);
    return has_caches(source) || (has_morph_clips(source) && (cache_count(file) > 0 || found_joints));
}

// The file may have joints that the source has not, and may lack its morph targets.
void measure_cached(const Scene& source, const LoadedFile& file, const Scene& decoded, Verdict& verdict) {
    const PlayedError played = measure_played(source, file, decoded, pair_clips(source, decoded));
    measure_meshes(standing_at_rest(source), standing_at_rest(decoded), false, verdict);
    Finding finding = finding_of("cache", played.distance);
    finding.where = fmt::format("{}, {:.3f} s", clip_label(source, played.clip), played.time);
    verdict.findings.insert(verdict.findings.begin(), finding);
}

std::vector<Finding> measure_joints(const Scene& source, const Scene& decoded, const std::vector<Player>& players,
                                    const AgainstOptions& options) {
    const auto same_node = [&](const Node& ours, const Node& theirs) {
        return ours.parent == theirs.parent && weight_count(source, ours) == weight_count(decoded, theirs);
    };
    if (!std::ranges::equal(source.nodes, decoded.nodes, same_node)) throw Error("its nodes are not the source's");
    AnimOptions anim = options.anim;
    anim.error = options.error.value_or(anim.error);
    const ClipLimits limits = shell_limits(source, anim);
    ClipError error;
    for (size_t clip = 0; clip < players.size(); clip++) error.add(measure_clip(source, clip, players[clip], limits));
    Finding joints{"joints", "", true, error.worst, error.mean, !options.error || error.share <= 1};
    if (error.node >= 0) {
        joints.where = fmt::format("{}, node {}, {:.3f} s", clip_label(source, error.clip),
                                   in_quotes(source.nodes[error.node].name), error.time);
    }
    if (error.worst_weight == 0) return {joints};
    // Weights come first: `share` counts them too, so they may be why the joints fail.
    const bool weights_hold = !options.error || error.worst_weight <= anim.weight_error;
    return {{"morph_weights", "", false, error.worst_weight, {}, weights_hold}, joints};
}

}  // namespace

Verdict measure_against(Scene source, const LoadedFile& file, const AgainstOptions& options) {
    const Scene decoded = unpack(file);
    const bool has_meshes = !geometry_bounds(source).empty() && !decoded.meshes.empty();
    const bool has_clips = !source.clips.empty() && !decoded.clips.empty() && !(has_meshes && options.simplified);
    if (!has_meshes && !has_clips) throw Error("it has neither meshes nor clips in common with the source");
    Verdict verdict;
    const bool lost_skins = has_meshes && !source.skins.empty() && decoded.skins.empty();
    const double size = lost_skins ? unskinned_bounds(source).longest_side() : longest_side(source);
    if (options.error) verdict.error_asked = options.error->resolve(size, source.unit);
    if (!has_clips && !source.clips.empty()) verdict.warnings.emplace_back("not measured: the source's clips");
    if (has_worlds(file.scene()))
        verdict.warnings.emplace_back("not measured: its terrain, scattered copies and particles");
    if (cache_count(file) > 0 && !has_caches(source) && !has_morph_clips(source))
        verdict.warnings.emplace_back("not measured: its geometry cache; give the --cache, if it is this source's");

    if (has_clips) source.clips = select_clips(source.clips, options.anim);
    if (has_clips && has_meshes && moves_as_cache(source, file, decoded)) {
        measure_cached(source, file, decoded, verdict);
    } else if (has_clips) {
        const std::vector<Player> players = players_of(file.scene(), pair_clips(source, decoded));
        verdict.findings =
            has_meshes ? measure_posed(source, decoded, players) : measure_joints(source, decoded, players, options);
    } else if (decoded.skins.empty()) {
        measure_meshes(source, decoded, options.simplified, verdict);
    } else {
        measure_meshes(with_skins_posed(source), with_skins_posed(decoded), options.simplified, verdict);
    }
    for (Finding& finding : verdict.findings) {
        if (has_meshes && finding.is_length && verdict.error_asked)
            finding.holds = finding.worst <= *verdict.error_asked;
    }
    return verdict;
}

}  // namespace packer

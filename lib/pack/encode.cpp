#include "lib/pack/encode.h"

#include <fmt/core.h>

#include "lib/base/notes.h"
#include "lib/base/parallel.h"
#include "lib/container/write.h"
#include "lib/pack/extents.h"

namespace packer {
namespace {

// Lets an error that the user did not name give way to floats, a little further each time. False if it cannot.
bool make_float_room(const Asset& asset, const Target& target, double excess, Corrections& corrections) {
    constexpr double first_room = 0.125, most_room = 1 << 16, longest_step = 16;
    if (target.origin == Target::Origin::user || corrections.float_room >= most_room) return false;
    const double room = std::max(first_room, corrections.float_room * std::clamp(2 * excess, 2.0, longest_step));
    corrections = Corrections(asset.scene);
    corrections.float_room = room;
    return true;
}

// A decoder derives bind matrices in floats and in world space. A skeleton cannot afford that if it is far from the
// origin, or much smaller at rest than in its clips.
bool is_too_far_for_derived_binds(const Asset& asset, const AssetResult& result) {
    constexpr double noise = 64 * std::numeric_limits<float>::epsilon();
    const Scene& scene = asset.scene;
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    const Extents extents = extents_of(scene);
    const double error = asset.has_stored_meshes() ? result.meshes.finest_error_asked : result.error_asked;
    const auto is_far = [&](int joint) {
        return noise * glm::length(Vec3(world[joint][3])) * extents.node_growths[joint] > error;
    };
    return std::ranges::any_of(scene.skins, [&](const Skin& skin) { return std::ranges::any_of(skin.joints, is_far); });
}

[[noreturn]] void give_up(const Asset& asset, const AssetResult& result) {
    const std::string cause =
        fmt::format("an error of {} cannot be reached; the least was {}",
                    format_length(result.error_asked, result.unit), format_length(result.error_reached, result.unit));
    throw asset.path.empty() ? Error(cause) : Error(asset.path, cause);
}

}  // namespace

// Each has an element for each asset.
struct ProductionEncoder::Attempt {
    std::vector<Target> targets;
    std::vector<Corrections> corrections;
    std::vector<Division> divisions;
};

ProductionEncoder::Attempt ProductionEncoder::first_attempt(std::optional<double> budget_error) const {
    Attempt attempt{.divisions = std::vector<Division>(production_.assets.size())};
    for (const Asset& asset : production_.assets) {
        attempt.targets.push_back(about_asset(asset, [&] { return target_of(asset, budget_error); }));
        attempt.corrections.emplace_back(asset.scene);
    }
    return attempt;
}

const MeshPlan& ProductionEncoder::geometry_of(size_t asset, const MeshOptions& options, const Encoding& encoding) {
    std::optional<Geometry>& last = last_geometry_[asset];
    if (last && last->options == options && last->encoding == encoding) return last->plan;
    last.reset();
    return last.emplace(Geometry{options, encoding, plan_geometry(production_.assets[asset], options, encoding)}).plan;
}

Assembly ProductionEncoder::assemble_attempt(Attempt& attempt, const Encoding& encoding) {
    const std::vector<Asset>& assets = production_.assets;
    for (;;) {
        try {
            std::vector<MeshPlan> geometry(assets.size());
            parallel_for(assets.size(), [&](size_t index) {
                geometry[index] = about_asset(assets[index], [&] {
                    attempt.divisions[index] = divide_error(assets[index], attempt.targets[index],
                                                            attempt.corrections[index], shares_[index], encoding);
                    return geometry_of(index, attempt.divisions[index].mesh, encoding);
                });
            });
            return assemble(production_, std::move(geometry), attempt.divisions, encoding);
        } catch (const AssetTooFine& error) {
            const size_t index = size_t(error.asset - assets.data());
            if (!make_float_room(assets[index], attempt.targets[index], error.excess, attempt.corrections[index]))
                throw;
        }
    }
}

Encoded ProductionEncoder::measure(Attempt& attempt, Assembly assembly, const Encoding& encoding) const {
    const auto file = std::make_shared<const LoadedFile>(write_pk(assembly.scene, assembly.items, encoding, blocks_));
    const DecodedFile decoded(*file);
    Encoded encoded{
        .bytes = {file->bytes().begin(), file->bytes().end()}, .items = std::move(assembly.items), .loaded = file};
    for (size_t index = 0; index < production_.assets.size(); index++) {
        const Asset& asset = production_.assets[index];
        const Division& division = attempt.divisions[index];
        const Placement& placement = assembly.placements[index];
        const Verification subject{asset.scene, placement.offsets, placement.meshes.trace.get(),
                                   clips_in_file(asset, assembly, placement),
                                   limits_in_file(division.shells, placement)};
        const Measurement measured = about_asset(asset, [&] { return verify(subject, decoded); });
        encoded.assets.push_back(judge(asset, division, placement, measured, attempt.corrections[index]));
        encoded.saved_bytes += placement.meshes.saved_bytes;
        encoded.traces.push_back(placement.meshes.trace);
        add_notes(encoded.not_stored, placement.meshes.not_stored);
    }
    return encoded;
}

Bytes ProductionEncoder::draft(std::optional<double> budget_error, const Encoding& encoding) {
    Attempt attempt = first_attempt(budget_error);
    const Assembly assembly = assemble_attempt(attempt, encoding);
    return draft_pk(assembly.scene, assembly.items, encoding);
}

// Each part is remeshed only where that makes it smaller. But parts learn from each other, and share their error with
// clips, so where little is saved the whole may still be larger.
Encoded ProductionEncoder::encode(std::optional<double> budget_error, const Encoding& encoding) {
    constexpr size_t bytes_per_safe_saving = 16;
    Attempt attempt = first_attempt(budget_error);
    Encoded encoded = encode_until_it_holds(attempt, encoding);
    const auto remeshes_beside_clips = [](const Asset& asset) {
        return asset.options.mesh.remesh && !asset.scene.clips.empty();
    };
    const bool may_differ = encoded.saved_bytes > 0 || std::ranges::any_of(production_.assets, remeshes_beside_clips);
    if (!may_differ || encoded.saved_bytes * bytes_per_safe_saving > encoded.bytes.size()) return encoded;
    for (Target& target : attempt.targets) target.mesh.remesh = false;
    Encoded plain = encode_until_it_holds(attempt, encoding);
    return encoded.bytes.size() < plain.bytes.size() ? std::move(encoded) : std::move(plain);
}

Encoded ProductionEncoder::encode_until_it_holds(Attempt attempt, Encoding encoding) {
    constexpr int most_failures = 8;
    std::vector<int> failures(production_.assets.size());
    for (;;) {
        Encoded encoded = measure(attempt, assemble_attempt(attempt, encoding), encoding);
        if (std::ranges::all_of(encoded.assets, &AssetResult::holds)) return encoded;
        for (size_t index = 0; index < failures.size(); index++) {
            const Asset& asset = production_.assets[index];
            const AssetResult& result = encoded.assets[index];
            if (result.holds) continue;
            if (is_too_far_for_derived_binds(asset, result)) encoding.allowed.remove(pk::SceneStage::derived_binds);
            if (++failures[index] % most_failures != 0) continue;
            if (!make_float_room(asset, attempt.targets[index], INFINITY, attempt.corrections[index]))
                give_up(asset, result);
        }
    }
}

}  // namespace packer

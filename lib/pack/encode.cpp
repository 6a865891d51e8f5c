#include "lib/pack/encode.h"

#include <fmt/core.h>

#include "lib/base/notes.h"
#include "lib/base/parallel.h"
#include "lib/container/write.h"
#include "lib/pack/code_caches.h"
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

Verification verification_of(const Asset& asset, const Division& division, const Assembly& assembly, size_t index) {
    const Placement& placement = assembly.placements[index];
    return {asset.scene, placement.offsets, placement.meshes.trace.get(), clips_in_file(asset, assembly, placement),
            limits_in_file(division.shells, placement)};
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

struct ProductionEncoder::Written {
    LoadedFile file;
    std::vector<std::vector<CodedCache>> caches;  // for each asset
};

ProductionEncoder::Attempt ProductionEncoder::first_attempt(std::optional<double> budget_error,
                                                            const Encoding& encoding) const {
    Attempt attempt{.divisions = std::vector<Division>(production_.assets.size())};
    for (const Asset& asset : production_.assets) {
        attempt.targets.push_back(about_asset(asset, [&] { return target_of(asset, budget_error); }));
        if (!encoding.may_remesh) attempt.targets.back().mesh.remesh = false;
        attempt.corrections.emplace_back(asset.scene);
    }
    return attempt;
}

const MeshPlan& ProductionEncoder::geometry_of(size_t asset, const MeshOptions& options, const Encoding& encoding) {
    std::optional<Geometry>& last = last_geometry_[asset];
    if (last && last->options == options && last->encoding.differs_only_in_clips(encoding)) return last->plan;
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

ProductionEncoder::Written ProductionEncoder::write(const Attempt& attempt, const Assembly& assembly,
                                                    const Encoding& encoding) const {
    const std::vector<Asset>& assets = production_.assets;
    Written written = {write_pk(assembly.scene, assembly.items, encoding, blocks_),
                       std::vector<std::vector<CodedCache>>(assets.size())};
    if (std::ranges::all_of(assets, [](const Asset& asset) { return asset.caches.list.empty(); })) return written;
    const DecodedFile decoded(written.file);
    std::vector<Bytes> stored;
    for (size_t index = 0; index < assets.size(); index++) {
        const Division& division = attempt.divisions[index];
        written.caches[index] = about_asset(assets[index], [&] {
            return code_caches(assets[index], attempt.targets[index], division, attempt.corrections[index],
                               verification_of(assets[index], division, assembly, index), decoded, encoding);
        });
        for (const CodedCache& cache : written.caches[index]) {
            if (!cache.bytes.empty()) stored.push_back(cache.bytes);
        }
    }
    if (!stored.empty()) written.file = write_pk(assembly.scene, assembly.items, encoding, blocks_, stored);
    return written;
}

Encoded ProductionEncoder::measure(Attempt& attempt, Assembly assembly, const Encoding& encoding) const {
    Written written = write(attempt, assembly, encoding);
    const auto file = std::make_shared<const LoadedFile>(std::move(written.file));
    const DecodedFile decoded(*file);
    Encoded encoded{
        .bytes = {file->bytes().begin(), file->bytes().end()}, .items = std::move(assembly.items), .loaded = file};
    uint32_t first_cache = 0;
    for (size_t index = 0; index < production_.assets.size(); index++) {
        const Asset& asset = production_.assets[index];
        const Division& division = attempt.divisions[index];
        const Placement& placement = assembly.placements[index];
        const Verification subject = verification_of(asset, division, assembly, index);
        const Measurement measured = about_asset(asset, [&] { return verify(subject, decoded); });
        AssetResult& result =
            encoded.assets.emplace_back(judge(asset, division, placement, measured, attempt.corrections[index]));
        if (result.holds) {
            judge_caches(asset, attempt.targets[index], written.caches[index], first_cache, subject, *file, decoded,
                         result, attempt.corrections[index]);
        }
        if (asset.caches.are_stored()) first_cache += uint32_t(asset.caches.list.size());
        encoded.saved_bytes += placement.meshes.saved_bytes;
        encoded.traces.push_back(placement.meshes.trace);
        add_notes(encoded.not_stored, placement.meshes.not_stored);
    }
    return encoded;
}

Bytes ProductionEncoder::draft(std::optional<double> budget_error, const Encoding& encoding) {
    Attempt attempt = first_attempt(budget_error, encoding);
    const Assembly assembly = assemble_attempt(attempt, encoding);
    if (std::ranges::none_of(production_.assets, [](const Asset& asset) { return asset.caches.are_stored(); }))
        return draft_pk(assembly.scene, assembly.items, encoding);
    const Written written = write(attempt, assembly, encoding);
    return {written.file.bytes().begin(), written.file.bytes().end()};
}

// Each part is remeshed only where that makes it smaller. But parts learn from each other, and share their error with
// clips, so where little is saved the whole may still be larger.
Encoded ProductionEncoder::encode(std::optional<double> budget_error, const Encoding& encoding) {
    constexpr size_t bytes_per_safe_saving = 16;
    Attempt attempt = first_attempt(budget_error, encoding);
    Encoded encoded = encode_until_it_holds(attempt, encoding);
    const auto remeshes_beside_clips = [&](const Asset& asset) {
        return encoding.may_remesh && asset.options.mesh.remesh && !asset.scene.clips.empty();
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

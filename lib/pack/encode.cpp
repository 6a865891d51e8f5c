#include "lib/pack/encode.h"

#include <fmt/core.h>

#include "lib/anim/shell_limits.h"
#include "lib/base/notes.h"
#include "lib/base/parallel.h"
#include "lib/container/write.h"

namespace packer {
namespace {

// The bound on an asset's posed vertices in its own units, or none if its meshes keep to options of their own.
std::optional<double> error_of(const Asset& asset, std::optional<double> common_error) {
    const auto resolved = [&](const Length& length) {
        const double size = longest_side(asset.scene);
        return length.resolve(size > 0 ? size : 1, asset.scene.unit);
    };
    if (asset.options.content == Content::clips)
        return asset.options.anim.error.resolve(clip_scene_size(asset.scene), asset.scene.unit);
    if (asset.options.mesh.error) return resolved(*asset.options.mesh.error);
    if (asset.options.has_own_precision() && asset.has_geometry() && !asset.recipe_items) return std::nullopt;
    if (common_error) return *common_error / asset.scene.unit.value_or(1);
    const bool weighted = std::ranges::any_of(asset.mesh_weights, [](double weight) { return weight != 1; });
    if (weighted || !asset.scene.clips.empty() || asset.recipe_items) return resolved(AnimOptions{}.error);
    return std::nullopt;
}

}  // namespace

std::vector<Tightening> ProductionEncoder::no_tightenings() const {
    std::vector<Tightening> tightenings;
    for (const Asset& asset : production_.assets) tightenings.emplace_back(asset.scene);
    return tightenings;
}

std::vector<Division> ProductionEncoder::divide(std::optional<double> common_error,
                                                const std::vector<Tightening>& tightenings, const Encoding& encoding) {
    std::vector<Division> divisions(production_.assets.size());
    parallel_for(divisions.size(), [&](size_t index) {
        const Asset& asset = production_.assets[index];
        about_asset(asset, [&] {
            const std::optional<double> error = error_of(asset, common_error);
            if (!shares_[index]) shares_[index] = error ? choose_shares(asset, *error, encoding) : Shares{};
            divisions[index] = divide_error(asset, error, *shares_[index], tightenings[index]);
        });
    });
    return divisions;
}

Bytes ProductionEncoder::draft(std::optional<double> common_error, const Encoding& encoding) {
    const Assembly assembly = assemble(production_, divide(common_error, no_tightenings(), encoding), encoding);
    return draft_pk(assembly.scene, assembly.items, encoding);
}

Encoded ProductionEncoder::encode(std::optional<double> common_error, const Encoding& encoding) {
    constexpr int most_rounds = 8;
    const std::vector<Asset>& assets = production_.assets;
    std::vector<Tightening> tightenings = no_tightenings();
    for (int round = 1;; round++) {
        const std::vector<Division> divisions = divide(common_error, tightenings, encoding);
        const Assembly assembly = assemble(production_, divisions, encoding);
        LoadedFile file = write_pk(assembly.scene, assembly.items, encoding);
        const DecodedFile decoded(file);
        Encoded encoded{{file.bytes().begin(), file.bytes().end()}};
        for (size_t index = 0; index < assets.size(); index++) {
            const Asset& asset = assets[index];
            const Division& division = divisions[index];
            const Placement& placement = assembly.placements[index];
            const Verification subject{asset.scene,
                                       placement.offsets,
                                       placement.meshes.trace.get(),
                                       division.mesh.fixed_nodes ? &placement.meshes.scene.nodes : nullptr,
                                       clips_in_file(asset, assembly, placement),
                                       limits_in_file(division.shells, placement)};
            encoded.assets.push_back(about_asset(asset, [&] {
                return judge(asset, division, verify(subject, decoded), error_of(asset, common_error),
                             tightenings[index]);
            }));
            encoded.assets.back().shares = *shares_[index];
            add_notes(encoded.not_stored, assembly.placements[index].meshes.not_stored);
        }
        const AssetResult worst = std::ranges::max(encoded.assets, {}, &AssetResult::share_reached);
        if (worst.share_reached() <= 1) {
            encoded.items = assembly.items;
            encoded.loaded = std::make_shared<const LoadedFile>(std::move(file));
            return encoded;
        }
        if (round == most_rounds) {
            throw Error(worst.path, fmt::format("an error of {} cannot be reached; the least was {}",
                                                format_length(worst.error_asked, worst.unit),
                                                format_length(worst.error_reached, worst.unit)));
        }
    }
}

}  // namespace packer

#include "lib/reduce/bones/find_skin.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/error.h"
#include "lib/reduce/bones/attach_skin.h"
#include "lib/reduce/bones/blended_skin.h"
#include "lib/reduce/bones/rigid_pieces.h"
#include "lib/reduce/bones/swing.h"
#include "lib/scene/hierarchy.h"

namespace packer {
namespace bones {
namespace {

// Puts the skinning of some points beside that of the others.
void add_skinning(Skinning part, std::span<const uint32_t> points, Skinning& whole) {
    for (size_t i = 0; i < points.size(); i++) {
        for (Link& link : part.bindings[i].links()) link.joint += uint32_t(whole.joints());
        whole.bindings[points[i]] = part.bindings[i];
    }
    std::ranges::move(part.tracks, std::back_inserter(whole.tracks));
}

// A few rigid pieces beside a soft body are its helmet or its sword, and may share its joints. Many are debris.
std::optional<Skinning> skinning_of(const CacheGroup& group, SkinRequest request) {
    constexpr size_t few_pieces = 24;
    constexpr size_t least_points_to_save = 3;  // a joint has as many curves as two points
    constexpr double rigid_share = 0.25;        // of the error; the rest is left for coding
    Skinning pieces = find_rigid_pieces(group.paths, group.parts, rigid_share * request.error);
    std::vector<uint32_t> soft;
    for (uint32_t point = 0; point < pieces.bindings.size(); point++) {
        if (pieces.bindings[point].count == 0) soft.push_back(point);
    }
    size_t most_joints = request.most_joints;
    if (!request.must_succeed) most_joints = std::min(most_joints, 1 + group.paths.points() / least_points_to_save);
    if (soft.empty() && pieces.joints() <= most_joints) return pieces;
    if (pieces.joints() <= few_pieces || pieces.joints() + few_pieces > most_joints)
        return find_blended_skin(group.paths, request);

    request.most_joints -= int(pieces.joints());
    std::optional<Skinning> body = find_blended_skin(paths_of(group.paths, soft), request);
    if (!body) return std::nullopt;
    add_skinning(std::move(*body), soft, pieces);
    return pieces;
}

FoundSkin measure(const std::vector<CacheGroup>& groups, const std::vector<Skinning>& skinnings, double error) {
    FoundSkin found;
    size_t within = 0, all = 0;
    for (size_t index = 0; index < groups.size(); index++) {
        const Paths& paths = groups[index].paths;
        const Skinning& skinning = skinnings[index];
        found.joints += int(skinning.joints());
        for (size_t point = 0; point < paths.points(); point++) {
            for (size_t frame = 0; frame < paths.frames; frame++) {
                const double miss =
                    glm::distance(place(skinning.tracks, skinning.bindings[point], frame), paths.of(point)[frame]);
                found.error = std::max(found.error, miss);
                within += frame > 0 && miss <= error;
            }
        }
        all += paths.points() * (paths.frames - 1);
    }
    found.share_within = double(within) / double(all);
    return found;
}

// An error of zero would have the search chase the rounding of floats.
double reachable_error(const Paths& paths, double error) {
    constexpr double finest_share = 1e-6;
    Box box;
    for (size_t point = 0; point < paths.points(); point++) box.add(paths.of(point)[0]);
    return std::max({error, finest_share * box.longest_side(), double(std::numeric_limits<float>::min())});
}

}  // namespace
}  // namespace bones

std::optional<FoundSkin> find_skin(Scene& scene, const SkinRequest& request) {
    using namespace bones;
    const std::vector<CacheGroup> groups = cache_groups(scene);
    if (groups.empty()) return std::nullopt;
    if (int(groups.size()) > request.most_joints) {
        if (!request.must_succeed) return std::nullopt;
        throw Error(
            fmt::format("meshes that are placed or timed differently cannot share joints, so at least {} are "
                        "needed",
                        groups.size()));
    }

    // Each group has a joint, and a share of the others by its points. What it does not use goes to those after it.
    size_t spare_joints = request.most_joints - groups.size(), points_left = 0;
    for (const CacheGroup& group : groups) points_left += group.paths.points();
    std::vector<Skinning> skinnings;
    for (const CacheGroup& group : groups) {
        SkinRequest own = request;
        own.most_joints = int(1 + spare_joints * group.paths.points() / points_left);
        own.error = reachable_error(group.paths, request.error);
        std::optional<Skinning> skinning = skinning_of(group, own);
        if (!skinning) return std::nullopt;
        spare_joints -= skinning->joints() - 1;
        points_left -= group.paths.points();
        skinnings.push_back(std::move(*skinning));
    }

    for (size_t index = 0; index < groups.size(); index++) {
        const double error = reachable_error(groups[index].paths, request.error);
        std::vector<Bone> skeleton = find_skeleton(skinnings[index], error);
        if (request.must_succeed) limit_swing(groups[index], skinnings[index], error, skeleton);
        attach_skin(groups[index], skinnings[index], skeleton, scene);
    }
    sort_depth_first(scene);
    return measure(groups, skinnings, request.error);
}

}  // namespace packer

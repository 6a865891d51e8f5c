#include <gmock/gmock.h>

#include "lib/scene/sampling.h"
#include "tests/pack/creature.h"

namespace packer {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

// A worm without clips, whose mesh is its own.
Scene still_worm(unsigned seed) {
    Scene scene = worm(seed);
    scene.clips.clear();
    return scene;
}

// For each node called "handle", at the tip of a worm, where the last clip has it halfway through.
std::vector<Vec3> tips_of(const Scene& scene) {
    const std::vector<Mat4> world = world_matrices(scene.nodes, sample_pose(scene.nodes, scene.clips.back(), 0.5));
    std::vector<Vec3> tips;
    for (size_t node = 0; node < world.size(); node++) {
        if (scene.nodes[node].name.ends_with("handle")) tips.emplace_back(world[node][3]);
    }
    return tips;
}

MATCHER_P(IsWithinAMillimetreOf, point, "") { return glm::distance(arg, point) <= 0.001; }

TEST(Binding, ClipFilesJoinTheirCharacterAndTakeTheirFilesNames) {
    const TemporaryFolder folder;
    Scene prefixed = worm_take("Take 001", 6);
    for (Node& node : prefixed.nodes) node.name = "rig:" + node.name;
    save(worm_take("Take 001", 5), folder / "clips/jump.glb");
    save(prefixed, folder / "clips/run.glb");
    const PackRun run({folder / "clips", save(worm(0), folder / "worm.glb")}, {{"--error", "1mm"}});
    EXPECT_EQ(run.decoded.nodes.size(), 6u);
    EXPECT_THAT(listed_names(run.decoded.clips), ElementsAre("crawl", "swell", "jump", "run"));
    EXPECT_THAT(run.notes.warnings, testing::IsEmpty());
}

TEST(Binding, AJointThatMatchesNothingIsNamed) {
    const TemporaryFolder folder;
    Scene take = worm_take("wag", 5);
    take.nodes[4].name = "tail tip";
    const PackRun run({save(worm(0), folder / "worm.glb"), save(take, folder / "wag.glb")}, {});
    EXPECT_EQ(run.decoded.nodes.size(), 6u);
    EXPECT_THAT(run.notes.warnings, Contains(HasSubstr("tail tip")));
}

TEST(Binding, AStrangersClipKeepsItsOwnSkeleton) {
    const TemporaryFolder folder;
    Scene take = worm_take("fly", 5);
    for (Node& node : take.nodes) node.name = "wing " + node.name;
    const PackRun run({save(worm(0), folder / "worm.glb"), save(take, folder / "fly.glb")}, {});
    EXPECT_EQ(run.decoded.nodes.size(), 11u);
    EXPECT_THAT(run.notes.warnings, Contains(HasSubstr("wing bone0")));
}

TEST(Binding, OneClipMovesEveryRigThatItFits) {
    const TemporaryFolder folder;
    const Scene take = worm_take("wag", 5);
    Scene twin = still_worm(1), longer = still_worm(2), prop = sheet_scene(2), longer_take = take;
    longer.nodes[4].rest.translation.x = longer_take.nodes[4].rest.translation.x = 0.6;
    prop.nodes[0].name = "bone0";
    const PackRun run(
        {save(longer, folder / "longer.glb"), save(still_worm(0), folder / "worm.glb"), save(prop, folder / "prop.glb"),
         save(take, folder / "wag.glb"), save(twin, folder / "twin.glb")},
        {{"--error", "1mm"}});
    ASSERT_THAT(listed_names(run.decoded.clips), ElementsAre("wag"));
    EXPECT_THAT(tips_of(run.decoded),
                ElementsAre(IsWithinAMillimetreOf(tips_of(longer_take)[0]), IsWithinAMillimetreOf(tips_of(take)[0])));
    for (const Channel& channel : run.decoded.clips[0].channels) EXPECT_LT(run.decoded.nodes[channel.node].mesh, 0);
}

TEST(Binding, AClipMovesEachRigOfOneFileWhereItStands) {
    for (const std::string prefix : {"", "second:"}) {
        const TemporaryFolder folder;
        const Scene take = worm_take("wag", 5), other = still_worm(0);
        const Transform stand = {{0, 0, 3}, Quat(Vec3(0, 1, 0)), Vec3(0.5)};
        Scene both = other;
        const int first = int(both.nodes.size()) + 1;
        both.nodes.push_back({.name = "stand", .rest = stand});
        for (Node node : other.nodes) {
            node.name = prefix + node.name;
            node.parent += first;
            if (node.skin >= 0) node.skin = 1;
            both.nodes.push_back(node);
        }
        for (int& joint : both.skins.emplace_back(other.skins[0]).joints) joint += first;
        const PackRun run({save(both, folder / "both.glb"), save(take, folder / "wag.glb")}, {{"--error", "1mm"}});
        const Vec3 tip = tips_of(take)[0];
        EXPECT_THAT(tips_of(run.decoded), ElementsAre(IsWithinAMillimetreOf(tip),
                                                      IsWithinAMillimetreOf(transform_point(to_matrix(stand), tip))));
    }
}

TEST(Binding, ASmallRigKeepsItsOwnPrecisionBesideALargeOne) {
    const TemporaryFolder folder;
    const Scene take = worm_take("wag", 5);
    Scene giant = still_worm(1);
    giant.nodes[0].rest.scale = Vec3(100);
    for (Vec3& position : giant.meshes[0].primitives[0].positions) position *= 100;
    for (Mat4& matrix : giant.skins[0].inverse_binds) matrix *= to_matrix({.scale = Vec3(0.01)});
    const PackRun run(
        {save(still_worm(0), folder / "worm.glb"), save(giant, folder / "giant.glb"), save(take, folder / "wag.glb")},
        {});
    ASSERT_EQ(run.decoded.clips.size(), 1u);
    const Scene small = still_worm(0);
    const std::vector<Vec3>& exact = small.meshes[0].primitives[0].positions;
    for (const Vec3& position : run.decoded.meshes[0].primitives[0].positions)
        EXPECT_THAT(exact, Contains(IsWithinAMillimetreOf(position)));
    EXPECT_LT(glm::distance(tips_of(run.decoded).at(1), 100.0 * tips_of(take)[0]), 0.1);
}

TEST(Binding, RigsWithOtherOptionsGetACopyOfTheClipEach) {
    const TemporaryFolder folder;
    save(still_worm(0), folder / "a.glb"), save(still_worm(1), folder / "b.glb"),
        save(worm_take("wag", 5), folder / "wag.glb");
    const PackRun run(
        {folder.write(
            "m.toml",
            "[[input]]\npath = 'a.glb'\nerror = '2mm'\n[[input]]\npath = 'b.glb'\n[[input]]\npath = 'wag.glb'\n")},
        {});
    ASSERT_EQ(run.decoded.clips.size(), 2u);
    EXPECT_NE(run.decoded.clips[0].channels.at(0).node, run.decoded.clips[1].channels.at(0).node);
}

}  // namespace
}  // namespace packer

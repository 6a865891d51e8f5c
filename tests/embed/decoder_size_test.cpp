#include "lib/embed/decoder_size.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "lib/decode/stage_list.h"
#include "lib/embed/identifiers.h"
#include "lib/embed/stage_sizes.h"

namespace packer {
namespace {

TEST(DecoderSize, EveryStageIsMeasured) {
    for (const NamedStage& stage : list_stages(pk::all_stages)) {
        EXPECT_EQ(std::ranges::count(stage_sizes, stage.name, &StageSize::name), 1)
            << stage.name << ": run scripts/decoder_size --update";
    }
}

TEST(DecoderSize, GrowsWithStagesAndModelling) {
    pk::Stages meshes;
    meshes.add(pk::MeshStage::meshes);
    EXPECT_LT(estimate_decoder_bytes(Profile::raw, {}), estimate_decoder_bytes(Profile::raw, meshes));
    EXPECT_LT(estimate_decoder_bytes(Profile::raw, meshes), estimate_decoder_bytes(Profile::min, meshes));
}

TEST(DecoderSize, MirrorsInMinBringTheMatcherOfPatches) {
    const auto added_by_mirrors = [](pk::Stages stages) {
        const size_t before = estimate_decoder_bytes(Profile::min, stages);
        stages.add(pk::MeshStage::mirrors);
        return estimate_decoder_bytes(Profile::min, stages) - before;
    };
    pk::Stages patches;
    patches.add(pk::MeshStage::patches);
    EXPECT_GT(added_by_mirrors({}), 2 * added_by_mirrors(patches));
}

TEST(Identifiers, AreValidAndDistinct) {
    EXPECT_EQ(identifier_prefix("My Hero.v2"), "my_hero_v2");
    EXPECT_EQ(identifier_prefix("3d"), "asset_3d");
    EXPECT_EQ(identifier_prefix("pk"), "asset_pk");
    EXPECT_EQ(identifier_prefix("歩"), "asset");
    ConstantNames names;
    EXPECT_EQ(names.make("A", "rig:Left Hand", 0), "A_RIG_LEFT_HAND");
    EXPECT_EQ(names.make("A", "rig_left_hand_", 1), "A_RIG_LEFT_HAND_1");
    EXPECT_EQ(names.make("A", "3", 2), "A_3");
    EXPECT_EQ(names.make("A", "*/", 3), "A_3_3");
}

}  // namespace
}  // namespace packer

#include "lib/base/text.h"
#include "lib/scene/sampling.h"
#include "tests/import/support.h"

namespace packer {
namespace {

class Bvh : public ImportTest {
protected:
    const std::string sample = read_text(source_path("tests/import/samples/plain.bvh"));
};

TEST_F(Bvh, PositionsReplaceTheOffsetAndRotationsApplyInOrder) {
    const Scene scene = import_text("wave.bvh", sample).scene;
    ASSERT_EQ(scene.nodes.size(), 2);
    EXPECT_EQ(scene.nodes[0].name, "Bassin gelé");
    EXPECT_EQ(scene.nodes[1].name, "rig:Arm");
    EXPECT_EQ(scene.clips.at(0).name, "wave");
    const std::vector<Mat4> world = world_matrices(scene.nodes, sample_pose(scene.nodes, scene.clips[0], 0.5));
    EXPECT_THAT(world[0][3], IsAt(1, 2, 0.5));
    EXPECT_THAT(world[1][3], IsAt(1, 2, 1.5));
}

TEST_F(Bvh, AWrappingAngleKeepsItsQuaternionsClose) {
    const std::vector<double> keys = import_text("a.bvh", sample).scene.clips.at(0).channels.back().values;
    EXPECT_NEAR(keys[1], keys[5], 1e-9);
}

TEST_F(Bvh, EveryFrameFallsAtItsOwnTime) {
    const Scene scene = import_case("loop_mixed_channels_29_97fps.bvh");
    EXPECT_EQ(scene.clips.at(0).channels[0].times.size(), 91);
    EXPECT_DOUBLE_EQ(scene.clips[0].end(), 90 * 0.03336667);
}

TEST_F(Bvh, DisagreementsAreNamed) {
    const auto with = [&](const char* from, const char* to) { return refusal("a.bvh", replaced(sample, from, to)); };
    EXPECT_THAT(with("Frames: 2", "Frames: 3"), HasSubstr(":16: the header says 3 frames, but the data has 2"));
    EXPECT_THAT(with("Frames: 2", "Frames: 1"), HasSubstr("says 1 frame, but the data has 2"));
    EXPECT_THAT(with("Frames: 2", "Frames: 1e30"), HasSubstr("limit"));
    EXPECT_THAT(with(" -179", ""), HasSubstr("than the 5 channels"));
    EXPECT_THAT(with("Time: 0.5", "Time: 0,5"), HasSubstr("comma"));
    EXPECT_THAT(with("Time: 0.5", "Time: 0"), HasSubstr("frame time"));
    EXPECT_THAT(with("1 Yrotation", "2 Yrotation"), HasSubstr("is not a channel"));
    EXPECT_THAT(refusal("a.bvh", sample.substr(0, sample.find("JOINT"))), HasSubstr("ends inside a joint"));
}

TEST_F(Bvh, DepthIsLimited) {
    std::string text = "HIERARCHY\n";
    for (int level = 0; level < 5000; level++) text += "JOINT a {\n";
    EXPECT_THAT(refusal("a.bvh", text), HasSubstr("limit of 4,096 levels"));
}

}  // namespace
}  // namespace packer

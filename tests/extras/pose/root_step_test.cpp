#include "lib/decode/loaded_file.h"
#include "lib/pack/presets.h"
#include "tests/extras/pose/rig.h"

namespace packer {
namespace {

// From second 1 to second 3, the hips go two units forward and make a quarter turn to the left.
class RootStep : public testing::Test {
protected:
    static Bytes pack_stride() {
        Scene scene;
        scene.nodes.emplace_back().name = "hips";
        scene.clips = {
            {"stride",
             {{0, Property::translation, Interpolation::linear, {1, 3}, {0, 1, 0, 0, 1, 2}},
              {0, Property::rotation, Interpolation::linear, {1, 3}, {0, 0, 0, 1, 0, 0.70710678, 0, 0.70710678}}}}};
        AnimOptions options;
        options.error = Length::parse("0.00001");
        options.shell = Length::parse("1");
        return compress_anim(scene, options, {.effort = 0}).bytes;
    }

    pk_transform step(float from, float to, uint32_t flags, pk_playback playback = PK_LOOP) const {
        const pk_root root = {&file_.scene(), 0, {0, 1, 0}, flags};
        pk_transform pose;
        return pk_root_step(&root, file_.scene().items[0].clip, nullptr, from, to, playback, &pose);
    }

private:
    LoadedFile file_{pack_stride()};
};

TEST_F(RootStep, TravelAddsUpAcrossLoopsInBothDirections) {
    expect_same(step(2.5f, 9.5f, 0), placed({0, 0, 7}));
    expect_same(step(1.5f, -2, 0), placed({0, 0, -3.5f}));
    expect_same(step(2.5f, 9.5f, 0, PK_CLAMP), placed({0, 0, 0.5f}));
}

TEST_F(RootStep, SmallStepsMakeTheSameSquareAsLargeOnes) {
    pk_transform place = placed({0, 0, 0});
    for (int frame = 0; frame < 10; frame++) {
        const pk_transform small = step(1 + 0.4f * float(frame), 1.4f + 0.4f * float(frame), PK_ROOT_TURNS);
        pk_apply_step(&place, &small);
    }
    expect_same(place, placed({2, 0, 2}, 180, {0, 1, 0}));
    expect_same(step(1, 5, PK_ROOT_TURNS), place);
}

}  // namespace
}  // namespace packer

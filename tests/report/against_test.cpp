#include "lib/report/compare/against.h"

#include <gtest/gtest.h>

#include "lib/anim/plan_clips.h"
#include "lib/base/error.h"
#include "lib/container/write.h"
#include "lib/mesh/plan_meshes.h"
#include "lib/pack/presets.h"
#include "tests/support/sheets.h"

namespace packer {
namespace {

const Length one_mm{0.001, Length::Unit::metres};

// The first measure that is past the error; nothing if all hold.
std::string broken_measure(const Scene& source, const Bytes& file, const char* error, bool simplified = false) {
    for (const Finding& finding :
         measure_against(source, LoadedFile(file), {Length::parse(error), {}, simplified}).findings) {
        if (!finding.holds) return finding.what;
    }
    return "";
}

Bytes mesh_file(const Scene& scene) { return compress_mesh(scene, {.error = one_mm}, {}).bytes; }

TEST(Against, MeshHoldsItsOwnErrorAndFailsATighterOne) {
    const Scene scene = sheet_scene(7);
    EXPECT_EQ(broken_measure(scene, mesh_file(scene), "1mm"), "");
    EXPECT_EQ(broken_measure(scene, mesh_file(scene), "0.3mm"), "vertices");
}

TEST(Against, LostFaceFailsThoughEveryVertexIsThere) {
    Scene holed = sheet_scene(3);
    Primitive& sheet = holed.meshes[0].primitives[0];
    sheet.indices.erase(sheet.indices.begin() + 16, sheet.indices.begin() + 20);
    sheet.face_sizes.pop_back();
    EXPECT_EQ(broken_measure(sheet_scene(3), mesh_file(holed), "1mm"), "surface");
}

TEST(Against, SimplifiedMeshIsMeasuredByItsSurface) {
    EXPECT_EQ(broken_measure(sheet_scene(20), mesh_file(sheet_scene(10)), "2cm"), "vertices");
    EXPECT_EQ(broken_measure(sheet_scene(20), mesh_file(sheet_scene(10)), "2cm", true), "");
}

TEST(Against, OtherAssetsInTheFileAreLeftOut) {
    Scene both = sheet_scene(3);
    both.meshes.push_back({"other", {rippled_sheet(2)}});
    both.nodes.insert(both.nodes.begin(), {.name = "other", .rest = {Vec3(5)}, .mesh = 1});
    EXPECT_EQ(broken_measure(sheet_scene(3), mesh_file(both), "1mm"), "");
    EXPECT_EQ(broken_measure(both, mesh_file(sheet_scene(3)), "1mm"), "vertices");
}

TEST(Against, ClipsHoldTheirOwnErrorAndFailATighterOne) {
    Scene scene = swinging_sheet_scene(1);
    const Bytes file = compress_anim(scene, {one_mm}, {}).bytes;
    EXPECT_EQ(broken_measure(scene, file, "1mm"), "");
    EXPECT_EQ(broken_measure(scene, file, "0.1mm"), "joints");
    scene.clips[0].name = "renamed";
    EXPECT_THROW(broken_measure(scene, file, "1mm"), Error);
    EXPECT_THROW(broken_measure(sheet_scene(1), file, "1mm"), Error);
}

TEST(Against, WholeAssetIsMeasuredAsItPlays) {
    Scene scene = swinging_sheet_scene(3);
    MeshPlan plan = plan_meshes(scene, {.error = one_mm, .node_rounding = NodeRounding{}}, {});
    plan.items.push_back(plan_clips(scene, scene.nodes, shell_limits(scene, {one_mm, 1, Length{2}}), {}).at(0));
    const LoadedFile written = write_pk(plan.scene, plan.items, {});
    const Bytes file(written.bytes().begin(), written.bytes().end());
    EXPECT_EQ(broken_measure(scene, file, "3mm"), "");
    scene.clips[0].channels[1].values[90] += 0.01;
    EXPECT_EQ(broken_measure(scene, file, "3mm"), "posed");
}

}  // namespace
}  // namespace packer

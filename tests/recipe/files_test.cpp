// Seeds, skeletons and cameras from other files, and automatic skinning.
#include "lib/export/export.h"
#include "lib/scene/sampling.h"
#include "lib/scene/world_space.h"
#include "tests/recipe/cooked.h"
#include "tests/support/places.h"

namespace packer {
namespace {

const std::string arm_skeleton =
    "named skeleton rig { joint upper at 0 * y { joint lower at y { joint tip at 2 * y } } }\n";
const std::string arm_shape = "revolve [(0.2, 0), (0.2, 2)] segments 4; subdivide 3 flat\n";

class RecipeFiles : public testing::Test {
protected:
    // What a recipe makes, with its clips, as a file for another recipe.
    void save(const std::string& name, const std::string& text) {
        const Cooked cooked(text);
        const Scene scene = cooked.unpacked();
        write_files(
            (scene.clips.empty() ? export_file(cooked.file, scene, folder / name) : export_scene(scene, folder / name))
                .files);
    }
    Cooked cook(const std::string& text, Profile profile = Profile::min) {
        return Cooked(text, profile, folder / "test.pkr");
    }

    TemporaryFolder folder;
};

TEST_F(RecipeFiles, ASeedIsWeldedAgainInEveryProfile) {
    save("cube.obj", "mesh a { box; map uv; normals flat }");
    const double volume = volume_of(shape_of("box; subdivide 2"));
    for (const Profile profile : {Profile::min, Profile::raw, Profile::fast}) {
        const Cooked cooked =
            cook(R"(mesh a { seed "cube.obj"; seed "cube.obj" bits 6 drop "uv0"; subdivide 2 })", profile);
        EXPECT_NEAR(volume_of(cooked.mesh().primitives[0]), 2 * volume, 0.2);
        EXPECT_NE(cooked.mesh().primitives[0].find(Semantic::uv), nullptr);
        EXPECT_THAT(cooked.compiled.files, testing::Contains(testing::Property(&Path::filename, "cube.obj")));
    }
}

TEST_F(RecipeFiles, ASeedCanBeAPartAndKeepsItsMaterial) {
    save("two.glb",
         "material red color x\nnamed mesh left { box }\nnamed mesh right { box; translate 5 * x; material red }");
    const Scene scene = cook("material own color z\nmesh a { seed \"two.glb\" part \"r*\" error 0.01 }").unpacked();
    const Primitive& part = scene.meshes[0].primitives[0];
    EXPECT_THAT(box_of(part.positions).low, IsAt(4, -1, -1, 0.01));
    EXPECT_EQ(scene.materials.at(part.material).base_color, Vec4(1, 0, 0, 1));
    EXPECT_THAT(mistake_in(R"(mesh a { seed "two.glb" part "rigt" })", folder / "test.pkr"),
                testing::HasSubstr("did you mean `right`?"));
}

TEST_F(RecipeFiles, AFileOutsideTheFolderNeedsLeave) {
    save("cube.obj", "mesh a { box }");
    const Path inner = folder.write("inner/a.pkr", R"(mesh a { seed "../cube.obj" })");
    EXPECT_THROW(compile_recipe(inner), Error);
    EXPECT_EQ(compile_recipe(inner, {.pack_seed = compress_seed, .allow_outside = true})
                  .scene.meshes[0]
                  .primitives[0]
                  .face_sizes.size(),
              6u);
}

TEST_F(RecipeFiles, AVariantFromAFileFindsItsVerticesInTheCodecsOrder) {
    save("round.obj", "mesh a { box; subdivide 2 }");
    save("bent.obj", "mesh a { box; subdivide 2; rotate 60 * p.y; scale 1.5; normals flat }");
    const Primitive bent =
        cook(R"(mesh a { seed "round.obj" bits 8; variant "bent.obj" error 0.002 })").mesh().primitives[0];
    const Primitive expected = shape_of("box; subdivide 2; rotate 60 * p.y; scale 1.5");
    for (const Vec3& position : bent.positions)
        EXPECT_THAT(expected.positions, testing::Contains(IsWithin(0.002, position)));
    EXPECT_NEAR(volume_of(bent), volume_of(expected), 0.2);
}

double weight_at(const Primitive& shape, size_t vertex, double joint) {
    double weight = 0;
    for (size_t link = 0; link < 4; link++) {
        if (shape.find(Semantic::joints)->row(vertex)[link] == joint)
            weight += shape.find(Semantic::weights)->row(vertex)[link];
    }
    return weight;
}

// The weight of the upper bone, by height.
std::map<float, double> upper_weights(const Primitive& arm) {
    std::map<float, double> weights;
    for (size_t vertex = 0; vertex < arm.positions.size(); vertex++) {
        EXPECT_NEAR(weight_at(arm, vertex, 0) + weight_at(arm, vertex, 1) + weight_at(arm, vertex, 2), 1, 1e-6);
        weights[float(arm.positions[vertex].y)] = weight_at(arm, vertex, 0);
    }
    return weights;
}

TEST(AutomaticSkin, FollowsTheNearestBoneAndBlursAtJoints) {
    std::map<float, double> sharp = upper_weights(shape_of(arm_shape + "skin rig blur 0", arm_skeleton));
    std::map<float, double> soft = upper_weights(shape_of(arm_shape + "skin rig blur 10", arm_skeleton));
    EXPECT_NEAR(sharp[0.25], 1, 1e-3);
    EXPECT_NEAR(sharp[1], 0.5, 1e-3);
    EXPECT_NEAR(sharp[1.75], 0, 1e-3);
    EXPECT_GT(soft[1.25], sharp[1.25] + 0.1);
}

TEST(AutomaticSkin, IsCarriedThroughSubdivision) {
    std::map<float, double> coarse = upper_weights(shape_of(arm_shape + "skin rig", arm_skeleton));
    std::map<float, double> fine = upper_weights(shape_of(arm_shape + "skin rig; subdivide flat", arm_skeleton));
    EXPECT_NEAR(fine[1.125], (coarse[1] + coarse[1.25]) / 2, 0.02);
}

TEST(RecipeClip, MovesBothSidesOfAMirroredJoint) {
    const Scene scene = Cooked(R"(
        skeleton rig { joint hips at y { joint leg at (1, 1, 0) mirrored { joint foot at x } } }
        clip kick of rig length 2 { rotate leg by 45 * t * side around x; translate hips by t * z })")
                            .compiled.scene;
    const std::vector<Mat4> world = world_matrices(scene.nodes, sample_pose(scene.nodes, scene.clips[0], 2));
    EXPECT_THAT(Vec3(world[2][3]), IsAt(1, 1, 1));
    EXPECT_THAT(Vec3(world[4][3]), IsAt(-1, 1, 3));
}

TEST_F(RecipeFiles, AFilesOwnWeightsAreKeptOrComparedWith) {
    save("arm.glb", arm_skeleton + "mesh a {" + arm_shape +
                        "skin rig blur 10 }\nclip bend of rig length 1 { rotate lower by 90 * t around z }");
    const std::string start = "skeleton rig from \"arm.glb\"\nmesh arm { seed \"arm.glb\"; skin rig ";
    const Cooked own = cook(start + "own }");
    EXPECT_EQ(own.compiled.scene.clips.size(), 1u);
    EXPECT_EQ(own.compiled.report.size(), 1u);
    EXPECT_GT(upper_weights(own.mesh().primitives[0]).upper_bound(1.2f)->second, 0.15);

    const auto mean_distance = [&](const std::string& blur) {
        const std::string line = cook(start + blur + "}").compiled.report.at(1);
        EXPECT_THAT(line, testing::StartsWith("arm: in 8 poses, the skin of line 2 is "));
        return std::stod(line.substr(line.find(" is ") + 4));
    };
    EXPECT_LT(mean_distance("blur 10"), mean_distance("blur 0") / 2);
}

TEST_F(RecipeFiles, AnFbxCameraLooksWhereItDidInBlender) {
    const Path model = "/usr/share/assimp/models/FBX/spider.fbx";
    if (!exists(model)) GTEST_SKIP() << "skipped: it needs assimp-testmodels";
    copy_file(model, folder / "spider.fbx");
    pk_camera camera = {};
    pk_sample_camera(cook(R"(camera a from "spider.fbx" part "Camera")").recipe(), 0, &camera);
    EXPECT_THAT(Vec3(glm::make_vec3(camera.position)),
                IsAt(7.4811, 5.3437, 6.5076, 0.002));  // Blender's default camera
    EXPECT_THAT(Vec3(glm::make_vec3(camera.forward)), IsAt(-0.6549, -0.4452, -0.6107, 0.002));
    EXPECT_NEAR(camera.field_of_view, 0.5034, 0.001);
}

TEST_F(RecipeFiles, ACameraFromAFileIsFollowedWithFewKeys) {
    const std::string original =
        "camera a { key 0 at (0, 1, 5) fov 30; key 1 at (4, 2, 1); key 2 at (0, 3, -4) linear; key 3 at (-3, 1, 0) }";
    save("flight.glb", original);
    const Cooked expected(original), imported = cook(R"(camera a from "flight.glb" error 0.01)");
    for (int frame = 0; frame <= 60; frame++) {
        pk_camera a = {}, b = {};
        pk_sample_camera(expected.recipe(), float(frame) / 20, &a);
        pk_sample_camera(imported.recipe(), float(frame) / 20, &b);
        EXPECT_LT(glm::distance(glm::make_vec3(a.position), glm::make_vec3(b.position)), 0.011);
        EXPECT_LT(glm::distance(glm::make_vec3(a.forward), glm::make_vec3(b.forward)), 0.0011);
        EXPECT_NEAR(a.field_of_view, b.field_of_view, 1e-4);
    }
    EXPECT_LT(imported.file.bytes().size(), 600u);
}

}  // namespace
}  // namespace packer

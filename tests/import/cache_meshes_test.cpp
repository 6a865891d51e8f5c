#include "lib/scene/world_space.h"
#include "tests/import/cache_support.h"
#include "tests/import/fbx_support.h"

namespace packer {
namespace {

class CachedMeshes : public CacheTest {
protected:
    Imported with_frames(const std::vector<Places>& frames) { return with_cache("a.pc2", pc2_of(frames)); }

    std::vector<std::string> warnings_if_changed(const Mat3& change) {
        Places frame = strip;
        for (Vec3& place : frame) place = change * place;
        return with_frames({frame}).warnings;
    }

    const Places triangle = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
};

TEST_F(CachedMeshes, NoPointsAreSetWithoutACache) {
    EXPECT_THAT(first_primitive(import_file(mesh).scene).cache_points, IsEmpty());
}

TEST_F(CachedMeshes, ObjVerticesCountAsTheyWereSaved) {
    mesh = folder.write(
        "a.obj", obj_of(strip, "vt 0 0\nvt 1 1\no a\nf 2/1 3/1 4/1\nf 2/2 4/2 5/2\ng more\nf 3 4 5\no b\nf 5 8 6\n"));
    const Scene scene = with_frames(rising(strip, 2)).scene;
    const std::vector<Channel>& channels = scene.clips.at(0).channels;
    ASSERT_EQ(channels.size(), 2);
    EXPECT_EQ(channels[0].width(), 4 * 3);
    EXPECT_EQ(channels[1].width(), 3 * 3);
    expect_shifted(scene, 1, {0, 0, 1});
}

TEST_F(CachedMeshes, AnotherCountIsRefusedWithBoth) {
    const std::string message = cache_refusal("a.pc2", pc2_of({triangle}));
    EXPECT_THAT(message, HasSubstr("a.pc2: its first frame has 3 vertices"));
    EXPECT_THAT(message, HasSubstr("strip.obj has 8"));
}

TEST_F(CachedMeshes, ACacheOfOneObjectMovesThatAlone) {
    const std::string two = obj_of(strip, strip_faces) + "o flag\n" + obj_of(triangle, "f 9 10 11\n");
    mesh = folder.write("a.obj", two);
    const Imported imported = with_frames(rising(triangle, 2));
    EXPECT_THAT(imported.scene.clips.at(0).channels, ElementsAre(testing::Field(&Channel::node, 1)));
    EXPECT_THAT(first_primitive(imported.scene).cache_points, IsEmpty());
    EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("\"flag\", and moves no other")));
    expect_shifted(imported.scene, 1, {0, 0, 1});
    folder.write("a.obj", two + "o twin\n" + obj_of(triangle, "f 12 13 14\n"));
    EXPECT_THAT(cache_refusal(folder / "a.pc2"), HasSubstr("\"flag\" or of \"twin\""));
}

TEST_F(CachedMeshes, VerticesShareAPointOnlyIfTheyNeverPart) {
    const Places rest = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    mesh = folder.write("a.obj", obj_of(rest, "f 1 2 3\nf 4 6 5\n"));
    std::vector<Places> frames = rising(rest, 3);
    frames[1][4].x = 0.5;
    const Scene scene = with_frames(frames).scene;
    EXPECT_THAT(first_primitive(scene).cache_points, ElementsAre(0, 1, 2, 1, 3, 4));
    EXPECT_THAT(corners_at(scene, 0, 1).back(), IsAt(0.5, 1, 1));
}

TEST_F(CachedMeshes, FramesAreConvertedAsTheMeshIs) {
    options = {.scale = 2, .up = UpAxis::z, .left_handed = true, .fps = 1};
    const Imported imported = with_frames({strip, moved(strip, {1, 2, 3})});
    expect_shifted(imported.scene, 1, {2, 6, 4});
    EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(CachedMeshes, FbxControlPointsFollowTheFilesAxesUnitAndGeometricTransform) {
    FbxText fbx{.settings = "UnitScaleFactor=1; UpAxis=2; FrontAxis=1; FrontAxisSign=-1"};
    const int geometry = fbx.add(
        "Geometry", "", "Mesh", fbx.model("a", "Lcl Translation=0,0,7; GeometricScaling=2,2,2"), "",
        fbx_array("Vertices", {5, 5, 5, 0, 0, 0, 1, 0, 0, 0, 1, 0}) + fbx_array("PolygonVertexIndex", {3, 1, -3}));
    fbx.connect(geometry, fbx.model("b"));
    mesh = folder.write("a.fbx", fbx.text());
    const Imported imported = with_frames(rising({{5, 5, 5}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, 2));
    EXPECT_THAT(imported.warnings, IsEmpty());
    EXPECT_THAT(corners_at(imported.scene, 0, 1),
                ElementsAre(IsAt(0, 0.02, -0.02), IsAt(0, 0.02, 0), IsAt(0.02, 0.02, 0)));
    EXPECT_THAT(corners_at(imported.scene, 1, 1),
                ElementsAre(IsAt(0, 0.01, -0.01), IsAt(0, 0.01, 0), IsAt(0.01, 0.01, 0)));
}

TEST_F(CachedMeshes, ASkinAndMorphTargetsGiveWayAndAreNamed) {
    mesh = source_path("tests/import/samples/rigs.dae");
    const Imported imported = with_frames({triangle, moved(triangle, {0, 0, 1})});
    const Scene& scene = imported.scene;
    EXPECT_THAT(imported.not_stored, Contains("the skin of a mesh that a cache moves"));
    EXPECT_THAT(imported.not_stored, Contains("the morph targets of a mesh that a cache moves"));
    EXPECT_THAT(scene.skins, IsEmpty());
    EXPECT_THAT(scene.meshes.at(0).targets, IsEmpty());
    EXPECT_THAT(first_primitive(scene).attributes, IsEmpty());
    for (const Clip& clip : scene.clips)
        EXPECT_EQ(std::ranges::count(clip.channels, Property::weights, &Channel::property), 0);
    ASSERT_EQ(scene.clips.back().channels.size(), 2) << "two nodes show the mesh";
    EXPECT_THAT(corners_at(scene, scene.clips.back().channels[1].node, 1),
                ElementsAre(IsAt(0, 0, 2), IsAt(2, 0, 2), IsAt(0, 2, 2)));
}

TEST_F(CachedMeshes, AMeshThatLosesItsSkinStaysWhereItWasSeen) {
    folder.write("a.bin", floats_of({triangle}) + binary({1.0f, 0.0f, 0.0f, 0.0f}) + binary({1.0f, 0.0f, 0.0f, 0.0f}) +
                              binary({1.0f, 0.0f, 0.0f, 0.0f}) + std::string(12, '\0'));
    mesh = folder.write("a.gltf", R"({"asset":{"version":"2.0"},"buffers":[{"uri":"a.bin","byteLength":96}],
        "bufferViews":[{"buffer":0,"byteLength":96}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
                     {"bufferView":0,"byteOffset":36,"componentType":5126,"count":3,"type":"VEC4"},
                     {"bufferView":0,"byteOffset":84,"componentType":5121,"count":3,"type":"VEC4"}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"WEIGHTS_0":1,"JOINTS_0":2}}]}],"skins":[{"joints":[1]}],
        "nodes":[{"mesh":0,"skin":0,"translation":[9,0,0]},{"translation":[0,3,0]}],"scenes":[{"nodes":[0,1]}]})");
    const Scene scene = with_frames(rising(triangle, 2)).scene;
    EXPECT_THAT(place_in_world(scene).at(0).primitive.positions,
                ElementsAre(IsAt(0, 3, 0), IsAt(1, 3, 0), IsAt(0, 4, 0)));
    expect_shifted(scene, 1, {0, 0, 1});
}

TEST_F(CachedMeshes, AGltfMeshTakesItsOwnVerticesOrItsDistinctPositions) {
    const Places split = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    folder.write("a.bin", floats_of({split}));
    mesh = folder.write("a.gltf", R"({"asset":{"version":"2.0"},"buffers":[{"uri":"a.bin","byteLength":72}],
        "bufferViews":[{"buffer":0,"byteLength":72}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":6,"type":"VEC3"}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]})");
    for (const Places& listed : {split, Places{split[0], split[1], split[2], split[4]}}) {
        const Scene scene = with_frames(rising(listed, 2)).scene;
        EXPECT_THAT(first_primitive(scene).cache_points, ElementsAre(0, 1, 2, 1, 3, 2));
        expect_shifted(scene, 1, {0, 0, 1});
    }
    EXPECT_THAT(cache_refusal("a.pc2", pc2_of({triangle})), HasSubstr("has 6, at 4 places"));
}

TEST_F(CachedMeshes, AFirstFrameInOtherAxesOrUnitsIsNamed) {
    const Mat3 z_up(Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(0, -1, 0)), mirror(Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, -1));
    EXPECT_THAT(warnings_if_changed(z_up),
                ElementsAre(HasSubstr("(x, -z, y) for the mesh's (x, y, z), as if it had Z up")));
    EXPECT_THAT(warnings_if_changed(mirror),
                ElementsAre(HasSubstr("(x, y, -z) for the mesh's (x, y, z), which is mirrored")));
    EXPECT_THAT(warnings_if_changed(Mat3(100)), ElementsAre(HasSubstr("mesh in another unit: it is 100 times")));
    EXPECT_THAT(warnings_if_changed(glm::mat3_cast(glm::angleAxis(0.4, Vec3(0, 1, 0))) * 1.2), IsEmpty());
    EXPECT_THAT(warnings_if_changed(Mat3(0)), IsEmpty());
}

TEST_F(CachedMeshes, AFirstFrameInAnotherOrderIsNamed) {
    constexpr int count = 60;
    Places ribbon, shuffled;
    std::string faces;
    for (int vertex = 0; vertex < count; vertex++) ribbon.emplace_back(vertex, vertex % 2, 0);
    for (int vertex = 0; vertex < count; vertex++) shuffled.push_back(ribbon[vertex * 23 % count]);
    for (int vertex = 3; vertex <= count; vertex++)
        faces += fmt::format("f {} {} {}\n", vertex - 2, vertex - 1, vertex);
    mesh = folder.write("a.obj", obj_of(ribbon, faces));
    EXPECT_THAT(with_frames({shuffled}).warnings, ElementsAre(HasSubstr("in another order")));
}

}  // namespace
}  // namespace packer

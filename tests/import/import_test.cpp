#include "lib/scene/sampling.h"
#include "tests/import/support.h"

namespace packer {
namespace {

using Import = ImportTest;

TEST_F(Import, AFileThatIsNoModelGetsItsCause) {
    EXPECT_THAT(refusal(folder / "gone.obj"), HasSubstr("gone.obj: cannot read"));
    EXPECT_THAT(refusal("a.fbx", "\n"), HasSubstr("a.fbx: it is empty"));
    EXPECT_THAT(refusal("a.docx", "words"), HasSubstr("format is unknown"));
    EXPECT_THAT(refusal("a.obj", binary<uint8_t>({100, 134, 0, 0, 1})), HasSubstr("binary data"));
    for (const char* name : {"a.glb", "a.obj", "a.fbx"}) {
        EXPECT_THAT(refusal(name, "version https://git-lfs.github.com/spec/v1\nsize 1\n"), HasSubstr("Git LFS"));
    }
}

TEST_F(Import, FolderWalksTakeOnlyModels) {
    for (const char* name : {"a.GLB", "a.Obj", "a.fbx", "a.dae", "a.3ds"}) EXPECT_TRUE(is_importable(name)) << name;
    for (const char* name : {"a.mtl", "a.bin", "a.png", "a.xml", "a"}) EXPECT_FALSE(is_importable(name)) << name;
}

class References : public ImportTest {
protected:
    Imported import_with_image(const std::string& reference, const ImportOptions& options = {}) const {
        folder.write("in/a.mtl", "newmtl m\nmap_Kd " + reference + "\n");
        return import_text("in/a.obj", "mtllib a.mtl\nusemtl m\n" + std::string(obj_triangle), options);
    }
};

TEST_F(References, FromAnotherMachineAreFoundNearby) {
    folder.write("in/maps/wood.png", "pixels");
    for (const char* reference : {"Maps\\WOOD.PNG", "C:\\work\\maps\\wood.png", "maps/../maps/wood.png"}) {
        EXPECT_EQ(text_of(import_with_image(reference).scene.images.at(0).data), "pixels") << reference;
    }
}

TEST_F(References, StayInTheInputsFolderUnlessAllowed) {
    const Path secret = folder.write("in2/secret.png", "secret");
    folder.write("in/keep", "");
    std::filesystem::create_symlink(secret, folder / "in/link.png");
    std::filesystem::create_directory_symlink(folder / "in2", folder / "in/maps");
    for (const std::string& reference : {secret.string(), {"../in2/secret.png"}, {"link.png"}, {"maps/secret.png"}}) {
        const Imported fenced = import_with_image(reference);
        EXPECT_THAT(fenced.scene.images.at(0).data, IsEmpty()) << reference;
        EXPECT_THAT(fenced.warnings, ElementsAre(HasSubstr("--allow-outside")));
        EXPECT_EQ(text_of(import_with_image(reference, {.allow_outside = true}).scene.images.at(0).data), "secret");
    }
    EXPECT_THAT(refusal("in/a.gltf", R"({"asset":{"version":"2.0"},"buffers":[{"uri":"%2E%2E/in2/secret.png"}],
        "bufferViews":[{"buffer":0,"byteLength":6}],"images":[{"bufferView":0}],"textures":[{"source":0}],
        "materials":[{"normalTexture":{"index":0}}]})"),
                HasSubstr("outside the input's folder"));
}

TEST_F(References, ThatExistAreNeverSwappedForANamesake) {
    const Path real = folder.write("maps/wood.png", "real");
    folder.write("in/wood.png", "namesake");
    folder.write("in/maps/wood.png", "namesake");
    for (const std::string& reference : {real.string(), {"../maps/wood.png"}, {"..\\Maps\\WOOD.png"}}) {
        const Imported fenced = import_with_image(reference);
        EXPECT_THAT(fenced.scene.images.at(0).data, IsEmpty()) << reference;
        EXPECT_THAT(fenced.warnings, ElementsAre(HasSubstr("--allow-outside")));
        EXPECT_EQ(text_of(import_with_image(reference, {.allow_outside = true}).scene.images.at(0).data), "real");
    }
}

TEST_F(References, AreReadWhereTheyWereChecked) {
    folder.write("wood.png", "secret");
    folder.write("in/wood.png", "pixels");
    folder.write("in/a/b/keep", "");
    std::filesystem::create_directory_symlink("a/b", folder / "in/deep");
    EXPECT_EQ(text_of(import_with_image("deep/../../wood.png").scene.images.at(0).data), "pixels");
}

TEST_F(References, ToAMissingLibraryAreAWarning) {
    const Imported imported = import_text("a.obj", "mtllib gone.mtl\nusemtl m\n" + std::string(obj_triangle));
    EXPECT_THAT(imported.warnings, ElementsAre(HasSubstr("\"gone.mtl\" is missing")));
    EXPECT_EQ(imported.scene.materials.at(0).name, "m");
}

using Axes = ImportTest;

TEST_F(Axes, ScaleUpAxisAndHandednessMoveVertices) {
    const auto convert = [&](const ImportOptions& options) {
        return import_text("a.obj", "v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3\n", options).scene;
    };
    const Scene scaled = convert({.unit = 0.01, .scale = 0.01});
    EXPECT_THAT(first_primitive(scaled).positions[0], IsAt(0.01, 0.02, 0.03));
    EXPECT_EQ(scaled.unit, 1);
    EXPECT_EQ(convert({}).unit, std::nullopt);
    EXPECT_THAT(first_primitive(convert({.up = UpAxis::z})).positions[0], IsAt(1, 3, -2));
    EXPECT_THAT(first_primitive(convert({.up = UpAxis::x})).positions[0], IsAt(-2, 1, 3));
    const Scene mirrored = convert({.left_handed = true});
    EXPECT_THAT(first_primitive(mirrored).positions[0], IsAt(1, 2, -3));
    EXPECT_THAT(first_primitive(mirrored).indices, ElementsAre(0, 2, 1));
}

TEST_F(Axes, ASkinnedPoseIsTheSameInTheNewAxes) {
    const Path path = source_path("tests/cases/skin_eight_weights_no_bind_matrices.gltf");
    const auto posed_vertex = [](const Scene& scene) {
        const std::vector<Mat4> world = world_matrices(scene.nodes, sample_pose(scene.nodes, scene.clips.at(0), 0.4));
        const Skin& skin = scene.skins.at(0);
        return transform_point(world[skin.joints[3]] * skin.inverse_binds[3], first_primitive(scene).positions[20]);
    };
    const Vec3 before = posed_vertex(import_file(path).scene);
    const Scene converted = import_file(path, {.scale = 3, .up = UpAxis::z, .left_handed = true}).scene;
    EXPECT_THAT(posed_vertex(converted), IsAt(3 * before.x, 3 * before.z, 3 * before.y));
}

TEST_F(Axes, ACameraKeepsItsAim) {
    const Scene scene = import_file(source_path("tests/import/samples/features.gltf"), {.up = UpAxis::z}).scene;
    const auto camera =
        std::ranges::find_if(scene.nodes, [](const Node& node) { return node.gltf.starts_with("{\"camera"); });
    EXPECT_THAT(-world_matrices(scene.nodes).at(camera - scene.nodes.begin())[2], IsAt(0, -1, 0));
}

}  // namespace
}  // namespace packer

#include <cstdlib>

#include "lib/base/text.h"
#include "lib/import/common/child_process.h"
#include "tests/import/support.h"

namespace packer {
namespace {

using LongTail = ImportTest;

TEST_F(LongTail, TheJointsOfASkinKeepACommonRoot) {
    const Scene scene = import_file(test_model("X/anim_test.x")).scene;
    EXPECT_EQ(std::ranges::count(scene.nodes, -1, &Node::parent), 1);
}

TEST_F(LongTail, Md2FramesBecomeMorphTargetsAndClips) {
    const Scene scene = import_file(test_model("MD2/sydney.md2")).scene;
    EXPECT_EQ(scene.meshes.at(0).targets.size(), 197);
    EXPECT_EQ(scene.clips.at(1).name, "run");
    EXPECT_DOUBLE_EQ(scene.clips[1].end(), 0.5);
}

TEST_F(LongTail, FilesBesideTheInputAreReadOnlyInsideItsFolder) {
    const Bytes animation = read_file(test_model("3D/box_a.3d"));
    const Path input = folder.write("in/box_d.3d", text_of(read_file(test_model("3D/box_d.3d"))));
    std::filesystem::create_symlink(folder.write("box_a.3d", text_of(animation)), folder / "in/box_a.3d");
    EXPECT_THAT(refusal(input), HasSubstr("outside the input's folder"));
    EXPECT_THAT(import_file(input, {.allow_outside = true}).files, Contains(folder / "in/box_a.3d"));
}

TEST_F(LongTail, WhatAnImporterPassesOverIsNamed) {
    for (const auto& [name, loss] : {std::pair("glTF/CesiumMilkTruck/CesiumMilkTruck.gltf", "animation clips"),
                                     {"IQM/mrfixit.iqm", "skins"},
                                     {"3D/box_d.3d", "frames after the first"},
                                     {"LWO/LWO2/Subdivision.lwo", "subdivision"},
                                     {"LWO/LWO2/MappingModes/earth_spherical_x.lwo", "projection"},
                                     {"X3D/HelloX3dTrademark.x3d", "OrientationInterpolator"}}) {
        EXPECT_THAT(import_file(test_model(name)).not_stored, Contains(HasSubstr(loss))) << name;
    }
    const std::string still = read_text(test_model("OpenGEX/Example.ogex"));
    const std::string track = "Track (target = %move) {Time {Key {float {0}}} Value {Key {float {0}}}}";
    const std::string moving = replaced(still, "\tTransform\n", "Animation\n{" + track + "}\nTransform\n");
    EXPECT_THAT(import_text("a.ogex", moving).not_stored, Contains("animation clips"));
    const std::string off = "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2";
    EXPECT_THAT(import_text("a.off", off + " 255 0 0\n").not_stored, Contains("the colours of faces"));
    EXPECT_THAT(import_text("a.off", off + "\n").not_stored, IsEmpty());
    const std::string dxf = "0 SECTION 2 ENTITIES 0 CIRCLE 40 1 0 LINE 10 0 20 0 30 0 11 1 21 0 31 0 0 ENDSEC 0 EOF ";
    EXPECT_THAT(import_text("a.dxf", replaced(dxf, " ", "\n")).not_stored, Contains("the DXF entities \"CIRCLE\""));
}

TEST_F(LongTail, ColorsAreLinearAndNoModelIsWhollyInvisible) {
    const Imported colored = import_text("a.off", "COFF\n1 1 0\n0 0 0 255 51 0 255\n1 0\n");
    EXPECT_THAT(colors_of(colored), AreNear({1, 0.0331, 0, 1}));
    EXPECT_THAT(colors_of(import_file(test_model("BLEND/BlenderDefault_250.blend"))).at(0), DoubleNear(1, 1e-9));
    const Imported clear = import_text("a.ac", R"(AC3Db
MATERIAL "m" rgb 1 0 0 amb 0 0 0 emis 0 0 0 spec 0 0 0 shi 0 trans 1
OBJECT poly
numvert 3
0 0 0
1 0 0
0 1 0
numsurf 1
SURF 0x0
mat 0
refs 3
0 0 0
1 0 0
2 0 0
kids 0
)");
    EXPECT_EQ(clear.scene.materials.at(0).base_color, Vec4(1, 0, 0, 1));
    EXPECT_THAT(clear.warnings, ElementsAre(HasSubstr("opacity of 0")));
}

TEST_F(LongTail, OurOwnFormatsGetTheirReadersWhateverTheirNames) {
    const auto expect_same = [&](const Path& model, const Path& name, const std::string& before = "") {
        const Imported expected = import_file(model);
        const Imported found = import_text(name, before + std::string(text_of(read_file(model))));
        EXPECT_EQ(found.scene.meshes, expected.scene.meshes) << model;
        EXPECT_EQ(found.not_stored, expected.not_stored) << model;
    };
    expect_same(source_path("tests/import/samples/plain.dae"), "a.xml");
    expect_same(source_path("tests/import/samples/pivots.fbx"), "a", "; saved by hand\n");
    expect_same(test_model("Collada/cube_UTF16LE.dae"), "a.xml");
    expect_same(test_model("3MF/box.3mf"), "a");
    expect_same(test_model("STL/Spider_binary.stl"), "a");
}

TEST_F(LongTail, KeysAndMetadataAreKept) {
    const Scene scene = import_text("a.x", R"(xof 0303txt 0032
        Frame a { Frame b { } }
        AnimationSet slide { Animation { { b } AnimationKey { 2; 2; 25; 3; 5.0,0.0,0.0;;, 0; 3; 0.0,0.0,0.0;;; } } }
        )")
                            .scene;
    const Channel& channel = scene.clips.at(0).channels.at(0);
    EXPECT_EQ(scene.nodes.at(channel.node).name, "b");
    EXPECT_THAT(channel.times, ElementsAre(0, 1));
    EXPECT_THAT(channel.values, AreNear({0, 0, 0, 5, 0, 0}));
    EXPECT_THAT(import_file(test_model("MDL/MDL (HL1)/man.mdl")).scene.nodes,
                Contains(testing::Field(&Node::extras, HasSubstr("FramesPerSecond"))));
}

TEST_F(LongTail, DamageIsAnError) {
    EXPECT_THAT(refusal("a.md2", "IDP2"), HasSubstr("a.md2: Assimp"));
    EXPECT_THAT(refusal(test_model("invalid/OutOfMemory.off")), HasSubstr("OutOfMemory.off: Assimp"));
}

template <class Read>
Scene call_lambda(Source& /*source*/) {
    return Read()();
}

template <class Read>
std::string failure_of_child(Read /*lambda*/) {
    try {
        Source source("a.3ds", {});
        read_in_child<call_lambda<Read>>("Library", {.processor_seconds = 1, .memory = 64 << 20}, source);
    } catch (const Error& error) {
        return error.what();
    }
    return "it finished";
}

TEST(ChildProcess, ACrashIsAnError) {
    EXPECT_THAT(failure_of_child([]() -> Scene { std::abort(); }), HasSubstr("Library crashed"));
    EXPECT_THAT(failure_of_child([]() -> Scene { std::_Exit(0); }), HasSubstr("Library crashed"));
}

TEST(ChildProcess, AHangIsAnError) {
    const auto spin = [] {
        for (volatile bool stuck = true; stuck;) {
        }
        return Scene();
    };
    EXPECT_THAT(failure_of_child(spin), HasSubstr("Library did not finish in 1 s"));
}

TEST(ChildProcess, MemoryIsLimited) {
    const auto hoard = [] { return Scene{.name = std::string(256 << 20, 'a')}; };
    // A sanitizer ends the process where plain code throws.
    EXPECT_THAT(failure_of_child(hoard), testing::AnyOf(HasSubstr("ran out of memory"), HasSubstr("crashed")));
}

}  // namespace
}  // namespace packer

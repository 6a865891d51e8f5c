#include <gmock/gmock.h>

#include "packer_world.h"
#include "tests/pack/creature.h"

namespace packer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Scene painted_sheet(uint32_t side) {
    Scene scene = sheet_scene(side);
    scene.images = {{"paint", {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n', 1, 2, 3}}};
    scene.materials = {{.name = "painted", .textures = {{.image = 0}}}};
    scene.meshes[0].primitives[0].material = 0;
    return scene;
}

TEST(Sharing, AnImageAndAMaterialAreStoredOnce) {
    const TemporaryFolder folder;
    const Scene decoded =
        PackRun({save(painted_sheet(2), folder / "a.glb"), save(painted_sheet(3), folder / "b.glb")}, {}).decoded;
    EXPECT_EQ(decoded.images.size(), 1u);
    EXPECT_EQ(decoded.materials.size(), 1u);
    ASSERT_EQ(decoded.meshes.size(), 2u);
    EXPECT_EQ(decoded.meshes[1].primitives[0].material, 0);
}

TEST(Sharing, AMeshInTwoFilesIsStoredOnceAndShownTwice) {
    const TemporaryFolder folder;
    Scene moved = sheet_scene(6);
    moved.nodes[0].rest.translation.y = 0.5;
    const Scene decoded = PackRun({save(sheet_scene(6), folder / "a.glb"), save(moved, folder / "b.glb")}, {}).decoded;
    EXPECT_EQ(decoded.meshes.size(), 1u);
    ASSERT_EQ(decoded.nodes.size(), 2u);
    EXPECT_EQ(decoded.nodes[1].rest.translation.y, 0.5);
}

TEST(Sharing, CopiesOfACharacterPoolTheirClips) {
    const TemporaryFolder folder;
    Scene other = worm(0);
    other.clips = {wriggle("dance", 7, 4)};
    const Scene decoded = PackRun({save(worm(0), folder / "a.glb"), save(other, folder / "b.glb")}, {}).decoded;
    EXPECT_EQ(decoded.nodes.size(), other.nodes.size());
    EXPECT_EQ(decoded.meshes.size(), 1u);
    EXPECT_THAT(listed_names(decoded.clips), ElementsAre("crawl", "swell", "dance"));
}

TEST(Sharing, DifferentCharactersKeepTheirOwnNodesAndClips) {
    const TemporaryFolder folder;
    const Scene decoded =
        PackRun({save(worm(0), folder / "a.glb"), save(swinging_sheet_scene(3), folder / "b.glb")}, {}).decoded;
    ASSERT_EQ(decoded.nodes.size(), 8u);
    ASSERT_EQ(decoded.clips.size(), 3u);
    for (const Channel& channel : decoded.clips[2].channels) EXPECT_GE(channel.node, 6);
}

TEST(Sharing, AModelWithoutNodesIsStillShownBesideOneWithThem) {
    const TemporaryFolder folder;
    const Path triangle = folder.write("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const Scene decoded = PackRun({triangle, save(sheet_scene(2), folder / "b.glb")}, {}).decoded;
    EXPECT_EQ(triangle_count(decoded), 9u);
    EXPECT_THAT(listed_names(decoded.meshes), ElementsAre("triangle", "ripples"));
}

TEST(Finding, ItemsAreFoundByTheNameOfTheirInput) {
    const TemporaryFolder folder;
    Scene longer = worm(1);
    longer.nodes[1].rest.translation.x = 0.4;
    const PackRun run({save(worm(0), folder / "red/worm.glb"), save(longer, folder / "blue/worm.glb"),
                       save(sheet_scene(2), folder / "rug.glb"), save(sheet_scene(2), folder / "mat.glb"),
                       save(sheet_scene(3), folder / "rugged.glb")},
                      {});
    const LoadedFile file(run.packed.file.bytes);
    const auto find = [&](pk_kind kind, const char* name) { return pk_find_item(&file.scene(), kind, name); };
    EXPECT_THAT(listed_names(run.decoded.inputs), ElementsAre("red/worm", "blue/worm", "rug", "mat", "rugged"));
    EXPECT_EQ(find(PK_CLIP, "red/worm/swell"), find(PK_CLIP, "swell"));
    EXPECT_EQ(find(PK_CLIP, "blue/worm/swell"), find(PK_CLIP, "swell") + 2);
    EXPECT_EQ(file.scene().items[find(PK_MESH, "rug")].mesh->primitives[0].face_count, 8u);
    EXPECT_EQ(file.scene().items[find(PK_MESH, "rugged")].mesh->primitives[0].face_count, 18u);
    EXPECT_EQ(find(PK_MESH, "mat"), find(PK_MESH, "rug"));
    EXPECT_EQ(find(PK_CLIP, "rug"), -1);
    EXPECT_EQ(find(PK_MESH, "rug/swell"), -1);
}

TEST(Finding, InputsAreNotListedWithoutNames) {
    const TemporaryFolder folder;
    const std::vector paths = {save(sheet_scene(2), folder / "a.glb"), save(sheet_scene(3), folder / "b.glb")};
    EXPECT_TRUE(PackRun(paths, {{"--drop", "names"}}).decoded.inputs.empty());
    EXPECT_TRUE(PackRun(paths, {{"--without", "inputs"}}).decoded.inputs.empty());
}

TEST(Sharing, AWorldFindsItsOwnItemsBehindAnotherRecipe) {
    const TemporaryFolder folder;
    const Path first = folder.write("a.pkr", "material red color x\nmesh a { box; material red }");
    const Path second = folder.write("b.pkr", R"(
        texture grit color 1
        material glow transparent
        mesh tree { box }
        mesh lawn { quad; scatter tree density 1 }
        terrain land { height 0; patterns grit; scatter tree density 0.01 }
        particles sparks material glow)");
    const LoadedFile file(PackRun({first, second}, {}).packed.file.bytes);
    const pk_item* items = file.scene().items;
    uint32_t count = 0;
    EXPECT_EQ(pk_scatters(items[3].recipe, &count)->item, 2u);
    EXPECT_EQ(pk_terrain_of(items[4].recipe)->patterns, 1);
    EXPECT_EQ(pk_terrain_of(items[4].recipe)->scatters->item, 2u);
    EXPECT_EQ(pk_emitter_of(items[5].recipe).material, 1);
    ASSERT_EQ(file.scene().node_count, 2u);
    EXPECT_EQ(file.scene().nodes[1].item, 3);
}

TEST(Manifest, AnInputOverridesTheCommandLineWhichOverridesTheTop) {
    const TemporaryFolder folder;
    save(sheet_scene(2), folder / "a.glb");
    save(sheet_scene(3), folder / "sub folder/b.glb");
    const Path manifest =
        folder.write("game.toml",
                     "bits = 4\nprofile = 'raw'\ndrop = ['normal']\n[[input]]\npath = 'a.glb'\n[[input]]\npath = 'sub "
                     "folder\\b.glb'\nerror = '2mm'\nname = 'floor'\n");
    const PackRun run({manifest}, {{"--error", "1cm"}});
    EXPECT_EQ(run.packed.encoding.profile, Profile::raw);
    EXPECT_DOUBLE_EQ(run.packed.file.assets.at(0).error_asked, 0.01);
    EXPECT_DOUBLE_EQ(run.packed.file.assets.at(1).error_asked, 0.002);
    EXPECT_EQ(run.decoded.meshes.at(1).name, "floor");
    EXPECT_EQ(run.decoded.meshes[0].primitives[0].find(Semantic::normal), nullptr);
}

TEST(Manifest, GivesTheSameBytesHoweverItWasSaved) {
    const TemporaryFolder folder;
    save(sheet_scene(2), folder / "caf\xc3\xa9.glb");
    const auto bytes = [&](const std::string& name, const std::string& text) {
        return PackRun({folder.write(name, text)}, {}).packed.file.bytes;
    };
    const Bytes clean = bytes("a.toml", "error = 0.01\n[[input]]\npath = 'caf\xc3\xa9.glb'\n");
    EXPECT_EQ(bytes("b.TOML",
                    "\xef\xbb\xbf"
                    "error\t=\t1e-2\r\n\r\n[[input]]\r\npath = 'caf\xc3\xa9.glb'"),
              clean);
    EXPECT_EQ(bytes("c.toml", "error = 0.01\rinput = ['caf\xe9.glb']\r"), clean);
}

TEST(Manifest, AMistakeIsNamedWithItsPlace) {
    const TemporaryFolder folder;
    save(sheet_scene(2), folder / "outside.glb");
    save(sheet_scene(2), folder / "game/a.glb");
    const auto refusal = [&](const std::string& text) { return refusal_of({folder.write("game/m.toml", text)}); };
    EXPECT_THAT(refusal("input = ['a.glb']\neror = 1\n"), HasSubstr("m.toml:2:8: eror: no such option"));
    EXPECT_THAT(refusal("[[input]]\npath = 'a.glb'\nerror = '1,5mm'\n"),
                HasSubstr("m.toml:3:9: error: '1,5mm' is not a length"));
    EXPECT_THAT(refusal("bits = 8\nerror = 1\ninput = 'a.glb'\n"), HasSubstr("excludes bits"));
    EXPECT_THAT(refusal("error = \n"), HasSubstr("m.toml:1:"));
    EXPECT_THAT(refusal("error = 1\n"), HasSubstr("no [[input]]"));
    EXPECT_THAT(refusal("input = ['../outside.glb']\n"), HasSubstr("--allow-outside"));
    EXPECT_THAT(refusal("input = ['a.glb']\nweight = { dragon = 2 }\n"), HasSubstr("matches nothing"));
}

}  // namespace
}  // namespace packer

// pk_write_glb as a game calls it. tests/export has glTF's rules.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "lib/decode/cache_player.h"
#include "lib/export/gltf.h"
#include "lib/pixels/image_files.h"
#include "packer_glb.h"
#include "tests/pack/creature.h"
#include "tests/support/as_unpacked.h"

namespace packer {
namespace {

struct Written {
    pk_need need;
    Bytes kept;
    pk_glb glb = {};

    explicit Written(const LoadedFile& file, const pk_glb_options& options = {}, uint8_t filling = 0)
        : need(pk_glb_need(&file.file(), &file.scene(), &options)), kept(need.kept, filling) {
        Bytes scratch(need.scratch, filling);
        const pk_memory memory = {kept.data(), kept.size(), scratch.data(), scratch.size()};
        const pk_status status = pk_write_glb(&file.file(), &file.scene(), &options, &memory, &glb);
        if (status != PK_OK) throw Error(pk_status_text(status));
    }

    Bytes bytes() const { return {glb.bytes, glb.bytes + glb.size}; }
    nlohmann::json json() const { return nlohmann::json::parse(chunks_of({glb.bytes, glb.size}).json); }
    Scene scene() const {
        const TemporaryFolder folder;
        return import_file(folder.write("a.glb", text_of(bytes()))).scene;
    }
};

LoadedFile golden(const std::string& name) { return LoadedFile(read_file(source_path("tests/golden") / name)); }

LoadedFile packed(const Scene& scene, const Layer& settings) {
    const TemporaryFolder folder;
    return LoadedFile(PackRun({save(scene, folder / "a.glb")}, settings).packed.file.bytes);
}

Scene painted_sheet(int side) {
    Scene scene = sheet_scene(2);
    Bytes values;
    for (int at = 0; at < side * side * 3; at++) values.push_back(uint8_t(at / 3 % side * 40 + 60 * (at % 3)));
    scene.images = {{"paint", encode_png(values, side, side, 3)}};
    scene.materials = {{.textures = {{.image = 0}}}};
    scene.meshes[0].primitives[0].material = 0;
    return scene;
}

TEST(WriteGlb, EveryGoldenFileIsValidWhateverTheMemoryHeld) {
    const TemporaryFolder folder;
    for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/golden"))) {
        if (entry.path().extension() != ".pk") continue;
        const LoadedFile file(read_file(entry.path()));
        std::vector<pk_glb_image> images(file.scene().image_count);
        const Bytes dot = encode_png(Bytes{1, 2, 3}, 1, 1, 3);
        for (size_t image = 0; image < images.size(); image++) {
            if (unpack_image(file, uint32_t(image)).stored_apart) images[image] = {dot.data(), dot.size()};
        }
        const Bytes bytes = Written(file, {images.data()}).bytes();
        EXPECT_TRUE(bytes == Written(file, {images.data()}, 0xa5).bytes()) << entry.path();
        folder.write(entry.path().stem().string() + ".glb", text_of(bytes));
    }
    expect_valid_gltf_in(folder);
}

TEST(WriteGlb, AClipHoldsAtRestWhatItsRivalsMove) {
    const auto slide = [](int node) {
        return Channel{node, Property::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 0}};
    };
    Scene scene = sheet_scene(1);
    scene.nodes = {{.name = "hips", .mesh = 0}, {.name = "arm", .mesh = 0}, {.name = "leg", .mesh = 0}};
    scene.nodes.push_back({.name = "door", .mesh = 0});
    scene.nodes[2].rest.translation = {0, -2, 0};
    scene.clips = {{"wave", {slide(0), slide(1)}}, {"kick", {slide(0), slide(2)}}, {"open", {slide(3)}}};
    const LoadedFile file = packed(scene, {});
    const auto moved_nodes = [](const Clip& clip) {
        std::vector<int> nodes;
        for (const Channel& channel : clip.channels) nodes.push_back(channel.node);
        return nodes;
    };
    const Scene whole = Written(file).scene(), sparse = Written(file, {.sparse_clips = 1}).scene();
    EXPECT_THAT(moved_nodes(whole.clips[0]), testing::UnorderedElementsAre(0, 1, 2));
    EXPECT_THAT(moved_nodes(whole.clips[1]), testing::UnorderedElementsAre(0, 1, 2));
    EXPECT_THAT(moved_nodes(whole.clips[2]), testing::ElementsAre(3));
    EXPECT_THAT(moved_nodes(sparse.clips[0]), testing::UnorderedElementsAre(0, 1));
    for (const Channel& channel : whole.clips[0].channels) {
        if (channel.node != 2) continue;
        EXPECT_THAT(channel.values, testing::Pointwise(testing::DoubleNear(1e-3), {0.0, -2.0, 0.0}));
    }
}

TEST(WriteGlb, RefusesTooLittleMemoryAndASceneThatIsNotLoaded) {
    const LoadedFile file = golden("robot-fast.pk");
    const pk_need need = pk_glb_need(&file.file(), &file.scene(), nullptr);
    Bytes block(need.kept + need.scratch), headings(file.file().scene_need.kept + file.file().scene_need.scratch);
    pk_glb glb;
    const auto write = [&](const pk_scene* scene, size_t size) {
        const pk_memory memory = {block.data(), size};
        return pk_write_glb(&file.file(), scene, nullptr, &memory, &glb);
    };
    EXPECT_EQ(write(&file.scene(), block.size() - 1), PK_OUT_OF_MEMORY);
    ASSERT_EQ(write(&file.scene(), block.size()), PK_OK);
    EXPECT_LE(glb.bytes + glb.size, block.data() + need.kept);

    const pk_memory memory = {headings.data(), headings.size()};
    const pk_scene* partial = nullptr;
    ASSERT_EQ(pk_load_scene(&file.file(), &memory, &partial), PK_OK);
    EXPECT_EQ(write(partial, block.size()), PK_BAD_ARGUMENT);
}

// The larger one takes several of PNG's blocks.
TEST(WriteGlb, TexelsBecomeAPngOfTheSamePixels) {
    for (const int side : {4, 160}) {
        const LoadedFile file = packed(painted_sheet(side), {{"--images", "texels"}});
        const Bytes stored = unpack_image(file, 0).data, png = Written(file).scene().images.at(0).data;
        ASSERT_EQ(image_type(stored).format, PK_TEXELS);
        EXPECT_EQ(image_type(png).format, PK_PNG);
        EXPECT_TRUE(decode_image(png).value().rgba == decode_image(stored).value().rgba);
    }
}

TEST(WriteGlb, TheCallerMayGiveAnImageOrAPathToIt) {
    const LoadedFile file = packed(painted_sheet(4), {});
    const Bytes other = encode_png(Bytes{1, 2, 3}, 1, 1, 3), unknown(16);
    const pk_glb_image given = {other.data(), other.size()}, path = {nullptr, 0, "maps/é #1.png"},
                       foreign = {unknown.data(), unknown.size()};
    EXPECT_EQ(Written(file, {&given}).scene().images.at(0).data, other);
    EXPECT_EQ(Written(file, {&path}).json()["images"][0]["uri"], "maps/%C3%A9%20%231.png");

    const Written without(file, {&foreign});
    EXPECT_FALSE(without.json().contains("textures"));
    ASSERT_GE(without.glb.note_count, 1u);
    EXPECT_EQ(without.glb.notes[0].change, PK_GLB_IMAGE_LEFT_OUT);
    EXPECT_STREQ(without.glb.notes[0].name, "paint");
}

TEST(WriteGlb, NoNodeShowsACoarserLevel) {
    const LoadedFile file = golden("levels-min.pk");
    const Written written(file);
    const nlohmann::json json = written.json();
    size_t levels = 0;
    for (uint32_t item = 0; item < file.scene().item_count; item++) {
        const int32_t level = pk_coarser_level(&file.file(), &file.scene(), item).item;
        if (level < 0) continue;
        levels++;
        EXPECT_EQ(json["meshes"].at(written.glb.meshes[level]).value("name", ""), file.scene().items[level].name);
        for (const nlohmann::json& node : json["nodes"]) EXPECT_NE(node.value("mesh", -1), written.glb.meshes[level]);
    }
    EXPECT_GT(levels, 0u);
}

TEST(WriteGlb, ACacheThatTheCallerPlaysGetsNoTargets) {
    const LoadedFile file = golden("flag-raw.pk");
    const uint8_t played = 1;
    const Written baked(file), plain(file, {nullptr, &played});
    EXPECT_EQ(baked.scene().meshes.at(0).targets.size(), list_cache(file, 0).frames);
    EXPECT_THAT(plain.scene().meshes.at(0).targets, testing::IsEmpty());
    EXPECT_LT(plain.need.kept, baked.need.kept);
}

TEST(WriteGlb, AFarMeshKeepsItsDigitsAndItsNodeItsPlace) {
    Scene scene = sheet_scene(2);
    const Vec3 far(6378137.125, -4000000.0625, 0);
    for (Vec3& position : scene.meshes[0].primitives[0].positions) position += far;
    scene.nodes[0].rest.translation = {0, 0, 5};
    const TemporaryFolder folder;
    const Scene back =
        Written(LoadedFile(PackRun({save(scene, folder / "a.obj")}, {{"--error", "1e-4"}}).packed.file.bytes)).scene();
    const Instance shown = instances_of(back).at(0);
    double nearest = INFINITY;
    for (const Vec3& position : back.meshes[0].primitives[0].positions) {
        nearest = std::min(nearest, glm::distance(transform_point(shown.world, position),
                                                  scene.meshes[0].primitives[0].positions[3] + Vec3(0, 0, 5)));
    }
    EXPECT_LE(nearest, 1e-4);

    const Scene direct = import_file(save(scene, folder / "a.glb")).scene;
    EXPECT_EQ(direct.nodes.at(0).rest.translation, Vec3(0, 0, 5));
    EXPECT_LT(glm::distance(direct.nodes.at(1).rest.translation, far), 2);
}

}  // namespace
}  // namespace packer

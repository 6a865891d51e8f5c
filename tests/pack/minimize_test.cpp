#include <gmock/gmock.h>

#include "lib/decode/stage_list.h"
#include "lib/embed/specialise.h"
#include "tests/pack/creature.h"
#include "tests/support/random_mesh.h"

namespace packer {
namespace {

const Layer least_total = {{"--minimize", "total"}};

Layer with_least_total(Layer settings) {
    settings.push_back(least_total.front());
    return settings;
}

pk::Stages stages_in(const PackRun& run) { return stages_of(open_file(run.packed.file.bytes)); }

size_t total_of(const PackRun& run) { return total_size(run.packed.file.bytes).sum(); }

Scene ring_scene(uint32_t side) {
    MeshDice dice(1);
    return {.meshes = {{"", {lumpy_ring(dice, side, side)}}}};
}

Path save_recipe(const std::string& text, const Path& path) {
    write_files({{path, Bytes(text.begin(), text.end())}});
    return path;
}

TEST(MinimizeTotal, ASmallMeshDoesWithoutTheHeavyDecoder) {
    const TemporaryFolder folder;
    const Path path = save(sheet_scene(3), folder / "sheet.glb");
    const PackRun smallest_data({path}, {}), smallest_total({path}, least_total);
    EXPECT_EQ(smallest_total.packed.encoding.profile, Profile::raw);
    EXPECT_LT(total_size(smallest_total.packed.file.bytes).sum(), total_size(smallest_data.packed.file.bytes).sum());
}

TEST(MinimizeTotal, SeedsDoWithoutTheStagesThatDoNotPay) {
    const TemporaryFolder folder;
    save(sheet_scene(2), folder / "sheet.glb");
    const Path path = save_recipe(R"(mesh m { seed "sheet.glb" bits 8 drop "uv0"; subdivide })", folder / "m.pkr");
    const PackRun plain({path}, {{"--profile", "raw"}}), least({path}, least_total);
    EXPECT_TRUE(stages_in(plain).has(pk::MeshStage::quads));
    EXPECT_FALSE(stages_in(least).has(pk::MeshStage::quads));
    EXPECT_LT(total_of(least), total_of(plain));
}

TEST(MinimizeTotal, TheModelOfRawIsTakenOnlyWhereItSavesItsCodeAndForSeedsToo) {
    const TemporaryFolder folder;
    const Path path = save_recipe(R"(mesh m { seed "ring.obj" bits 8 })", folder / "m.pkr");
    const auto pack_ring = [&](uint32_t side, const std::string& more_stages) {
        save(ring_scene(side), folder / "ring.obj");
        return PackRun({path},
                       with_least_total({{"--without", "patches,instances,subdivision,anchors" + more_stages}}));
    };
    const PackRun modelled = pack_ring(130, ""), plain = pack_ring(130, ",modelled-meshes");
    EXPECT_TRUE(stages_in(modelled).has(pk::MeshStage::modelled_meshes));
    EXPECT_FALSE(stages_in(plain).has(pk::MeshStage::modelled_meshes));
    EXPECT_LT(total_of(modelled), total_of(plain));
    EXPECT_FALSE(stages_in(pack_ring(8, "")).has(pk::MeshStage::modelled_meshes));
}

TEST(MinimizeTotal, ClipsOfRawAreFittedWhereThatPays) {
    const TemporaryFolder folder;
    Scene scene = worm_take("first", 0);
    const Layer settings = {{"--error", "0.002"}, {"--without", "curve-keys"}};
    const PackRun few({save(scene, folder / "few.glb")}, with_least_total(settings));
    EXPECT_FALSE(stages_in(few).has(pk::ClipStage::wavelet));

    for (Channel& channel : scene.clips[0].channels) {
        channel.times.clear(), channel.values.clear();
        for (int key = 0; key <= 1500; key++) {
            const double time = channel.times.emplace_back(key / 120.0);
            const Quat turn(Vec3(std::sin(time), std::sin(1.3 * time + channel.node), std::cos(0.7 * time)) / 2.0);
            channel.values.insert(channel.values.end(), {turn.x, turn.y, turn.z, turn.w});
        }
    }
    const PackRun many({save(scene, folder / "many.glb")}, with_least_total(settings));
    EXPECT_EQ(many.packed.encoding.profile, Profile::raw);
    EXPECT_TRUE(stages_in(many).has(pk::ClipStage::wavelet));
    EXPECT_LE(many.packed.file.assets[0].error_reached, 0.002);
}

TEST(MinimizeTotal, RemeshingNeverAddsToIt) {
    const TemporaryFolder folder;
    const Path path = save(ring_scene(16), folder / "ring.obj");
    for (const char* error : {"0.2%", "3%"}) {
        const Layer settings = {{"--error", error}, {"--keep", "position"}, least_total.front()};
        Layer remeshing = settings;
        remeshing.push_back({"--remesh", "true"});
        EXPECT_LE(total_of(PackRun({path}, remeshing)), total_of(PackRun({path}, settings))) << error;
    }
}

TEST(MinimizeTotal, ABudgetBelowTheDecoderOfMinWeighsStagesAtTheErrorThatFits) {
    const TemporaryFolder folder;
    Scene scene = ring_scene(12);
    Primitive& rings = scene.meshes[0].primitives[0];
    const Primitive ring = rings;
    for (const Vec3& position : ring.positions) rings.positions.emplace_back(-position.y, position.x, position.z);
    for (const uint32_t index : ring.indices) rings.indices.push_back(index + uint32_t(ring.positions.size()));
    rings.face_sizes.insert(rings.face_sizes.end(), ring.face_sizes.begin(), ring.face_sizes.end());
    const Path path = save(scene, folder / "rings.glb");
    const PackRun run({path}, with_least_total({{"--budget", "2600"}, {"--keep", "position"}, {"--effort", "1"}}));
    EXPECT_LE(run.packed.total->sum(), 2600u);
    EXPECT_TRUE(stages_in(run).has(pk::MeshStage::patches));
}

TEST(MinimizeTotal, ReportsWhatEmbedDoesInEitherProfile) {
    const TemporaryFolder folder;
    const Path path = save_recipe("mesh m { box; subdivide }", folder / "m.pkr");
    for (const char* profile : {"min", "raw"}) {
        const PackRun run({path}, {{"--profile", profile}});
        EXPECT_EQ(total_of(run), estimate_embedded_size(LoadedFile(run.packed.file.bytes)).size.sum());
    }
}

}  // namespace
}  // namespace packer

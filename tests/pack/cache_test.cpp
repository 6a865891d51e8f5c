#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "lib/base/parallel.h"
#include "lib/decode/cache_player.h"
#include "lib/import/import.h"
#include "tests/pack/creature.h"
#include "tests/pack/posing.h"
#include "tests/support/as_unpacked.h"

namespace packer {
namespace {

using testing::HasSubstr;

// A mesh as an OBJ file, with a PC2 file of where `place` puts each vertex at each frame, at 30 a second.
struct Baked {
    using Place = std::function<Vec3(size_t vertex, const Vec3& rest, double time)>;

    TemporaryFolder folder;
    std::vector<Vec3> rest;
    std::vector<std::vector<Vec3>> frames;

    Baked(std::vector<Vec3> points, const std::string& faces, int frame_count, const Place& place)
        : rest(std::move(points)), frames(frame_count) {
        std::string text;
        for (const Vec3& point : rest) text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
        folder.write("mesh.obj", text + faces);
        std::ofstream file(folder / "mesh.pc2", std::ios::binary);
        const auto put = [&](auto value) { file.write(reinterpret_cast<const char*>(&value), sizeof value); };
        file.write("POINTCACHE2", 12);
        put(1), put(int(rest.size())), put(0.0f), put(1.0f), put(frame_count);
        for (int frame = 0; frame < frame_count; frame++) {
            for (size_t vertex = 0; vertex < rest.size(); vertex++)
                put(glm::vec3(frames[frame].emplace_back(glm::vec3(place(vertex, rest[vertex], frame / 30.0)))));
        }
    }

    Layer with_cache(Layer settings) const {
        settings.insert(settings.begin(), {{"--cache", (folder / "mesh.pc2").string()}, {"--fps", "30"}});
        return settings;
    }
    PackRun pack(const Layer& settings) const { return {{folder / "mesh.obj"}, with_cache(settings)}; }
    std::string refusal(const Layer& settings) const { return refusal_of({folder / "mesh.obj"}, with_cache(settings)); }
};

// A sheet of 8 by 8 quads. `before_half` is put between its halves.
Baked baked_sheet(int frame_count, const Baked::Place& place, const std::string& before_half = "") {
    const Primitive sheet = rippled_sheet(8);
    std::string faces;
    for (size_t corner = 0; corner < sheet.indices.size(); corner++) {
        if (2 * corner == sheet.indices.size()) faces += before_half;
        faces += fmt::format("{}{}{}", corner % 4 ? " " : "f ", sheet.indices[corner] + 1, corner % 4 == 3 ? "\n" : "");
    }
    return {sheet.positions, faces, frame_count, place};
}

// Each vertex has a swing of its own, so neither joints nor a few modes can follow.
Vec3 flutter(size_t vertex, const Vec3& rest, double time) {
    const double own = double(vertex);
    return rest + Vec3(0, 0.1 * std::sin(4 * rest.x + 5 * time), 0) +
           0.02 * glm::sin(Vec3(own, 2 * own, 3 * own) + time * (Vec3(9, 14, 23) + std::fmod(own * 7.3, 40)));
}

Vec3 swell(size_t /*vertex*/, const Vec3& rest, double time) {
    return rest + 0.2 * std::sin(7 * time) * glm::sin(9.0 * rest + 13 * rest.z) +
           0.1 * std::cos(11 * time * time) * glm::cos(17 * rest.x + 5.0 * rest);
}

Vec3 bend(size_t /*vertex*/, const Vec3& rest, double time) {
    const Vec3 hinge(0.5, 0, 0), turned = hinge + Quat(Vec3(0.3, 0, 1) * std::sin(4 * time)) * (rest - hinge);
    return glm::mix(rest, turned, std::clamp(2 * rest.x - 0.5, 0.0, 1.0)) + Vec3(time, 0, 0);
}

// A row of tetrahedra that share corners at rest, and then fly apart.
Baked baked_shards(size_t count) {
    std::vector<Vec3> points;
    std::string faces;
    for (size_t shard = 0; shard < count; shard++) {
        const double x = double(shard);
        points.insert(points.end(), {{x, 0, 0}, {x + 1, 0, 0}, {x + 0.5, 1, std::sin(x)}, {x + 0.3, 0, 1.5}});
        faces += "f {0} {2} {1}\nf {0} {1} {3}\nf {1} {2} {3}\nf {2} {0} {3}\n";
        faces = fmt::format(fmt::runtime(faces), 4 * shard + 1, 4 * shard + 2, 4 * shard + 3, 4 * shard + 4);
    }
    return {points, faces, 40, [](size_t vertex, const Vec3& rest, double time) {
                const size_t shard = vertex / 4;
                const Vec3 way = glm::sin(Vec3(1, 2, 3) * double(shard + 1)), middle(double(shard) + 0.5, 0, 0);
                return middle + Quat(3 * time * way) * (rest - middle) + way * time - Vec3(0, time * time, 0);
            }};
}

// The farthest that a point of either is from the nearest of the other.
double gap_of_points(const std::vector<Vec3>& ours, const std::vector<Vec3>& theirs) {
    double worst = 0;
    for (const auto& [from, to] : {std::pair(&ours, &theirs), {&theirs, &ours}}) {
        for (const Vec3& point : *from) {
            double nearest = INFINITY;
            for (const Vec3& other : *to) nearest = std::min(nearest, glm::distance(point, other));
            worst = std::max(worst, nearest);
        }
    }
    return worst;
}

std::vector<Vec3> all_shown(const Scene& scene, const Clip& clip = {}, double time = 0) {
    std::vector<Vec3> all;
    for (const std::vector<Vec3>& own : shown_vertices(scene, clip, time))
        all.insert(all.end(), own.begin(), own.end());
    return all;
}

struct Playing {
    LoadedFile file;
    CachePlayer player;

    explicit Playing(const PackRun& run) : file(run.packed.file.bytes), player(file, 0) {}

    const pk_clip* clip() const { return file.scene().items[player.takes()[0].clip].clip; }
    ListedCache listed() const { return list_cache(file, 0); }

    std::vector<Vec3> at(double time, pk_playback playback = PK_CLAMP,
                         std::vector<glm::vec3>* normals = nullptr) const {
        std::vector<glm::vec3> positions(player.get().vertex_count);
        if (normals) normals->resize(positions.size());
        pk_play(&player.get(), clip(), float(time), playback, &positions[0].x, normals ? &(*normals)[0].x : nullptr);
        return {positions.begin(), positions.end()};
    }
};

// As the player gives it, and as `unpack` does.
void expect_frames_within(const Baked& baked, const PackRun& run, double error) {
    const Playing playing(run);
    const Scene unpacked = AsUnpacked(playing.file).scene;
    ASSERT_EQ(unpacked.clips.size(), 1u);
    EXPECT_LE(gap_of_points(baked.rest, all_shown(unpacked)), error);
    for (size_t frame = 0; frame < baked.frames.size(); frame += 3) {
        const float time = float(frame) / 30;
        EXPECT_LE(gap_of_points(baked.frames[frame], playing.at(time)), error) << frame;
        EXPECT_LE(gap_of_points(baked.frames[frame], all_shown(unpacked, unpacked.clips[0], time)), error) << frame;
    }
}

TEST(PackedCaches, ClothIsPredictedWithinTheErrorInEveryProfile) {
    const Baked baked = baked_sheet(20, flutter);
    for (const auto& [profile, error] : {std::pair("min", 1e-3), {"raw", 1e-5}, {"fast", 1e-3}, {"fast", 2e-5}}) {
        const PackRun run =
            baked.pack({{"--profile", profile}, {"--error", fmt::format("{}", error)}, {"--effort", "1"}});
        EXPECT_EQ(Playing(run).listed().coding(), "predicted");
        expect_frames_within(baked, run, error);
    }
}

TEST(PackedCaches, TwoShapesThatBlendTakeAFewModes) {
    const Baked baked = baked_sheet(60, swell);
    const PackRun run = baked.pack({{"--error", "1mm"}, {"--without", "skins"}});
    EXPECT_THAT(Playing(run).listed().modes, testing::AnyOf(2u, 3u));
    EXPECT_THAT(run.notes.warnings, testing::Contains(HasSubstr("taken to be in metres")));
    expect_frames_within(baked, run, 1e-3);
}

TEST(PackedCaches, RigidPiecesThatTouchAtRestBecomeJoints) {
    const Baked baked = baked_shards(6);
    const PackRun run = baked.pack({{"--error", "0.002"}});
    EXPECT_EQ(Playing(run).listed().coding(), "6 joints");
    expect_frames_within(baked, run, 0.002);
}

TEST(PackedCaches, PointsThatMeetAtRestStillPart) {
    const Baked baked = baked_shards(4);
    for (const char* profile : {"min", "fast"}) {
        const PackRun run = baked.pack({{"--error", "0.3"}, {"--without", "skins"}, {"--profile", profile}});
        EXPECT_EQ(Playing(run).player.get().vertex_count, 16u);
        expect_frames_within(baked, run, 0.3);
    }
}

TEST(PackedCaches, ObjectsAndMaterialsThatShareABorderStayClosed) {
    for (const char* divider : {"o other\n", "usemtl other\n"}) {
        const Baked baked = baked_sheet(10, flutter, divider);
        const Playing playing(baked.pack({{"--error", "0.005"}}));
        std::set<std::array<double, 3>> distinct;
        for (const Vec3& point : playing.at(0.21)) distinct.insert({point.x, point.y, point.z});
        EXPECT_EQ(playing.player.get().vertex_count, baked.rest.size() + 9);
        EXPECT_EQ(distinct.size(), baked.rest.size());
    }
}

TEST(PackedCaches, AnyTimeGivesTheSameWhateverWasPlayedBefore) {
    const PackRun run =
        baked_sheet(150, flutter).pack({{"--error", "0.002"}, {"--profile", "fast"}, {"--without", "skins"}});
    const Playing playing(run);
    for (const double time : {4.9, 0.01, 1.66, 1.68, 1.65, 3.34, 3.3, -1.0, 9.0, 2.5})
        EXPECT_EQ(playing.at(time), Playing(run).at(time)) << time;
    EXPECT_LT(gap_of_points(playing.at(0.5 + playing.clip()->end, PK_LOOP), playing.at(0.5)), 1e-5);
    EXPECT_LT(glm::distance(playing.at(1.05)[7], (playing.at(31 / 30.0)[7] + playing.at(32 / 30.0)[7]) / 2.0), 1e-5);
}

TEST(PackedCaches, ThePlayersMemoryDoesNotGrowWithTheFrames) {
    const auto memory_for = [](int frames) {
        const Baked baked = baked_sheet(frames, swell);
        return double(Playing(baked.pack({{"--error", "0.002"}, {"--without", "skins"}})).player.kept_bytes());
    };
    constexpr double tables = 16 * 5000;  // more frames pay for more of them
    EXPECT_LT(memory_for(400), memory_for(40) + tables);
}

TEST(PackedCaches, NormalsFollowTheFacesAndKeepCreases) {
    const Baked::Place roll = [](size_t, const Vec3& rest, double time) { return Quat(Vec3(3 * time, 0, 0)) * rest; };
    const std::vector<Vec3> roof = {{0, 0, 0}, {0, 0, 1}, {1, 1, 1}, {1, 1, 0}, {2, 0, 0}, {2, 0, 1}};
    const std::string creased = "vn -1 1 0\nvn 1 1 0\nf 1//1 2//1 3//1 4//1\nf 4//2 3//2 6//2 5//2\n";
    const std::string seamed = "vt 0 0\nvt 1 1\nf 1/1 2/1 3/1 4/1\nf 4/2 3/2 6/2 5/2\n";
    for (const auto& [faces, upright] : {std::pair(creased, 0), {seamed, 4}}) {
        std::vector<glm::vec3> normals;
        Playing(Baked(roof, faces, 16, roll).pack({{"--error", "0.001"}})).at(0.5, PK_CLAMP, &normals);
        const auto count_along = [&](const Vec3& way) {
            const Vec3 turned = roll(0, glm::normalize(way), 0.5);
            return std::ranges::count_if(normals,
                                         [&](const Vec3& normal) { return glm::distance(normal, turned) < 0.01; });
        };
        EXPECT_EQ(count_along({0, 1, 0}), upright);
        EXPECT_EQ(count_along({-1, 1, 0}), 4 - upright / 2);
        EXPECT_EQ(count_along({1, 1, 0}), 4 - upright / 2);
    }
}

TEST(PackedCaches, MorphsUnderASkinHoldBetweenTheirKeysToo) {
    const TemporaryFolder folder;
    const Path path = save(worm(2), folder / "worm.glb");
    const Scene source = import_file(path).scene;
    const PackRun run({path, save(sheet_scene(2), folder / "still.glb")}, {{"--as-cache", "true"}, {"--error", "2mm"}});
    EXPECT_EQ(run.packed.file.assets[0].caches.size(), 1u);
    const Playing playing(run);
    for (const double time : {0.0, 0.2, 0.37, 0.81, 1.0})
        EXPECT_LE(gap_of_points(all_shown(source, source.clips[1], time), playing.at(time)), 2e-3) << time;
}

TEST(PackedCaches, TwoNodesOfOneMeshUnpackEachWithItsOwnFrames) {
    const TemporaryFolder folder;
    Scene scene = worm(2, 3);
    scene.nodes.back().skin = -1;
    std::erase_if(scene.meshes[0].primitives[0].attributes, [](const Attribute& attribute) {
        return attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights;
    });
    scene.nodes.push_back({.name = "twin", .rest = {Vec3(0, 0, 3)}, .mesh = 0});
    scene.clips[1].channels.push_back({6, Property::weights, Interpolation::linear, {0, 1}, {1, -1}});
    const Path path = save(scene, folder / "worm.glb");
    const Scene source = import_file(path).scene;
    const Scene unpacked =
        AsUnpacked(Playing(PackRun({path}, {{"--as-cache", "true"}, {"--error", "2mm"}})).file).scene;
    for (const double time : {0.0, 0.37, 1.0}) {
        EXPECT_LE(
            gap_of_points(all_shown(source, source.clips[1], time), all_shown(unpacked, unpacked.clips.at(1), time)),
            2e-3);
    }
}

TEST(PackedCaches, ALongOneUnpacksInProportionToItsFrames) {
    const Baked baked({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, "f 1 2 3\n", 600, flutter);
    const AsUnpacked unpacked(Playing(baked.pack({{"--error", "0.002"}, {"--without", "skins"}})).file);
    EXPECT_LT(unpacked.size, 600u * 400);
    const Scene& read = unpacked.scene;
    EXPECT_LE(gap_of_points(baked.frames[450], all_shown(read, read.clips.at(0), 15)), 0.002);
}

TEST(PackedCaches, WhatTheyDoNotKeepIsNamed) {
    const TemporaryFolder folder;
    Scene scene = worm(2, 2);
    scene.meshes[0].targets.push_back({"smile"});
    scene.meshes[0]
        .primitives[0]
        .attributes.emplace_back(Attribute(scene.meshes[0].primitives[0].attributes.back()))
        .target = 1;
    scene.clips[1].channels.back().values = {0, 0, 1, 0, 0.2, 0};
    EXPECT_THAT(
        PackRun({save(scene, folder / "worm.glb")}, {{"--as-cache", "true"}}).notes.not_stored,
        testing::IsSupersetOf({"1 morph target that no clip drives", "normals in a cache, which follow its faces"}));
}

TEST(PackedCaches, ABudgetCountsThem) {
    const PackRun run = baked_sheet(20, flutter).pack({{"--budget", "1500"}, {"--without", "skins"}});
    EXPECT_THAT(run.size(), testing::AllOf(testing::Le(1500u), testing::Ge(1450u)));
}

TEST(PackedCaches, ThreadsChangeNoByte) {
    const Baked baked = baked_sheet(70, swell);
    std::vector<Bytes> files;
    for (const unsigned jobs : {1, 3})
        with_jobs(jobs, [&] { files.push_back(baked.pack({{"--profile", "fast"}}).packed.file.bytes); });
    EXPECT_EQ(files[0], files[1]);
}

TEST(PackedCaches, WhatCannotBeDoneIsNamed) {
    const Baked baked = baked_sheet(5, [](size_t, const Vec3& rest, double time) { return rest + 1e5 * time; });
    EXPECT_THAT(baked.refusal({{"--error", "0.001"}}), HasSubstr("32-bit floats cannot hold its cache"));
    EXPECT_THAT(baked.refusal({{"--lods", "1"}}), HasSubstr("excludes --remesh, --simplify and --lods"));
    EXPECT_THAT(baked.refusal({{"--without", "caches"}}), HasSubstr("needs the stage caches"));
    EXPECT_THAT(refusal_of({baked.folder / "mesh.obj"}, {{"--bones", "2"}}), HasSubstr("need moving vertices"));
    EXPECT_EQ(baked.refusal({}), "");
}

TEST(PackedBones, GiveAPlainSkinWithinTheErrorOfTheCache) {
    const Baked baked = baked_sheet(20, bend);
    const PackRun run = baked.pack({{"--bones", "3"}, {"--error", "0.004"}, {"--effort", "3"}});
    EXPECT_EQ(cache_count(LoadedFile(run.packed.file.bytes)), 0u);
    EXPECT_LE(run.decoded.skins.at(0).joints.size(), 3u);
    EXPECT_THAT(run.notes.remarks, testing::Contains(HasSubstr("joints reach")));
    double worst = 0;
    for (size_t frame = 0; frame < baked.frames.size(); frame++)
        worst = std::max(worst, gap_of_points(baked.frames[frame],
                                              all_shown(run.decoded, run.decoded.clips.at(0), double(frame) / 30)));
    EXPECT_LE(worst, 0.004);
    EXPECT_GE(run.packed.file.assets[0].error_reached + 1e-5, worst);
}

TEST(PackedBones, EachNodeThatShowsAMeshGetsItsOwn) {
    const TemporaryFolder folder;
    Scene scene = sheet_scene(2);
    scene.nodes.push_back({.name = "other", .rest = {Vec3(3, 0, 0)}, .mesh = 0});
    scene.meshes[0].targets = {{"rise"}};
    scene.meshes[0].primitives[0].attributes.push_back({Semantic::position, 3, std::vector(27, 0.5), 0, 0});
    scene.clips = {{"rise", {{0, Property::weights, Interpolation::linear, {0, 1}, {0, 1}}}}};
    const PackRun run({save(scene, folder / "two.glb")}, {{"--bones", "2"}, {"--error", "1mm"}});
    EXPECT_LE(
        gap_of_points(all_shown(scene, scene.clips[0], 0.6), all_shown(run.decoded, run.decoded.clips.at(0), 0.6)),
        1e-3);
}

TEST(PackedBones, TooFewSayWhatTheyReach) {
    EXPECT_THAT(baked_sheet(10, bend).refusal({{"--bones", "1"}, {"--error", "0.004"}}),
                testing::ContainsRegex("1 joint reaches 0\\.[0-9]+, which is over the error of 0.004"));
}

}  // namespace
}  // namespace packer

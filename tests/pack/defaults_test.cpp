// With no option, nothing is refused and nothing looks wrong.
#include <gmock/gmock.h>

#include "lib/pack/presets.h"
#include "tests/pack/creature.h"
#include "tests/pack/posing.h"

namespace packer {
namespace {

Path fault_path(const std::string& name) { return source_path("tests/faults/" + name); }
Scene fault_scene(const std::string& name) { return import_file(fault_path(name)).scene; }

Scene through_mesh(const Scene& source, const MeshOptions& options = {}) {
    return unpack(LoadedFile(compress_mesh(source, options, {.effort = 0}).bytes));
}

// Calls `visit` with each vertex of the source's only primitive, and the decoded one that is nearest to it.
template <class Visit>
void for_each_pair(const Scene& source, const Scene& decoded, Semantic semantic, Visit visit) {
    const Primitive &ours = source.meshes[0].primitives[0], &theirs = decoded.meshes[0].primitives[0];
    for (size_t vertex = 0; vertex < ours.positions.size(); vertex++) {
        const auto away = [&](const Vec3& other) { return glm::distance(other, ours.positions[vertex]); };
        const size_t other = size_t(std::ranges::min_element(theirs.positions, {}, away) - theirs.positions.begin());
        visit(ours.find(semantic)->row(vertex), theirs.find(semantic)->row(other));
    }
}

Mesh panel(const Vec2& low, const Vec2& high, double depth, bool faces_back = false) {
    Primitive quad{
        {{low, depth}, {high.x, low.y, depth}, {high, depth}, {low.x, high.y, depth}}, {}, {0, 1, 2, 0, 2, 3}, {3, 3}};
    if (faces_back) std::ranges::reverse(quad.indices);
    return {"", {quad}};
}

TEST(Defaults, AwkwardClipsPack) {
    for (const char* name : {"half_turns.gltf", "grows_from_nothing.glb", "starts_at_ten_hours.glb",
                             "hidden_far_away.glb", "long_drive.glb"}) {
        const PackRun run({fault_path(name)}, {});
        EXPECT_LE(shown_gap(fault_scene(name), run.decoded), 0.003) << name;
        EXPECT_NO_THROW(compress_anim(fault_scene(name), {}, {.effort = 0})) << name;
    }
}

TEST(Defaults, AnErrorThatTheUserNamedDoesNotGiveWayToFloats) {
    EXPECT_THAT(refusal_of({fault_path("long_drive.glb")}, {{"--error", "1e-7"}}), testing::HasSubstr("floats"));
}

TEST(Defaults, TheErrorIsOfThePosedSize) {
    EXPECT_NEAR(PackRun({fault_path("quantised_skin.gltf")}, {}).packed.file.assets[0].error_asked, 0.0005, 1e-6);
    const Scene scaled = fault_scene("scaled_skin_a.gltf");
    for (const Length error : {Length{0.001}, Length{0.05, Length::Unit::percent}}) {
        const double gap = shown_gap(scaled, through_mesh(scaled, {.error = error}));
        EXPECT_LE(gap, 0.001);
        EXPECT_GT(gap, 0.0003);
    }
}

TEST(Defaults, LayersKeepAThirdOfTheirGap) {
    constexpr double depth = 0.62;
    const Quat turn(Vec3(0.3, 0.7, -0.2));
    for (const double gap : {1e-4, 2e-5}) {
        // A decal, a strip with no corner over the wall, and the front of a wall whose back lies under it.
        for (const Mesh& layer : {panel({0.7, 0.4}, {1.1, 0.6}, depth + gap), panel({0.9, -1}, {1, 4}, depth + gap),
                                  panel({0, 0}, {2, 1}, depth + gap)}) {
            Scene source{.nodes = {{.rest = {.rotation = turn}, .mesh = 0}, {.rest = {.rotation = turn}, .mesh = 1}},
                         .meshes = {panel({0, 0}, {2, 1}, depth, layer.primitives[0].positions[0].x == 0), layer}};
            const Scene still = through_mesh(source);
            source.nodes.emplace_back();
            source.clips = {{"", {{2, Property::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 0}}}}};
            const TemporaryFolder folder;
            for (const Scene& decoded : {still, PackRun({save(source, folder / "wall.glb")}, {}).decoded}) {
                const auto heights = [&](size_t node) {
                    Box box;
                    for (const Vec3& point : std::vector(shown_vertices(decoded).at(node)))
                        box.add(glm::inverse(turn) * point);
                    return box;
                };
                EXPECT_GT(heights(1).low.z - heights(0).high.z, 0.33 * gap);
            }
        }
    }
}

TEST(Defaults, ASlantedDecalStaysInFrontFarAwayAndAsItSlides) {
    const Transform place = {{2500, 0, 0}, Quat(Vec3(0.3, 0.7, -0.2))};
    Scene source{.nodes = {{.rest = place}, {.parent = 0, .mesh = 0}, {.parent = 0, .mesh = 1}},
                 .meshes = {panel({0, 0}, {20, 10}, 0.62), panel({7, 4}, {7.4, 4.3}, 0.621)}};
    for (Vec3& corner : source.meshes[1].primitives[0].positions) corner.z += 0.2 * (corner.x - 7);
    Channel slide{2, Property::translation};
    for (int frame = 0; frame <= 30; frame++) {
        const double time = slide.times.emplace_back(frame / 30.0);
        slide.values.insert(slide.values.end(), {std::sin(3 * time), time, 0.0003 * time});
    }
    source.clips = {{"", {slide}}};
    const TemporaryFolder folder;
    const Scene decoded = PackRun({save(source, folder / "wall.glb")}, {}).decoded;
    for (const double time : slide.times) {
        const std::vector<std::vector<Vec3>> shown = shown_vertices(decoded, decoded.clips[0], time);
        const std::vector<Vec3>& wall = shown[1];
        Vec3 normal = glm::normalize(glm::cross(wall[1] - wall[0], wall[2] - wall[0]));
        if (glm::dot(normal, place.rotation * Vec3(0, 0, 1)) < 0) normal = -normal;
        for (const Vec3& corner : shown[2]) EXPECT_GT(glm::dot(corner - wall[0], normal), 0.0003);
    }
}

TEST(Defaults, DarkColoursDoNotBand) {
    const Scene source = fault_scene("dark_colours_a.gltf");
    const auto level = [](double linear) {
        return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
    };
    for_each_pair(source, through_mesh(source), Semantic::color, [&](auto ours, auto theirs) {
        for (size_t i = 0; i < 3; i++) EXPECT_NEAR(level(theirs[i]), level(ours[i]), 1.005);
    });
}

TEST(Defaults, TheBoundOnUvsHoldsAfterTheirTransform) {
    Scene source = fault_scene("uv_transform_a.gltf");
    source.materials[0].textures[0].gltf = R"({"KHR_texture_transform":{"scale":[40,-9],"rotation":0.6}})";
    for_each_pair(source, through_mesh(source), Semantic::uv, [&](auto ours, auto theirs) {
        const double u = 40 * (theirs[0] - ours[0]), v = -9 * (theirs[1] - ours[1]);
        EXPECT_LE(std::abs(std::cos(0.6) * u + std::sin(0.6) * v), 0.503 / 4095);
        EXPECT_LE(std::abs(std::cos(0.6) * v - std::sin(0.6) * u), 0.503 / 4095);
    });
}

TEST(Defaults, ANormalWithoutLengthIsRebuilt) {
    const Scene decoded = through_mesh(fault_scene("zero_normals_a.obj"));
    const Primitive& ball = decoded.meshes[0].primitives[0];
    for (size_t vertex = 0; vertex < ball.positions.size(); vertex++)
        EXPECT_GT(glm::dot(vec3_at(*ball.find(Semantic::normal), vertex), glm::normalize(ball.positions[vertex])), 0.9);
}

// The most that a vertex shifts as the camera sees it: as a length, and as an angle.
std::pair<double, double> shake_of(const Scene& source, const Scene& decoded) {
    const std::vector<Vec3> subject = shown_vertices(source)[0];
    double length = 0, angle = 0;
    for (int frame = 0; frame <= 240; frame++) {
        const auto view = [&](const Scene& scene) {
            return glm::inverse(world_matrices(scene.nodes, sample_pose(scene.nodes, scene.clips[0], frame / 60.0))[1]);
        };
        const Mat4 ours = view(source), theirs = view(decoded);
        for (const Vec3& point : subject) {
            const double shift = glm::distance(transform_point(ours, point), transform_point(theirs, point));
            length = std::max(length, shift);
            angle = std::max(angle, shift / glm::length(transform_point(ours, point)));
        }
    }
    return {length, angle};
}

TEST(Defaults, ACameraDoesNotShake) {
    Scene source = fault_scene("camera_aim_a.gltf");
    EXPECT_LE(shake_of(source, PackRun({fault_path("camera_aim_a.gltf")}, {{"--error", "1mm"}}).decoded).first, 0.001);

    // A far hill makes the default error half a metre.
    source.nodes.push_back({.rest = {{0, 0, -1000}}, .mesh = 0});
    Channel& dolly = source.clips[0].channels.emplace_back(Channel{1, Property::translation});
    for (int frame = 0; frame <= 120; frame++) {
        const double time = dolly.times.emplace_back(frame / 30.0);
        dolly.values.insert(dolly.values.end(), {0.2 * std::sin(3 * time), 0, 5 - std::sin(time)});
    }
    const TemporaryFolder folder;
    const Path path = save(source, folder / "shot.glb");
    const double pixel = 0.3 / 2048;
    EXPECT_LE(shake_of(source, PackRun({path}, {}).decoded).second, pixel);
    EXPECT_LE(shake_of(source, unpack(LoadedFile(compress_anim(source, {}, {.effort = 0}).bytes))).second, pixel);
}

}  // namespace
}  // namespace packer

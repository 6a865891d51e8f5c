// A `min` load takes at most 256 KB of scratch memory, plus 1 KB for each triangle or joint-second.
#include <gtest/gtest.h>

#include "lib/pack/presets.h"
#include "tests/pack/creature.h"

namespace packer {
namespace {

constexpr double kilobyte = 1024, free_kilobytes = 256;

double work_of(const Scene& scene) {
    double work = 0;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives)
            work += double(primitive.indices.size() - 2 * primitive.face_sizes.size());
    }
    for (const Clip& clip : scene.clips) work += double(clip.channels.size()) * (clip.end() - clip.start());
    return work;
}

void expect_within_bound(const Bytes& bytes, double work) {
    EXPECT_LE(double(open_file(bytes).need.scratch) / kilobyte, free_kilobytes + work) << "for work of " << work;
}

// With a normal, a UV and a colour for each corner, none shared: the most wedges that a mesh can have.
Primitive faceted_sheet(uint32_t side, unsigned seed) {
    const Primitive sheet = sheet_scene(side).meshes[0].primitives[0];
    std::mt19937 random(seed);
    std::uniform_real_distribution share(0.1, 1.0);
    Primitive faceted;
    faceted.face_sizes = sheet.face_sizes;
    faceted.attributes = {{Semantic::normal, 3}, {Semantic::uv, 2}, {Semantic::color, 3}};
    for (const uint32_t index : sheet.indices) {
        faceted.indices.push_back(uint32_t(faceted.positions.size()));
        faceted.positions.push_back(sheet.positions[index] * (1 + 0.1 * seed) + Vec3(0, seed, 0));
        const Vec3 normal = glm::normalize(Vec3(share(random), share(random), share(random)));
        faceted.attributes[0].values.insert(faceted.attributes[0].values.end(), {normal.x, normal.y, normal.z});
        for (Attribute& attribute : std::span(faceted.attributes).subspan(1)) {
            for (uint32_t i = 0; i < attribute.width; i++) attribute.values.push_back(share(random));
        }
    }
    return faceted;
}

TEST(Scratch, OfAMeshWithAttributesFollowsItsTriangles) {
    for (const uint32_t side : {1, 3, 8, 14, 20, 28, 40}) {
        const Scene scene = {.meshes = {{"", {faceted_sheet(side, 0)}}}};
        expect_within_bound(compress_mesh(scene, {}, {.effort = 0}).bytes, work_of(scene));
    }
}

TEST(Scratch, OfManyMeshesFollowsTheirTriangles) {
    Scene scene;
    for (unsigned index = 0; index < 40; index++) {
        scene.meshes.push_back({"part", {faceted_sheet(2 + index % 7, index)}});
        scene.nodes.push_back({.name = "piece " + std::to_string(index), .mesh = int(index)});
        if (index % 13 == 0) expect_within_bound(compress_mesh(scene, {}, {.effort = 0}).bytes, work_of(scene));
    }
}

TEST(Scratch, OfClipsFollowsTheirJointSeconds) {
    Scene scene = worm_take("first", 0);
    for (unsigned index = 1; index < 50; index++) {
        if (index % 24 == 1) expect_within_bound(compress_anim(scene, {}, {.effort = 0}).bytes, work_of(scene));
        scene.clips.push_back(wriggle("take " + std::to_string(index), index, 5));
    }
}

TEST(Scratch, OfAWholeSceneFollowsBoth) {
    const TemporaryFolder folder;
    for (const uint32_t side : {1, 8, 24}) {
        const Scene scene = worm(0, side);
        expect_within_bound(PackRun({save(scene, folder / "worm.glb")}, {}).packed.file.bytes, work_of(scene));
    }
}

TEST(Scratch, DoesNotGrowWithNames) {
    Scene scene = sheet_scene(1);
    for (unsigned index = 0; index < 500; index++) scene.nodes.push_back({.name = std::to_string(index * 2654435761u)});
    expect_within_bound(compress_mesh(scene, {}, {.effort = 0}).bytes, work_of(scene));
}

}  // namespace
}  // namespace packer

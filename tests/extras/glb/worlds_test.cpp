// What `unpack` makes of terrain, scattered copies and particles.
#include <fmt/core.h>

#include "lib/base/srgb.h"
#include "lib/export/gltf.h"
#include "lib/export/stored_json.h"
#include "lib/pixels/image_files.h"
#include "lib/scene/sampling.h"
#include "packer_world.h"
#include "tests/recipe/cooked.h"
#include "tests/support/as_unpacked.h"

namespace packer {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string forest = R"(
    texture grit size 16 color (uv.x, 0.5, 0, 0) * 0.5 + 0.25
    named mesh tree { revolve [(0.3, 0), (0, 1)] segments 3 }
    terrain land {
        height 9 * fbm(p / 30, 2); cell 0.5; patch 40 at (-10, 5)
        patterns grit tile 4
        layer (0.1, 0.5, 0.2) weight 1 - smoothstep(-12, -8, p.x)
        layer (0.8, 0.4, 0.4) weight smoothstep(-12, -8, p.x)
        scatter tree density 0.1 scale 1 + random(copy)
    }
)";
const std::string strewn_hill = R"(
    named mesh reed { box; animate 0.1 * sin(tau * t) * x }
    mesh hill { quad; scale 5; scatter reed density 0.3 }
)";

std::string sparks_with(const std::string& timing) {
    return "particles sparks {\n count 12\n" + timing + R"(
        position (3 * age * (random(i) - 0.5), 4 * age - 3 * age * age, i)
        size 0.1 + 0.1 * age
        color (mod(i, 2), exp(-age), 0.2, 1 - age / 3)
    })";
}

// A recipe's file, what is written of it, and what a reader of that gets.
struct UnpackedWorld : Cooked {
    Exported exported;
    Scene scene;

    explicit UnpackedWorld(const std::string& text, const pk_glb_options& options = {}, const char* name = "a.glb")
        : Cooked(text) {
        const TemporaryFolder folder;
        exported = export_file(file, unpacked(), folder / name, {}, options);
        write_files(exported.files);
        scene = import_file(folder / name).scene;
    }

    GltfJson json() const { return GltfJson::parse(chunks_of(exported.files.back().bytes).json); }

    // Of the nodes that show the first mesh.
    std::vector<Vec3> places_of_copies() const {
        std::vector<Vec3> places;
        for (const Instance& instance : instances_of(scene)) {
            if (instance.mesh == 0) places.emplace_back(instance.world[3]);
        }
        return places;
    }

    std::vector<double> sampled(int node, Property property, double time) const {
        for (const Channel& channel : scene.clips.at(0).channels) {
            if (channel.node != node || channel.property != property) continue;
            std::vector<double> values(channel.width());
            sample_channel(channel, time, values);
            return values;
        }
        return std::vector<double>(4);
    }
};

pk_glb_options with_patch(float x, float z, float size) { return {.patch_center = {x, z}, .patch_size = size}; }

Box box_of_ground(const Mesh& mesh) {
    Box box;
    for (const Primitive& primitive : mesh.primitives) {
        for (const Vec3& position : primitive.positions) box.add({position.x, 0, position.z});
    }
    return box;
}

TEST(UnpackedTerrain, IsTheGroundOfItsPatchAndFacesUp) {
    const UnpackedWorld world(forest);
    const Mesh& ground = world.scene.meshes.at(1);
    EXPECT_THAT(box_of_ground(ground).low, IsAt(-30, 0, -15));
    EXPECT_THAT(box_of_ground(ground).high, IsAt(10, 0, 25));
    EXPECT_THAT(world.exported.warnings, IsEmpty());
    double area = 0;
    for (const Primitive& primitive : ground.primitives) {
        for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
            const Vec3& position = primitive.positions[vertex];
            pk_terrain_vertex truth;
            pk_sample_terrain(world.recipe(2), float(position.x), float(position.z), &truth);
            ASSERT_EQ(position.y, truth.position[1]);
            ASSERT_NEAR(primitive.find(Semantic::normal)->row(vertex)[0], truth.normal[0], 1e-6);
        }
        for_each_face(primitive, [&](std::span<const uint32_t> face) {
            const Vec3& first = primitive.positions[face[0]];
            area += glm::cross(primitive.positions[face[1]] - first, primitive.positions[face[2]] - first).y / 2;
        });
    }
    EXPECT_NEAR(area, 40 * 40, 1e-6);
}

TEST(UnpackedTerrain, HasEachLayersColourTimesItsPattern) {
    const UnpackedWorld world(forest);
    const std::vector<Primitive>& layers = world.scene.meshes.at(1).primitives;
    ASSERT_EQ(layers.size(), 2u);
    const pk_terrain& terrain = *pk_terrain_of(world.recipe(2));
    for (size_t layer = 0; layer < 2; layer++) {
        const Primitive& primitive = layers[layer];
        const Texture& texture = world.scene.materials.at(primitive.material).textures.at(0);
        EXPECT_EQ(texture.wrap_s, 33648u);
        const Pixels pattern = decode_image(world.scene.images.at(texture.image).data).value();
        EXPECT_NEAR(srgb_to_linear(pattern.rgba[0] / 255.0), layer == 0 ? 0.25 + 0.5 / 32 : 0.5, 0.01);
        for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
            const Vec3& position = primitive.positions[vertex];
            ASSERT_NEAR(primitive.find(Semantic::uv)->row(vertex)[1], position.z / 4, 1e-6);
            if (std::abs(position.x + 10) < 2) continue;
            ASSERT_THAT(glm::make_vec3(primitive.find(Semantic::color)->row(vertex).data()),
                        IsWithin(1e-5, Vec3(glm::make_vec3(terrain.colors[layer]))));
        }
    }
}

TEST(UnpackedTerrain, HasTheCopiesOfItsChunksAndSharesNoneWithTheNextPatch) {
    const UnpackedWorld whole(forest, with_patch(-16, 16, 32));
    std::vector<uint64_t> memory(pk_terrain_of(whole.recipe(2))->chunk_size / 8 + 1);
    const pk_chunk_place place = {-1, 0, 0};
    pk_chunk chunk;
    ASSERT_EQ(pk_make_chunk(whole.recipe(2), &place, memory.data(), &chunk), PK_OK);
    const std::vector<Vec3> places = whole.places_of_copies();
    ASSERT_EQ(places.size(), chunk.scatters[0].count);
    ASSERT_GT(places.size(), 50u);
    for (size_t copy = 0; copy < places.size(); copy++)
        EXPECT_THAT(places[copy], IsWithin(1e-5, Vec3(glm::make_vec3(chunk.scatters[0].transforms[copy].translation))));

    size_t in_quarters = 0;
    for (const float x : {-24.0f, -8.0f}) {
        for (const float z : {8.0f, 24.0f})
            in_quarters += UnpackedWorld(forest, with_patch(x, z, 16)).places_of_copies().size();
    }
    EXPECT_EQ(in_quarters, places.size());
}

TEST(UnpackedTerrain, ALargePatchIsCoarserAndSaysWhatItLacks) {
    const UnpackedWorld world(R"(mesh stone { box }
        terrain land { height 0; patch 2100; scatter stone density 0.0001 levels 1; scatter stone density 9 })");
    EXPECT_THAT(world.exported.warnings, ElementsAre(HasSubstr("cells are 8 wide"), HasSubstr("none are written")));
    EXPECT_NEAR(double(world.places_of_copies().size()), 441, 100);
    EXPECT_THAT([] { UnpackedWorld(forest, with_patch(1e12f, 0, 9)); },
                testing::ThrowsMessage<Error>(HasSubstr("too far from the origin")));
}

TEST(UnpackedTerrain, ASmallPatchHasADenseScatterFromFourChunks) {
    const UnpackedWorld world("mesh blade { quad }\nterrain lawn { height 0; patch 2; scatter blade density 300 }");
    EXPECT_NEAR(double(world.places_of_copies().size()), 1200, 100);
}

TEST(UnpackedCopies, ShareOneMeshAndMoveAsItDoes) {
    const UnpackedWorld world(strewn_hill);
    uint32_t count = 0;
    const pk_instances& copies = *pk_scatters(world.recipe(1), &count);
    EXPECT_GT(copies.count, 10u);
    EXPECT_EQ(world.scene.meshes.size(), 2u);
    EXPECT_EQ(world.places_of_copies().size(), copies.count);
    EXPECT_EQ(world.scene.clips.at(0).channels.size(), copies.count);
    EXPECT_EQ(world.exported.triangle_count, 2 + 12 * copies.count);

    const GltfJson json = UnpackedWorld(strewn_hill, {.instanced_copies = 1}).json();
    ASSERT_EQ(json["nodes"].size(), 2u);
    const size_t scales = json["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"];
    EXPECT_EQ(json["accessors"][scales]["count"], copies.count);
}

TEST(UnpackedCopies, AreInObjAndPlyToo) {
    for (const char* name : {"a.obj", "a.ply"}) {
        const std::string text = forest + strewn_hill + sparks_with("");
        const UnpackedWorld flat(text, {}, name), glb(forest + strewn_hill);
        EXPECT_EQ(triangle_count(flat.scene), triangle_count(glb.scene));
        EXPECT_THAT(flat.exported.not_stored, testing::IsSupersetOf({"particles", "the patterns of terrain"}));
    }
}

// Node 0 is the emitter's, and each particle has the next.
void expect_particles_at(const UnpackedWorld& world, double time) {
    std::vector<pk_particle> living(12);
    living.resize(pk_particle_points(world.recipe(), float(time), PK_LOOP, living.data()));
    for (uint32_t index = 0; index < 12; index++) {
        const int node = 1 + int(index);
        const auto truth = std::ranges::find(living, index, &pk_particle::index);
        ASSERT_NEAR(world.sampled(node, Property::scale, time)[0], truth == living.end() ? 0 : truth->size, 0.01);
        if (truth == living.end()) continue;
        ASSERT_THAT(glm::make_vec3(world.sampled(node, Property::translation, time).data()),
                    IsWithin(0.04, Vec3(glm::make_vec3(truth->position))));
        const Primitive& shown = world.scene.meshes[world.scene.nodes[node].mesh].primitives[0];
        const std::vector<double> weights = world.sampled(node, Property::weights, time);
        for (size_t lane = 0; lane < 4; lane++) {
            const double offset = shown.find(Semantic::color, 0, int(lane))->values[lane] * weights[lane];
            ASSERT_NEAR(shown.find(Semantic::color)->values[lane] + offset, truth->color[lane], 0.02);
        }
    }
}

TEST(UnpackedParticles, AreWhereTheRuntimeHasThemAtAnyTime) {
    for (const char* timing :
         {"life 2", "life 0.3 + random(i); length 2", "life 1; length 2; birth 0", "life 2; birth -0.37 * i"}) {
        SCOPED_TRACE(timing);
        const UnpackedWorld world(sparks_with(timing));
        EXPECT_THAT(world.exported.warnings, IsEmpty());
        EXPECT_EQ(world.scene.clips.at(0).end(), 2);
        for (double time = 0.0013; time < 2 && !HasFailure(); time += 0.0071) expect_particles_at(world, time);
    }
}

TEST(UnpackedParticles, EndAsTheyWereJustBeforeTheirDeath) {
    const UnpackedWorld world("particles a { count 1; life 10; position (0, 20 * fract(age / life), 0) }");
    EXPECT_NEAR(world.sampled(1, Property::translation, 9.995)[1], 20, 0.05);
}

TEST(UnpackedParticles, HaveTheirOwnMeanColourForViewersThatMorphNone) {
    const UnpackedWorld world(sparks_with("life 1"));
    EXPECT_EQ(world.scene.meshes.size(), 2u);
    for (int index = 0; index < 12; index++) {
        const Primitive& shown = world.scene.meshes[world.scene.nodes[1 + index].mesh].primitives[0];
        EXPECT_NEAR(shown.find(Semantic::color)->values[0], index % 2, 1e-6);
        EXPECT_GT(volume_of(shown), 0.5);
        EXPECT_EQ(world.scene.materials.at(shown.material).alpha_mode, AlphaMode::blend);
    }
}

TEST(UnpackedParticles, ShareAClipIfTheirCyclesFitOne) {
    const std::string fire = "particles fire { count 3; life 3 }\n";
    const UnpackedWorld both(sparks_with("life 2") + "\n" + fire);
    ASSERT_EQ(both.scene.clips.size(), 1u);
    EXPECT_EQ(both.scene.clips[0].end(), 6);
    for (double time = 0.013; time < 6 && !HasFailure(); time += 0.071) expect_particles_at(both, time);
    EXPECT_EQ(UnpackedWorld(fire + sparks_with("life 2.03")).scene.clips.size(), 2u);
    EXPECT_EQ(UnpackedWorld(fire + "named " + sparks_with("life 3")).scene.clips.at(1).name, "sparks");
}

TEST(UnpackedParticles, SayWhatTheyLose) {
    const auto warnings_of = [](const std::string& statements) {
        return UnpackedWorld("particles it { " + statements + " }").exported.warnings;
    };
    EXPECT_THAT(warnings_of("count 1000000; life 0.1"), ElementsAre(HasSubstr("only 2,048")));
    EXPECT_THAT(warnings_of("color (4, 1, 0)"), ElementsAre(HasSubstr("clamped")));
    EXPECT_THAT(warnings_of("count 2; position y * sin(9999 * age)"), ElementsAre(HasSubstr("faster")));
    EXPECT_THAT(warnings_of("count 2; position y * step(0.5, age)"), IsEmpty());
}

TEST(UnpackedWorlds, RefuseEndlessWork) {
    std::string emitters;
    for (int i = 0; i < 40; i++) emitters += fmt::format("particles p{} {{ count 2048; life 9 }}\n", i);
    EXPECT_THAT([&] { UnpackedWorld{emitters}; }, testing::ThrowsMessage<Error>(HasSubstr("more than the limit")));
    EXPECT_THAT(
        [] { UnpackedWorld("mesh a { box; subdivide 5 }\nmesh b { quad; scatter a density 999 }", {}, "a.ply"); },
        testing::ThrowsMessage<Error>(HasSubstr("no instances")));
}

TEST(UnpackedWorlds, AreValidGltf) {
    const TemporaryFolder folder;
    const std::string smoke = R"(
        texture puff size 8 color (1, 1, 1, 1 - length(2 * uv - 1))
        material soft color_map puff transparent
        particles smoke { count 5; life 1; position y * age; material soft }
        particles none { count 3; size 0 }
    )";
    const Cooked cooked(forest + strewn_hill + smoke + sparks_with("life 2"));
    const std::pair<const char*, pk_glb_options> ways[] = {
        {"nodes.glb", {}}, {"nodes.gltf", {}}, {"live.glb", {.instanced_copies = 1, .played_particles = 1}}};
    for (const auto& [name, options] : ways)
        write_files(export_file(cooked.file, cooked.unpacked(), folder / name, {}, options).files);
    expect_valid_gltf_in(folder);
}

}  // namespace
}  // namespace packer

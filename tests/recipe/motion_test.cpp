// What recipes compute after loading: textures, vertex animation, camera paths and cloth.
#include <glm/ext/matrix_transform.hpp>

#include "lib/pixels/image_files.h"
#include "tests/recipe/cooked.h"
#include "tests/support/as_unpacked.h"

namespace packer {
namespace {

using testing::ElementsAre;

Bytes drawn(const Cooked& cooked, uint32_t width, uint32_t height) {
    Bytes pixels(4 * width * height);
    EXPECT_EQ(pk_draw_texture(cooked.recipe(), width, height, pixels.data()), PK_OK);
    return pixels;
}

TEST(Texture, IsDrawnAtAnyResolution) {
    const Cooked cooked("texture a { size (8, 4); color (uv, 2) }");
    EXPECT_EQ(cooked.recipe()->width, 8u);
    EXPECT_EQ(cooked.recipe()->height, 4u);
    EXPECT_THAT(drawn(cooked, 1, 1), ElementsAre(128, 128, 255, 255));
    EXPECT_THAT(drawn(cooked, 1, 2), ElementsAre(128, 64, 255, 255, 128, 191, 255, 255));
    EXPECT_THAT(drawn(Cooked("texture a color (1, 0, -1, 0.2)"), 1, 1), ElementsAre(255, 0, 0, 51));
    EXPECT_EQ(pk_draw_texture(cooked.recipe(), 1 << 16, 1 << 16, nullptr), PK_BAD_ARGUMENT);
    EXPECT_EQ(pk_sample_camera(cooked.recipe(), 0, nullptr), PK_BAD_ARGUMENT);
}

TEST(Texture, AHeightGivesNormalsWithGreenUp) {
    EXPECT_THAT(drawn(Cooked("texture a height uv.x * 0.75"), 1, 1), ElementsAre(51, 128, 230, 255));
    EXPECT_THAT(drawn(Cooked("texture a height uv.y * 0.75"), 1, 1), ElementsAre(128, 204, 230, 255));
}

TEST(Texture, IsUnpackedAsAnImageOfItsMaterial) {
    const Scene scene =
        Cooked("texture a size 4 color x\nmaterial b color_map a\nmesh c { quad; material b }").unpacked();
    const Pixels pixels = decode_image(scene.images[scene.materials[0].textures[0].image].data).value_or(Pixels{});
    EXPECT_EQ(pixels.width, 4);
    EXPECT_THAT(std::vector(pixels.rgba.begin(), pixels.rgba.begin() + 4), ElementsAre(255, 0, 0, 255));
    EXPECT_NE(scene.meshes[0].primitives[0].find(Semantic::uv), nullptr);
}

TEST(HeightMap, SpansItsReliefFromBlackToWhite) {
    const Cooked cooked("texture a height 0.08 * uv.x - 0.05\nmaterial b height_map a\nmaterial c normal_map a");
    const pk_scene& scene = cooked.file.scene();
    const pk_texture* heights = pk_find_height_map(&scene, &scene.materials[0]);
    ASSERT_NE(heights, nullptr);
    EXPECT_FLOAT_EQ(heights->strength, 0.08f);
    Bytes pixels(16);
    EXPECT_EQ(pk_draw_texture(cooked.recipe(scene.images[heights->image].item), 4, 1, pixels.data()), PK_OK);
    EXPECT_THAT(pixels, ElementsAre(32, 32, 32, 255, 96, 96, 96, 255, 159, 159, 159, 255, 223, 223, 223, 255));
    EXPECT_EQ(pk_find_height_map(&scene, &scene.materials[1]), nullptr);
}

TEST(HeightMap, IsSharedAndGivesTheNormalMapUnlessThereIsAnother) {
    const Scene scene = Cooked(R"(texture a size 4 height uv.x
                                  texture b size 4 height 3
                                  material c height_map a
                                  material d height_map a normal_map b
                                  material e height_map b)")
                            .unpacked();
    EXPECT_THAT(scene.materials[0].textures, ElementsAre(Texture{Slot::normal, 0}, Texture{Slot::extension, 2}));
    EXPECT_THAT(scene.materials[1].textures, ElementsAre(Texture{Slot::normal, 1}, Texture{Slot::extension, 2}));
    EXPECT_EQ(scene.materials[2].textures[1].strength, 0);
    EXPECT_THAT(decode_image(scene.images[3].data).value_or(Pixels{}).rgba, testing::Each(255));
}

TEST(HeightMap, NeedsATextureWithAHeight) {
    EXPECT_THAT(mistake_in("texture a color uv.x\nmaterial b height_map a"), testing::HasSubstr("has no heights"));
}

TEST(VertexAnimation, MovesVerticesAndNormals) {
    const Cooked cooked("mesh a { quad; animate t * p.x length 2 }");
    std::vector<float> positions(12), normals(12);
    ASSERT_EQ(pk_animate_vertices(cooked.recipe(), 0.75f, positions.data(), normals.data()), PK_OK);
    EXPECT_THAT(as_vectors(positions)[0], IsAt(-1, -0.75, -1));
    EXPECT_THAT(as_vectors(normals), testing::Each(IsAt(-0.6, 0.8, 0)));

    const Scene scene = AsUnpacked(cooked.file).scene;
    ASSERT_EQ(scene.clips.size(), 1u);
    EXPECT_EQ(scene.clips[0].end(), 2);
    const int last = int(scene.meshes[0].targets.size()) - 1;
    EXPECT_THAT(scene.meshes[0].primitives[0].find(Semantic::position, 0, last)->row(0)[1], -2);
    EXPECT_EQ(scene.clips[0].channels[0].values.back(), 1);
}

pk_camera camera_at(const Cooked& cooked, float time) {
    pk_camera camera = {};
    EXPECT_EQ(pk_sample_camera(cooked.recipe(), time, &camera), PK_OK);
    return camera;
}

TEST(CameraPath, HasStepLinearAndCubicKeys) {
    const Cooked cooked(R"(camera a {
        key 0 at (0, 0, 5) fov 30 linear
        key 1 at (2, 0, 5) fov 50 step
        key 2 at (0, 0, 9)
        key 3 at (1, 0, 9)
        key 4 at (4, 0, 9)
        key 5 at (9, 0, 9) look (9, 0, 0) up (1, 0, 1)
    })");
    const std::pair<float, double> path[] = {{-1, 0}, {0.25, 0.5}, {1.99, 2}, {2, 0}, {3, 1}, {3.5, 2.25}, {7, 9}};
    for (const auto& [time, x] : path) EXPECT_NEAR(camera_at(cooked, time).position[0], x, 1e-5) << time;
    EXPECT_NEAR(camera_at(cooked, 0.5).field_of_view, glm::radians(40.0), 1e-6);
    const pk_camera last = camera_at(cooked, cooked.recipe()->duration);
    EXPECT_THAT(Vec3(glm::make_vec3(last.forward)), IsAt(0, 0, -1));
    EXPECT_THAT(Vec3(glm::make_vec3(last.up)), IsAt(1, 0, 0));
}

class Simulation {
public:
    explicit Simulation(const std::string& text) : cooked_(text), state_(recipe()->cloth_size / sizeof(float)) {
        EXPECT_EQ(pk_cloth_reset(recipe(), state_.data(), nullptr), PK_OK);
    }

    // Every joint moves to `shift` at a steady speed.
    std::vector<Vec3> run(float seconds, int frames, const Vec3& shift = Vec3(0), const float* wind = nullptr) {
        for (int frame = 1; frame <= frames; frame++) {
            const glm::mat4 matrix = glm::translate(Mat4(1), shift * double(frame) / double(frames));
            const std::vector<glm::mat4> matrices(1 + recipe()->joint_count, matrix);
            EXPECT_EQ(pk_cloth_step(recipe(), state_.data(), &matrices[0][0].x, seconds / float(frames), wind), PK_OK);
        }
        std::vector<float> positions(3 * recipe()->vertex_count);
        EXPECT_EQ(pk_cloth_vertices(recipe(), state_.data(), positions.data(), nullptr), PK_OK);
        return as_vectors(positions);
    }

private:
    const pk_recipe* recipe() const { return cooked_.recipe(); }

    Cooked cooked_;
    std::vector<float> state_;
};

const std::string curtain = "mesh a { quad; subdivide 3 flat; scale 0.5; cloth pin p.z < -0.49 ";

TEST(Cloth, HangsFromItsPinsWithLittleStretch) {
    const Box box = box_of(Simulation(curtain + "}").run(8, 200));
    EXPECT_THAT(box.high, IsAt(0.5, 0, -0.5, 0.01));
    EXPECT_THAT(box.low, IsAt(-0.5, -1, -0.5, 0.02));
}

TEST(Cloth, MovesAlikeAtAnyFrameRate) {
    const std::vector<Vec3> usual = Simulation(curtain + "}").run(1, 60, {1, 0, 0});
    for (const int rate : {4, 23, 144, 1000}) {
        const std::vector<Vec3> other = Simulation(curtain + "}").run(1, rate, {1, 0, 0});
        for (size_t i = 0; i < usual.size(); i++) EXPECT_THAT(other[i], IsWithin(0.002, usual[i])) << rate;
    }
}

TEST(Cloth, SurvivesAStallAndAJump) {
    Simulation simulation(curtain + "stiffness 1 }");
    simulation.run(1000, 1, {50, 0, 0});
    simulation.run(0.001f, 1);
    EXPECT_LT(box_of(simulation.run(12, 100)).longest_side(), 1.1);
}

TEST(Cloth, StreamsInTheWind) {
    const float gale[] = {0, 0, -30};
    EXPECT_GT(box_of(Simulation(curtain + "wind 30 * z }").run(4, 100)).high.z, 0.45);
    EXPECT_LT(box_of(Simulation(curtain + "}").run(4, 100, Vec3(0), gale)).low.z, -1.45);
}

TEST(Cloth, LiesOnSpheresFittedToABody) {
    const std::vector<Vec3> draped = Simulation(R"(
        skeleton rig { joint a at (-2, -0.4, 0) { joint b at (2, -0.4, 0) } }
        piece log { revolve [(0.3, -2), (0.3, 2)]; rotate 90 around z; translate -0.4 * y }
        mesh sheet { quad; subdivide 4 flat; skin rig; cloth spheres log margin 0.05 })")
                                         .run(2, 60);
    EXPECT_NEAR(box_of(draped).high.y, -0.05, 0.015);
    for (const Vec3& point : draped) EXPECT_GT(glm::distance(Vec2(point.y, point.z), Vec2(-0.4, 0)), 0.34);
}

TEST(Cloth, FrictionHoldsItOnASlopeOfTheSeedMesh) {
    const auto after_a_second = [](const std::string& friction) {
        return box_of(
            Simulation("piece table { box; scale (9, 1, 9); subdivide 2 flat; translate -1.1 * y }\n"
                       "mesh a { quad; subdivide 2 flat; cloth collide table gravity (2, -9, 0) drag 0 friction " +
                       friction + "}")
                .run(1, 30));
    };
    EXPECT_THAT(after_a_second("0.5").low, IsAt(-1, -0.09, -1, 0.05));
    EXPECT_THAT(after_a_second("0").low, IsAt(0, -0.09, -1, 0.05));
}

TEST(Hair, HangsFromItsRoots) {
    const Box box = box_of(Simulation("mesh a { quad; hair 0.5 * x segments 5; cloth stiffness 0 }").run(8, 200));
    EXPECT_THAT(box.low, IsAt(-1, -0.5, -1, 0.01));
    EXPECT_THAT(box.high, IsAt(1, 0, 1, 0.01));
}

}  // namespace
}  // namespace packer

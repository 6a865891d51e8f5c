#include <gtest/gtest.h>

#include <random>

#include "formats/extras/cache/directory.h"
#include "lib/decode/loaded_file.h"
#include "tests/support/places.h"
#include "tests/support/use_file.h"

namespace packer {
namespace {

// A file that has only these bytes of caches, and no images.
pk_file file_of_caches(const Bytes& caches) {
    pk_file file = {};
    file.stages[0] = 1u << uint32_t(pk::SceneStage::caches);
    file.images = caches.data();
    file.end = caches.data() + caches.size();
    return file;
}

// Each node shows one mesh, whose faces all have the same three vertices.
struct StackedFaces {
    StackedFaces(uint32_t node_count, uint32_t face_count) : indices(3 * size_t(face_count)), nodes(node_count) {
        position.width = 3, position.target = -1, position.values = positions;
        primitive.attributes = &position, primitive.attribute_count = 1, primitive.vertex_count = 3;
        primitive.indices = indices.data(), primitive.index_count = 3 * face_count;
        primitive.face_size = 3, primitive.face_count = face_count;
        mesh.primitives = &primitive, mesh.primitive_count = 1;
        item.mesh = &mesh;
        for (pk_node& node : nodes) node.parent = node.skin = -1;
        scene.items = &item, scene.item_count = 1;
        scene.nodes = nodes.data(), scene.node_count = node_count;
    }

    float positions[9] = {};
    std::vector<uint32_t> indices;
    std::vector<pk_node> nodes;
    pk_attribute position = {};
    pk_primitive primitive = {};
    pk_mesh mesh = {};
    pk_item item = {};
    pk_scene scene = {};
};

TEST(DamagedCaches, TheNeedGrowsWithTheWork) {
    constexpr uint8_t nodes = 100;
    constexpr uint32_t faces = 10000;
    const StackedFaces stack(nodes, faces);
    Bytes cache = {3 + nodes, nodes, 0, 0};
    cache.resize(cache.size() + nodes);
    const pk_file file = file_of_caches(cache);
    EXPECT_GE(pk_player_need(&file, &stack.scene, 0).kept, 3 * faces * nodes);
}

TEST(DamagedCaches, ThereAreNoMoreThanNodes) {
    const StackedFaces stack(1, 1);
    const Bytes caches = {4, 1, 0, 0, 0, 4, 1, 0, 0, 0};
    const pk_file file = file_of_caches(caches);
    EXPECT_TRUE(use_cache(file, stack.scene, 0));
    EXPECT_FALSE(use_cache(file, stack.scene, 1));
}

// The scene is loaded once, so this tries far more damage than the tests of whole files can.
TEST(DamagedCaches, NothingGoesOutOfBounds) {
    constexpr size_t trials = 150, header_size = 48;
    std::mt19937 random(16);
    for (const std::string name : {"banners-fast", "drum-min", "flag-raw", "shards-raw", "storm-fast"}) {
        const Bytes bytes = read_file(source_path("tests/golden/" + name + ".pk"));
        const LoadedFile loaded(bytes);
        pk_scene scene = loaded.scene();
        const pk::ByteSpan caches = pk::cache::bytes_of_caches(loaded.file(), scene);
        scene.image_count = 0;
        size_t started = 0;
        for (size_t trial = 0; trial < trials; trial++) {
            Bytes damaged(caches.next, caches.end);
            damaged[random() % (trial % 2 ? header_size : damaged.size())] ^= 1 << random() % 8;
            started += use_cache(file_of_caches(damaged), scene, 0);
        }
        EXPECT_GT(started, 0u) << name;
        EXPECT_LT(started, trials) << name;
    }
}

}  // namespace
}  // namespace packer

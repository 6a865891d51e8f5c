#include "formats/codec/container.h"
#include "formats/codec/recipe/code_program.h"
#include "lib/base/text.h"
#include "tests/recipe/cooked.h"
#include "tests/support/places.h"
#include "tests/support/use_file.h"

namespace packer {
namespace {

void expect_in_range(const pk_scene& scene, const pk_mesh& mesh) {
    for (const pk_primitive& primitive : std::span(mesh.primitives, mesh.primitive_count)) {
        EXPECT_LT(primitive.material, int(scene.material_count));
        const auto in_range = [&](uint32_t index) { return index < primitive.vertex_count; };
        EXPECT_TRUE(std::all_of(primitive.indices, primitive.indices + primitive.index_count, in_range));
        const float* positions = static_cast<const float*>(primitive.attributes[0].values);
        EXPECT_TRUE(
            std::all_of(positions, positions + 3 * primitive.vertex_count, [](float x) { return std::isfinite(x); }));
    }
}

// Whether it loads.
bool try_damaged(const Bytes& bytes) {
    constexpr size_t most_memory = 4 << 20;
    pk_file file;
    if (pk_open(&file, bytes.data(), bytes.size(), nullptr) != PK_OK) return false;
    const size_t size = file.need.kept + file.need.scratch;
    if (size > most_memory) return false;
    const std::unique_ptr<uint8_t[]> block(new uint8_t[size]);
    const pk_memory memory = {block.get(), size};
    const pk_scene* scene = nullptr;
    if (pk_load(&file, &memory, &scene) != PK_OK) return false;
    for (const pk_item& item : std::span(scene->items, scene->item_count)) {
        if (item.mesh) expect_in_range(*scene, *item.mesh);
        if (item.recipe) use_recipe(*item.recipe);
    }
    return true;
}

std::string every_operator() { return read_text(source_path("tests/recipe/every_operator.pkr")); }

TEST(DamagedRecipe, IsRefusedOrHarmlessWithEachBitFlipped) {
    const std::string world = read_text(source_path("tests/recipe/small_world.pkr"));
    for (const auto& [text, profile] :
         {std::pair{every_operator(), Profile::raw}, {every_operator(), Profile::min}, {world, Profile::raw}}) {
        const Cooked cooked(text, profile);
        const Bytes whole(cooked.file.bytes().begin(), cooked.file.bytes().end());
        ASSERT_TRUE(try_damaged(whole));
        for (size_t bit = 0; bit < 8 * whole.size(); bit++) {
            Bytes bytes = whole;
            bytes[bit / 8] ^= 1 << bit % 8;
            EXPECT_FALSE(try_damaged(bytes)) << bit;
            pk::update_checksum(bytes.data(), bytes.size());
            try_damaged(bytes);
        }
        for (size_t size = 0; size < whole.size(); size++)
            EXPECT_FALSE(try_damaged({whole.data(), whole.data() + size}));
    }
}

TEST(RecipeProfiles, AllGiveTheSameResult) {
    const Scene expected = Cooked(every_operator()).unpacked();
    for (const Profile profile : {Profile::raw, Profile::fast}) {
        const Scene scene = Cooked(every_operator(), profile).unpacked();
        EXPECT_TRUE(scene.meshes == expected.meshes);
        EXPECT_EQ(scene.images[1].data, expected.images[1].data);
    }
}

// The compiler would refuse these, so they are written by hand: a triangle of revolution, and one command on it.
bool runtime_accepts(const pk::recipe::Command& last) {
    Item item = {.kind = PK_RECIPE, .stages = pk::built_stages};
    item.stages.masks[0] = item.stages.masks[1] = item.stages.masks[2] = 0;
    item.set_writer([&](auto& writer) {
        int32_t profile[] = {1, 0, 0, 1};
        pk::recipe::Command commands[] = {{pk::recipe::Verb::revolve, {3}, {}, {{profile, 2}}}, last};
        pk::recipe::Program program = {commands, 2};
        code_program(writer, program, [](const pk::recipe::Command&) {});
    });
    try {
        const LoadedFile file = write_pk({}, {item}, {Profile::raw});
        return true;
    } catch (const Error&) {
        return false;
    }
}

TEST(RecipeLimit, HoldsInTheRuntime) {
    using pk::recipe::Verb;
    EXPECT_TRUE(runtime_accepts({Verb::subdivide, {2}}));
    EXPECT_FALSE(runtime_accepts({Verb::subdivide, {11}}));
    EXPECT_FALSE(runtime_accepts({Verb::subdivide, {~0u}}));
    EXPECT_FALSE(runtime_accepts({Verb::row, {1u << 30}}));
    EXPECT_FALSE(runtime_accepts({Verb::relax, {~0u}}));
    EXPECT_FALSE(runtime_accepts({Verb::texture, {1 << 16, 1 << 16}}));
    EXPECT_TRUE(runtime_accepts({Verb::extrude, {2}}));
    EXPECT_FALSE(runtime_accepts({Verb::extrude, {1}}));  // it has three rim edges
    EXPECT_FALSE(runtime_accepts({Verb::join}));
}

}  // namespace
}  // namespace packer

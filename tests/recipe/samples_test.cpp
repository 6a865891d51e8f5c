#include "lib/pack/pack.h"
#include "tests/recipe/cooked.h"
#include "tests/support/places.h"

namespace packer {
namespace {

// These have no clips, so this is the file that `pack` writes, without the slow loads that check it.
TEST(RecipeSamples, CompileWithinTheirBytesWithoutWarnings) {
    const std::pair<const char*, size_t> samples[] = {
        {"column.pkr", 120}, {"gear.pkr", 200}, {"mountain.pkr", 120}, {"butterfly.pkr", 400}, {"world.pkr", 600}};
    for (const auto& [name, most_bytes] : samples) {
        const CompiledRecipe compiled = compile_recipe(source_path("samples/recipes") / name);
        EXPECT_LE(draft_pk(compiled.scene, compiled.items({}), {}).size(), most_bytes) << name;
        EXPECT_THAT(compiled.warnings, testing::IsEmpty());
    }
}

TEST(RecipeSamples, TheCreatureAndItsWalkPackInFourKilobytes) {
    PackNotes notes;
    EXPECT_LE(pack({{source_path("samples/recipes/creature.pkr")}}, {}, notes).file.bytes.size(), 4096u);
    EXPECT_THAT(notes.warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace packer

// A file's pk_need bounds the work of all its recipes together.
#include <fmt/core.h>

#include "formats/codec/recipe/code_program.h"
#include "lib/container/seal.h"
#include "lib/decode/layout.h"
#include "tests/recipe/cooked.h"

namespace packer {
namespace {

constexpr size_t need_of_a_weld = (1 << 28) / 1024;

// Each counts as 2^28 steps, for a weld of up to 2^14 edges, and is done at once, as it has only six.
Bytes file_of_welds(size_t count, Profile profile, uint32_t edge_bits = 14) {
    Item item = {.kind = PK_RECIPE};
    item.stages.masks[3] = pk::built_stages.masks[3];
    item.set_writer([edge_bits](auto& writer) {
        int32_t outline[] = {1, 0, 1, 1};
        pk::recipe::Command commands[] = {{pk::recipe::Verb::revolve, {3}, {}, {{outline, 2}}},
                                          {pk::recipe::Verb::weld, {edge_bits}}};
        pk::recipe::Program program = {commands, 2};
        code_program(writer, program, [](const pk::recipe::Command&) {});
    });
    const LoadedFile file = write_pk({}, std::vector(count, item), {profile});
    return {file.bytes().begin(), file.bytes().end()};
}

// As packer 0.1 wrote it, or as anyone may: with the scratch memory of one recipe.
Bytes understated_welds(size_t count, Profile profile) {
    const Bytes one = file_of_welds(1, profile);
    Bytes bytes = file_of_welds(count, profile);
    const uint8_t* payload = blocks_of(open_file(bytes))[0].payload.data();
    bytes[payload - bytes.data() - 1] = blocks_of(open_file(one))[0].payload.data()[-1] + 1;
    pk::update_checksum(bytes.data(), bytes.size());
    return bytes;
}

pk_status load_status(const Bytes& bytes, size_t more_scratch = 0) {
    pk_file file = open_file(bytes);
    file.need.scratch += more_scratch;
    std::vector<uint64_t> block((file.need.kept + file.need.scratch) / 8);
    const pk_memory memory = {block.data(), 8 * block.size()};
    const pk_scene* scene = nullptr;
    return pk_load(&file, &memory, &scene);
}

TEST(RecipeWork, IsDeclaredForTheWholeFile) {
    for (const Profile profile : {Profile::min, Profile::raw, Profile::fast}) {
        const Bytes bytes = file_of_welds(20, profile);
        EXPECT_GE(open_file(bytes).need.scratch, 20 * need_of_a_weld);
        EXPECT_EQ(load_status(bytes), PK_OK);
    }
}

TEST(RecipeWork, IncludesTextures) {
    std::string text;
    for (int i = 0; i < 8; i++) text += fmt::format("texture t{0} size 4096 color fbm(uv * {0}, 14)\n", i);
    EXPECT_GE(Cooked(text).file.file().need.scratch, size_t{8} * 4096 * 4096 * 14 * 16 / 1024);
}

TEST(RecipeWork, BeyondWhatIsDeclaredIsRefused) {
    for (const Profile profile : {Profile::min, Profile::raw, Profile::fast})
        EXPECT_EQ(load_status(understated_welds(20, profile)), PK_DAMAGED);
}

TEST(RecipeWork, OfAReleasedFileStillLoads) {
    EXPECT_EQ(load_status(understated_welds(3, Profile::raw)), PK_OK);
    const Bytes long_work = understated_welds(20, Profile::raw);
    EXPECT_EQ(load_status(long_work, 20 * need_of_a_weld), PK_OK);
    EXPECT_NE(LoadedFile(long_work).scene().items[19].mesh, nullptr);
}

TEST(RecipeWork, WithoutEndIsRefusedByTheTool) {
    const auto is_refused = testing::ThrowsMessage<Error>(testing::HasSubstr("steps, and the limit"));
    EXPECT_THAT([] { file_of_welds(65, Profile::raw); }, is_refused);

    // The same by hand: 20 welds, each raised from 2^14 edges to 2^15.
    Bytes bytes = file_of_welds(20, Profile::raw);
    const Bytes smaller = file_of_welds(20, Profile::raw, 13);
    ASSERT_EQ(bytes.size(), smaller.size());
    for (size_t i = blocks_of(open_file(bytes))[0].payload.data() - bytes.data(); i < bytes.size(); i++)
        bytes[i] += bytes[i] - smaller[i];
    pk::update_checksum(bytes.data(), bytes.size());
    EXPECT_THAT([&] { LoadedFile{bytes}; }, is_refused);

    std::string text;
    for (int i = 0; i < 50; i++) text += fmt::format("mesh a{} {{ box; subdivide 7; relax 10000 }}\n", i);
    EXPECT_THAT(mistake_in(text), testing::HasSubstr("test.pkr:5:"));
}

}  // namespace
}  // namespace packer

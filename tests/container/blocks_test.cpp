#include "lib/container/blocks.h"

#include <gtest/gtest.h>

#include <random>

#include "lib/container/write.h"
#include "lib/decode/layout.h"
#include "lib/pack/presets.h"

namespace packer {
namespace {

// Items of these sizes, in blocks where each costs `costs[first item]` more.
Cuts cuts_for(const std::vector<Item>& items, const std::vector<double>& sizes, const std::vector<double>& costs) {
    const BlockWriter write = [&](const Cuts& cuts, size_t block) {
        WrittenBlock written;
        for (size_t index = cuts[block]; index < cuts[block + 1]; index++) {
            written.items.push_back({sizes[index] + (index == cuts[block] ? costs[index] : 0), sizes[index]});
            written.payload.resize(written.payload.size() + size_t(written.items.back().bytes));
        }
        return written;
    };
    Cuts cuts = required_cuts(items, {});
    std::vector<WrittenBlock> written(cuts.size() - 1);
    for (size_t block = 0; block < written.size(); block++) written[block] = write(cuts, block);
    cut_for_threads(items, write, cuts, written);
    EXPECT_EQ(written.size() + 1, cuts.size());
    for (size_t block = 0; block < written.size(); block++)
        EXPECT_EQ(written[block].payload, write(cuts, block).payload);
    return cuts;
}

TEST(Blocks, LargeItemsLoadApartFromEachOtherAndFromTheScene) {
    EXPECT_EQ(cuts_for(std::vector<Item>(3), {30e3, 30e3, 30e3}, {0, 200, 200}), (Cuts{0, 0, 1, 2, 3}));
    EXPECT_EQ(cuts_for(std::vector<Item>(4), {7e3, 7e3, 7e3, 7e3}, {0, 99, 99, 99}), (Cuts{0, 0, 2, 4}));
}

TEST(Blocks, SmallFilesAndSingleItemsStayWhole) {
    EXPECT_EQ(cuts_for(std::vector<Item>(2), {10e3, 10e3}, {0, 0}), (Cuts{0, 2}));
    EXPECT_EQ(cuts_for(std::vector<Item>(1), {1e6}, {0}), (Cuts{0, 1}));
    EXPECT_EQ(cuts_for(std::vector<Item>(2), {1e6, 20e3}, {0, 0}), (Cuts{0, 2}));
}

TEST(Blocks, DearCutsAreLeftOut) {
    EXPECT_EQ(cuts_for(std::vector<Item>(3), {30e3, 30e3, 30e3}, {0, 5000, 200}), (Cuts{0, 0, 2, 3}));
    EXPECT_EQ(cuts_for(std::vector<Item>(3), {30e3, 30e3, 30e3}, {0, 1000, 1000}), (Cuts{0, 3}));
}

TEST(Blocks, OfEquallyDearCutsTheMostEvenStays) {
    EXPECT_EQ(cuts_for(std::vector<Item>(4), {12e3, 13e3, 13e3, 13e3}, {0, 300, 300, 300}), (Cuts{0, 0, 2, 4}));
}

TEST(Blocks, ManyItemsAreCutEvenlyAsOftenAsTheyCanAfford) {
    const std::vector<Item> items(1200);
    const std::vector<double> sizes(items.size(), 100);
    std::vector<double> costs(items.size(), 350);
    costs[0] = 0;
    EXPECT_EQ(cuts_for(items, sizes, costs), (Cuts{0, 0, 400, 800, 1200}));
}

TEST(Blocks, AnItemStaysWithThoseThatItRefersTo) {
    std::vector<Item> items(4);
    items[2].reach = 2;
    EXPECT_EQ(cuts_for(items, {30e3, 30e3, 30e3, 30e3}, {0, 0, 0, 0}), (Cuts{0, 0, 3, 4}));
}

TEST(Blocks, CutsThatItemsAskForStay) {
    std::vector<Item> items(3);
    items[2].starts_block = true;
    EXPECT_EQ(cuts_for(items, {30e3, 30e3, 30e3}, {0, 5000, 0}), (Cuts{0, 0, 2, 3}));
    EXPECT_EQ(cuts_for(items, {300, 300, 300}, {0, 0, 0}), (Cuts{0, 2, 3}));
}

TEST(Blocks, ACutFileHasTheSameMeshesAndIsHardlyLarger) {
    std::mt19937 random(4);
    Scene scene;
    for (int mesh = 0; mesh < 2; mesh++) {
        Primitive cloud;
        for (uint32_t point = 0; point < 10'000; point++) {
            cloud.positions.emplace_back(Vec3{random() % 4096, random() % 4096, random() % 4096});
            cloud.indices.push_back(point);
            cloud.face_sizes.push_back(1);
        }
        scene.meshes.push_back({"", {cloud}});
    }
    Encoding whole = {.effort = 1};
    const LoadedFile cut(compress_mesh(scene, {}, whole).bytes);
    whole.allowed.remove(pk::SceneStage::blocks);
    const LoadedFile uncut(compress_mesh(scene, {}, whole).bytes);
    EXPECT_EQ(blocks_of(cut.file()).size(), 3u);
    EXPECT_EQ(blocks_of(uncut.file()).size(), 1u);
    EXPECT_LE(cut.bytes().size(), uncut.bytes().size() * 101 / 100);
    EXPECT_TRUE(unpack(cut).meshes == unpack(uncut).meshes);
}

}  // namespace
}  // namespace packer

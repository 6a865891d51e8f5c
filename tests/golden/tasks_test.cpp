// Loads in tasks, and loads without zstd, against a plain load of each golden file.
#include <gtest/gtest.h>
#include <zstd.h>

#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

#include "formats/codec/container.h"
#include "lib/decode/layout.h"
#include "lib/decode/loaded_file.h"
#include "tests/support/places.h"

namespace packer {
namespace {

using Words = std::vector<uint64_t>;

std::vector<Path> golden_paths() {
    std::vector<Path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/golden"))) {
        if (entry.path().extension() == ".pk") paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    return paths;
}

// Loads one file again and again into the same memory, so that results can be compared byte for byte.
class Loads {
public:
    explicit Loads(const pk_file& file) : file_(file), kept_(file.need.kept / 8), scratch_(file.need.scratch / 8) {}

    pk_status whole() {
        const pk_memory memory = fresh_memory();
        return pk_load(&file_, &memory, &scene_);
    }

    pk_status start(std::vector<pk_task>& tasks) {
        tasks.resize(pk_task_count(&file_));
        const pk_memory memory = fresh_memory();
        return pk_start_load(&file_, &memory, &scene_, tasks.data());
    }

    pk_status in_tasks(size_t thread_count, std::mt19937& random) {
        std::vector<pk_task> tasks;
        std::atomic<pk_status> status = start(tasks);
        if (status != PK_OK) return status;
        std::ranges::shuffle(tasks, random);
        const auto work = [&](size_t first) {
            for (size_t index = first; index < tasks.size(); index += thread_count) {
                Words scratch(tasks[index].scratch / 8);
                const pk_status own = pk_run_task(&tasks[index], scratch.data(), tasks[index].scratch);
                if (own != PK_OK) status = own;
            }
        };
        std::vector<std::jthread> threads(thread_count);
        for (size_t first = 0; first < thread_count; first++) threads[first] = std::jthread(work, first);
        threads.clear();
        return status;
    }

    std::pair<const pk_scene*, Words> result() const { return {scene_, kept_}; }

private:
    pk_memory fresh_memory() {
        std::ranges::fill(kept_, ~uint64_t{0});
        return {kept_.data(), 8 * kept_.size(), scratch_.data(), 8 * scratch_.size()};
    }

    const pk_file& file_;
    Words kept_, scratch_;
    const pk_scene* scene_ = nullptr;
};

TEST(Tasks, GiveWhatAPlainLoadGivesInAnyOrder) {
    std::mt19937 random(1);
    for (const Path& path : golden_paths()) {
        const Bytes bytes = read_file(path);
        const pk_file file = open_file(bytes);
        ASSERT_EQ(pk_task_count(&file) + 1, blocks_of(file).size()) << path;
        Loads loads(file);
        ASSERT_EQ(loads.whole(), PK_OK) << path;
        const auto expected = loads.result();
        for (const size_t thread_count : {1, 4}) {
            ASSERT_EQ(loads.in_tasks(thread_count, random), PK_OK) << path;
            EXPECT_TRUE(loads.result() == expected) << path;
        }
    }
}

TEST(Tasks, RefuseTheDamagedFilesThatAPlainLoadRefuses) {
    constexpr size_t most_memory = 16 << 20;
    std::mt19937 random(2);
    for (const Path& path : golden_paths()) {
        const Bytes sound = read_file(path);
        if (blocks_of(open_file(sound)).size() == 1) continue;
        for (int trial = 0; trial < 40; trial++) {
            Bytes bytes = sound;
            bytes[pk::flags_offset + random() % (bytes.size() - pk::flags_offset)] ^= 1 << random() % 8;
            pk::update_checksum(bytes.data(), bytes.size());
            pk_file file;
            if (pk_open(&file, bytes.data(), bytes.size(), ZSTD_decompress) != PK_OK) continue;
            if (file.need.kept + file.need.scratch > most_memory) continue;
            Loads loads(file);
            const pk_status expected = loads.whole();
            EXPECT_EQ(loads.in_tasks(2, random), expected) << path << ", trial " << trial;
        }
    }
}

TEST(Tasks, CheckTheirScratchMemory) {
    const Bytes bytes = read_file(source_path("tests/golden/robot-fast.pk"));
    const pk_file file = open_file(bytes);
    Loads loads(file);
    std::vector<pk_task> tasks;
    ASSERT_EQ(loads.start(tasks), PK_OK);
    const pk_task& task = tasks.at(0);
    Words scratch(task.scratch / 8 + 1);
    EXPECT_EQ(pk_run_task(&task, nullptr, task.scratch), PK_OUT_OF_MEMORY);
    EXPECT_EQ(pk_run_task(&task, scratch.data(), task.scratch - 1), PK_OUT_OF_MEMORY);
    EXPECT_EQ(pk_run_task(&task, reinterpret_cast<char*>(scratch.data()) + 4, task.scratch), PK_BAD_ARGUMENT);
}

TEST(WithoutZstd, OnlyTheLoadOfAFrameFails) {
    std::mt19937 random(3);
    size_t frames = 0, stored = 0;
    for (const Path& path : golden_paths()) {
        const LoadedFile whole(read_file(path));
        pk_file file;
        ASSERT_EQ(pk_open(&file, whole.bytes().data(), whole.bytes().size(), nullptr), PK_OK) << path;
        const auto is_frame = [&](const BlockLayout& block) { return file.profile == PK_FAST && block.payload[0] > 1; };
        const std::vector<BlockLayout> blocks = blocks_of(file);
        const bool has_frame = std::ranges::any_of(blocks, is_frame);
        EXPECT_EQ(pk_needs_zstd(&file), has_frame) << path;
        if (file.profile != PK_FAST) continue;
        EXPECT_EQ(Loads(file).whole(), has_frame ? PK_NEEDS_ZSTD : PK_OK) << path;
        EXPECT_EQ(Loads(file).in_tasks(2, random), has_frame ? PK_NEEDS_ZSTD : PK_OK) << path;

        Words words((file.need.kept + file.need.scratch) / 8);
        const pk_memory memory = {words.data(), 8 * words.size()};
        for (uint32_t index = 0; index < whole.scene().item_count && blocks.size() > 1; index++) {
            const bool framed =
                is_frame(*std::ranges::find(blocks, whole.scene().items[index].block, &BlockLayout::start));
            pk_item item;
            EXPECT_EQ(pk_load_item(&file, &whole.scene(), index, &memory, &item), framed ? PK_NEEDS_ZSTD : PK_OK)
                << path;
            (framed ? frames : stored)++;
        }
    }
    EXPECT_GT(frames, 0u);
    EXPECT_GT(stored, 0u);
}

}  // namespace
}  // namespace packer

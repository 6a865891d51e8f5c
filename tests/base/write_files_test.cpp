#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "tests/support/places.h"

namespace packer {
namespace {

namespace fs = std::filesystem;

std::vector<Path> names_in(const TemporaryFolder& folder) {
    std::vector<Path> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path()))
        names.push_back(entry.path().filename());
    return names;
}

// Writes two files over and over, and raises the signal on seeing a third.
[[noreturn]] void write_until_signalled(const TemporaryFolder& folder, int signal) {
    std::signal(signal, SIG_DFL);
    const std::jthread watcher([&] {
        while (names_in(folder).size() <= 2) std::this_thread::yield();
        std::raise(signal);
    });
    const Bytes bytes(1 << 20, 'x');
    for (;;) write_files({{folder / "a", bytes}, {folder / "b", bytes}});
}

TEST(WriteFilesDeathTest, ASignalLeavesNoTemporaryFile) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        const TemporaryFolder folder;
        folder.write("a", "old");
        folder.write("b", "old");
        EXPECT_EXIT(write_until_signalled(folder, signal), testing::KilledBySignal(signal), "");
        EXPECT_THAT(names_in(folder), testing::UnorderedElementsAre("a", "b"));
        EXPECT_EQ(read_file(folder / "a"), read_file(folder / "b"));
    }
}

TEST(WriteFiles, AnIgnoredSignalStaysIgnored) {
    const TemporaryFolder folder;
    const auto before = std::signal(SIGHUP, SIG_IGN);
    folder.write("a", "new");
    EXPECT_EQ(std::signal(SIGHUP, before), SIG_IGN);
}

TEST(WriteFiles, ARewrittenFileKeepsItsModeAndItsLinks) {
    const TemporaryFolder folder;
    const Path file = folder.write("deep/a", "old");
    fs::create_symlink("deep/a", folder / "link");
    for (const fs::perms mode : {fs::perms(0600), fs::perms(0775), fs::perms(0444)}) {
        fs::permissions(file, mode);
        for (const Path& name : {file, folder / "link"}) {
            write_file(name, bytes_of(name.string()));
            EXPECT_EQ(fs::status(file).permissions(), mode);
            EXPECT_EQ(text_of(read_file(file)), name.string());
        }
    }
}

TEST(WriteFiles, ALinkToNothingGetsItsFile) {
    const TemporaryFolder folder;
    fs::create_symlink("later", folder / "link");
    write_file(folder / "link", bytes_of("new"));
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(text_of(read_file(folder / "later")), "new");
}

}  // namespace
}  // namespace packer

#include "lib/base/glob.h"

#include <gmock/gmock.h>

#include "tests/support/places.h"

namespace packer {
namespace {

TEST(Glob, MatchesAsAShellDoes) {
    EXPECT_TRUE(matches_glob("walk*", "walk/left.001"));
    EXPECT_TRUE(matches_glob("*", ""));
    EXPECT_TRUE(matches_glob("ру?а_[LR]", "рука_L"));
    EXPECT_TRUE(matches_glob("a[!0-4]", "a5"));
    EXPECT_TRUE(matches_glob("a\\*", "a*"));
    EXPECT_FALSE(matches_glob("a\\*", "ab"));
    EXPECT_FALSE(matches_glob("Walk*", "walk"));
    EXPECT_FALSE(matches_glob("", "walk"));
}

TEST(Glob, ABrokenPatternMatchesOnlyItself) {
    EXPECT_TRUE(matches_glob("bone[1", "bone[1"));
    EXPECT_FALSE(matches_glob("bone[1", "bone1"));
    EXPECT_FALSE(matches_glob("bone\\", "bone1"));
}

TEST(Wildcards, MatchFilesInOrderAndInAnyCaseButNoHiddenOnes) {
    const TemporaryFolder folder;
    for (const char* name : {"b.OBJ", "a[1].obj", ".c.obj", "d.ply"}) folder.write(Path("props") / name, "");
    EXPECT_THAT(expand_wildcards(folder / "p?ops/*.obj"),
                testing::ElementsAre(folder / "props/a[1].obj", folder / "props/b.OBJ"));
    EXPECT_THAT(expand_wildcards(folder / "*/d.ply"), testing::ElementsAre(folder / "props/d.ply"));
    EXPECT_THAT(expand_wildcards(folder / "props/a[1]*"), testing::ElementsAre(folder / "props/a[1].obj"));
}

TEST(Wildcards, APathThatExistsOrMatchesNothingStandsForItself) {
    const TemporaryFolder folder;
    const Path starred = folder.write("a*", ""), unmatched = folder / "b*";
    folder.write("ab", "");
    EXPECT_THAT(expand_wildcards(starred), testing::ElementsAre(starred));
    EXPECT_THAT(expand_wildcards(unmatched), testing::ElementsAre(unmatched));
}

}  // namespace
}  // namespace packer

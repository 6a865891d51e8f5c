"""The quick part of the platform matrix, on the golden files and on some that this build packs."""
import unittest

from tests.support.programs import RECIPES, ROOT, FolderTest, run


class Platforms(FolderTest):
    def test_same_hashes_and_no_helper_routines(self) -> None:
        for profile in ("min", "raw", "fast"):
            self.pack("pack", self.robot(), f"robot-{profile}.pk", "--profile", profile)
        self.pack("pack", RECIPES / "creature.pkr", "creature.pk")
        printed = run(ROOT / "scripts/platforms", "--quick", self.folder, ROOT / "tests/golden")
        self.assertEqual(printed.count(": ok,"), 3)


if __name__ == "__main__":
    unittest.main()

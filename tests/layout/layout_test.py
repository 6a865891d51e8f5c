"""The folders of the source use each other in one direction only, as docs/development.md lists them."""
import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOP_TO_BOTTOM = ["cli", "absent", "view", "report", "export", "compress", "pack", "embed", "recipe", "reduce", "mesh",
                 "remesh", "anim", "cache", "image", "nodes", "measure", "container", "decode", "import",
                 "scene pixels", "base", "formats"]


def uses() -> dict[Path, set[Path]]:
    """For each folder, the others that it includes from."""
    found: dict[Path, set[Path]] = {}
    for top in ("cli", "lib", "formats"):
        for source in [*(ROOT / top).rglob("*.h"), *(ROOT / top).rglob("*.cpp")]:
            folder = source.parent.relative_to(ROOT)
            included = re.findall(r'^#include "([^"]+)/[^"/]+"', source.read_text(), re.MULTILINE)
            found.setdefault(folder, set()).update({Path(name) for name in included} - {folder})
    return found


def step_of(folder: Path) -> str:
    return folder.parts[1] if folder.parts[0] == "lib" else folder.parts[0]


class Layout(unittest.TestCase):
    def test_no_folders_include_each_other(self) -> None:
        folders = uses()
        self.assertGreaterEqual(set(graphlib.TopologicalSorter(folders).static_order()), set(folders))

    def test_each_step_uses_only_those_below_it(self) -> None:
        depths = {step: depth for depth, steps in enumerate(TOP_TO_BOTTOM) for step in steps.split()}
        for folder, others in uses().items():
            for step in {step_of(other) for other in others} - {step_of(folder)}:
                self.assertGreater(depths[step], depths[step_of(folder)], f"{folder} includes from {step}")

    def test_exporters_know_nothing_of_importers(self) -> None:
        self.assertNotIn("import", {step_of(other) for other in uses()[Path("lib/export")]})


if __name__ == "__main__":
    unittest.main()

"""The decoder of a lone trusted header is for that file alone, and gives just what the checked runtime gives."""
import os
import unittest
from pathlib import Path

from tests.embed.embed_test import FREESTANDING
from tests.support.programs import BUILD, PACKER, ROOT, FolderTest, run

GOLDEN = ROOT / "tests/golden"

# Each with whether its scene and its clips become constants. PACKER_ALL_GOLDEN=1 tries the other files too.
SPREAD = {"showroom-raw": (True, True), "morphs-raw": (True, True), "shards-raw": (True, True),
          "texels-raw": (True, False), "loop-raw": (True, False), "inputs-raw": (False, False),
          "skin-min": (False, False)}


class Specialised(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        sources = (ROOT / "tests/embed/print_load.c", ROOT / "tests/platforms/hash_file.c")
        run("gcc", "-std=c99", "-c", f"-I{ROOT}/formats/include", *sources, folder=self.folder)
        self.objects = [self.folder / f"{source.stem}.o" for source in sources]

    def embed(self, name: str) -> Path:
        run(PACKER, "embed", GOLDEN / f"{name}.pk", "-o", self.folder / f"{name}.h", "--trusted")
        return self.folder / f"{name}.h"

    def link(self, name: str, decoder: Path) -> Path:
        run("gcc", *self.objects, decoder, "-o", self.folder / name)
        return self.folder / name

    def test_gives_what_the_checked_runtime_gives_and_refuses_other_data(self) -> None:
        checked = self.link("checked", BUILD / "formats/libpacker_runtime.a")
        others = [file.stem for file in GOLDEN.glob("*.pk")] if os.environ.get("PACKER_ALL_GOLDEN") else []
        for name in dict.fromkeys([*SPREAD, *sorted(others)]):
            with self.subTest(name):
                text = self.embed(name).read_text()
                if name in SPREAD:
                    self.assertEqual(("has_scene = true" in text, "clips::LoadedClip clip" in text), SPREAD[name])
                elif "namespace pk::known" not in text:
                    continue
                run("g++", *FREESTANDING, self.folder / f"{name}.h", "-o", decoder := self.folder / "decoder.o")
                self.assertEqual(run("nm", "--undefined-only", decoder), "")
                program = self.link("specialised", decoder)
                self.assertEqual(run(program, GOLDEN / f"{name}.pk"), run(checked, GOLDEN / f"{name}.pk"))
                other = "quads-raw.pk" if name != "quads-raw" else "tangle-raw.pk"
                self.assertIn("argument", run(program, GOLDEN / other, status=3))

    def test_the_decoder_is_general_once_it_is_asked_for_more(self) -> None:
        self.embed("tangle-raw")
        self.embed("tangle-min")
        run(PACKER, "embed", GOLDEN / "tangle-raw.pk", "-o", self.folder / "twin.h", "--trusted")
        first, decoder = '#include "tangle-raw.h"\n', '#define PK_IMPLEMENTATION\n#include "tangle-raw.h"\n'

        def preprocess(text: str, status: int = 0) -> str:
            return run("g++", "-std=c++20", "-E", "-dM", "-Werror", self.write("main.cpp", text), status=status)

        for before in ("", first):
            self.assertIn("#define PK_SPECIALISED 1", preprocess(before + decoder))
        for before in ('#include "twin.h"\n', '#include "tangle-min.h"\n', first + "#define PK_USES_NAMES 1\n",
                       "#define PK_USES_CHECKS 1\n", "#define PK_USES_OTHER_FILES 1\n"):
            self.assertIn("#define PK_SPECIALISED 0", preprocess(before + decoder))
        self.assertIn("include every embedded header", preprocess(decoder + '#include "twin.h"\n', status=1))
        preprocess("#define PK_USES_OTHER_FILES 1\n" + decoder + '#include "twin.h"\n')


if __name__ == "__main__":
    unittest.main()

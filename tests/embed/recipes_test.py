"""Recipes that `embed --trusted` has turned into code give the very bits that the checked runtime gives."""
import json
import os
import unittest
from pathlib import Path

from tests.embed.embed_test import FREESTANDING
from tests.support.programs import BUILD, PACKER, RECIPES, ROOT, FolderTest, run

GOLDEN = ROOT / "tests/golden"
AS_CODE = "#define PK_RECIPES_AS_CODE"

# The fewest cases that a mesh with normals and colours can have, and every operation of a formula.
PLAIN = """
mesh hill {
    quad
    subdivide 3 flat
    let wave = (sin(p.xz * 3), cos(p.x), atan(p.z, p.x))
    let steps = floor(p * 3) + fract(-p) * mod(p.zxy, 0.3) + step(0, p) + (p.x == 0) + (p.z < 0.2)
    let curves = sqrt(abs(p.xz)) + exp(p.zx) / log(p.xx + 3) + pow(p.zz, 1.5)
    displace dot(normalize(wave), fbmd(p, 2)) + length(curves) * random(p * 5) + noise(p.x) + normalize(p.x)
    paint mix(min(steps, cross(p, n)), max(normalize(steps), 0.2), smoothstep(0, 2, p.y))
    displace (p.xz * 0.1).x  # a lane that nothing reads
    occlusion rays 4
}
"""

# The cases that PLAIN leaves out. Occlusion meets nested shells, which take it past its tests, and a lone point.
HARD = """
texture cover size 2 color (uv, 0.5, uv.x * uv.y)
material rough color_map cover
mesh shells { box; row 3000 by (0.0001, 0.0001, 0.0001); remove where i > 17990; occlusion rays 1; normals none }
mesh sliver { seed "sliver.obj" bits 3 }
mesh point { quad; scale 0; occlusion; translate i * color }
mesh loose {
    polygons [x, y, z, (0, 0, 0), (9, 9, 9)] faces [(0, 1, 2), (2, 1, 3)]
    occlusion rays 8
    material rough where i > 0
    normals flat
}
"""
SLIVER = """mtllib sliver.mtl
v 0 0 0 1 0 0
v 9 0 0 0 1 0
v 9 0.001 0 0 1 0
v 0 9 0 0 0 1
v 0 0 9 1 1 0
vt 0 0
vt 1 0.5
usemtl red
f 1/1 2/2 3/2 4/1
f 1/2 4/1 5/1
"""


class RecipesAsCode(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        sources = (ROOT / "tests/platforms/print_hashes.c", ROOT / "tests/platforms/hash_file.c")
        run("gcc", "-std=c99", "-c", f"-I{ROOT}/formats/include", *sources, folder=self.folder)
        self.objects = [self.folder / f"{source.stem}.o" for source in sources]

    def embed(self, packed: Path) -> Path:
        run(PACKER, "embed", packed, "-o", self.folder / "asset.h", "--trusted")
        return self.folder / "asset.h"

    def recipe(self, text: str, profile: str = "raw") -> Path:
        return self.pack("pack", self.write("recipe.pkr", text), "recipe.pk", "--profile", profile)

    def hash_with(self, runtime: Path, packed: Path) -> str:
        run("gcc", *self.objects, runtime, "-o", self.folder / "hash")
        return run(self.folder / "hash", packed)

    def expect_same_bits(self, packed: Path, *compiler: str) -> None:
        header, decoder = self.embed(packed), self.folder / "decoder.o"
        self.assertTrue(AS_CODE in header.read_text())
        run(*(compiler or ["g++"]), *FREESTANDING, header, "-o", decoder)
        self.assertEqual(run("nm", "--undefined-only", decoder), "")
        checked = self.hash_with(BUILD / "formats/libpacker_runtime.a", packed)
        self.assertRegex(checked, "^0 ")
        self.assertEqual(self.hash_with(decoder, packed), checked)

    def test_every_operator(self) -> None:
        self.expect_same_bits(GOLDEN / "operators-raw.pk")

    def test_copies_terrain_and_particles(self) -> None:
        self.expect_same_bits(GOLDEN / "world-raw.pk")

    def test_seeds_among_the_commands_of_a_min_file(self) -> None:
        self.expect_same_bits(GOLDEN / "seeded-min.pk", "clang++")

    def test_every_operation_with_the_fewest_cases(self) -> None:
        self.expect_same_bits(self.recipe(PLAIN, "min"), "g++", "-Os")
        symbols = run("nm", "--demangle", self.folder / "decoder.o")
        self.assertNotRegex(symbols, "recipe::(interpret|signatures|arities)|Mixer")

    def test_the_rare_cases(self) -> None:
        self.write("sliver.obj", SLIVER)
        self.write("sliver.mtl", "newmtl red\nKd 1 0 0\n")
        self.expect_same_bits(self.recipe(HARD))

    @unittest.skipUnless(os.environ.get("PACKER_ALL_GOLDEN"), "it takes a minute")
    def test_the_samples_and_the_other_golden_files(self) -> None:
        for name in ("operators-min", "seeded-raw"):
            with self.subTest(name):
                self.expect_same_bits(GOLDEN / f"{name}.pk", "g++", "-Os")
        for source in sorted(RECIPES.glob("*.pkr")):
            with self.subTest(source.stem):
                self.expect_same_bits(self.pack("pack", source, "sample.pk", "--profile", "raw"), "g++", "-Os")

    def test_the_least_total_of_a_small_seed_is_raw(self) -> None:
        self.write("cage.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nf 1 2 3 4\n")
        source = self.write("seeded.pkr", 'mesh smooth { seed "cage.obj"; subdivide }')
        packed = self.pack("pack", source, "seeded.pk", "--minimize", "total")
        self.assertIn("profile raw", run(PACKER, "inspect", packed))

    def estimate(self, text: str, *options: str) -> int:
        report = run(PACKER, "embed", self.recipe(text), "-o", self.folder / "asset.h", "--json", *options)
        return json.loads(report)["decoder_bytes"]

    def test_the_estimate_counts_an_operator_once(self) -> None:
        none, one, two = (self.estimate(f"mesh m {{ box; {'occlusion rays 2; ' * count} }}", "--trusted")
                          for count in range(3))
        self.assertGreater(one - none, 1000)
        self.assertLess(two - one, (one - none) / 4)

    def test_the_estimate_of_a_checked_decoder_has_the_interpreter(self) -> None:
        self.assertGreater(self.estimate("mesh m { box }"), 2 * self.estimate("mesh m { box }", "--trusted"))

    def test_its_mesh_does_not_become_constants_beside_a_stored_one(self) -> None:
        stored = self.write("quad.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nf 1 2 3 4\n")
        recipe = self.write("box.pkr", "mesh m { box }")
        packed = self.pack("pack", stored, "both.pk", str(recipe), "--keep", "position", "--profile", "raw")
        self.assertEqual(self.embed(packed).read_text().count("const pk_mesh mesh_"), 1)

    def test_a_long_recipe_keeps_the_interpreter(self) -> None:
        steps = "".join(f"move p + sin(p.zxy * {step * step % 997}) * 0.01\n" for step in range(1000))
        self.assertFalse(AS_CODE in self.embed(self.recipe(f"mesh long {{ quad\n{steps} }}")).read_text())

    def test_two_headers_share_the_interpreter(self) -> None:
        self.embed(GOLDEN / "seeded-raw.pk").rename(self.folder / "first.h")
        run(PACKER, "embed", GOLDEN / "operators-raw.pk", "-o", self.folder / "second.h", "--trusted")
        both = self.write("both.cpp", '#include "second.h"\n#define PK_IMPLEMENTATION\n#include "first.h"\n')
        self.assertFalse(AS_CODE in run("g++", "-std=c++20", "-E", "-dM", both))


if __name__ == "__main__":
    unittest.main()

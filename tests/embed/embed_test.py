"""Headers from `packer embed`, compiled into programs."""
import json
import unittest
from pathlib import Path

from tests.support.make_cloth import make_cloth, place
from tests.support.programs import CASES, PACKER, RECIPES, ROOT, FolderTest, run

STRICT = ("-Wall", "-Wextra", "-Werror", "-pedantic")
FREESTANDING = ("-std=c++20", "-ffreestanding", "-nostdlib", "-DPK_IMPLEMENTATION", *STRICT, "-x", "c++", "-c")

LOAD = """
#include <stdio.h>
#include <stdlib.h>
static const pk_scene* load(const uint8_t* data, size_t size, size_t needed, pk_zstd zstd) {
    const pk_memory memory = {malloc(needed), needed, NULL, 0};
    const pk_scene* scene = NULL;
    pk_file file;
    pk_status status = pk_open(&file, data, size, zstd);
    if (status == PK_OK) status = pk_load(&file, &memory, &scene);
    if (status != PK_OK) printf("%s: %s", pk_status_text(status), pk_missing_stage(&file)), exit(3);
    return scene;
}
"""

# Prints the z of the cloth's first corner at a frame.
PLAY = """
static void play_cloth(int frame) {
    static uint64_t block[CLOTH_MEMORY / 8], player_block[CLOTH_PLAYER_MEMORY / 8];
    const pk_memory memory = {block, sizeof block, NULL, 0};
    const pk_memory player_memory = {player_block, sizeof player_block, NULL, 0};
    static float positions[3 * 100], normals[3 * 100];
    const pk_scene* scene;
    pk_file file;
    pk_player* player;
    if (pk_open(&file, cloth_data, sizeof cloth_data, NULL) || pk_load(&file, &memory, &scene) ||
        pk_start_player(&file, scene, CLOTH_CACHE_COUNT - 1, &player_memory, &player)) exit(4);
    pk_play(player, scene->items[CLOTH_CLIP_CLOTH].clip, frame / 30.0f, PK_LOOP, positions, normals);
    for (uint32_t i = 0; i < player->vertex_count; i++) {
        if (positions[3 * i] < -0.49f && positions[3 * i + 1] < 0.71f) printf(" %f", positions[3 * i + 2]);
    }
}
"""


class Embed(FolderTest):
    def embed(self, packed: Path, *options: str) -> Path:
        run(PACKER, "embed", packed, "-o", packed.with_suffix(".h"), *options)
        return packed.with_suffix(".h")

    def shape(self, name: str = "shape", profile: str = "raw") -> Path:
        source = self.write("quad.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")
        return self.pack("mesh", source, f"{name}.pk", "--keep", "position", "--profile", profile)

    def cloth(self, profile: str = "min") -> Path:
        mesh = self.folder / "cloth.obj"
        cache = ("--cache", str(make_cloth(mesh)), "--fps", "30")
        return self.pack("pack", mesh, "cloth.pk", *cache, "--error", "0.001", "--profile", profile)

    def expect_played(self, printed: str, before: str) -> None:
        self.assertEqual(printed.rsplit(" ", 1)[0], before)
        self.assertAlmostEqual(float(printed.split()[-1]), place(0, 0, 5)[2], delta=0.001)

    def run_program(self, text: str, *libraries: str, status: int = 0) -> str:
        run("g++", "-std=c++20", self.write("main.cpp", text), "-o", self.folder / "main", *libraries)
        return run(self.folder / "main", status=status)

    def test_needs_no_symbol_and_serves_c(self) -> None:
        self.embed(self.pack("pack", self.robot(), "robot.pk"))
        self.embed(self.cloth())
        both = '#include "robot.h"\n#include "cloth.h"\n'
        header = self.write("all.h", f'#undef PK_IMPLEMENTATION\n{both}#define PK_IMPLEMENTATION\n#include "robot.h"\n')
        main = self.write("main.c", both + LOAD + PLAY + """int main(void) {
            const pk_scene* scene = load(robot_data, sizeof robot_data, ROBOT_MEMORY, NULL);
            printf("%u %.1f %s %s", scene->items[ROBOT_MESH_ROBOT].mesh->primitive_count,
                   scene->items[ROBOT_CLIP_RUN].clip->end, scene->nodes[ROBOT_NODE_LEFT_FOOT].name,
                   scene->materials[ROBOT_MATERIAL_TRIM].name);
            play_cloth(5);
        }""")
        for compiler, level in (("g++", "-O0"), ("clang++", "-O0"), ("g++", "-Os")):
            with self.subTest(compiler=compiler, level=level):
                run(compiler, level, *FREESTANDING, header, "-o", self.folder / "decoder.o")
                self.assertEqual(run("nm", "--undefined-only", self.folder / "decoder.o"), "")
                run("gcc", "-std=c99", *STRICT, main, self.folder / "decoder.o", "-o", self.folder / "main")
                self.expect_played(run(self.folder / "main"), "2 0.7 left foot trim")

    def test_decoder_has_only_what_the_data_uses(self) -> None:
        def code_bytes(packed: Path, *options: str) -> int:
            run("g++", "-O1", *FREESTANDING, self.embed(packed, *options), "-o", self.folder / "decoder.o")
            return int(run("size", self.folder / "decoder.o").splitlines()[1].split()[0])

        creature = self.pack("pack", RECIPES / "creature.pkr", "creature.pk", "--profile", "raw")
        self.assertLess(code_bytes(self.shape(), "--trusted"), checked := code_bytes(self.shape()))
        self.assertLess(checked, code_bytes(creature))
        self.assertNotRegex(run("nm", "--demangle", self.folder / "decoder.o"), "FrameDecoder|make_normals")

    def test_the_first_model_comes_only_with_data_that_needs_it(self) -> None:
        old = self.folder / "old.pk"
        old.write_bytes((ROOT / "tests/golden/tangle-min.pk").read_bytes())
        self.embed(old)
        self.embed(self.shape(profile="min"))
        data = ",".join(map(str, old.read_bytes()))
        program = '#include "shape.h"\n' + LOAD + f"""
            int main() {{ const uint8_t old[] = {{{data}}}; load(old, sizeof old, 1 << 23, NULL); }}"""
        stages = "".join(f"#define PK_USES_{name} 1\n" for name in ("DICTIONARIES", "PATCHES", "MIRRORS"))
        self.assertIn("first-model", self.run_program(stages + "#define PK_IMPLEMENTATION\n" + program, status=3))
        self.run_program('#include "old.h"\n#define PK_IMPLEMENTATION\n' + program)

    def test_other_data_is_refused_by_the_name_of_its_stage(self) -> None:
        self.embed(self.shape())
        spin = self.pack("anim", CASES / "rotation_two_full_turns.gltf", "spin.pk", "--profile", "raw")
        data = ",".join(map(str, spin.read_bytes()))
        printed = self.run_program('#define PK_IMPLEMENTATION\n#include "shape.h"\n' + LOAD + f"""
            int main() {{ const uint8_t spin[] = {{{data}}}; load(spin, sizeof spin, 1 << 20, NULL); }}""", status=3)
        self.assertRegex(printed, r"stage that this decoder lacks: (names|nodes)")

    def test_asks_for_zstd_only_if_the_file_has_a_frame(self) -> None:
        self.assertIn("#define ROBOT_NEEDS_ZSTD 1", self.embed(self.pack(
            "pack", self.robot(), "robot.pk", "--profile", "fast")).read_text())
        self.assertIn("#define SHAPE_NEEDS_ZSTD 0", self.embed(self.shape(profile="fast")).read_text())

    def test_a_trusted_decoder_loads_without_zstd_and_plays_a_cache(self) -> None:
        self.embed(self.shape(profile="fast"), "--trusted")
        self.embed(self.cloth("raw"), "--trusted")
        headers = '#include "cloth.h"\n#define PK_IMPLEMENTATION\n#include "shape.h"\n'
        printed = self.run_program(headers + LOAD + PLAY + """int main() {
            const pk_scene* shape = load(shape_data, sizeof shape_data, SHAPE_MEMORY, NULL);
            printf("%u", pk_triangle_count(shape->items[0].mesh->primitives));
            play_cloth(5);
        }""")
        self.expect_played(printed, "2")

    def test_two_headers_share_one_decoder(self) -> None:
        self.embed(self.shape(profile="fast"), "--trusted")
        self.embed(self.pack("anim", CASES / "rotation_two_full_turns.gltf", "spin.pk"))
        both = '#include "shape.h"\n#include "spin.h"\n'
        printed = self.run_program(both + '#define PK_IMPLEMENTATION\n#include "shape.h"\n' + LOAD + """
            #include <zstd.h>
            int main() {
                const pk_scene* shape = load(shape_data, sizeof shape_data, SHAPE_MEMORY, ZSTD_decompress);
                const pk_scene* spin = load(spin_data, sizeof spin_data, SPIN_MEMORY, NULL);
                printf("%u %d", pk_triangle_count(shape->items[0].mesh->primitives), spin->items[0].clip != NULL);
            }""", "-lzstd")
        self.assertEqual(printed, "2 1")
        too_early = self.write("early.cpp", "#define PK_IMPLEMENTATION\n" + both)
        self.assertIn("include every embedded header", run("g++", "-E", too_early, "-o", "/dev/null", status=1))

    def test_any_names_become_distinct_constants(self) -> None:
        names = ["a b", "a-b", "A_B_1", "", "3", "*/ #error \\\n\"", "歩く", "??/", "__x__"]
        gltf = json.loads((CASES / "rotation_two_full_turns.gltf").read_text())
        gltf["scenes"][0]["nodes"] += range(len(gltf["nodes"]), len(gltf["nodes"]) + len(names))
        gltf["nodes"] += [{"name": name} for name in names]
        packed = self.pack("anim", self.write("names.gltf", json.dumps(gltf)), "3 odd*.pk")
        self.embed(packed).rename(self.folder / "odd.h")
        main = self.write("main.c", '#include "odd.h"\nint a = ASSET_3_ODD_NODE_A_B, b = ASSET_3_ODD_NODE_X;\n')
        run("gcc", "-std=c99", *STRICT, "-fsyntax-only", main)

    def test_damaged_file_leaves_the_old_header(self) -> None:
        packed, header = self.shape(), self.write("shape.h", "old")
        packed.write_bytes(packed.read_bytes()[:-1])
        self.assertIn("shape.pk", run(PACKER, "embed", packed, "-o", header, status=1))
        self.assertEqual(header.read_text(), "old")

    def test_public_headers_are_c99(self) -> None:
        for header in (ROOT / "formats/include").glob("*.h"):
            run("gcc", "-std=c99", *STRICT, "-fsyntax-only", self.write("one.c", f'#include "{header}"\n'))


if __name__ == "__main__":
    unittest.main()

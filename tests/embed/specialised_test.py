"""The decoder of a lone trusted header is for that file alone, and gives just what the checked runtime gives."""
import base64
import json
import math
import os
import struct
import unittest
from pathlib import Path

from tests.embed.embed_test import FREESTANDING
from tests.spec import models
from tests.support.programs import BUILD, PACKER, ROOT, FolderTest, run

GOLDEN = ROOT / "tests/golden"

# Each with what becomes constants of it. PACKER_GOLDEN='*.pk' tries all the other files too.
SPREAD = {"showroom-raw": ["scene", "meshes", "clips"], "morphs-raw": ["scene", "meshes", "clips"],
          "texels-raw": ["scene", "meshes"], "survey-raw": ["scene"], "inputs-raw": [], "skin-min": []}
SIGNS = {"scene": "has_scene = true", "meshes": "const pk_mesh mesh_", "clips": "const clips::LoadedClip clip_"}


def curled_tail(joints: int) -> str:
    """A glTF of a triangle on a chain of joints. Each turns about z, and is bound as it rests; the first one sways."""
    angles = [0.1 + 0.013 * joint for joint in range(joints)]
    binds, x, y, turn = [], 0.0, 0.0, 0.0
    for angle in angles:
        x, y, turn = x + math.cos(turn), y + math.sin(turn), turn + angle
        cos, sin = math.cos(turn), math.sin(turn)
        binds += [cos, -sin, 0, 0, sin, cos, 0, 0, 0, 0, 1, 0, -cos * x - sin * y, sin * x - cos * y, 0, 1]
    arrays = [("VEC3", "f", [0, 0, 0, 1, 0, 0, 0, 1, 0]), ("VEC4", "H", [0, 1, 2, joints - 1] * 3),
              ("VEC4", "f", [0.25] * 12), ("MAT4", "f", binds), ("SCALAR", "f", [0, 1]),
              ("VEC4", "f", [0, 0, 0, 1, 0.6, 0, 0, 0.8])]
    blobs = [struct.pack(f"<{len(values)}{code}", *values) for _, code, values in arrays]
    widths = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
    nodes = [{"translation": [1, 0, 0], "rotation": [0, 0, math.sin(angle / 2), math.cos(angle / 2)],
              **({"children": [joint + 1]} if joint + 1 < joints else {})} for joint, angle in enumerate(angles)]
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, joints]}], "nodes": [*nodes, {"mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "skins": [{"joints": list(range(joints)), "inverseBindMatrices": 3}],
        "animations": [{"samplers": [{"input": 4, "output": 5}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]}],
        "buffers": [{"byteLength": len(blob), "uri": "data:;base64," + base64.b64encode(blob).decode()}
                    for blob in blobs],
        "bufferViews": [{"buffer": index, "byteLength": len(blob)} for index, blob in enumerate(blobs)],
        "accessors": [{"bufferView": index, "type": kind, "componentType": 5126 if code == "f" else 5123,
                       "count": len(values) // widths[kind]} for index, (kind, code, values) in enumerate(arrays)]})


class Specialised(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        sources = (ROOT / "tests/embed/print_load.c", ROOT / "tests/platforms/hash_file.c")
        run("gcc", "-std=c99", "-c", f"-I{ROOT}/formats/include", *sources, folder=self.folder)
        self.objects = [self.folder / f"{source.stem}.o" for source in sources]

    def embed(self, packed: Path) -> Path:
        run(PACKER, "embed", packed, "-o", header := self.folder / f"{packed.stem}.h", "--trusted")
        return header

    def link(self, name: str, decoder: Path) -> Path:
        run("gcc", *self.objects, decoder, "-o", self.folder / name)
        return self.folder / name

    def expect_the_same_as_checked(self, packed: Path, header: Path, *options: str) -> None:
        run("g++", "-DPK_USES_GLB", *options, *FREESTANDING, header, "-o", decoder := self.folder / "decoder.o")
        self.assertEqual(run("nm", "--undefined-only", decoder), "")
        program = self.link("specialised", decoder)
        checked = self.link("checked", BUILD / "formats/libpacker_runtime.a")
        self.assertEqual(run(program, packed), run(checked, packed))
        self.assertIn("argument", run(program, GOLDEN / "quads-fast.pk", status=3))

    def test_ragdolls_are_there_only_when_they_are_asked_for(self) -> None:
        header = self.embed(GOLDEN / f"{next(iter(SPREAD))}.pk")
        for options in ([], ["-DPK_USES_RAGDOLLS"]):
            run("g++", *options, *FREESTANDING, header, "-o", decoder := self.folder / "decoder.o")
            self.assertEqual(run("nm", "--undefined-only", decoder), "")
            self.assertEqual("pk_ragdoll_step" in run("nm", decoder), bool(options))

    def test_gives_what_the_checked_runtime_gives_and_refuses_other_data(self) -> None:
        others = [file.stem for file in GOLDEN.glob(os.environ.get("PACKER_GOLDEN", "none"))]
        for name in dict.fromkeys([*SPREAD, *sorted(others)]):
            with self.subTest(name):
                text = (header := self.embed(GOLDEN / f"{name}.pk")).read_text()
                if name in SPREAD:
                    self.assertEqual([part for part, sign in SIGNS.items() if sign in text], SPREAD[name])
                if "namespace pk::known" in text:
                    self.expect_the_same_as_checked(GOLDEN / f"{name}.pk", header)

    def test_derives_the_binds_of_a_constant_scene_when_built_for_size(self) -> None:
        packed = self.pack("pack", self.write("tail.gltf", curled_tail(48)), "tail.pk", "--profile", "raw")
        self.assertIn("derived_skin_count = 1", (header := self.embed(packed)).read_text())
        self.expect_the_same_as_checked(packed, header, "-Os")

    def test_bare_faces_go_straight_from_the_walk_to_their_primitives(self) -> None:
        mixed = models.mask(16, is_split=True)
        mixed.append(models.patchwork(12).points, models.patchwork(12).faces)
        for model, without in (mixed, "instances,parts"), (models.terrain(24), "instances,parts,quads"):
            source = self.write("model.obj", model.bare_obj())
            packed = self.pack("mesh", source, "bare.pk", "--profile", "raw", "--bits", "9", "--without", without)
            self.assertNotIn(SIGNS["meshes"], (header := self.embed(packed)).read_text())
            self.expect_the_same_as_checked(packed, header, "-Os")

    def test_the_decoder_is_general_once_it_is_asked_for_more(self) -> None:
        self.embed(GOLDEN / "tangle-raw.pk")
        self.embed(GOLDEN / "tangle-min.pk")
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

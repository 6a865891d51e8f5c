"""`packer inspect` and `packer compare` with geometry caches."""
import base64
import json
import struct
import unittest

from tests.support.make_cloth import SIDE, make_cloth, place
from tests.support.programs import CASES, PACKER, FolderTest, run


class Caches(FolderTest):
    def setUp(self):
        super().setUp()
        self.mesh = self.folder / "cloth.obj"
        self.cache = make_cloth(self.mesh)
        self.source = ("--cache", self.cache, "--fps", "30", "--unit", "1")

    def report(self, *words, status=0):
        printed = run(PACKER, *words, "--json", status=status)
        return json.JSONDecoder().raw_decode(printed, printed.index("{\n"))[0]

    def morphing_strip(self):
        """Two triangles that lie on each other at rest, and part under a morph target."""
        floats = [0, 0, 0, 1, 0, 0, 0, 1, 0] * 2 + [0, 0, 1] * 3 + [0.5, 0, 0] * 3 + [0, 0.5, 1] + [0, 1, 0]
        data = base64.b64encode(struct.pack(f"<{len(floats)}f", *floats)).decode()
        views = [(0, 6, "VEC3"), (72, 6, "VEC3"), (144, 3, "SCALAR"), (156, 3, "SCALAR")]
        return self.write("strip.gltf", json.dumps({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "scale": [2, 2, 2]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]}],
            "animations": [{"samplers": [{"input": 2, "output": 3}],
                            "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}],
            "buffers": [{"byteLength": 4 * len(floats), "uri": "data:application/octet-stream;base64," + data}],
            "bufferViews": [{"buffer": 0, "byteLength": 4 * len(floats)}],
            "accessors": [{"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126}
                          for offset, count, kind in views]}))

    def test_inspect_books_a_cache_apart_from_the_images(self):
        self.write("cloth.mtl", "newmtl half0\nmap_Kd weave.png\nnewmtl half1\n")
        self.write("weave.png", "x" * 300)
        packed = self.pack("pack", self.mesh, "cloth.pk", *self.source, "--error", "1mm")
        report = self.report("inspect", packed)
        [cache] = report["caches"]
        self.assertEqual([cache[key] for key in ("vertices", "frames", "nodes", "clips")], [72, 12, [0], [1]])
        self.assertEqual([report["topics"][key] for key in ("image", "cache")], [300, cache["bytes"]])
        self.assertLess(report["topics"]["container"], 32)
        self.assertEqual(sum(report["topics"].values()), packed.stat().st_size)
        self.assertIn(f'12 frames in clip 1 "cloth"; {cache["coding"]}', run(PACKER, "inspect", packed))

    def test_against_finds_one_vertex_that_is_off_in_one_frame(self):
        packed = self.pack("pack", self.mesh, "cloth.pk", *self.source, "--error", "1mm")
        against = ("compare", self.mesh, "--against", packed, "--error", "1mm")
        self.assertGreater(self.report(*against, *self.source)["measures"]["cache"]["worst"], 0.0005)
        self.assertIn("not measured: its geometry cache", run(PACKER, *against, "--unit", "1"))

        data = bytearray(self.cache.read_bytes())
        struct.pack_into("<f", data, 32 + 12 * (6 * SIDE * SIDE + 3) + 8, place(3, 0, 6)[2] + 0.01)
        self.cache.write_bytes(data)
        found = self.report(*against, *self.source, status=1)["measures"]["cache"]
        self.assertAlmostEqual(found["worst"], 0.01, delta=0.001)
        self.assertEqual(found["where"], 'clip "cloth", 0.200 s')

    def test_against_follows_morphs_that_became_a_cache_or_joints(self):
        strip = self.morphing_strip()
        for options in (["--as-cache"], ["--bones", "2"]):
            packed = self.pack("pack", strip, "strip.pk", *options, "--error", "1mm")
            self.assertIn("cache", self.report("compare", strip, "--against", packed, "--error", "1mm")["measures"])

    def test_every_method_holds_the_error_in_every_frame(self):
        [comparison] = self.report("compare", self.mesh, *self.source, "--error", "1mm", "--only", "cache",
                                   "--effort", "0")["comparisons"]
        self.assertEqual([comparison[key] for key in ("subject", "frames", "raw_bytes")], ["cache", 12, 12 * 64 * 12])
        sizes = {trial["method"]: trial["bytes"] for trial in comparison["methods"]}
        self.assertLess(sizes["packer-min"], sizes["delta+zstd"])
        self.assertLess(max(sizes["delta+zstd"], sizes["meshopt+zstd"]), sizes["floats+zstd"] / 3)
        self.assertLessEqual(max(trial["worst_error"] for trial in comparison["methods"]), 0.001)

    def test_as_cache_moves_morphs_from_the_clips_to_the_cache(self):
        def subjects(*options):
            report = self.report("compare", self.morphing_strip(), "--effort", "0", "--method", "packer-min", *options)
            return [comparison["subject"] for comparison in report["comparisons"]]

        self.assertEqual(subjects(), ["mesh", "clips"])
        self.assertEqual(subjects("--as-cache", "--html", self.folder / "page.html"), ["mesh", "cache"])
        self.assertIn("worst vertex", (self.folder / "page.html").read_text())

    def test_a_cache_in_the_wrong_place_is_told_where_it_goes(self):
        packed = self.folder / "out.pk"
        for command in ("mesh", "anim"):
            self.assertIn("`packer pack`", run(PACKER, command, self.mesh, *self.source, "-o", packed, status=2))
        for command in ("mesh", "anim", "pack"):
            self.assertIn("pack MESH --cache", run(PACKER, command, self.cache, "-o", packed, status=1))
        other = CASES / "quads_ngons_groups.obj"
        self.assertIn("one mesh", run(PACKER, "compare", self.mesh, other, *self.source, status=2))


if __name__ == "__main__":
    unittest.main()

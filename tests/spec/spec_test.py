"""The specification is complete and true: a decoder that was written from it alone reads what packer writes."""
import csv
import unittest
from pathlib import Path

from tests.spec.arithmetic import Damaged
from tests.spec.comparison import Comparison
from tests.spec.container import MIN, Block, profile_of
from tests.spec.decoder import Decoded
from tests.spec.dunes import dunes_gltf
from tests.spec.glb import Glb
from tests.spec.surface import read_surface
from tests.spec.texels import decode_texels
from tests.support.pngs import read_png
from tests.support.programs import CASES, PACKER, RECIPES, ROOT, FolderTest, run

IN_ORDER = ["--keep", "position,normal,tangent,uv0,uv1,color,skin,morph,custom,nodes,names,materials,images,order"]


class SecondDecoder(FolderTest):
    def pack_raw(self, source: Path, *options: str) -> Path:
        run(PACKER, "pack", source, "-o", self.folder / "raw.pk", "--profile", "raw", "--effort", "0", *options)
        return self.folder / "raw.pk"

    def check(self, packed: Path) -> Decoded:
        run(PACKER, "unpack", packed, "-o", self.folder / "unpacked.glb")
        decoded = Decoded(packed.read_bytes())
        Comparison(decoded, Glb((self.folder / "unpacked.glb").read_bytes())).check()
        return decoded

    def test_every_case_is_what_packer_unpacks(self) -> None:
        cases = csv.DictReader((CASES / "cases.tsv").read_text().splitlines(), delimiter="\t")
        for name in sorted({case["file"] for case in cases}):
            with self.subTest(name):
                self.check(self.pack_raw(CASES / name))

    def test_lists_that_keep_their_order(self) -> None:
        for name in ["quads_ngons_groups.obj", "nonmanifold_duplicate_faces.obj", "vertex_colours_bom_crlf.obj",
                     "morph_separates_equal_vertices.gltf", "skin_eight_weights_no_bind_matrices.gltf"]:
            with self.subTest(name):
                self.assertIn("lists", self.check(self.pack_raw(CASES / name, *IN_ORDER)).stages)

    def test_the_items_of_each_input(self) -> None:
        packed = self.pack_raw(CASES / "mirrored_instances.gltf", str(CASES / "tiles_sharing_borders.gltf"))
        inputs = self.check(packed).scene.inputs
        self.assertEqual(list(inputs), ["mirrored_instances", "tiles_sharing_borders"])
        self.assertEqual(inputs["mirrored_instances"], [0])

    def test_hidden_and_blinking_nodes(self) -> None:
        decoded = self.check(self.pack_raw(ROOT / "tests/import/samples/showroom.gltf"))
        self.assertLessEqual({"hidden-nodes", "visibility"}, decoded.stages)

    def test_the_robot(self) -> None:
        self.assertLessEqual({"instances", "skins", "images", "clips"}, self.check(self.pack_raw(self.robot())).stages)

    def test_texels_are_what_packer_unpacks(self) -> None:
        packed = self.pack_raw(self.robot(), "--images", "texels")
        image, = Decoded(packed.read_bytes()).scene.images
        run(PACKER, "unpack", packed, "-o", self.folder / "unpacked.gltf")
        self.assertEqual((*image.sides, decode_texels(image.data)), read_png(self.folder / "unpacked_plates.png"))
        self.assertTrue(0 < image.error <= 2 and 0 < image.used_share <= 1)

    def test_fast_with_its_blocks_keys_and_wavelets(self) -> None:
        decoded = self.check(self.pack("pack", self.robot(), "fast.pk", "--profile", "fast"))
        self.assertLessEqual({"blocks", "curve-keys", "wavelet", "holds"}, decoded.stages)

    def test_tangents_seams_and_turning_normals(self) -> None:
        source = self.write("dunes.gltf", dunes_gltf())
        for options in [], IN_ORDER:
            with self.subTest(options):
                self.assertLessEqual({"tangents", "morphs"}, self.check(self.pack_raw(source, *options)).stages)

    def test_cages_and_their_details(self) -> None:
        for name in "cage-raw.pk", "smoothed-raw.pk", "smoothed-fast.pk":
            with self.subTest(name):
                self.assertIn("subdivision", self.check(ROOT / "tests/golden" / name).stages)

    def test_levels_of_detail(self) -> None:
        items = self.check(ROOT / "tests/golden/levels-raw.pk").scene.items
        self.assertEqual([item.coarser_level and item.coarser_level[0] for item in items], [1, 2, None])

    def test_the_commands_of_a_recipe(self) -> None:
        decoded = Decoded(self.pack_raw(RECIPES / "butterfly.pkr").read_bytes())
        texture, mesh = (recipe.commands for recipe in decoded.recipes.values())
        self.assertEqual([(command.verb, command.numbers) for command in texture], [("texture", [1024, 1024])])
        self.assertEqual([command.verb for command in mesh],
                         ["polygons", "subdivide", "material", "normals", "animate"])
        self.assertEqual([len(table) for table in mesh[0].tables], [4, 1, 4, 4])
        self.assertEqual([image.recipe for image in decoded.scene.images], [0])

    def test_golden_files_are_read_to_their_last_byte(self) -> None:
        files = [path for path in sorted((ROOT / "tests/golden").glob("*.pk")) if profile_of(path.read_bytes()) != MIN]
        if not files:
            self.skipTest("tests/golden has no raw or fast file")
        for path in files:
            with self.subTest(path.name):
                self.assertTrue(Decoded(path.read_bytes()).scene.items)

    def test_a_changed_byte_fails_the_checksum(self) -> None:
        data = bytearray(self.pack_raw(CASES / "quads_ngons_groups.obj").read_bytes())
        data[-1] ^= 1
        self.assertRaisesRegex(Damaged, "checksum", Decoded, bytes(data))

    def test_the_example_of_a_surface(self) -> None:
        example = (ROOT / "formats/spec/surface.md").read_text().split("## Example")[1].split("\n\n")[2]
        block = Block(bytes.fromhex("".join(line.strip().split("  ")[0] for line in example.splitlines())), set())
        surface = read_surface(block)
        self.assertEqual(surface.points, [[0, 0, 0], [10, 0, 0], [0, 10, 0], [0, 0, 10]])
        self.assertEqual(surface.vertex, [0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2])
        self.assertEqual(block.unread_bytes(), 0)


if __name__ == "__main__":
    unittest.main()

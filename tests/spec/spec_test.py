"""The specification is complete and true: a decoder that was written from it alone reads what packer writes."""
import csv
import unittest
from pathlib import Path

from tests.spec import models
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


def case_names() -> list[str]:
    cases = csv.DictReader((CASES / "cases.tsv").read_text().splitlines(), delimiter="\t")
    return sorted({case["file"] for case in cases})


class DecoderTest(FolderTest):
    def check(self, packed: Path) -> Decoded:
        run(PACKER, "unpack", packed, "-o", self.folder / "unpacked.glb")
        decoded = Decoded(packed.read_bytes())
        Comparison(decoded, Glb((self.folder / "unpacked.glb").read_bytes())).check()
        return decoded


class SecondDecoder(DecoderTest):
    def pack_raw(self, source: Path, *options: str) -> Path:
        run(PACKER, "pack", source, "-o", self.folder / "raw.pk", "--profile", "raw", "--effort", "0", *options)
        return self.folder / "raw.pk"

    def test_every_case_is_what_packer_unpacks(self) -> None:
        for name in case_names():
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

    def test_mirrors_and_copies_of_faces(self) -> None:
        for model in models.mask(5, is_split=True), models.mask(4, is_split=False):
            packed = self.pack_raw(self.write("model.obj", model.painted_obj()), "--without", "instances")
            self.assertLessEqual({"tiny-meshes", "patches"}, self.check(packed).stages)

    def test_tiny_golden_files_are_what_packer_unpacks(self) -> None:
        stages = [self.check(path).stages for path in sorted((ROOT / "tests/golden").glob("*-tiny.pk"))]
        self.assertLessEqual({"modelled-meshes", "mirrors", "instances", "subdivision", "affine-fit", "weighted-faces"},
                             set().union(*stages))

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

    def test_the_commands_of_a_world(self) -> None:
        decoded = Decoded((ROOT / "tests/golden/world-raw.pk").read_bytes())
        _, reed, bank, land, sparks = decoded.recipes.values()
        self.assertEqual((reed.numbered, bank.numbered), (True, False))
        self.assertEqual([command.verb for command in bank.commands[-2:]], ["scatter", "scatter"])
        self.assertEqual([command.verb for command in land.commands], ["terrain", "terrain scatter"])
        self.assertEqual(land.commands[0].tables, [[[0.3]], [[8]], [[3, -4, 20]], [[0.2, 0.2, 0.2], [1, 0.5, 0]]])
        self.assertEqual(sparks.commands[0].numbers, [70, 1])

    def test_golden_files_are_read_to_their_last_byte(self) -> None:
        files = [path for path in sorted((ROOT / "tests/golden").glob("*.pk"))
                 if profile_of(path.read_bytes()) != MIN and not path.match("*-tiny.pk")]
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


class FastMeshes(DecoderTest):
    def stages_of(self, source: Path, *options: str) -> set[str]:
        """Packs the source, checks the file, and returns its stages."""
        run(PACKER, "pack", source, "-o", self.folder / "fast.pk", "--profile", "fast", *options)
        return self.check(self.folder / "fast.pk").stages

    def check_obj(self, text: str, stages: str, options: str = "") -> None:
        found = self.stages_of(self.write("model.obj", text), *options.split())
        self.assertLessEqual({"fast-meshes", *stages.split()}, found)

    def test_every_case_is_what_packer_unpacks(self) -> None:
        stages: set[str] = set()
        for name in case_names():
            with self.subTest(name):
                stages |= self.stages_of(CASES / name)
        self.assertLessEqual({"fast-meshes", "skin-weights", "morphs", "custom-attributes", "lists"}, stages)

    def test_runs_of_triangles_with_notches_and_borders(self) -> None:
        self.check_obj(models.terrain(16).painted_obj(), "normals", "--without patches,quads")

    def test_smooth_quads_and_polygons(self) -> None:
        self.check_obj(models.patchwork(12).painted_obj(), "polygons", "--without patches")

    def test_a_front_that_meets_itself(self) -> None:
        self.check_obj(models.ring(24, 12, is_split=True).bare_obj(), "quads", "--without patches")
        self.check_obj(models.ring(3, 5, is_split=True).painted_obj(), "", "--without patches --bits 18")

    def test_a_surface_whose_corner_count_is_a_long_number(self) -> None:
        self.check_obj(models.terrain(54).bare_obj(), "", "--without patches,quads --effort 1")

    def test_raw_low_bits_and_exceptions_in_high_ones(self) -> None:
        self.check_obj(models.terrain(8).bare_obj(), "", "--without patches --bits 20")
        # The normals of slivers depend on how floats are rounded.
        self.check_obj(models.outliers(14).painted_obj(), "", "--without patches --bits 20 --drop normal")

    def test_mirror_images_with_welds_flips_and_corrections(self) -> None:
        self.check_obj(models.mask(6, is_split=True).bare_obj(), "mirrors quads", "--without patches")
        self.check_obj(models.mask(5, is_split=False).painted_obj(), "mirrors normals")

    def test_copies_of_faces(self) -> None:
        self.check_obj(models.scatter(models.patchwork(6), 8).painted_obj(), "patches", "--without instances")
        self.check_obj(models.scatter(models.ring(6, 4, is_split=False), 12, is_split=True).bare_obj(),
                       "patches quads", "--without instances")
        self.check_obj(models.scatter(models.ring(9, 7, is_split=True), 8, is_square=True).bare_obj(),
                       "patches quads", "--without instances --effort 7")

    def test_long_motions(self) -> None:
        self.check_obj(models.scatter(models.patchwork(9, seed=4), 3, is_square=True).bare_obj(),
                       "patches", "--without instances --bits 20")

    def test_more_motions_than_slots(self) -> None:
        self.check_obj(models.scatter(models.terrain(3), 170).bare_obj(), "patches", "--without instances")

    def test_instances_give_matches(self) -> None:
        self.check_obj(models.scatter(models.patchwork(3, seed=136), 5).painted_obj(),
                       "instances normals", "--without patches")

    def test_several_parts(self) -> None:
        model = models.scatter(models.patchwork(4), 3)
        small = models.mask(3, is_split=True)
        model.append([[value / 200 for value in point] for point in small.points], small.faces)
        self.check_obj(model.painted_obj(), "parts")

    def test_a_remeshed_cage(self) -> None:
        self.check_obj(models.terrain(24, holes=0, roughness=0).bare_obj(), "subdivision", "--remesh --error 0.5%")

    def test_tangents_and_morph_targets(self) -> None:
        self.assertLessEqual({"fast-meshes", "tangents", "morphs"}, self.stages_of(self.write("a.gltf", dunes_gltf())))

    def test_lists_in_packed_streams(self) -> None:
        for source in self.write("a.gltf", dunes_gltf()), self.write("a.obj", models.patchwork(10).painted_obj()):
            with self.subTest(source.name):
                self.assertLessEqual({"fast-meshes", "lists"}, self.stages_of(source, *IN_ORDER))

    def test_golden_files_are_what_packer_unpacks(self) -> None:
        files = sorted((ROOT / "tests/golden").glob("*-rans.pk"))
        self.assertTrue(files)
        for path in files:
            with self.subTest(path.name):
                self.assertIn("fast-meshes", self.check(path).stages)


if __name__ == "__main__":
    unittest.main()

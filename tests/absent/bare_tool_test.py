"""A tool without any optional library names the one that it needs, and does all else as the full tool does."""
import unittest
from pathlib import Path

from tests.support.models import ASSIMP_MODELS, DRACO_MODEL, TRIANGLE, WAVES_TGA, painted_square
from tests.support.programs import BUILD, CASES, PACKER, FolderTest, run

BARE = BUILD / "packer_bare"
LIBRARIES = {"png": "libpng", "jpeg": "libjpeg", "webp": "libwebp", "avif": "libavif"}


class BareTool(FolderTest):
    def assert_needs(self, library: str, *words: str | Path, status: int = 1) -> None:
        self.assertIn(f"built without {library}", run(BARE, *words, status=status, folder=self.folder))

    def assert_same_output(self, name: str, *words: str | Path) -> None:
        outputs = []
        for tool in (PACKER, BARE):
            run(tool, *words, "-o", name, folder=self.folder)
            outputs.append((self.folder / name).read_bytes())
        self.assertEqual(*outputs)

    def model_with(self, kind: str) -> Path:
        packed = self.pack("mesh", painted_square(self.folder / "a.obj"), "source.pk", "--images", kind)
        run(PACKER, "unpack", packed, "-o", self.folder / f"{kind}.glb")
        return self.folder / f"{kind}.glb"

    def test_it_links_none_of_them(self) -> None:
        for tool, check in ((PACKER, self.assertRegex), (BARE, self.assertNotRegex)):
            check(run("readelf", "--dynamic", tool), "lib(assimp|avif|draco|jpeg|png|stb|webp)")

    def test_meshes_and_clips_pack_as_ever(self) -> None:
        self.assert_same_output("a.pk", "pack", self.robot(), CASES / "quads_ngons_groups.obj", "--effort", "1")

    def test_images_pass_through_until_they_must_be_decoded(self) -> None:
        for kind, library in LIBRARIES.items():
            model = self.model_with(kind)
            self.assert_same_output("a.pk", "mesh", model)
            self.assert_same_output("a.glb", "unpack", "a.pk")
            self.assertIn(kind, run(BARE, "inspect", self.folder / "a.pk"))
            self.assert_needs(library, "mesh", model, "-o", "b.pk", "--images", "texels")
        self.assert_needs("libavif", "unpack", "a.pk", "-o", "b.obj")

    def test_other_images_need_stb(self) -> None:
        model = painted_square(self.folder / "a.obj", "a.tga", WAVES_TGA)
        self.assert_same_output("a.pk", "mesh", model)
        self.assert_needs("stb", "mesh", model, "-o", "b.pk", "--images", "texels")
        self.assert_needs("stb", "unpack", "a.pk", "-o", "b.glb")

    def test_an_import_that_must_look_at_an_image_does_not_guess(self) -> None:
        model = painted_square(self.folder / "a.obj")
        self.write("a.mtl", "newmtl paint\nmap_bump paint.png\n")
        self.assertIn("a.obj: this packer was built without libpng",
                      run(BARE, "mesh", model, "-o", self.folder / "a.pk", status=1))

    def test_models_name_their_reader(self) -> None:
        self.assert_needs("Assimp", "mesh", ASSIMP_MODELS / "3DS/fels.3ds", "-o", "a.pk")
        self.assert_needs("Draco", "mesh", DRACO_MODEL, "-o", "a.pk")
        self.assert_needs("Draco", "compare", self.write("a.obj", TRIANGLE), "--method", "draco", status=2)
        self.assertIn("its format is unknown", run(BARE, "mesh", self.write("a.txt", "text"), "-o", "-", status=1))

    def test_a_model_that_it_cannot_read_is_neither_passed_over_nor_replaced(self) -> None:
        self.write("props/a.obj", TRIANGLE)
        self.write("props/b.3ds", "work")
        self.assert_needs("Assimp", "pack", "props", "-o", "a.pk")
        self.assertIn("may not replace", run(BARE, "mesh", "props/a.obj", "-o", "props/b.3ds", status=1,
                                             folder=self.folder))


if __name__ == "__main__":
    unittest.main()

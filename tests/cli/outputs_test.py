"""No output costs the user a file, and one on standard output is the file alone."""
import csv
import io
import json
import os
import subprocess
import unittest

from tests.support.programs import PACKER, ROOT, FolderTest, run

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
COMPARE = ["compare", "a.obj", "--method", "floats"]


class Outputs(FolderTest):
    def setUp(self):
        super().setUp()
        self.write("a.obj", TRIANGLE)
        self.packer("mesh", "a.obj", "-o", "a.pk")

    def packer(self, *arguments, status=0):
        return run(PACKER, *arguments, folder=self.folder, status=status)

    def piped(self, *arguments):
        return subprocess.run([PACKER, *arguments], cwd=self.folder, capture_output=True, check=True).stdout

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}


class ForgottenNames(Outputs):
    def test_no_output_replaces_work_of_another_format(self):
        names = ["b.obj", "B.FBX", "b.pkr", "b.toml", "b.mtl", "b.png", "bare"]
        for name in names:
            self.write(name, TRIANGLE)
        os.symlink("b.obj", self.folder / "link.out")
        before = self.contents()
        for command in (["mesh", "a.obj", "-o"], ["anim", "a.obj", "-o"], ["pack", "a.obj", "-o"],
                        ["pack", "a.obj", "-o", "new.pk", "--depfile"], ["embed", "a.pk", "-o"],
                        [*COMPARE, "--csv"], [*COMPARE, "--html"]):
            for name in [*names, "link.out"]:
                self.assertIn("may not replace", self.packer(*command, name, status=1))
        self.assertIn("a packed file", self.packer(*COMPARE, "--csv", "a.pk", status=1))
        os.symlink("b.obj", self.folder / "link.glb")
        self.assertIn("a model", self.packer("unpack", "a.pk", "-o", "link.glb", status=1))
        self.assertEqual(self.contents(), before | {"link.glb": TRIANGLE.encode()})

    def test_an_output_replaces_its_own_kind_under_any_name(self):
        for command in (["mesh", "a.obj", "-o", "level.mesh"], ["mesh", "a.obj", "-o", "level"],
                        ["mesh", "a.obj", "-o", "pk1.pk", "--depfile", "deps"], ["embed", "a.pk", "-o", "header"],
                        [*COMPARE, "--csv", "table", "--html", "page"], ["unpack", "a.pk", "-o", "b.obj"]):
            self.packer(*command)
            self.packer(*command)

    def test_a_bad_path_fails_before_the_input_is_read(self):
        (self.folder / "folder.obj").mkdir()
        os.symlink("loop.obj", self.folder / "loop.obj")
        before = self.contents()
        for command in (["mesh", "-o"], ["anim", "-o"], ["pack", "-o"], ["pack", "--watch", "-o"], ["unpack", "-o"],
                        ["embed", "-o"], ["mesh", "-o", "new.pk", "--depfile"], ["compare", "--csv"],
                        ["compare", "--html"]):
            for path in ("nowhere/x.obj", "folder.obj", "a.obj/x.obj", "loop.obj", "x" * 300 + ".obj"):
                self.assertIn(f"{path}: cannot write", self.packer(*command, path, "missing.obj", status=1))
        self.assertIn("two outputs", self.packer("mesh", "missing.obj", "-o", "x", "--depfile", "./x", status=1))
        self.assertEqual(self.contents(), before)


class StandardOutput(Outputs):
    def test_it_gets_the_file_alone(self):
        for command, name in ((["mesh", "a.obj"], "b.pk"), (["pack", "a.obj"], "b.pk"), (["embed", "a.pk"], "a.h"),
                              (["unpack", "a.pk"], "a.glb")):
            self.packer(*command, "-o", name)
            before = self.contents()
            for output in ("-", "/dev/stdout"):
                self.assertEqual(self.piped(*command, "-o", output), before[name])
                self.assertIn("cannot share", self.packer(*command, "-o", output, "--json", status=2))
            self.assertEqual(self.contents(), before)

    def test_a_redirection_can_append(self):
        with self.write("log", "first").open("ab") as log:
            subprocess.run([PACKER, "mesh", "a.obj", "-qo", "/dev/stdout"], cwd=self.folder, stdout=log, check=True)
        self.assertEqual(self.contents()["log"], b"first" + self.contents()["a.pk"])

    def test_tables_and_pages_are_whole(self):
        self.write('odd,\t"name".obj', TRIANGLE)
        for options in (["--csv", "-"], ["--csv", "/dev/stdout"], ["--csv", "-", "--quiet"]):
            text = self.piped(*COMPARE, 'odd,\t"name".obj', *options).decode()
            self.assertEqual([row["file"] for row in csv.DictReader(io.StringIO(text, newline=""))],
                             ["a.obj", 'odd,\t"name".obj'])
        self.assertRegex(self.piped(*COMPARE, "--html", "-").decode(), r"(?is)^<!doctype.*>\s*$")


class SideFiles(Outputs):
    def setUp(self):
        super().setUp()
        (self.folder / "gear.png").write_bytes((ROOT / "docs/images/recipe-gear.png").read_bytes())
        self.write("a.mtl", "newmtl m\nmap_Kd gear.png\n")
        self.write("a.obj", "mtllib a.mtl\n" + TRIANGLE)
        self.packer("mesh", "a.obj", "-o", "a.pk")

    def unpack(self, packed, output):
        report = json.loads(self.piped("unpack", packed, "-o", output, "--json"))
        return set(report["files"])

    def test_they_replace_only_those_of_the_output_that_is_replaced(self):
        for name in ("my hero.bin", "my_hero.png", "my_hero.mtl", "my_hero_2.png"):
            self.write(name, "mine")
        os.symlink("not yet", self.folder / "my_hero_3.png")
        mine = self.contents()
        written = {output: self.unpack("a.pk", output) for output in ("my hero.gltf", "my hero.obj")}
        self.assertFalse(set.intersection(*written.values()))
        for output, files in written.items():
            self.assertEqual(self.unpack("a.pk", output), files)
            inputs = json.loads(self.piped("mesh", output, "-o", "/dev/null", "--json"))["inputs"]
            self.assertEqual(set(inputs), files)
        self.assertEqual(self.contents().keys() - mine.keys(), set.union(*written.values()))
        self.assertLessEqual(mine.items(), self.contents().items())

    def test_an_image_without_a_place_in_the_mtl_does_not_pile_up(self):
        self.unpack("a.pk", "b.gltf")
        model = self.folder / "b.gltf"
        model.write_text(model.read_text().replace("baseColorTexture", "metallicRoughnessTexture"))
        self.packer("mesh", "b.gltf", "-o", "b.pk")
        first = self.unpack("b.pk", "c.obj")
        self.assertIn("c.png", first)
        self.assertEqual(self.unpack("b.pk", "c.obj"), first)

    def test_a_map_that_was_missing_when_it_was_packed_stays_the_users(self):
        self.write("a.mtl", "newmtl m\nmap_Kd gear.png\nmap_Ke hero.png\n")
        self.packer("mesh", "a.obj", "-o", "a.pk")
        self.write("hero.png", "mine")
        for output in ("hero.gltf", "hero.gltf", "hero.obj", "hero.obj"):
            self.assertNotIn("hero.png", self.unpack("a.pk", output))


if __name__ == "__main__":
    unittest.main()

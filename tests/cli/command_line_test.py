"""The command line as build scripts meet it: exit statuses, reports, and outputs that are never half written."""
import json
import os
import resource
import shutil
import subprocess
import unittest

from tests.support.programs import CASES, PACKER, RECIPES, FolderTest, run

SUBCOMMANDS = ["mesh", "anim", "pack", "unpack", "inspect", "compare", "view", "embed"]
QUADS = CASES / "quads_ngons_groups.obj"
LOOP = CASES / "loop_mixed_channels_29_97fps.bvh"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def packer(*arguments, **options):
    return subprocess.run([PACKER, *arguments], capture_output=True, text=True, **options)


class Usage(FolderTest):
    def test_every_subcommand_has_help_with_an_example_and_a_version(self):
        for name in SUBCOMMANDS:
            self.assertIn(f"Example:\n  packer {name} ", run(PACKER, name, "--help"))
            self.assertIn(name, run(PACKER, "--help"))
            self.assertEqual(run(PACKER, name, "--version"), run(PACKER, "--version"))

    def test_bad_usage_is_status_2_and_names_the_cause(self):
        mesh = ["mesh", QUADS, "-o", self.folder / "out.pk"]
        for arguments, cause in [([], "subcommand"), (["squash"], "squash"), (mesh[:2], "--output"),
                                 ([*mesh, "--bits", "0"], "--bits"), ([*mesh, "--error", "1,5"], "1,5"),
                                 ([*mesh, "--error", "nan"], "nan"), ([*mesh, "--keep", "colours"], "colours"),
                                 ([*mesh, "--bits", "8", "--error", "1"], "excludes"),
                                 ([*mesh, "--profile", "tiny"], "tiny"), ([*mesh, "--without", "magic"], "magic"),
                                 (["pack", *mesh[1:], "--budget", "lots"], "lots"),
                                 (["unpack", "x.pk", "-o", "x.fbx"], ".glb"),
                                 (["unpack", "x.pk", "-o", "x.glb", "--patch", "1,2"], "0,0,256"),
                                 (["unpack", "x.pk", "-o", "x.glb", "--patch", "1,2,0"], "positive")]:
            self.assertIn(cause, run(PACKER, *arguments, status=2))
        self.assertEqual(list(self.folder.iterdir()), [])


class Reports(FolderTest):
    def test_unpack_counts_the_clips_that_it_makes_of_recipes(self):
        run(PACKER, "pack", RECIPES / "butterfly.pkr", "-o", self.folder / "a.pk")
        report = json.loads(packer("unpack", self.folder / "a.pk", "-o", self.folder / "a.gltf", "--json").stdout)
        self.assertEqual(report["clips"], len(json.loads((self.folder / "a.gltf").read_text())["animations"]))

    def test_unpack_counts_the_patch_that_it_is_given(self):
        land = self.pack("pack", self.write("land.pkr", "terrain land { height p.x }"), "land.pk")
        patch = ["-o", self.folder / "a.glb", "--patch", "-5,5,10"]
        self.assertIn("200 triangles, 1 node", run(PACKER, "unpack", land, *patch))
        self.assertIn("has none", run(PACKER, "unpack", self.pack("mesh", QUADS, "quads.pk"), *patch, status=2))

    def test_the_summary_and_the_json_tell_the_truth(self):
        output = self.folder / "out.pk"
        for name, source, rate in [("mesh", QUADS, "bits per triangle"), ("anim", LOOP, "bits per joint-second"),
                                   ("pack", QUADS, "triangles")]:
            arguments = [name, source, "-o", output, "--error", "0.05", "--effort", "0"]
            lines = packer(*arguments).stdout.splitlines()
            self.assertEqual(len(lines), 3)
            self.assertIn(rate, lines[0])
            self.assertIn("error asked 0.05, reached", lines[1])
            self.assertRegex(lines[2], r"^loading keeps \d+ KB, needs \d+ KB of scratch, and takes [^;]* ms$")
            report = json.loads(packer(*arguments, "--json").stdout)
            self.assertEqual(report["memory"], json.loads(packer("inspect", output, "--json").stdout)["memory"])
            self.assertTrue(0 < report["estimated_load_seconds"] < 0.1)
            self.assertEqual(report["bytes_out"], output.stat().st_size)
            self.assertTrue(0 < report["error_reached"] <= report["error_asked"] == 0.05)
            self.assertEqual(packer(*arguments, "--quiet").stdout, "")

    def test_a_long_load_names_the_fast_profile(self):
        side = 330
        points = (f"v {x} {y} {hash((x, y)) % 1000 / 100}\n" for y in range(side) for x in range(side))
        corners = (y * side + x for y in range(side - 1) for x in range(1, side))
        faces = (f"f {i} {i + 1} {i + side}\nf {i + 1} {i + side + 1} {i + side}\n" for i in corners)
        source = self.write("land.obj", "".join([*points, *faces]))
        for profile in ("min", "fast"):
            summary = packer("mesh", source, "-o", self.folder / "land.pk", "--effort", "0", "--profile", profile)
            self.assertEqual("--profile fast" in summary.stdout, profile == "min")

    def test_the_first_model_cannot_be_asked_for(self):
        message = run(PACKER, "mesh", QUADS, "-o", self.folder / "out.pk", "--without", "lean-meshes", status=2)
        self.assertIn("lean-meshes", message)

    def test_what_is_not_stored_is_named_on_stderr(self):
        result = packer("mesh", self.robot(), "-o", self.folder / "out.pk", "--drop", "normal", "--effort", "0", "-q")
        self.assertRegex(result.stderr, "not stored: .*normals.*clips")

    def test_a_name_cannot_send_control_codes_to_the_terminal(self):
        source = self.write("evil.obj", "o a\x1b[2Jb\n" + TRIANGLE)
        self.assertNotIn("\x1b", run(PACKER, "inspect", self.pack("mesh", source, "evil.pk")))

    def test_the_depfile_lists_what_was_read(self):
        shutil.copytree(CASES, self.folder / "my $art")
        run(PACKER, "mesh", f"my $art/{QUADS.name}", "-o", "out.pk", "--depfile", "out.d", folder=self.folder)
        self.assertRegex((self.folder / "out.d").read_text(), r"(?s)^out\.pk:.* my\\ \$\$art/\w+\.obj.*\.mtl\n")

    def test_the_bytes_do_not_depend_on_the_jobs(self):
        robot = self.robot()
        for name in ("mesh", "anim", "pack"):
            files = [self.pack(name, robot, f"{jobs}.pk", "--jobs", jobs).read_bytes() for jobs in ("1", "4")]
            self.assertEqual(*files)


class NothingIsLost(FolderTest):
    def test_bad_input_is_status_1_and_leaves_the_old_output(self):
        output = self.write("out.pk", "old")
        cut = self.write("cut.gltf", self.robot().read_text()[:500])
        for source, cause in [(self.folder / "missing.obj", "No such file"), (self.write("empty.obj", ""), "empty"),
                              (cut, "cut.gltf"), (self.write("notes.docx", "words"), "notes.docx"),
                              (self.write("nothing.obj", "# just a comment\n"), "nothing.obj")]:
            for name in ("mesh", "anim", "pack"):
                self.assertIn(cause, run(PACKER, name, source, "-o", output, status=1))
        self.assertIn("--unit", run(PACKER, "mesh", QUADS, "-o", output, "--error", "1mm", status=1))
        self.assertEqual(output.read_text(), "old")

    def test_an_output_may_not_replace_an_input(self):
        source = self.write("model.obj", "mtllib model.mtl\n" + TRIANGLE)
        library = self.write("model.mtl", "newmtl red\n")
        os.symlink(source, self.folder / "link.pk")
        for output in (source, library, self.folder / "link.pk"):
            self.assertIn("replace an input", run(PACKER, "mesh", source, "-o", output, status=1))
        self.assertEqual((source.read_text()[-8:], library.read_text()), ("f 1 2 3\n", "newmtl red\n"))

    def test_a_failed_write_leaves_the_old_output_and_no_litter(self):
        output = self.write("out.pk", "old")
        result = packer("mesh", QUADS, "-o", output,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
        self.assertEqual(result.returncode, 1)
        self.assertIn("out.pk: cannot write", result.stderr)
        self.assertEqual((output.read_text(), list(self.folder.iterdir())), ("old", [output]))

    def test_a_damaged_or_newer_file_is_refused_by_name(self):
        good = self.pack("mesh", QUADS, "good.pk").read_bytes()
        for data, cause in [(good[:-1], "cut short"), (good[:-1] + bytes([good[-1] ^ 1]), "damaged"), (b"", "empty"),
                            (good[:2] + b"\x02" + good[3:], "format version 2"), (b"glTF" + good, "not a .pk")]:
            (self.folder / "bad.pk").write_bytes(data)
            self.assertIn(cause, run(PACKER, "unpack", self.folder / "bad.pk", "-o", self.folder / "x.glb", status=1))
        self.assertFalse((self.folder / "x.glb").exists())


if __name__ == "__main__":
    unittest.main()

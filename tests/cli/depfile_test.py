"""Make, Ninja and CMake pack again when they must, and not otherwise."""
import os
import time
import unittest

from tests.support.make_cloth import make_cloth
from tests.support.programs import PACKER, ROOT, FolderTest, run

MODEL = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
COMMAND = f"{PACKER} mesh art/a.obj -o a.pk --depfile a.d --effort 0"
CMAKE = f"""cmake_minimum_required(VERSION 3.21)
project(user NONE)
set(PACKER_EXECUTABLE {PACKER})
include({ROOT}/cmake/packer_add_assets.cmake)
packer_add_assets(assets art/a.obj COMMAND mesh OPTIONS --effort 0)
"""
ODD_NAMES = ["a;b", "a|b", "size=2k", "100%", "a*", "a?", "a[1]", "a\\b", "a\\ b", "Bob's", "a&b", "a#b", "a:b",
             "a (1)", "<a>", "a^b", "é", "{a}+b,c@d!"]


class Builds:
    """Each kind of build gives `command`, and writes its files in `start`."""

    def setUp(self):
        super().setUp()
        self.write("art/a.obj", MODEL)
        self.start()

    def use_maps(self, *names):
        self.write("art/a.mtl", "".join(f"newmtl m{index or ''}\nmap_Kd {name}\n" for index, name in enumerate(names)))
        uses = "".join(f"usemtl m{index}\nf 1/1 2/1 3/1\n" for index in range(1, len(names)))
        self.write("art/a.obj", MODEL + uses)

    def packs(self):
        time.sleep(0.02)  # so that what was written before, and what is written next, have other times
        output = run(*self.command, folder=self.folder)
        time.sleep(0.02)
        return "bytes, ratio" in output

    def expect_one_repack(self, why=None):
        self.assertEqual([self.packs(), self.packs()], [True, False], why)

    def test_a_name_stays_a_name(self):
        maps = [self.write(f"art/{name}.png", name) for name in ODD_NAMES]
        self.use_maps(*(path.name for path in maps))
        self.expect_one_repack()
        self.write("art/a1.png", "what a wildcard would match")
        self.assertFalse(self.packs())
        for path in maps:
            path.write_text("edited " + path.name)
            self.assertTrue(self.packs(), path.name)
        for path in maps:
            path.unlink()
        self.expect_one_repack()

    def test_a_missing_map_may_be_moved_into_place(self):
        late = self.write("elsewhere/late.png", "pixels")
        os.utime(late, (1, 1))
        self.use_maps("maps/late.png")
        self.expect_one_repack()
        (self.folder / "art/maps").mkdir()
        self.expect_one_repack()
        late.rename(self.folder / "art/maps/late.png")
        self.expect_one_repack()
        self.assertIn(b"pixels", next(self.folder.rglob("a.pk")).read_bytes())

    def test_a_renamed_map_does_not_stop_the_build(self):
        old = self.write("art/old.png", "pixels")
        self.use_maps("old.png")
        self.expect_one_repack()
        old.rename(self.folder / "art/new.png")
        self.use_maps("new.png")
        self.expect_one_repack()


class Make(Builds, FolderTest):
    command = ["make"]

    def start(self):
        self.write("Makefile", f"a.pk: art/a.obj\n\t{COMMAND}\n-include a.d\n")

    def test_the_names_of_input_and_output_stay_names(self):
        self.write("Makefile", "%.pk:\n\t@echo stale\n-include a.d\n")
        for name in [*ODD_NAMES, "$(a)"]:
            model = self.write(f"{name}.obj", MODEL.replace("mtllib", "#"))
            run(PACKER, "mesh", model.name, "-o", f"{name}.pk", "--depfile", "a.d", folder=self.folder)
            self.write("goal", f"{name}.pk")  # on the command line, one with `=` would set a variable
            for time_of_model, stale in ((1, False), (time.time() + 0.5, True)):
                os.utime(model, (time_of_model, time_of_model))
                goal = ["--eval", ".DEFAULT_GOAL := $(file <goal)"] if "=" in name else [f"{name}.pk"]
                self.assertEqual("stale" in run("make", *goal, folder=self.folder), stale, name)

    def test_only_an_input_may_have_a_line_break(self):
        model = self.write("a\n\tb.obj", MODEL)
        self.write("Makefile", f"a.pk:\n\t{COMMAND.replace('art/a.obj', '*.obj')}\n-include a.d\n")
        self.expect_one_repack()
        model.touch()
        self.expect_one_repack()
        self.assertIn("line break", run(PACKER, "mesh", model, "-o", "a\n.pk", "--depfile", "b.d", folder=self.folder,
                                        status=1))

    def test_an_output_beside_a_missing_map_is_up_to_date(self):
        self.write("a.obj", MODEL)
        self.write("Makefile", f"a.pk: a.obj\n\t{COMMAND.replace('art/', '')}\n-include a.d\n")
        self.expect_one_repack()
        self.write("a.mtl", "newmtl m\n")
        self.expect_one_repack()


class Ninja(Builds, FolderTest):
    command = ["ninja"]

    def start(self):
        self.write("build.ninja", f"rule pack\n  command = {COMMAND}\n  depfile = a.d\nbuild a.pk: pack art/a.obj\n")


class CMakeWithNinja(Builds, FolderTest):
    command = ["cmake", "--build", "build"]
    generator = "Ninja"

    def start(self):
        self.write("CMakeLists.txt", CMAKE)
        run("cmake", "-B", "build", "-G", self.generator, folder=self.folder)

    def test_a_cache_is_followed_from_the_source_folder(self):
        cache = make_cloth(self.folder / "art/a.obj", 2)
        self.write("CMakeLists.txt", CMAKE.replace("COMMAND mesh OPTIONS", "OPTIONS --cache art/a.pc2"))
        self.expect_one_repack()
        cache.touch()
        self.expect_one_repack()


class CMakeWithMake(CMakeWithNinja):
    generator = "Unix Makefiles"


if __name__ == "__main__":
    unittest.main()

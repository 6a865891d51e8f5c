"""`packer pack --watch` notices every way in which an input can change."""
import json
import os
import signal
import subprocess
import time
import unittest

from tests.support.make_cloth import make_cloth
from tests.support.programs import PACKER, RECIPES, FolderTest

MODEL = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"


class Watch(FolderTest):
    def watch(self, source, *options):
        self.output = self.folder / "out.pk"
        command = [PACKER, "pack", source, "-o", self.output, "--watch", "--json", *options]
        self.watcher = subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(self.watcher.communicate)
        self.addCleanup(self.watcher.kill)
        signal.signal(signal.SIGALRM, lambda *_: self.fail("it did not pack again"))
        self.addCleanup(signal.alarm, 0)
        return self.next_report()

    def next_report(self):
        signal.alarm(120)
        report = json.loads("".join(iter(self.watcher.stdout.readline, "}\n")) + "}")
        time.sleep(0.05)
        return report

    def move_into_place(self, name, text):
        old = self.write("elsewhere/file", text)
        os.utime(old, (1, 1))
        (self.folder / name).parent.mkdir(exist_ok=True)
        old.rename(self.folder / name)

    def test_it_repacks_on_save_and_survives_a_mistake(self):
        good = (RECIPES / "column.pkr").read_text()
        source = self.write("model.pkr", good)
        first = self.watch(source)["bytes_out"]
        source.write_text(good + "\n?!\n")
        self.assertIn("model.pkr:", self.next_report()["failure"])
        self.assertEqual(self.output.stat().st_size, first)
        source.write_text((RECIPES / "gear.pkr").read_text())
        self.assertEqual(self.next_report()["bytes_out"], self.output.stat().st_size)
        self.assertNotEqual(self.output.stat().st_size, first)

    def test_it_sees_files_arrive_with_an_old_time(self):
        self.assertIn("a.mtl", self.watch(self.write("a.obj", MODEL))["warnings"][0])
        self.move_into_place("a.mtl", "newmtl m\nmap_Kd maps/wood.png\n")
        self.assertIn("wood.png", self.next_report()["warnings"][0])
        for pixels in ("first", "other"):
            self.move_into_place("maps/WOOD.png", pixels)
            self.assertEqual(self.next_report()["warnings"], [])
            self.assertIn(pixels.encode(), self.output.read_bytes())
        (self.folder / "maps").rename(self.folder / "gone")
        self.assertIn("wood.png", self.next_report()["warnings"][0])

    def test_it_follows_a_cache_and_lists_it_in_the_depfile(self):
        cache, depfile = make_cloth(self.folder / "a.obj", 3), self.folder / "a.d"
        report = self.watch(self.folder / "a.obj", "--cache", cache, "--effort", "0", "--depfile", depfile)
        self.assertEqual(report["caches"][0]["frames"], 3)
        self.assertIn("a.pc2", depfile.read_text())
        make_cloth(self.folder / "elsewhere.obj", 5).rename(cache)
        self.assertEqual(self.next_report()["caches"][0]["frames"], 5)

    def test_it_waits_for_the_file_whose_lack_failed_the_run(self):
        self.assertIn("missing", self.watch(self.write("a.pkr", 'mesh a { seed "cage.obj" }'))["failure"])
        self.move_into_place("cage.obj", "v 0 0 0\nf 1 2 3\n")
        self.assertIn("out of range", self.next_report()["failure"])
        self.move_into_place("cage.obj", MODEL)
        self.assertNotIn("failure", self.next_report())


if __name__ == "__main__":
    unittest.main()

"""The game, the flight and the intros, built as their pages say and run under Xvfb."""
import os
import re
import shutil
import struct
import subprocess
import time
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.programs import PACKER, RECIPES, ROOT, FolderTest, configure, run

PATIENCE_SECONDS = 60


@contextmanager
def running(process: subprocess.Popen[bytes]) -> Iterator[subprocess.Popen[bytes]]:
    with process:
        try:
            yield process
        finally:
            process.terminate()


def reddened(before: bytes, after: bytes) -> int:
    """How many RGB pixels have gained a good deal of red."""
    return sum(new > old + 20 for old, new in zip(before[::3], after[::3]))


class Samples(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "960x540x24", "-fbdir"]
        server = self.enterContext(running(subprocess.Popen([*command, str(self.folder)], stdout=subprocess.PIPE)))
        assert server.stdout
        os.environ.update(DISPLAY=f":{int(server.stdout.readline())}", PACKER=str(PACKER))
        os.environ["ASAN_OPTIONS"] = "detect_leaks=0"  # OpenGL's drivers keep memory until the end

    def screen(self) -> list[int]:
        """Every 16th pixel."""
        pixels = (self.folder / "Xvfb_screen0").read_bytes()[-960 * 540 * 4:]
        return [pixel for pixel, in struct.iter_unpack("<I60x", pixels)]

    def test_game_draws_a_robot_that_its_clips_carry(self) -> None:
        build = self.folder / "game"
        configure(ROOT / "samples/game", build, f"-DCMAKE_PREFIX_PATH={self.install()}", "-DCMAKE_UNITY_BUILD=ON")
        run("cmake", "--build", build)
        printed = run(build / "game", build / "robot.pk", build / "game.ppm")
        # Halfway between walking and running, a cycle of 0.9 s covers 1.95 m; two seconds of it, on a slight curve.
        self.assertAlmostEqual(float(printed.split()[1]), 4.32, delta=0.03)

        pixels = (build / "game.ppm").read_bytes()[-640 * 400 * 3:]
        armour = [red for red, _, blue in struct.iter_unpack("BBB", pixels) if red > 2 * blue]
        self.assertGreater(len(armour), 5000)
        self.assertGreater(len(set(armour)), 100)

        self.expect_a_fall_and_a_rise(build)
        self.expect_stones_to_hide_their_joints(build, pixels)
        for image_format in ("avif", "jpeg", "texels"):
            packed = self.pack("pack", build / "robot.gltf", "other.pk", "--error", "1mm", "--images", image_format,
                               "--image-folder", str(self.folder / "maps"))
            run(build / "game", packed, build / "other.ppm")
            other = (build / "other.ppm").read_bytes()[-len(pixels):]
            self.assertLess(sum(abs(ours - theirs) for ours, theirs in zip(pixels, other)), 0.2 * len(pixels))

    def expect_a_fall_and_a_rise(self, build: Path) -> None:
        story = {}
        for seconds in ("1.5", "8"):
            words = run(build / "game", build / "robot.pk", build / "fall.ppm", seconds).split()
            pixels = (build / "fall.ppm").read_bytes()[-640 * 400 * 3:]
            colors = enumerate(struct.iter_unpack("BBB", pixels))
            armour = [at // 640 for at, (red, _, blue) in colors if red > 2 * blue]
            self.assertGreater(len(armour), 2000)
            story[words[3].rstrip(",")] = float(words[6]), max(armour) - min(armour)
        (lying_head, lying_rows), (upright_head, upright_rows) = story["falling"], story["walking"]
        self.assertTrue(0.05 < lying_head < 0.4 and upright_head > 1.3, story)
        self.assertLess(lying_rows, 0.7 * upright_rows)

    def expect_stones_to_hide_their_joints(self, build: Path, pixels: bytes) -> None:
        """At a slant, that is what parallax adds to a normal map."""
        def joints(picture: bytes) -> int:
            return sum(blue < red < 50 for red, _, blue in struct.iter_unpack("BBB", picture))

        recipe = (ROOT / "samples/game/floor.pkr").read_text().replace("height_map", "normal_map")
        shutil.copy(build / "game", self.folder / "flat_game")
        self.pack("pack", self.write("flat.pkr", recipe), "floor.pk")
        run(self.folder / "flat_game", build / "robot.pk", build / "flat.ppm")
        self.assertLess(joints(pixels), 0.7 * joints((build / "flat.ppm").read_bytes()[-len(pixels):]))

    def test_flight_goes_on_over_closed_ground_that_many_fires_light(self) -> None:
        build = self.folder / "flight"
        configure(ROOT / "samples/flight", build, f"-DCMAKE_PREFIX_PATH={self.install()}", "-DCMAKE_UNITY_BUILD=ON")
        run("cmake", "--build", build)
        printed = run(build / "flight", build / "world.pk", build, "1000000005")  # after 31 years
        counts = {name: int(count) for name, count in re.findall(r"^(.+): (\d+)$", printed, re.MULTILINE)}
        self.assertEqual(counts["on the drawing thread"], 0)
        self.assertGreater(counts["chunks made"], 1.5 * counts["most kept"])
        self.assertGreater(counts["on their way"], 0)
        self.assertGreaterEqual(counts["lights"], 100)

        normals, dusk, lights, flames = ((build / f"{step}.ppm").read_bytes()[-960 * 540 * 3:] for step in "1234")
        for column in range(960):
            # The ground's normals point up, so only the sky has no green, and none of it is below the skyline.
            ground = normals[3 * column + 1::3 * 960].lstrip(b"\0")
            self.assertTrue(270 < len(ground) < 540, column)
            self.assertEqual(ground.count(0), 0, column)
        self.assertGreater(reddened(dusk, lights), 10000)
        self.assertGreater(reddened(lights, flames), 300)

    def test_intro_fits_and_shows_a_moving_creature(self) -> None:
        intro = self.folder / "intro"
        run(ROOT / "samples/intro/build", self.pack("pack", RECIPES / "creature.pkr", "creature.pk"), intro)
        (self.folder / "creature.pk").unlink()
        self.assertLess(intro.stat().st_size, 65536)
        self.expect_moving_pictures(intro)

    def test_mantas_fit_in_8_kb_and_swim(self) -> None:
        run(ROOT / "samples/mantas/build", intro := self.folder / "mantas")
        self.assertLessEqual(intro.stat().st_size, 8192)
        pictures = self.expect_moving_pictures(intro)
        sand = [pixel for pixel in pictures[0] if pixel >> 8 & 255 > (pixel & 255) + 8]  # greener than the water
        self.assertGreater(len(sand), 500)

    def expect_moving_pictures(self, intro: Path) -> list[tuple[int, ...]]:
        pictures: set[tuple[int, ...]] = set()
        with running(subprocess.Popen([intro])) as process:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while len(pictures) < 3 and process.poll() is None and time.monotonic() < deadline:
                time.sleep(0.2)
                if len(set(pixels := self.screen())) > 100:
                    pictures.add(tuple(pixels))
        self.assertEqual(len(pictures), 3)
        return list(pictures)


if __name__ == "__main__":
    unittest.main()

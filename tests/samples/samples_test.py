"""The game and the intros, built as their pages say and run under Xvfb."""
import os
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

        for image_format in ("avif", "jpeg", "texels"):
            packed = self.pack("pack", build / "robot.gltf", "other.pk", "--error", "1mm", "--images", image_format,
                               "--image-folder", str(self.folder / "maps"))
            run(build / "game", packed, build / "other.ppm")
            other = (build / "other.ppm").read_bytes()[-len(pixels):]
            self.assertLess(sum(abs(ours - theirs) for ours, theirs in zip(pixels, other)), 0.2 * len(pixels))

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

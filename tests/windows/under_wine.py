"""packer.exe under Wine, beside the tool for Linux. scripts/windows builds it and runs this."""
import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest
import urllib.request
from pathlib import Path

from tests.support.make_cloth import make_cloth
from tests.support.models import ASSIMP_MODELS, DRACO_MODEL, TRIANGLE, WAVES_PNG, WAVES_TGA, painted_square
from tests.support.programs import CASES, PACKER, RECIPES, ROOT, FolderTest, run

EXE = Path(os.environ["PACKER_EXE"])
DEVICES = Path(os.environ["WINEPREFIX"], "dosdevices")
WINDOWS, LINUX = ("wine", EXE), (PACKER,)
SYSTEM_DLLS = {"advapi32", "iphlpapi", "kernel32", "msvcrt", "shell32", "user32", "ws2_32"}
NAME = "Модель 模型 🙂"


def on_drive(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class WineTest(FolderTest):
    def windows(self, *words: str | Path, status: int = 0) -> str:
        return run(*WINDOWS, *words, status=status, folder=self.folder)

    def linux(self, *words: str | Path) -> str:
        return run(*LINUX, *words, folder=self.folder)

    def output_of(self, tool: tuple, *words: str | Path) -> bytes:
        result = subprocess.run([*tool, *words], cwd=self.folder, capture_output=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def report(self, *words: str | Path, tool: tuple = WINDOWS) -> dict:
        return json.loads(self.output_of(tool, *words, "--json"))

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()


class Program(WineTest):
    def test_it_imports_only_system_libraries(self) -> None:
        imported = re.findall(r"dll name: (.*)\.dll", run("x86_64-w64-mingw32-objdump", "-p", EXE).lower())
        self.assertIn("kernel32", imported)
        self.assertLessEqual(set(imported), SYSTEM_DLLS)

    def test_it_has_the_stack_of_linux(self) -> None:
        self.assertRegex(run("x86_64-w64-mingw32-objdump", "-p", EXE), r"SizeOfStackReserve\s+0+800000\n")

    def test_standard_output_carries_bytes_as_they_are(self) -> None:
        model = painted_square(self.folder / "a.obj")  # a PNG starts with CR, LF and the end-of-file mark
        self.windows("mesh", model, "-o", "a.pk")
        self.assertIn(WAVES_PNG, self.read("a.pk"))
        self.assertEqual(self.output_of(WINDOWS, "mesh", model, "-o", "-"), self.read("a.pk"))

    def test_an_embedded_header_is_that_of_linux(self) -> None:
        words = ("embed", ROOT / "tests/golden/robot-min.pk", "-o", "-")
        self.assertEqual(self.output_of(WINDOWS, *words), self.output_of(LINUX, *words))

    def test_a_compressed_gltf_is_read_on_linux(self) -> None:
        self.linux("pack", self.robot(), "-o", "a.pk", "--error", "1mm", "--effort", "1")
        report = self.report("unpack", "a.pk", "-o", "a.glb", "--compress")
        self.assertTrue(0 < report["added_error"]["posed"]["share"] <= 0.25)
        again = self.report("pack", "a.glb", "-o", "b.pk", "--effort", "0", tool=LINUX)
        self.assertEqual(again["triangles"], report["triangles"])

    def test_the_viewer_is_served_from_beside_the_program(self) -> None:
        self.linux("mesh", self.write(f"{NAME}.obj", TRIANGLE), "-o", f"{NAME}.pk")
        words = ("view", f"{NAME}.pk", "--against", f"{NAME}.obj", "--port")
        viewer = subprocess.Popen([*WINDOWS, *words, "0"], cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.addCleanup(viewer.communicate)
        self.addCleanup(viewer.kill)
        address, port = re.search(r"(http://127\.0\.0\.1:(\d+))", viewer.stdout.readline()).groups()

        def get(path: str) -> bytes:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + path).read()

        self.assertIn(b"<canvas", get("/"))
        state = json.loads(get("/state"))
        self.assertEqual(get(state["packed"]["file"]["url"]), self.read(f"{NAME}.pk"))
        self.assertEqual(get(state["source"]["file"]["url"])[:4], b"glTF")
        self.assertIn("--port", self.windows(*words, port, status=1))


class Packing(WineTest):
    def assert_as_on_linux(self, source: Path, *options: str) -> None:
        """Each file keeps the bound by the other system's measure, and both systems decode it alike."""
        sizes = []
        for tool, other, name in ((WINDOWS, LINUX, "w.pk"), (LINUX, WINDOWS, "l.pk")):
            report = self.report("pack", source, "-o", name, "--error", "0.1%", "--effort", "1", *options, tool=tool)
            self.assertTrue(source.suffix == ".pkr" or report["error_reached"] <= report["error_asked"])
            sizes.append(report["bytes_out"])
            self.assertEqual(*(self.output_of(each, "unpack", name, "-o", "-") for each in (tool, other)))
            if source.suffix != ".pkr" and "--cache" not in options:
                verdict = self.report("compare", source, "--against", name, "--error", "0.1%",
                                      *{"--remesh"}.intersection(options), tool=other)
                self.assertTrue(verdict["holds"])
        self.assertAlmostEqual(sizes[0] / sizes[1], 1, delta=0.02)
        print(f"{source.name} {' '.join(options)}:", *sizes, "bytes,",
              "the same" if self.read("w.pk") == self.read("l.pk") else "not the same", flush=True)

    def test_each_profile(self) -> None:
        robot = self.robot()
        for profile in ("min", "fast", "raw"):
            self.assert_as_on_linux(robot, "--profile", profile)

    def test_each_of_our_readers(self) -> None:
        for source in (CASES / "survey_far_from_origin.obj", CASES / "binary_first_byte_newline.ply",
                       CASES / "binary_stl_starting_with_solid.stl", CASES / "loop_mixed_channels_29_97fps.bvh",
                       ASSIMP_MODELS / "FBX/spider.fbx", ASSIMP_MODELS / "Collada/duck.dae",
                       ASSIMP_MODELS / "3MF/box.3mf", RECIPES / "gear.pkr"):
            with self.subTest(source.name):
                self.assert_as_on_linux(source)

    def test_remeshing(self) -> None:
        self.assert_as_on_linux(ASSIMP_MODELS / "Collada/duck.dae", "--remesh")

    def test_a_cache(self) -> None:
        cache = make_cloth(self.folder / "cloth.obj")
        self.assert_as_on_linux(self.folder / "cloth.obj", "--cache", cache.name, "--fps", "30")

    def test_readers_in_a_child_process(self) -> None:
        shutil.copy(ASSIMP_MODELS / "3DS/fels.3ds", self.folder / f"{NAME}.3ds")
        self.assert_as_on_linux(self.folder / f"{NAME}.3ds")
        self.assertEqual(*(self.report("mesh", DRACO_MODEL, "-o", "a.pk", "--profile", "raw", "--effort", "0",
                                       tool=tool)["bytes_out"] for tool in (WINDOWS, LINUX)))
        self.assertIn("a.md2: Assimp", self.windows("mesh", self.write("a.md2", "IDP2"), "-o", "a.pk", status=1))

    def test_golden_files_unpack_alike(self) -> None:
        files = sorted((ROOT / "tests/golden").glob("*.pk"))
        self.assertGreater(len(files), 50)
        for file in files:
            with self.subTest(file.name):
                results = [subprocess.run([*tool, "unpack", file, "-o", "-"], capture_output=True)
                           for tool in (WINDOWS, LINUX)]
                self.assertEqual(*((result.returncode, result.stdout) for result in results))

    def test_images_are_read_and_written(self) -> None:
        model = painted_square(self.folder / "a.obj", "a.tga", WAVES_TGA)
        for kind in ("png", "jpeg", "webp", "texels"):
            self.windows("mesh", model, "-o", "a.pk", "--images", kind, "--effort", "1")
            image, = self.report("inspect", "a.pk", tool=LINUX)["images"]
            self.assertEqual((image["format"], image["width"]), (kind, 32))
            self.assertLessEqual(image["error"], 2)
            self.assertEqual(*(self.output_of(tool, "unpack", "a.pk", "-o", "-", "--images", "png")
                               for tool in (WINDOWS, LINUX)))

    def test_a_damaged_image_is_kept(self) -> None:
        for image in (WAVES_PNG[:200], b"\xff\xd8\xff\xe0" + bytes(99)):  # their libraries throw through C
            model = painted_square(self.folder / "a.obj", image=image)
            self.assertIn("it is damaged", self.windows("mesh", model, "-o", "a.pk", "--images", "webp"))

    def test_avif_passes_through_and_is_named_where_it_is_needed(self) -> None:
        model = painted_square(self.folder / "a.obj")
        self.assertIn("built without libavif", self.windows("mesh", model, "-o", "a.pk", "--images", "avif", status=1))
        self.linux("mesh", model, "-o", "a.pk", "--images", "avif")
        self.assertIn(b"image/avif", self.output_of(WINDOWS, "unpack", "a.pk", "-o", "-"))


class Paths(WineTest):
    def test_any_script_in_inputs_side_files_and_outputs(self) -> None:
        painted_square(self.folder / NAME / "模型🙂.obj", "карты\\краска🎨.png")
        for folder in (f"{NAME}\\", f"{NAME}/", on_drive(self.folder / NAME) + "\\"):
            report = self.report("mesh", folder + "模型🙂.obj", "-o", folder + "出力😀.pk")
            self.assertEqual((report["warnings"], report["output"]), ([], folder + "出力😀.pk"))
            self.assertIn(WAVES_PNG, self.read(f"{NAME}/出力😀.pk"))
        self.windows("unpack", f"{NAME}\\出力😀.pk", "-o", f"{NAME}\\назад🙂.gltf")
        self.linux("mesh", f"{NAME}/назад🙂.gltf", "-o", "again.pk")
        self.assertIn(WAVES_PNG, self.read("again.pk"))
        self.assertIn("нет🙂.obj: cannot read", self.windows("mesh", "нет🙂.obj", "-o", "a.pk", status=1))

    def test_a_reference_that_is_not_utf8_is_read_as_latin1(self) -> None:
        shutil.copy(ASSIMP_MODELS / "3DS/test1.3ds", self.folder / "a.3ds")
        (self.folder / "a.3ds").write_bytes(self.read("a.3ds").replace(b"IMAGE1.JPG", b"IMAG\xe91.JPG"))
        (self.folder / "IMAGé1.jpg").write_bytes(WAVES_PNG)
        self.windows("mesh", "a.3ds", "-o", "a.pk")
        self.assertIn(WAVES_PNG, self.read("a.pk"))

    def test_a_manifest_stores_the_names_that_it_does_on_linux(self) -> None:
        for side in ("красный", "青🙂"):
            painted_square(self.folder / NAME / side / "герой.obj")
        manifest = 'image-folder = "карты/🎨"\n[[input]]\npath = "красный/герой.obj"\n[[input]]\npath = "青🙂/герой.obj"\n'
        self.write(f"{NAME}/一覧.toml", manifest)
        self.linux("pack", f"{NAME}/一覧.toml", "-o", "l.pk")
        shutil.rmtree(self.folder / NAME / "карты")
        self.write(f"{NAME}/一覧.toml", manifest.replace("/", "\\\\"))
        self.windows("pack", on_drive(self.folder / NAME / "一覧.toml"), "-o", "w.pk")
        self.assertEqual(self.read("w.pk"), self.read("l.pk"))
        self.assertIn("青🙂/герой", self.windows("inspect", "w.pk", "--json"))
        self.assertIn(WAVES_PNG, self.output_of(WINDOWS, "unpack", "w.pk", "-o", "-"))

    def test_a_depfile_has_forward_slashes_and_a_plain_drive(self) -> None:
        model = painted_square(self.folder / "模型" / "a🙂.obj", "карты\\b.png")
        self.windows("mesh", on_drive(model), "-o", on_drive(self.folder / "出力.pk"), "--depfile", "список.d")
        rule = self.read("список.d").decode().split("\n")
        root = f"Z:{self.folder}"
        self.assertEqual(rule[:4], [f"{root}/出力.pk: \\", f"  {root}/模型/a🙂.obj \\", f"  {root}/模型/a🙂.mtl \\",
                                    f"  {root}/模型/карты/b.png"])

    def test_an_output_is_no_older_than_a_folder_that_its_depfile_names(self) -> None:
        self.windows("mesh", self.write("a.obj", "mtllib late.mtl\n" + TRIANGLE), "-o", "a.pk", "--depfile", "a.d")
        self.assertIn(f"{self.folder}:", self.read("a.d").decode().split())
        self.assertGreaterEqual(*(path.stat().st_mtime_ns // 100 for path in (self.folder / "a.pk", self.folder)))

    def test_wildcards_are_expanded_in_inputs_alone(self) -> None:
        for name in ("props/Б🙂.OBJ", "props/a[1].obj", "props/c.txt"):
            self.write(name, "o part\n" + TRIANGLE)
        self.assertEqual(self.report("pack", "pr*\\*.obj", "-o", "a.pk", "--weight", "p*=2")["inputs"],
                         ["props\\a[1].obj", "props\\Б🙂.OBJ"])

    def test_an_output_is_replaced_but_never_an_input(self) -> None:
        self.write("a.pk", "old")
        self.windows("mesh", self.write("a.obj", TRIANGLE), "-o", "a.pk")
        self.assertTrue(self.read("a.pk").startswith(b"pk"))
        self.assertIn("may not replace", self.windows("mesh", "a.obj", "-o", "A.OBJ", status=1))
        self.assertIn("two outputs", self.windows("mesh", "a.obj", "-o", "b.pk", "--depfile", "B.PK", status=1))
        self.windows("mesh", "a.obj", "-o", "NUL")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.obj", "a.pk"])

    def test_references_stay_inside_the_folder_in_any_letter_case(self) -> None:
        (self.folder / "Inner").mkdir()
        painted_square(self.folder / "Inner/a.obj", "..\\secret.png")
        self.assertIn("is outside", self.report("mesh", "Inner\\a.obj", "-o", "a.pk")["warnings"][0])
        painted_square(self.folder / "Inner/a.obj", "..\\Inner\\b.png")
        self.assertEqual(self.report("mesh", "INNER\\a.obj", "-o", "a.pk")["warnings"], [])

    def test_a_network_path(self) -> None:
        """Wine maps this one to a folder of the test's."""
        share = DEVICES / "unc/machine/share"
        share.parent.mkdir(parents=True, exist_ok=True)
        share.symlink_to(self.folder)
        self.addCleanup(share.unlink)
        painted_square(self.folder / "art/a.obj", "maps\\b.png")
        report = self.report("pack", "\\\\machine\\share\\art\\*.obj", "-o", "\\\\machine\\share\\a.pk")
        self.assertEqual(report["warnings"], [])
        self.assertIn(WAVES_PNG, self.read("a.pk"))

    def test_watch_packs_again(self) -> None:
        painted_square(self.folder / NAME / "a.obj")
        watcher = subprocess.Popen([*WINDOWS, "pack", NAME, "-o", "a.pk", "--watch", "--json"], cwd=self.folder,
                                   stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(watcher.communicate)
        self.addCleanup(watcher.kill)
        signal.signal(signal.SIGALRM, lambda *_: self.fail("it did not pack again"))
        signal.alarm(120)
        self.addCleanup(signal.alarm, 0)

        def next_inputs() -> int:
            report = json.loads(b"".join(iter(watcher.stdout.readline, b"}\n")) + b"}")
            time.sleep(0.05)
            return len(report["inputs"])

        self.assertEqual(next_inputs(), 3)
        (self.folder / NAME / "paint.png").write_bytes(WAVES_TGA)
        self.assertEqual(next_inputs(), 3)
        self.assertIn(WAVES_TGA, self.read("a.pk"))
        self.write(f"{NAME}/новый.obj", TRIANGLE)
        self.assertEqual(next_inputs(), 4)


if __name__ == "__main__":
    unittest.main()

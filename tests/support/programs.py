"""For the tests that use packer from outside, as its users do. CTest sets PACKER_BUILD to the build's folder."""
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PACKER_BUILD", ROOT / "build")).resolve()
PACKER = BUILD / "packer"
CASES = ROOT / "tests/cases"
RECIPES = ROOT / "samples/recipes"


def run(*command: str | Path, status: int = 0, folder: Path | None = None) -> str:
    """Returns all that the command printed, and fails the test unless it ends with `status`."""
    result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != status:
        raise AssertionError(f"{' '.join(map(str, command))} ended with {result.returncode}:\n{result.stdout[-4000:]}")
    return result.stdout


def configure(source: Path, build: Path, *options: str) -> None:
    """Configures a user's project. It links with this build's flags, which a sanitised runtime needs."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    compiler = re.findall(r"^CMAKE_CXX_COMPILER:\w+=(.*)$", cache, re.MULTILINE)[0]
    flags = " ".join(sorted(set(re.findall(r"-fsanitize=[\w,-]+", cache))))
    run("cmake", "-S", source, "-B", build, f"-DCMAKE_CXX_COMPILER={compiler}", f"-DCMAKE_EXE_LINKER_FLAGS={flags}",
        f"-DCMAKE_C_COMPILER={'clang' if 'clang' in compiler else 'cc'}", *options)


class FolderTest(unittest.TestCase):
    """Each test has a new folder, outside the checkout."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def robot(self) -> Path:
        run(sys.executable, ROOT / "samples/game/make_robot.py", self.folder / "robot.gltf")
        return self.folder / "robot.gltf"

    def pack(self, command: str, source: Path, name: str, *options: str) -> Path:
        run(PACKER, command, source, "-o", self.folder / name, "--effort", "1", *options)
        return self.folder / name

    def install(self) -> Path:
        run("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        return self.folder / "prefix"

"""The installed shared library, and the bindings of samples/engines that call it."""
import ctypes
import json
import re
import struct
import sys
import unittest

from samples.engines import pk_to_glb as binding
from tests.support.programs import BUILD, PACKER, ROOT, FolderTest, configure, run

GOLDEN = ROOT / "tests/golden"
SAMPLES = "share/doc/packer/samples/engines"

PROJECT = f"""cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)
find_package(packer REQUIRED)
add_executable(convert convert.c)
target_include_directories(convert PRIVATE ${{CMAKE_PREFIX_PATH}}/{SAMPLES})
target_compile_options(convert PRIVATE -std=c99 -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(convert PRIVATE packer::runtime_shared zstd)
"""

CONVERT = r"""#include <pk_to_glb.h>
#include <stdio.h>
int main(int count, char** arguments) {
    static char packed[1 << 20];
    unsigned char* glb;
    size_t size = fread(packed, 1, sizeof packed, fopen(arguments[1], "rb"));
    const pk_status status = pk_to_glb(packed, size, &glb, &size);
    if (status != PK_OK) return puts(pk_status_text(status)), 1;
    fwrite(glb, 1, size, fopen(arguments[count - 1], "wb"));
    free(glb);
    return 0;
}
"""

# As docs/cmake.md gives them, in pointers and further bytes. To change one is to change the SOVERSION.
LAYOUTS = {"pk_need": (binding.Need, 2, 0), "pk_memory": (binding.Memory, 4, 0), "pk_file": (binding.File, 9, 24),
           "pk_glb": (binding.Glb, 5, 0)}


@unittest.skipIf("PACKER_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text(), "needs the sanitizers' libraries")
class SharedLibrary(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        self.prefix = self.install()
        [self.library] = self.prefix.rglob("libpacker_runtime_shared.so.1")

    def unpacked(self, name: str) -> bytes:
        run(PACKER, "unpack", GOLDEN / name, "-o", self.folder / "unpacked.glb")
        return (self.folder / "unpacked.glb").read_bytes()

    def test_exports_are_the_functions_of_the_headers(self) -> None:
        headers = "".join(header.read_text() for header in (self.prefix / "include").glob("*.h"))
        declared = set(re.findall(r"\b(pk_\w+)\(", re.sub(r"(?s)/\*.*?\*/", "", headers))) - {"pk_open_zstd"}
        self.assertIn("pk_write_glb", declared)
        self.assertEqual(set(run("nm", "-Dj", "--defined-only", self.library).split()), declared)

    def test_needs_at_most_the_c_library(self) -> None:
        dynamic = run("readelf", "--dynamic", self.library)
        self.assertRegex(dynamic, r"\(SONAME\).*\[libpacker_runtime_shared\.so\.1\]")
        self.assertLessEqual(set(re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic)), {"libc.so.6"})
        self.assertNotIn("undefined symbol", run("ldd", "-r", self.library))

    def test_linking_by_the_plain_name_stays_static(self) -> None:
        run("cc", ROOT / "samples/load/load_mesh.c", f"-I{self.prefix}/include", f"-L{self.library.parent}",
            "-lpacker_runtime", "-o", self.folder / "load_mesh")
        self.assertIn("triangles", run(self.folder / "load_mesh", GOLDEN / "robot-min.pk"))

    def test_structs_keep_their_layout(self) -> None:
        facts = []
        for name, (mirror, pointers, more) in LAYOUTS.items():
            self.assertEqual(ctypes.sizeof(mirror), pointers * ctypes.sizeof(ctypes.c_void_p) + more, name)
            facts.append(f"sizeof({name}) == {ctypes.sizeof(mirror)}")
            facts += [f"offsetof({name}, {field}) == {getattr(mirror, field).offset}"
                      for field, _ in mirror._fields_ if field != "own"]
        source = "#include <packer_glb.h>\n" + "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
        run("cc", "-fsyntax-only", f"-I{self.prefix}/include", self.write("layout.c", source))

    def test_python_gets_the_glb_of_unpack(self) -> None:
        runtime = ctypes.CDLL(str(self.library))
        for name in ("sway-min.pk", "sway-fast.pk"):
            with self.subTest(name):
                glb = binding.pk_to_glb(runtime, (GOLDEN / name).read_bytes())
                magic, version, size, text_size = struct.unpack_from("<4sIII", glb)
                self.assertEqual((magic, version, size), (b"glTF", 2, len(glb)))
                self.assertTrue(json.loads(glb[20:20 + text_size])["animations"])
                self.assertEqual(glb, self.unpacked(name))

        packed, file = (GOLDEN / "sway-fast.pk").read_bytes(), binding.File()
        runtime.pk_open(ctypes.byref(file), packed, ctypes.c_size_t(len(packed)), None)
        self.assertEqual(runtime.pk_needs_zstd(ctypes.byref(file)), 1)
        with self.assertRaises(ValueError):
            binding.pk_to_glb(runtime, packed[:-1])

        run(sys.executable, self.prefix / SAMPLES / "pk_to_glb.py", self.library, GOLDEN / name, self.folder / "a.glb")
        self.assertEqual((self.folder / "a.glb").read_bytes(), glb)

    def test_c_gets_it_through_find_package(self) -> None:
        self.write("user/convert.c", CONVERT)
        build = self.folder / "build"
        configure(self.write("user/CMakeLists.txt", PROJECT).parent, build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run("cmake", "--build", build)
        self.assertIn(self.library.name, run("readelf", "--dynamic", build / "convert"))
        run(build / "convert", GOLDEN / "sway-fast.pk", self.folder / "a.glb")
        self.assertEqual((self.folder / "a.glb").read_bytes(), self.unpacked("sway-fast.pk"))
        self.assertIn(".pk", run(build / "convert", self.folder / "a.glb", self.folder / "b.glb", status=1))


if __name__ == "__main__":
    unittest.main()

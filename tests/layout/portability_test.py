"""Only the platform layer knows its system, and only guarded lines know their compiler."""
import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = sorted(source for top in ("cli", "lib", "formats") for kind in ("*.h", "*.cpp")
                 for source in (ROOT / top).rglob(kind) if "node_modules" not in source.parts)
LAYER = {ROOT / "lib/base/system_posix.cpp", ROOT / "lib/base/system_windows.cpp"}

# Besides those of standard C++, which have no extension.
PORTABLE_HEADERS = re.compile(
    r"(assimp|avif|cereal|CLI|draco|Eigen|fmt|glm|nlohmann|Poco|tbb|toml\+\+|webp)/.*|(nanoflann|pugixml)\.hpp|"
    r"(jerror|jpeglib|lzma|meshoptimizer|png|stb_\w+|zip|zlib|zstd|stddef|stdint|arm_neon|emmintrin|wasm_simd128)\.h")
EXTENSION = re.compile(r"\b(__builtin_\w+|__attribute__|__restrict\w*|__int128|__asm__|asm|__typeof__)\b|"
                       r"\[\[(gnu|clang)::|#pragma (GCC|clang)|_Pragma")
GUARD = re.compile(r"#(ifdef |(el)?if (.* && )?defined\()(__GNUC__|__clang__|__wasm__)")


def unguarded_lines(text: str) -> Iterator[str]:
    guards: list[bool] = []
    for line in re.sub(r'R"(\w*)\(.*?\)\1"', "", text, flags=re.DOTALL).splitlines():
        if line.startswith(("#el", "#endif")):
            guards.pop()
        if line.startswith(("#if", "#el")):
            guards.append(bool(GUARD.match(line)))
        elif not any(guards) and line != "#endif":
            yield line.split("//")[0]


class Portability(unittest.TestCase):
    def test_headers_and_macros_of_a_system_stay_in_the_platform_layer(self) -> None:
        self.assertLess(LAYER, set(SOURCES))
        for source in set(SOURCES) - LAYER:
            text = source.read_text()
            headers = re.findall(r"^#include <(.*[./].*)>", text, re.MULTILINE)
            self.assertEqual([name for name in headers if not PORTABLE_HEADERS.fullmatch(name)], [], source)
            self.assertEqual(re.findall(r"^#.*\b(?:_WIN32|__linux__|__unix__|__APPLE__)\b", text, re.MULTILINE), [],
                             source)

    def test_gnu_extensions_are_guarded(self) -> None:
        for source in SOURCES:
            self.assertEqual(list(filter(EXTENSION.search, unguarded_lines(source.read_text()))), [], source)

    def test_a_fallback_is_not_taken_for_guarded(self) -> None:
        text = "#ifdef __GNUC__\na\n#ifdef B\nb\n#endif\n#else\nc\n#endif\n#ifndef __GNUC__\nd\n#endif\ne"
        self.assertEqual("".join(unguarded_lines(text)), "cde")


if __name__ == "__main__":
    unittest.main()

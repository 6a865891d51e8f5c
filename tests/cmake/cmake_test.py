"""The three ways into a user's build: an installed package, a .deb and FetchContent."""
import re
import shutil
import time
import unittest
from pathlib import Path

from tests.support.programs import BUILD, CASES, PACKER, ROOT, FolderTest, configure, run

PROJECT = f"""cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)
{{packer}}
add_executable(load_mesh {ROOT}/samples/load/load_mesh.c)
target_link_libraries(load_mesh PRIVATE packer::runtime)
{{assets}}
"""

MODEL = "mtllib paint job.mtl\no plate\nusemtl red\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"


def prose(page: Path) -> str:
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def relative_links(page: Path) -> list[str]:
    links = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [link for link in links if "://" not in link]


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"(?m)^#+ (.*)$", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class BuildSystems(FolderTest):
    def project(self, packer: str, assets: str) -> Path:
        self.write("my game/art/red plate.obj", MODEL)
        self.write("my game/art/paint job.mtl", "newmtl red\nKd 1 0 0\n")
        return self.write("my game/CMakeLists.txt", PROJECT.format(packer=packer, assets=assets)).parent

    def packed_by_build(self, build: Path) -> list[str]:
        time.sleep(0.02)  # so that what is written next has a later time
        lines = run("cmake", "--build", build).splitlines()
        time.sleep(0.02)
        return sorted(line.split("Packing ")[1] for line in lines if "Packing " in line)

    def expect_loads(self, build: Path, asset: str) -> None:
        self.assertEqual(run(build / "load_mesh", build / asset), "plate: 4 vertices, 2 triangles\n")

    def test_assets_are_repacked_exactly_when_they_change(self) -> None:
        prefix = self.install()
        for generator in ("Ninja", "Unix Makefiles"):
            with self.subTest(generator):
                build = self.folder / generator
                source = self.project("find_package(packer 0.1 REQUIRED)", f"""
                    packer_add_assets(load_mesh "art/red plate.obj" DESTINATION data OPTIONS --error ${{error}})
                    packer_add_assets(load_mesh {CASES}/rotation_two_full_turns.gltf COMMAND anim OUTPUT spin.pk EMBED)
                """)
                configure(source, build, "-G", generator, f"-DCMAKE_PREFIX_PATH={prefix}", "-Derror=0.01")
                self.assertEqual(self.packed_by_build(build), ["red plate.pk", "spin.pk"])
                self.expect_loads(build, "data/red plate.pk")
                self.assertIn("spin_data", (build / "spin.h").read_text())
                self.assertEqual(self.packed_by_build(build), [])

                self.write("my game/art/unrelated.mtl", "newmtl blue\n")
                self.assertEqual(self.packed_by_build(build), [])
                for changed in ("art/paint job.mtl", "art/red plate.obj"):
                    (source / changed).touch()
                    self.assertEqual(self.packed_by_build(build), ["red plate.pk"])
                    self.assertEqual(self.packed_by_build(build), [])
                configure(source, build, "-Derror=0.02")
                self.assertEqual(self.packed_by_build(build), ["red plate.pk"])

    def test_installed_docs_have_no_dead_link(self) -> None:
        prefix = self.install()
        links = [(page, link) for page in prefix.rglob("*.md") for link in relative_links(page)]
        self.assertIn((prefix / "share/doc/packer/README.md", "docs/cmake.md"), links)
        for page, link in links:
            path, _, anchor = link.partition("#")
            target = (page.parent / path if path else page).resolve()
            with self.subTest(page=page.name, link=link):
                self.assertTrue(target.exists() and target.is_relative_to(prefix.resolve()))
                if anchor:
                    self.assertIn(anchor, anchors(target))

    def test_deb_holds_a_working_package(self) -> None:
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [deb] = self.folder.glob("packer_*.deb")
        self.assertIn("libassimp", run("dpkg-deb", "--field", deb, "Depends"))
        run("dpkg-deb", "--extract", deb, self.folder / "root")
        self.assertTrue(list(self.folder.glob("root/usr/**/libpacker_runtime_shared.so.1")))
        for name in ("viewer/index.html", "packer-web-0.1.0.tgz"):
            self.assertTrue((self.folder / "root/usr/share/packer" / name).is_file(), name)
        source = self.project("find_package(packer REQUIRED)", 'packer_add_assets(load_mesh "art/red plate.obj")')
        configure(source, self.folder / "build", f"-DCMAKE_PREFIX_PATH={self.folder}/root/usr")
        run("cmake", "--build", self.folder / "build")
        self.expect_loads(self.folder / "build", "red plate.pk")

    def test_fetch_content_builds_the_runtime_alone(self) -> None:
        repository, build = self.folder / "repository", self.folder / "build"
        for part in ("cmake", "formats"):
            shutil.copytree(ROOT / part, repository / part)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        for command in ("init -b main", "add .", "-c user.name=test -c user.email=test@example.com commit -m test"):
            run("git", *command.split(), folder=repository)
        source = self.project(f"""include(FetchContent)
            FetchContent_Declare(packer GIT_REPOSITORY {repository.as_uri()} GIT_TAG main)
            FetchContent_MakeAvailable(packer)""", 'packer_add_assets(load_mesh "art/red plate.obj")')
        configure(source, build, "-G", "Ninja", f"-DPACKER_EXECUTABLE={PACKER}", "-DCMAKE_UNITY_BUILD=ON",
                  "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")
        self.assertNotRegex((build / "CMakeCache.txt").read_text(), "assimp|CLI11|zstd|meshoptimizer|GTest")
        run("cmake", "--build", build)
        self.expect_loads(build, "red plate.pk")
        self.assertEqual(list(build.rglob("*.so")), [])
        self.assertNotIn("Building", run("cmake", "--build", build, "--target", "packer_runtime_shared"))
        self.assertEqual([path.name for path in build.rglob("*.so")], ["libpacker_runtime_shared.so"])


if __name__ == "__main__":
    unittest.main()

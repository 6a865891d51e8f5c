"""The specification of geometry caches is complete and true: the second decoder's frames are the player's, exactly."""
import math
import unittest
from pathlib import Path

from tests.spec import cache_models, models
from tests.spec.arithmetic import single
from tests.spec.cache import Cache
from tests.spec.comparison import close_rows, node_and_path, same
from tests.spec.decoder import Decoded
from tests.spec.glb import Glb
from tests.support.programs import PACKER, ROOT, FolderTest, run

WHOLE_MISSES = "quick scale-1 scale-2 scale-4 scale-8 long-misses"
TWINS_AND_TAKES = "twins parting-twins earlier-twins nodes takes steps uneven-times"


def compare_frames(cache: Cache, glb: Glb) -> None:
    """`packer unpack` makes each frame a morph target, after the mesh's own."""
    primitives = [each for node in cache.nodes for each in glb["meshes"][glb["nodes"][node]["mesh"]]["primitives"]]
    first_vertex = 0
    for geometry, primitive in zip(cache.geometries, primitives, strict=True):
        targets = primitive.get("targets", [])
        for index, offsets in enumerate(cache.frames):
            ours = [[single(single(start + way) - start) for start, way in zip(rest, offset)]
                    for rest, offset in zip(geometry.positions, offsets[first_vertex:])]
            theirs = glb.rows(targets[index - len(cache.frames)]["POSITION"])
            close_rows(f"frame {index}, vertex", ours, theirs, precision=0)
        first_vertex += len(geometry.positions)


def compare_takes(cache: Cache, clips: list[int], glb: Glb) -> None:
    first_frame = 0
    for take in (take for take in cache.takes if take.times):
        clip = glb["animations"][clips.index(take.clip)]
        samplers = {node_and_path(each["target"]): clip["samplers"][each["sampler"]] for each in clip["channels"]}
        for sampler in (samplers[node, "weights"] for node in cache.nodes):
            same("interpolation", "LINEAR" if take.blends else "STEP", sampler.get("interpolation", "LINEAR"))
            same("times", take.times, glb.numbers(sampler["input"]))
            weights = glb.numbers(sampler["output"])
            width = len(weights) // len(take.times)
            own_targets = width - len(cache.frames)
            shown = [weights.index(1, start) - start - own_targets for start in range(0, len(weights), width)]
            same("frames", list(range(first_frame, first_frame + len(take.times))), shown)
        first_frame += len(take.times)


class Caches(FolderTest):
    def check(self, packed: Path, features: str) -> Decoded:
        run(PACKER, "unpack", packed, "-o", self.folder / "unpacked.glb")
        decoded, glb = Decoded(packed.read_bytes()), Glb((self.folder / "unpacked.glb").read_bytes())
        for cache in decoded.caches:
            compare_frames(cache, glb)
            compare_takes(cache, list(decoded.clips), glb)
        self.assertLessEqual(set(features.split()), {name for cache in decoded.caches for name in cache.features})
        return decoded

    def check_gltf(self, text: str, profile: str, features: str, error: str = "0.001") -> Decoded:
        source, packed = self.write("film.gltf", text), self.folder / "film.pk"
        run(PACKER, "pack", source, "-o", packed, "--as-cache", "--profile", profile, "--error", error)
        return self.check(packed, features)

    def test_predicted_frames_with_changed_weights(self) -> None:
        for profile in "raw", "fast":
            with self.subTest(profile):
                cache, = self.check_gltf(cache_models.flag(), profile, "fields changed-weights").caches
                self.assertEqual(cache.modes, [])

    def test_modes_with_corrections(self) -> None:
        self.check_gltf(cache_models.drum(), "raw", "modes fields")

    def test_whole_misses_of_every_scale_in_several_segments(self) -> None:
        self.check_gltf(cache_models.storm(), "fast", WHOLE_MISSES + " segments")

    def test_steps_that_outgrow_16_bits(self) -> None:
        self.check_gltf(cache_models.jolts(), "raw", "shifted-steps wide-numbers segments", error="0.000003")

    def test_twins_takes_and_nodes_after_an_image(self) -> None:
        decoded = self.check_gltf(cache_models.banners(), "raw", TWINS_AND_TAKES)
        self.assertEqual((len(decoded.scene.images), len(decoded.caches)), (1, 2))

    def test_polygons_lines_and_a_point_with_more_edges_than_a_ring_takes(self) -> None:
        model = models.patchwork(5)
        rim = [(3 + math.cos(spoke / 2), math.sin(spoke / 2), 0) for spoke in range(12)]
        model.append([(3, 0, 0), *rim], [[0, spoke, spoke % 12 + 1] for spoke in range(1, 13)])
        source, frames = self.write("sail.obj", model.bare_obj() + "l 1 9 20\n"), self.folder / "sail.pc2"
        frames.write_bytes(cache_models.pc2_of(model, 4))
        packed = self.pack("pack", source, "sail.pk", "--cache", str(frames), "--fps", "24", "--profile", "raw")
        cache, = self.check(packed, "fields").caches
        self.assertLessEqual({2, 3, 4, 6}, {len(face) for geometry in cache.geometries for face in geometry.faces})

    def test_joints_leave_no_frames(self) -> None:
        self.assertTrue(self.check_gltf(cache_models.shards(), "raw", "no-frames").scene.skins)

    def test_golden_files_are_what_packer_unpacks(self) -> None:
        features = {"banners-fast": TWINS_AND_TAKES + " modes",
                    "drum-fast": "modes fields segments changed-weights",
                    "flag-raw": "fields changed-weights",
                    "jolts-raw": "segments shifted-steps",
                    "shards-raw": "fields joints",
                    "storm-fast": WHOLE_MISSES + " segments"}
        for name in features:
            with self.subTest(name):
                self.check(ROOT / f"tests/golden/{name}.pk", features[name])


if __name__ == "__main__":
    unittest.main()

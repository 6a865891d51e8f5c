"""Generated motions that lead the cache codec down each of its paths. Most are glTF files, for --as-cache."""
import base64
import json
import math
import struct
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from tests.spec.arithmetic import ZERO, Vector, minus, plus
from tests.spec.models import Model, cells, halves, jitter
from tests.support.pngs import png

Motion = Callable[[Vector, int], Vector]  # The offset of a vertex at rest, in a frame.


def data_uri(data: bytes, kind: str = "application/octet-stream") -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


class Film:
    """Each node has a morph target for each frame, and each clip shows some frames in turn."""

    def __init__(self, frame_count: int) -> None:
        self.frames = range(frame_count)
        self.buffer = bytearray()
        self.json: dict[str, Any] = {key: [] for key in ["nodes", "meshes", "animations", "accessors", "bufferViews"]}

    def accessor(self, rows: Sequence[Vector], form: str = "f") -> int:
        data = b"".join(struct.pack(f"<{len(row)}{form}", *row) for row in rows)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data
        self.json["accessors"].append({"bufferView": len(self.json["accessors"]), "count": len(rows),
                                       "componentType": {"f": 5126, "I": 5125}[form],
                                       "type": f"VEC{len(rows[0])}" if len(rows[0]) > 1 else "SCALAR"})
        return len(self.json["accessors"]) - 1

    def sheet(self, side: int, motion: Motion, corner: Vector = ZERO, uv_shift: float | None = None) -> dict[str, Any]:
        """A primitive: a square of size 1, with `side` cells each way."""
        grid = [(column / side, row / side) for row in range(side + 1) for column in range(side + 1)]
        points = [plus(corner, (x, y, 0)) for x, y in grid]
        triangles = [half for index, quad in enumerate(cells(side, side)) for half in halves(quad, index % 5 == 0)]
        attributes = {"POSITION": self.accessor(points)}
        if uv_shift is not None:
            attributes["TEXCOORD_0"] = self.accessor([(x / 4 + uv_shift, y) for x, y in grid])
        return {"attributes": attributes,
                "indices": self.accessor([[vertex] for triangle in triangles for vertex in triangle], "I"),
                "targets": [{"POSITION": self.accessor([motion(point, frame) for point in points])}
                            for frame in self.frames]}

    def node(self, *primitives: dict[str, Any], **properties: Any) -> None:
        self.json["nodes"].append({"mesh": len(self.json["meshes"]), **properties})
        self.json["meshes"].append({"primitives": primitives})

    def clip(self, frames: range, times: Sequence[float] = (), interpolation: str = "LINEAR",
             nodes: Sequence[int] = ()) -> None:
        """By default it has 30 frames a second, and moves all nodes."""
        sampler = {"input": self.accessor([[time] for time in times or [key / 30 for key in range(len(frames))]]),
                   "output": self.accessor([[frame == target] for frame in frames for target in self.frames]),
                   "interpolation": interpolation}
        channels = [{"sampler": 0, "target": {"node": node, "path": "weights"}}
                    for node in nodes or range(len(self.json["nodes"]))]
        self.json["animations"].append({"samplers": [sampler], "channels": channels})

    def gltf(self) -> str:
        return json.dumps(self.json | {"asset": {"version": "2.0"},
                                       "scenes": [{"nodes": list(range(len(self.json["nodes"])))}],
                                       "buffers": [{"byteLength": len(self.buffer), "uri": data_uri(self.buffer)}]})


def ripple(point: Vector, frame: int) -> Vector:
    """Its waves change their length, so a few modes cannot hold it."""
    x, y, _ = point
    phase = (3 + frame / 5) * x + (2 - frame / 9) * y - frame / 4
    return math.cos(phase) / 40, math.sin(phase + 2 * x) / 30, math.sin(phase) / 8


def film_of(side: int, frame_count: int, motion: Motion) -> str:
    film = Film(frame_count)
    film.node(film.sheet(side, motion))
    film.clip(film.frames)
    return film.gltf()


def pc2_of(model: Model, frame_count: int) -> bytes:
    """The model, rippling."""
    numbers = [number for frame in range(frame_count) for point in model.points
               for number in plus(point, ripple(point, frame))]
    return struct.pack(f"<12s2i2fi{len(numbers)}f", b"POINTCACHE2", 1, len(model.points), 0, 1, frame_count, *numbers)


def flag() -> str:
    """Each frame is far from the one before, so that it would take a mode of its own."""
    return film_of(11, 8, lambda point, frame: ripple(point, 4 * frame))


def storm(frame_count: int = 70) -> str:
    """Noise that grows from nothing, with a few jolts."""
    random = Random(1)
    return film_of(3, frame_count,
                   lambda _, frame: jitter(random, 0.3 if random.random() < 0.01 else 0.06 * (frame / frame_count)**4))


def jolts() -> str:
    """A long rest, with a few jumps."""
    random = Random(3)
    return film_of(1, 258, lambda _, frame: jitter(random, 0.5 if frame % 64 < 4 else 0))


def drum(side: int = 3, frame_count: int = 66) -> str:
    """Two rough shapes that swing, and now and then a twitch."""
    def swing(point: Vector, frame: int) -> Vector:
        shapes, random = Random(str(point)), Random(f"{point} {frame}")
        modes = plus(jitter(shapes, math.sin(frame * frame / 40) / 9), jitter(shapes, math.cos(frame * 1.3) / 20))
        return plus(modes, jitter(random, 0.01 if random.random() < 0.01 else 0))

    return film_of(side, frame_count, swing)


def banners() -> str:
    """An image and two caches. One has two nodes and two takes, a seam, and a piece that tears away from it."""
    film = Film(9)

    def tearing(point: Vector, frame: int) -> Vector:
        return plus(ripple(point, frame), (0, frame / 50, 0))

    film.node(film.sheet(2, ripple, uv_shift=0) | {"material": 0},
              film.sheet(2, tearing, (0, 1, 0), uv_shift=0.25) | {"material": 0},
              film.sheet(2, ripple, (1, 0, 0), uv_shift=0.75) | {"material": 1})
    film.node(film.sheet(1, ripple), translation=[0, 0, 1])
    film.node(film.sheet(2, ripple, (0, 0, 2)), scale=[-1, 2, 1])
    film.clip(range(5), [0.5, 0.6, 0.85, 0.9, 1.5], nodes=[0, 2])
    film.clip(range(5, 9), [0.25, 0.5, 0.75, 1], "STEP")
    image = png(2, [bytes(range(0, 240, 40)), bytes(range(250, 10, -40))])
    film.json |= {"images": [{"uri": data_uri(image, "image/png")}], "textures": [{"source": 0}],
                  "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "roughnessFactor": rough}}
                                for rough in (1, 0.5)]}
    return film.gltf()


def shards(shiver: float = 0, side: int = 4, frame_count: int = 20) -> str:
    """Rigid pieces that touch at rest and then tumble, which joints can hold. A brief shiver needs corrections."""
    random = Random(2)

    def tumbling(piece: int) -> Motion:
        def motion(point: Vector, frame: int) -> Vector:
            x, y, angle = point[0] - piece, point[1], frame * (piece + 1) / 7
            turn = angle * angle / 9
            x, y, z = x * math.cos(angle), y, x * math.sin(angle)
            y, z = y * math.cos(turn) - z * math.sin(turn), y * math.sin(turn) + z * math.cos(turn)
            z += random.uniform(-shiver, shiver) if frame == 3 else 0
            return minus((x + piece + piece * frame / 20, y, z), point)
        return motion

    film = Film(frame_count)
    film.node(*(film.sheet(side, tumbling(piece), (piece, 0, 0)) for piece in range(2)))
    film.clip(film.frames, interpolation="STEP")
    return film.gltf()

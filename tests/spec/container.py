"""The header, blocks and streams of a `raw` or `fast` file: formats/SPEC.md, "Container"."""
import ctypes
import ctypes.util
from dataclasses import dataclass
from typing import Any

from tests.spec.arithmetic import Damaged, require, unzigzag
from tests.spec.fast.packed_streams import unpack_streams
from tests.spec.fast.symbols import Symbols

MIN, RAW, FAST = range(3)

SCENE_STAGES = """names nodes common-words materials images blocks skins derived-binds extras morph-names matrices
    far-nodes inputs hidden-nodes image-facts texels levels caches""".split()
MESH_STAGES = """meshes quads dictionaries patches mirrors polygons neighbour-fit instances anchors attributes normals
    affine-fit primitives shared-surfaces parts skin-weights tangents morphs custom-attributes groups repeats lists
    far-meshes srgb-colors subdivision lean-meshes fast-meshes tiny-meshes modelled-meshes weighted-faces""".split()
CLIP_STAGES = """clips curve-keys wavelet corrections holds curve-links linear-prediction clip-links key-times
    morph-weights visibility lean-clips""".split()
RECIPE_STAGES = [""] * 28 + ["recipe-copies"]  # No other changes how commands are read.


class Bytes:
    """Bytes that are read once, from the front."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.place = 0

    def left(self) -> int:
        return len(self.data) - self.place

    def take(self, count: int) -> bytes:
        require(count <= self.left(), "a stream ends too soon")
        self.place += count
        return self.data[self.place - count:self.place]

    def byte(self) -> int:
        return self.take(1)[0]

    def varint(self) -> int:
        value = 0
        for shift in range(0, 35, 7):
            byte = self.byte()
            value |= (byte & 127) << shift
            if byte < 128:
                return value % 2**32
        raise Damaged("a varint has at most 5 bytes")


class Block:
    """The streams of one payload."""

    def __init__(self, payload: bytes, stages: set[str]) -> None:
        self.payload = Bytes(payload)
        self.stages = stages
        self.streams: dict[int, Bytes] = {}
        self.symbols: Symbols | None = None  # With `fast-meshes`, those of the latest batch.
        self.learning: Any = None  # With `modelled-meshes`, what its surfaces so far have taught the model.

    def uses(self, stage: str) -> bool:
        return stage in self.stages

    def stream(self, index: int) -> Bytes:
        if index not in self.streams:
            self.streams[index] = Bytes(self.payload.take(self.payload.varint()))
        return self.streams[index]

    def number(self, stream: int) -> int:
        return self.stream(stream).varint()

    def signed(self, stream: int) -> int:
        return unzigzag(self.number(stream))

    def flag(self, stream: int) -> bool:
        return self.number(stream) != 0

    def byte(self, stream: int) -> int:
        return self.stream(stream).byte()

    def text(self, stage: str) -> str:
        if not (self.uses(stage) and self.flag(0)):
            return ""
        return bytes(iter(lambda: self.byte(1), 0)).decode()

    def unread_bytes(self) -> int:
        return self.payload.left() + sum(stream.left() for stream in self.streams.values())


@dataclass
class Container:
    stages: set[str]
    blocks: list[Block]
    image_bytes: Bytes


def profile_of(data: bytes) -> int:
    return data[5] & 3


def checksum(data: bytes) -> int:
    total = 0
    for byte in data:
        total = total * 40503 % 2**16
        total = ((total << 5 | total >> 11) + byte + 1) % 2**16
    return total


def raw_payload(fast_payload: bytes, stages: set[str]) -> bytes:
    payload = Bytes(fast_payload)
    size = payload.varint()
    if size == 1:
        require("fast-meshes" in stages, "packed streams need their stage")
        size, code = payload.varint(), payload.take(payload.varint())
        return unpack_streams(size, code, payload.take(payload.left()))
    rest = payload.take(payload.left())
    if size == 0:
        return rest
    decompress = ctypes.CDLL(ctypes.util.find_library("zstd")).ZSTD_decompress
    decompress.restype = ctypes.c_size_t
    raw = ctypes.create_string_buffer(size)
    require(decompress(raw, ctypes.c_size_t(size), rest, ctypes.c_size_t(len(rest))) == size, "a frame has its size")
    return raw.raw


def read_container(data: bytes) -> Container:
    file = Bytes(data)
    require(file.take(3) == b"pk\1", "a file starts with 'pk' and version 1")
    require(int.from_bytes(file.take(2), "little") == checksum(data[5:]), "the checksum holds")
    flags = file.byte()
    require(profile_of(data) in (RAW, FAST) and flags < 64, "this decoder reads only raw and fast")

    stages: set[str] = set()
    for family, names in enumerate([SCENE_STAGES, MESH_STAGES, CLIP_STAGES, RECIPE_STAGES]):
        mask = file.varint() if flags & 4 << family else 0
        stages.update(name for bit, name in enumerate(names) if mask >> bit & 1)
    image_size = file.varint() if "images" in stages else 0

    blocks = []
    another = 1
    while another:
        size, another = divmod(file.varint(), 2)
        file.take(2)  # The reference runtime's memory.
        payload = file.take(size)
        blocks.append(Block(raw_payload(payload, stages) if profile_of(data) == FAST else payload, stages))
    require(file.left() == image_size, "the image bytes end the file")
    return Container(stages, blocks, Bytes(file.take(image_size)))

"""One attribute's header and wedges: formats/spec/attributes.md, "Header" and "Wedges"."""
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from tests.spec.arithmetic import Vector, bits_of, float_of
from tests.spec.container import Block
from tests.spec.fast.seams import Seams
from tests.spec.surface import Surface

HEADERS, NAMES, DIRECTION_SEAMS, OTHER_SEAMS = range(32, 36)
POSITION, NORMAL, TANGENT, UV, COLOUR, JOINTS, WEIGHTS, CUSTOM = range(8)
FLOAT, UNSIGNED, SIGNED = range(3)
OWN_SEAMS, VERTICES, ALL_SEAMS, LAYER_BEFORE = range(4)
NO_TARGET = -1

LEAST_WIDTHS = [3, 3, 4, 2, 3, 1, 1, 1]
USUAL_DIVISORS = [1, 67, 67, 4095, 255, 1, 255, 1]


@dataclass
class Wedges:
    of_corner: list[int] = field(default_factory=list)
    first_corner: list[int] = field(default_factory=lambda: [0])  # Wedge 0 has no corners.

    def numbers(self) -> range:
        return range(1, len(self.first_corner))


@dataclass
class Layer:
    semantic: int
    target: int = NO_TARGET
    step: float = 1
    width: int = 3
    set_index: int = 0
    divisor: int = 1
    usual_axis: int = 0
    type: int = FLOAT
    name: str = ""
    source: int = OWN_SEAMS
    seams: set[int] = field(default_factory=set)
    wedges: Wedges = field(default_factory=Wedges)
    # For each wedge:
    rows: list[list[int]] = field(default_factory=list)
    values: list[Vector] = field(default_factory=list)
    directions: list[Vector] = field(default_factory=list)  # Of normals and tangents: the values with their base.

    def is_direction(self) -> bool:
        return self.semantic in (NORMAL, TANGENT)

    def value_at(self, corner: int) -> Vector:
        return self.values[self.wedges.of_corner[corner]]


def read_header(block: Block, earlier: list[Layer], cell: float) -> Layer:
    def read(usual: int) -> int:
        return block.number(HEADERS) ^ usual

    layer = Layer(read(0) % 8)
    if block.uses("morphs"):
        layer.target = read(earlier[-1].target + 1 if earlier else 0) - 1
        layer.step = float_of(read(bits_of(cell if layer.semantic == POSITION else 1)))
    is_tangent_offset = layer.semantic == TANGENT and layer.target != NO_TARGET
    layer.width = (3 if is_tangent_offset else LEAST_WIDTHS[layer.semantic]) + read(0)
    layer.set_index = read(0)
    layer.divisor = read(USUAL_DIVISORS[layer.semantic])
    layer.usual_axis = read(0)
    if layer.semantic == CUSTOM:
        layer.type = read(0) % 3
        layer.name = bytes(block.byte(NAMES) for _ in range(block.number(NAMES))).decode()
    return layer


def read_flags(block: Block, stream: int) -> Iterator[bool]:
    while True:
        for _ in range(block.number(stream)):
            yield False
        yield True


def read_seams(block: Block, stream: int, surface: Surface) -> set[int]:
    flags = read_flags(block, stream)
    seams: set[int] = set()
    for corner, twin in enumerate(surface.twin):
        if twin is not None and twin < corner and next(flags):
            seams |= {corner, twin}
    return seams


def flood_order(surface: Surface, across: list[int | None]) -> Iterator[int]:
    visited = set()
    for start in range(len(across)):
        queue = deque([start])
        while queue:
            corner = queue.popleft()
            while corner not in visited:
                visited.add(corner)
                yield corner
                if (other := across[corner]) is not None:
                    queue.append(other)
                corner = surface.next[corner]


def wedges_between(seams: set[int], surface: Surface, flood: bool) -> Wedges:
    across = [None if corner in seams else twin for corner, twin in enumerate(surface.twin)]
    one_way = [None if other is None else surface.next[other] for other in across]
    other_way = [across[previous] for previous in surface.previous]
    wedges = Wedges([0] * len(across))
    for first in flood_order(surface, across) if flood else range(len(across)):
        if wedges.of_corner[first]:
            continue
        wedge = wedges.of_corner[first] = len(wedges.first_corner)
        wedges.first_corner.append(first)
        for turn in one_way, other_way:
            corner = turn[first]
            while corner is not None and not wedges.of_corner[corner]:
                wedges.of_corner[corner] = wedge
                corner = turn[corner]
    return wedges


def wedges_of_vertices(surface: Surface) -> Wedges:
    wedges = Wedges([vertex + 1 for vertex in surface.vertex], [0] * (len(surface.points) + 1))
    for corner in reversed(range(len(surface.vertex))):
        wedges.first_corner[wedges.of_corner[corner]] = corner
    return wedges


def read_wedges(block: Block, layer: Layer, earlier: list[Layer], surface: Surface) -> None:
    layer.source = LAYER_BEFORE if layer.semantic == WEIGHTS else block.number(HEADERS)
    seams = {corner for other in earlier for corner in other.seams}
    if layer.source == OWN_SEAMS:
        if block.symbols is None:
            layer.seams = read_seams(block, DIRECTION_SEAMS if layer.is_direction() else OTHER_SEAMS, surface)
        else:
            layer.seams = Seams(block.symbols, surface, layer.is_direction(), seams).read()
        layer.wedges = wedges_between(layer.seams, surface, flood=layer.semantic == UV)
    elif layer.source == VERTICES:
        layer.wedges = wedges_of_vertices(surface)
    elif layer.source == ALL_SEAMS:
        layer.wedges = wedges_between(seams, surface, flood=layer.semantic == UV)
    else:
        layer.wedges = earlier[ALL_SEAMS - layer.source].wedges

"""Connectivity and points: formats/spec/surface.md."""
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.spec.arithmetic import require, wrap
from tests.spec.container import Block

HEADER, DEGREES, LINKS, FAR_LINKS, DIAGONALS, IMAGES, FLIPS, RESIDUALS = range(12, 20)
FRESH, AHEAD, BACK, FAR = range(4)
SWAPPED = [0, 2, 1]  # For each diagonal, the other one.
TRIANGLES_OF_QUAD = {1: [(0, 1, 2), (2, 3, 0)], 2: [(1, 2, 3), (3, 0, 1)]}


class Face(NamedTuple):
    corners: range
    diagonal: int


@dataclass
class Surface:
    points: list[list[int]] = field(default_factory=list)
    faces: list[Face] = field(default_factory=list)
    # For each corner:
    vertex: list[int] = field(default_factory=list)
    twin: list[int | None] = field(default_factory=list)
    match: list[int | None] = field(default_factory=list)
    next: list[int] = field(default_factory=list)
    previous: list[int] = field(default_factory=list)

    def add_face(self, vertices: list[int], diagonal: int = 0) -> range:
        corners = range(len(self.vertex), len(self.vertex) + len(vertices))
        self.faces.append(Face(corners, diagonal))
        self.vertex += vertices
        self.twin += [None] * len(corners)
        self.match += [None] * len(corners)
        self.next += [*corners[1:], corners[0]]
        self.previous += [corners[-1], *corners[:-1]]
        return corners

    def append(self, other: "Surface", step: int = 1) -> None:
        first_corner = len(self.vertex)
        for face in other.faces:
            self.add_face([len(self.points) + other.vertex[corner] for corner in face.corners], face.diagonal)
        self.twin[first_corner:] = [None if twin is None else first_corner + twin for twin in other.twin]
        self.match[first_corner:] = [None if match is None else first_corner + match for match in other.match]
        self.points += [[coordinate * step for coordinate in point] for point in other.points]

    def point_at(self, corner: int) -> list[int]:
        return self.points[self.vertex[corner]]


def turned_over(corners: range) -> tuple[list[int], list[int]]:
    """The old corners and the old edges that the corners of a face stand for once it is turned over."""
    return [corners[(1 - j) % len(corners)] for j in range(len(corners))], [corners[-j] for j in range(len(corners))]


def split_faces(surface: Surface, vertex_of_corner: list[int]) -> list[list[int]]:
    faces = []
    for corners, diagonal in surface.faces:
        vertices = [vertex_of_corner[corner] for corner in corners]
        faces += [[vertices[i] for i in three] for three in TRIANGLES_OF_QUAD[diagonal]] if diagonal else [vertices]
    return faces


class Traversal:
    """Grows a surface face by face, through the gates of its front."""

    def __init__(self, block: Block, options: int) -> None:
        self.block = block
        self.has_quads = block.uses("quads") and options & 4
        self.has_mirrors = block.uses("mirrors") and options & 8
        self.surface = Surface()
        self.after: dict[int, int] = {}
        self.before: dict[int, int] = {}
        self.gates: list[int] = []
        self.back = 0
        self.image = 0

    def chain(self, a: int, b: int) -> None:
        self.after[a], self.before[b] = b, a

    def open(self, edge: int) -> None:
        self.chain(self.back, edge)
        self.back = edge

    def glue(self, edge: int, twin: int) -> None:
        require(self.surface.twin[twin] is None, "only an open edge is glued")
        self.surface.twin[edge], self.surface.twin[twin] = twin, edge

    def pop_gate(self) -> int | None:
        while self.gates:
            gate = self.gates.pop()
            if self.surface.twin[gate] is None:
                return gate
        return None

    def step(self) -> None:
        gate = self.pop_gate()
        degree = self.block.number(DEGREES)
        if gate is not None and degree == 0:
            return
        require(degree >= 3, "a face has at least 3 corners")
        corners = self.surface.add_face([0] * degree)
        self.read_links(corners, gate)
        if self.has_quads and degree == 4:
            self.surface.faces[-1] = Face(corners, self.block.number(DIAGONALS))
        self.gates += [edge for edge in corners if self.surface.twin[edge] is None]

    def read_links(self, corners: range, gate: int | None) -> None:
        vertex = self.surface.vertex
        first, high = corners[0], corners[-1]
        if gate is None:
            low = self.back = ahead = first
        else:
            low, self.back, ahead = first + 2, self.before[gate], self.after[gate]
            vertex[first], vertex[first + 1] = vertex[ahead], vertex[gate]
            self.glue(first, gate)

        while low <= high:
            link = FRESH if gate is None else self.block.number(LINKS)
            if link == AHEAD:
                self.glue(high, ahead)
                ahead = self.after[ahead]
                vertex[high] = vertex[ahead]
                high -= 1
                continue
            if link == FRESH:
                vertex[low] = len(self.surface.points)
                self.surface.points.append(self.read_point(self.predict(corners, gate, low, high, ahead)))
                if low != first:
                    self.open(low - 1)
            elif link == BACK:
                vertex[low] = vertex[self.back]
                self.glue(low - 1, self.back)
                self.back = self.before[self.back]
            else:
                require(link == FAR, "a link is at most 3")
                edge = first - self.block.number(FAR_LINKS)
                behind = self.before[edge]
                vertex[low] = vertex[edge]
                self.open(low - 1)
                self.chain(low - 1, edge)
                self.back = behind
            low += 1

        if ahead == self.back:
            self.glue(high, ahead)
        else:
            self.open(high)
            self.chain(high, ahead)

    def predict(self, corners: range, gate: int | None, low: int, high: int, ahead: int) -> list[int]:
        if gate is None and low < corners[0] + 3:
            return self.surface.points[-1] if self.surface.points else [0, 0, 0]
        end = ahead if low == high else low - 1
        start = low - 2
        if gate is not None and low == corners[2] and (len(corners) == 3 or low < high):
            start = max(gate, 1) - 1
        return [a + b - c for a, b, c in zip(*map(self.surface.point_at, (low - 1, end, start)))]

    def read_point(self, prediction: list[int]) -> list[int]:
        flips = self.block.number(FLIPS) if self.has_mirrors else 0
        if flips == 0:
            return [wrap(prediction[axis] + self.block.signed(RESIDUALS + axis)) for axis in range(3)]
        self.image += self.block.signed(IMAGES)
        return [-value if flips >> axis & 1 else value for axis, value in enumerate(self.surface.points[self.image])]


def read_surface(block: Block) -> Surface:
    corner_count, options = block.number(HEADER), block.number(HEADER)
    traversal = Traversal(block, options)
    surface = traversal.surface
    while len(surface.vertex) < corner_count:
        traversal.step()
    require(len(surface.vertex) == corner_count, "the faces have corner_count corners")
    require(len(surface.points) <= corner_count >> (options & 3), "the shift bounds the vertices")
    return surface

"""Copies and moves of a surface's components: formats/spec/mesh.md, "Placements"."""
import math
from dataclasses import dataclass

from tests.spec.arithmetic import require, wrap
from tests.spec.container import Block
from tests.spec.surface import SWAPPED, Face, Surface, turned_over

MESH_STREAM, STREAM = 8, 9
AS_BEFORE, COPY, MOVE = range(3)


def mul(a: int, b: int) -> int:
    return wrap((a * b + 2**29) >> 30)


def cross(a: list[int], b: list[int]) -> list[int]:
    return [wrap(mul(a[i], b[j]) - mul(a[j], b[i])) for i, j in [(1, 2), (2, 0), (0, 1)]]


@dataclass
class Motion:
    order: int
    negated: int
    turn: list[int]
    shrink: int
    shift_bits: int
    shift: list[int]

    def mirrors(self) -> bool:
        return (self.negated.bit_count() + (self.order >= 3)) % 2 == 1

    def apply(self, point: list[int]) -> list[int]:
        w = math.isqrt(max(0, 2**60 - sum(q * q for q in self.turn)))
        sources = [(self.order + i if self.order < 3 else self.order + 2 - i) % 3 for i in range(3)]
        doubled = [wrap(point[sources[i]] * (-2 if self.negated >> i & 1 else 2)) for i in range(3)]
        a = cross(self.turn, doubled)
        b = cross(self.turn, a)
        turned = [wrap((doubled[i] >> 1) + mul(w, a[i]) + b[i]) for i in range(3)]
        return [wrap(t - mul(self.shrink, t) + (shift << self.shift_bits)) for t, shift in zip(turned, self.shift)]


def read_motion(block: Block, shift_bits: int) -> Motion:
    order, negated, turn_bits = (block.number(STREAM) for _ in range(3))
    require(order < 6 and negated < 8 and turn_bits <= 30, "a motion's fields are in range")
    *turn, shrink = (wrap(block.signed(STREAM) << 30 - turn_bits) if turn_bits else 0 for _ in range(4))
    shift_bits += block.signed(STREAM)
    return Motion(order, negated, turn, shrink, shift_bits, [block.signed(STREAM) for _ in range(3)])


def find_components(surface: Surface) -> list[list[Face]]:
    components: list[list[Face]] = []
    highest = -1
    for face in surface.faces:
        if surface.vertex[face.corners[0]] > highest:
            components.append([])
        components[-1].append(face)
        highest = max(highest, *(surface.vertex[corner] for corner in face.corners))
    return components


def append_copy(surface: Surface, component: list[Face], mirrors: bool) -> None:
    copy = Surface()
    matches: list[int] = []
    new_vertex: dict[int, int] = {}
    new_edge: dict[int, int] = {}
    for old, diagonal in component:
        corners, edges = turned_over(old) if mirrors else (list(old), list(old))
        matches += corners
        vertices = [new_vertex.setdefault(surface.vertex[corner], len(new_vertex)) for corner in corners]
        new_edge.update(zip(edges, copy.add_face(vertices, SWAPPED[diagonal] if mirrors else diagonal)))
    copy.points = [surface.points[vertex] for vertex in new_vertex]
    for edge, new in new_edge.items():
        twin = surface.twin[edge]
        copy.twin[new] = None if twin is None else new_edge[twin]
    surface.append(copy)
    surface.match[-len(matches):] = matches


def read_placements(block: Block, surface: Surface) -> int:
    """Changes the surface, and returns its fraction bits."""
    count = block.number(MESH_STREAM)
    if count == 0:
        return 0
    fraction_bits = 8 - block.number(MESH_STREAM)
    surface.points = [[coordinate << fraction_bits for coordinate in point] for point in surface.points]
    components = find_components(surface)
    kind, index, motion = AS_BEFORE, 0, Motion(0, 0, [0, 0, 0], 0, 0, [0, 0, 0])
    for _ in range(count):
        new_kind = block.number(STREAM)
        index += block.signed(STREAM)
        if new_kind != AS_BEFORE:
            kind, motion = new_kind, read_motion(block, motion.shift_bits)
        component = components[index]
        if kind == COPY:
            append_copy(surface, component, motion.mirrors())
            component = surface.faces[-len(component):]
            components.append(component)
        for vertex in {surface.vertex[corner] for face in component for corner in face.corners}:
            surface.points[vertex] = motion.apply(surface.points[vertex])
    return fraction_bits

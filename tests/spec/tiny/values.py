"""Attributes under `tiny-meshes`: formats/spec/tiny.md, "Vertices" and "Values"."""
import math
from collections.abc import Sequence
from typing import NamedTuple

from tests.spec.arithmetic import ZERO, Vector, float_of, minus, single, wrap
from tests.spec.attributes import Attribute, Vertices, linear_of, value_of
from tests.spec.container import Block
from tests.spec.layer import (COLOUR, CUSTOM, HEADERS, JOINTS, NAMES, NO_TARGET, NORMAL, TANGENT, UNSIGNED, UV, WEIGHTS,
                              Layer)
from tests.spec.surface import Surface
from tests.spec.tiny.directions import PLAIN_WEIGHTING, face_directions, normalised

SPLITS, FIRST_MODES = 34, 36
NOBODY = -1


class Vertex(NamedTuple):
    point: int
    sibling: int = NOBODY
    previous: int = NOBODY
    original: int = NOBODY
    side_start: int = NOBODY
    side_end: int = NOBODY
    first: int = NOBODY


def split_points(block: Block, surface: Surface) -> tuple[list[int], list[Vertex]]:
    of_corner: list[int] = []
    vertices: list[Vertex] = []
    at_point: list[list[int]] = [[] for _ in surface.points]

    def vertex_at(corner: int | None, shift: int = 0) -> int:
        return of_corner[corner + shift] if corner is not None and 0 <= corner + shift < len(of_corner) else NOBODY

    for corners, _ in surface.faces:
        gate, twin = corners[0], surface.twin[corners[0]]
        for corner in corners:
            siblings = at_point[surface.vertex[corner]]
            depth = block.number(SPLITS) if siblings else 0
            if depth == 0:
                side = vertex_at(gate + 1), vertex_at(gate)
                if corner == gate + 2:
                    side = vertex_at(twin, -1), vertex_at(gate if len(corners) == 3 else twin)
                vertices.append(Vertex(surface.vertex[corner], siblings[-1] if siblings else NOBODY,
                                       vertex_at(corner, -1), vertex_at(surface.match[corner]), *side, vertex_at(gate)))
                siblings.append(len(vertices) - 1)
            of_corner.append(siblings[-max(depth, 1)])
    return of_corner, vertices


def read_meaning(block: Block) -> Layer:
    semantic, width, set_index, divisor = (block.number(HEADERS) for _ in range(4))
    layer = Layer(semantic, width=width, set_index=set_index, divisor=divisor)
    if semantic == JOINTS:
        layer.type = UNSIGNED
    if block.uses("morphs"):
        layer.target = block.number(HEADERS) - 1
    if layer.target != NO_TARGET:
        layer.step = float_of(block.number(HEADERS))
    if semantic == COLOUR and block.uses("srgb-colors"):
        layer.usual_axis = block.number(HEADERS)
    if semantic == CUSTOM and block.uses("custom-attributes"):
        layer.type = block.number(HEADERS) % 3
        layer.name = bytes(block.byte(NAMES) for _ in range(block.number(NAMES))).decode()
    return layer


def fit_shares(surface: Surface, vertices: list[Vertex], own: Vertex) -> tuple[int, int]:
    if NOBODY in (own.previous, own.first, own.side_start):
        return 0, 0
    start = surface.points[vertices[own.previous].point]
    sides = [[wrap(a - b) for a, b in zip(surface.points[vertex.point], start)]
             for vertex in (vertices[own.first], vertices[own.side_start], own)]
    while not all(-2048 <= value < 2048 for side in sides for value in side):
        sides = [[value >> 1 for value in side] for side in sides]
    (uu, uv, uw), (_, vv, vw) = ([sum(a * b for a, b in zip(side, other)) for other in sides] for side in sides[:2])
    area = uu * vv - uv * uv

    def share(dividend: int) -> int:
        return min(1024 * abs(dividend) // area, 2**26) * (-1 if dividend < 0 else 1) if area else 0

    return share(uw * vv - uv * vw), share(uu * vw - uw * uv)


def read_rows(block: Block, layer: Layer, surface: Surface, vertices: list[Vertex]) -> list[list[int]]:
    stream = FIRST_MODES + 2 * layer.semantic
    rows = {NOBODY: [0] * layer.width}
    for index, vertex in enumerate(vertices):
        mode = block.number(stream)
        row = rows[[NOBODY, vertex.sibling, vertex.previous, vertex.original][mode % 4]]
        if mode & 4:
            row = [a + b - c for a, b, c in zip(row, rows[vertex.side_end], rows[vertex.side_start])]
        if mode & 16 and block.uses("affine-fit"):
            s, t = fit_shares(surface, vertices, vertex)
            row = [value + (wrap(s * (b - a) + t * (c - a) + 512) >> 10)
                   for value, a, b, c in zip(row, rows[vertex.previous], rows[vertex.first], rows[vertex.side_start])]
        rows[index] = [wrap(value + (block.signed(stream + 1) if mode & 8 else 0)) for value in row]
    return [rows[index] for index in range(len(vertices))]


def read_groups(block: Block, vertices: list[Vertex]) -> list[int]:
    groups: list[int] = []
    for index, vertex in enumerate(vertices):
        other = index
        for _ in range(0 if vertex.sibling == NOBODY else block.number(SPLITS)):
            other = vertices[other].sibling
        groups.append(index if other == index else groups[other])
    return groups


def values_of(layer: Layer, row: list[int], base: Vector) -> Vector:
    values = [value_of(layer, integer) for integer in row]
    if layer.semantic == COLOUR and layer.usual_axis:
        return [*map(linear_of, values[:3]), *values[3:]]
    if layer.semantic == WEIGHTS:
        lighter = [math.floor(single(value * (2**23 - 1))) / 2**23 for value in values[1:]]
        return [1 - sum(lighter), *lighter]
    if layer.is_direction() and layer.target == NO_TARGET:
        return [*normalised([single(a + b) for a, b in zip(values, base)]), *(-1 if sign else 1 for sign in row[3:])]
    if layer.is_direction() and any(row):
        return minus(normalised([single(a + b) for a, b in zip(values, base)]), base)
    return values


def read_values(block: Block, surface: Surface, is_list: bool) -> Vertices:
    count = block.number(HEADERS) if block.uses("attributes") else 0
    if count == 0:
        return Vertices(surface.vertex, surface.points, [])
    if is_list:
        of_corner = surface.vertex
        vertices = [Vertex(point, previous=point - 1) for point in range(len(surface.points))]
    else:
        of_corner, vertices = split_points(block, surface)
    attributes: list[Attribute] = []
    for _ in range(count):
        layer = read_meaning(block)
        at_rest = {other.layer.semantic: other.values for other in reversed(attributes)
                   if other.layer.target == NO_TARGET}
        bases: Sequence[Vector] = [ZERO] * len(vertices)
        if layer.target != NO_TARGET:
            bases = at_rest.get(layer.semantic, bases)
        elif layer.semantic == NORMAL or (layer.semantic == TANGENT and NORMAL in at_rest and UV in at_rest):
            groups = read_groups(block, vertices)
            weighting = block.number(HEADERS) if block.uses("weighted-faces") else PLAIN_WEIGHTING
            bases = face_directions(surface, of_corner, groups, weighting,
                                    (at_rest[NORMAL], at_rest[UV]) if layer.semantic == TANGENT else None)
        rows = read_rows(block, layer, surface, vertices)
        attributes.append(Attribute(layer, [values_of(layer, row, base) for row, base in zip(rows, bases)]))
    return Vertices(of_corner, [surface.points[vertex.point] for vertex in vertices], attributes)

"""The rows and values of attributes, and the vertices that they make: formats/spec/attributes.md."""
import math
from dataclasses import dataclass
from typing import NamedTuple

from tests.spec.arithmetic import Vector, float_of, single, wrap
from tests.spec.container import Block
from tests.spec.directions import Directions
from tests.spec.fast.direction_rows import read_direction_rows
from tests.spec.fast.value_rows import ValueRows
from tests.spec.layer import (COLOUR, FLOAT, HEADERS, JOINTS, NO_TARGET, POSITION, UNSIGNED, UV, VERTICES, WEIGHTS,
                              Layer, read_flags, read_header, read_wedges)
from tests.spec.skin_rows import skin_row
from tests.spec.surface import Surface


@dataclass
class Attribute:
    layer: Layer
    values: list[Vector]  # For each vertex.


class Vertices(NamedTuple):
    of_corner: list[int]
    points: list[list[int]]
    attributes: list[Attribute]


def first_stream(layer: Layer) -> int:
    group = 0 if layer.is_direction() else 1 if layer.target != NO_TARGET else layer.semantic - 1
    return 36 + 5 * group


def extrapolate(layer: Layer, wedge: int, surface: Surface) -> list[int] | None:
    """The first two cases of the table of predictions."""
    wedge_of = layer.wedges.of_corner
    tip = layer.wedges.first_corner[wedge]
    near, after = surface.previous[tip], surface.next[tip]
    far = surface.previous[near]
    if wedge_of[near] >= wedge or wedge_of[far] >= wedge:
        return None
    twin = surface.twin[far]
    if wedge_of[after] < wedge and after != far:
        behind, far = far, after
    elif twin is not None and wedge_of[twin] == wedge_of[near]:
        behind = surface.previous[twin]
    else:
        return None
    if wedge_of[behind] >= wedge:
        return None
    rows = (layer.rows[wedge_of[corner]] for corner in (near, far if far == after else near, behind))
    return [a + b - c for a, b, c in zip(*rows)]


def read_rows(block: Block, layer: Layer, earlier: list[Layer], surface: Surface) -> None:
    stream = first_stream(layer)
    flags = read_flags(block, stream)
    layer.rows = [[0] * layer.width]
    for wedge in layer.wedges.numbers():
        has_residuals = next(flags)
        near = layer.wedges.of_corner[surface.previous[layer.wedges.first_corner[wedge]]]
        adviser = 0 if layer.is_direction() else near if near < wedge else wedge - 1
        suggested = layer.rows[adviser]
        if layer.semantic in (POSITION, UV):
            suggested = extrapolate(layer, wedge, surface) or suggested

        def residual(column: int) -> int:
            return block.signed(stream + 1 + column % 4) if has_residuals else 0

        if layer.semantic in (JOINTS, WEIGHTS):
            layer.rows.append(skin_row(layer, earlier, adviser, residual))
            continue
        row: list[int] = []
        for column, prediction in enumerate(suggested):
            if layer.semantic == COLOUR and column in (1, 2):
                prediction += row[-1] - suggested[column - 1]
            row.append(wrap(prediction + residual(column)))
        layer.rows.append(row)


def value_of(layer: Layer, integer: int) -> float:
    if layer.type != FLOAT:
        return integer % 2**32 if layer.type == UNSIGNED else integer
    if layer.divisor == 0:
        return float_of(integer ^ 0x7fffffff if integer < 0 else integer)
    return single(single(single(integer) / single(layer.divisor)) * layer.step)


def linear_of(level: float) -> float:
    return level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055)**2.4


def set_skin_values(joints: Layer, weights: Layer) -> None:
    joints.values, weights.values = [], []
    for joint_row, weight_row in zip(joints.rows, weights.rows):
        count = [*joint_row, 0].index(0)
        links = [(joint - 1, math.floor(single(single(weight / weights.divisor) * (2**23 - 1))) / 2**23)
                 for joint, weight in zip(joint_row[:count], weight_row)]
        links = sorted(reversed(links), key=lambda link: -link[1]) + [(0, 0)] * (joints.width - count)
        lighter = [weight for _, weight in links[1:]]
        joints.values.append([joint for joint, _ in links])
        weights.values.append([1 - sum(lighter), *lighter])


def read_layers(block: Block, count: int, surface: Surface, cell: float) -> list[Layer]:
    layers: list[Layer] = []
    for _ in range(count):
        layer = read_header(block, layers, cell)
        read_wedges(block, layer, layers, surface)
        if block.symbols is None:
            read_rows(block, layer, layers, surface)
        elif layer.is_direction():
            read_direction_rows(block.symbols, layer, surface)
        else:
            ValueRows(block.symbols, layer, layers, surface).read()
        if layer.is_direction():
            layer.values = Directions(layer, layers, surface, cell).values()
        elif layer.semantic == WEIGHTS:
            set_skin_values(layers[-1], layer)
        else:
            layer.values = [[value_of(layer, integer) for integer in row] for row in layer.rows]
        if layer.semantic == COLOUR and block.uses("srgb-colors") and layer.usual_axis:
            layer.values = [[*map(linear_of, row[:3]), *row[3:]] for row in layer.values]
        layers.append(layer)
    return layers


def read_attributes(block: Block, surface: Surface, cell: float) -> Vertices:
    count = block.number(HEADERS) if block.uses("attributes") else 0
    if count == 0:
        return Vertices(surface.vertex, surface.points, [])
    layers = read_layers(block, count, surface, cell)
    vertices = Layer(POSITION)
    read_wedges(block, vertices, layers, surface)
    corners = vertices.wedges.first_corner[1:]
    return Vertices([wedge - 1 for wedge in vertices.wedges.of_corner],
                    surface.points if vertices.source == VERTICES else [surface.point_at(corner) for corner in corners],
                    [Attribute(layer, [layer.value_at(corner) for corner in corners]) for layer in layers])

"""The points of a smooth surface: formats/spec/fast-surface.md, "Points"."""
from collections import Counter

from tests.spec.arithmetic import wrap
from tests.spec.fast.integers import Plane, Point, cross, dot, octave, plus, wrap16
from tests.spec.fast.smooth_faces import TRIANGLE, Stencil
from tests.spec.fast.symbols import Symbols

FIRST_WEIGHTS = [[64, -64, 0]] * 8 + [[-64, 0, 64], [0, -64, 0], [-64, 0, 64]] + [[0, 0, 0]] * 41


def read_weights(symbols: Symbols) -> list[list[int]]:
    rows = [first + [0] * 5 for first in FIRST_WEIGHTS]
    for index, row in enumerate(rows):
        if symbols.bit("has_weights", index < 12):
            row[:] = [weight + symbols.signed("weight", index < 12) for weight in row]
    return rows


def weights_of(vertex: int, stencil: Stencil, rows: list[list[int]], angles: Counter[int]) -> list[int]:
    chosen = [stencil.kind]
    if stencil.kind == TRIANGLE:
        base, v0, v2 = (angles[other] for other in (stencil.base, stencil.neighbours[0], stencil.neighbours[2]))
        terms = {0: v0 - stencil.first_neighbour_angle, 12: angles[vertex], 20: base, 28: v0, 36: v2,
                 44: base - stencil.base_angle}
        chosen = [first + angle // 2 % 8 for first, angle in terms.items()]
    return [wrap16(sum(column)) for column in zip(*(rows[row] for row in chosen))]


def short_way(a: Point, b: Point) -> Point:
    return [wrap16(y - x) for x, y in zip(a, b)]


def level(miss: int) -> int:
    y = min(miss // 2, 511) + 4
    return min(2 * octave(y) + (y >> octave(y) - 1 & 1) - 4, 13)


def read_short_points(symbols: Symbols, stencils: list[Stencil], angles: Counter[int]) -> list[Point]:
    rows = read_weights(symbols)
    points = [[0, 0, 0] for _ in stencils]
    misses = [(0, 0)] * len(stencils)
    for vertex, stencil in enumerate(stencils):
        weights = weights_of(vertex, stencil, rows, angles)
        base, v0, v2 = stencil.base, stencil.neighbours[0], stencil.neighbours[2]
        ways = [short_way(points[base], points[neighbour]) for neighbour in stencil.neighbours]
        guess = [start + min(max(wrap(32 + dot(weights, list(column))) >> 6, -2**15), 2**15 - 1)
                 for start, column in zip(points[base], zip(*ways))]
        plane = Plane(cross(ways[2], short_way(points[v0], guess)))
        m, n = map(sum, zip(misses[base], misses[v0], misses[v2]))

        table = symbols.tables["in_plane"][level(m + 4)]
        table.prepare()
        (r0, size0), (r1, size1) = symbols.look(table), symbols.look(table)
        table = symbols.tables["off_plane"][level(n + size0 + size1)]
        table.prepare()
        r2, size2 = symbols.look(table)

        for axis, residual in zip(plane.axes, (r0, r1, plane.rise(r0, r1) + r2)):
            points[vertex][axis] = wrap16(guess[axis] + residual)
        misses[vertex] = 2 * (size0 + size1) + (m * 43 >> 8), 4 * size2 + (n * 43 >> 8)
    return points


def read_high_bits(symbols: Symbols, stencils: list[Stencil], points: list[Point]) -> None:
    exception = symbols.number("correction") - 1
    for vertex, stencil in enumerate(stencils):
        base = points[stencil.base] if vertex else [0, 0, 0]
        points[vertex] = plus(base, short_way(base, points[vertex]))
        if vertex == exception:
            points[vertex] = plus(points[vertex], [65536 * symbols.signed("correction", 1) for _ in range(3)])
            exception += symbols.number("correction")


def read_smooth_points(symbols: Symbols, stencils: list[Stencil], angles: Counter[int], shift: int) -> list[Point]:
    points = read_short_points(symbols, stencils, angles)
    if symbols.raw(1):
        read_high_bits(symbols, stencils, points)
    if shift:
        points = [[wrap((value << shift) + symbols.many_raw(shift)) for value in point] for point in points]
    return points

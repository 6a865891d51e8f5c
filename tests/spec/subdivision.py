"""A cage and its details: formats/spec/subdivision.md."""
from collections import Counter

from tests.spec.arithmetic import cross, dot, minus, plus, require, wrap
from tests.spec.container import Block
from tests.spec.surface import Face, Surface, split_faces

STREAM, GAPS, DETAILS = 8, 30, 31
LOOP, WARREN, CATMULL_CLARK, WITH_DIAGONALS = range(4)
W = 2**20
SHARES = [36864, 31744, 27556, 24576, 22490, 21007, 19927, 19122, 18508, 18030, 17652, 17348, 17100, 16895]


def div(a: int, b: int) -> int:
    size = min(abs(a) // abs(b), 2**26) if b else 0
    return size if (a < 0) == (b < 0) else -size


def connected(points: list[list[int]], faces: list[list[int]]) -> Surface:
    surface = Surface(points)
    for face in faces:
        surface.add_face(face)
    latest: dict[tuple[int, int], int] = {}
    for corner, start in enumerate(surface.vertex):
        end = surface.vertex[surface.next[corner]]
        other = latest.get((end, start))
        if other is not None and surface.twin[other] is None:
            surface.twin[corner], surface.twin[other] = other, corner
        latest[start, end] = corner
    return surface


def weighted(points: list[list[int]], weights: Counter[int]) -> list[int]:
    sums = [sum(points[vertex][axis] * weight for vertex, weight in weights.items()) for axis in range(3)]
    return [(abs(total) + W // 2) // W * (-1 if total < 0 else 1) for total in sums]


def centre_weights(vertices: list[int]) -> Counter[int]:
    weights = Counter({vertices[0]: W % len(vertices)})
    for vertex in vertices:
        weights[vertex] += W // len(vertices)
    return weights


def neighbour_weight(scheme: int, k: int) -> int:
    if scheme >= CATMULL_CLARK:
        return W // k // k
    return 16 * SHARES[(6 if scheme == WARREN and k > 3 else min(max(k, 3), 16)) - 3] // k


def refine(coarse: Surface, scheme: int) -> Surface:
    quads = scheme >= CATMULL_CLARK
    require(all(len(face.corners) == 3 or quads and len(face.corners) > 3 for face in coarse.faces), "a cage's faces")
    vertex, twin = coarse.vertex, coarse.twin
    points = coarse.points + [weighted(coarse.points, centre_weights([vertex[corner] for corner in face.corners]))
                              for face in coarse.faces if quads]
    weights = [Counter({index: W}) for index in range(len(points))]
    middles: list[int] = []
    for corner, other in enumerate(twin):
        is_new = other is None or other > corner
        middles.append(len(weights) if is_new else middles[other or 0])
        weights += [Counter()] if is_new else []
    k, b = Counter(vertex), Counter(start for start, other in zip(vertex, twin) if other is None)

    def pull(own: int, towards: int, borders: int) -> None:
        if k[own] >= 2 and b[own] == borders:
            weight = W // 8 if borders else neighbour_weight(scheme, k[own])
            weights[own][towards] += weight
            weights[own][own] -= weight

    faces = []
    for index, face in enumerate(coarse.faces):
        centre = [len(coarse.points) + index] if quads else []
        for corner in face.corners:
            start, end, middle = vertex[corner], vertex[coarse.next[corner]], weights[middles[corner]]
            faces.append([start, middles[corner], *centre, middles[coarse.previous[corner]]])
            if twin[corner] is None:
                middle[start] += W // 2
                middle[end] += W // 2
                pull(start, end, 1)
                pull(end, start, 1)
                continue
            middle[start] += W // 4 if quads else 3 * W // 8
            middle[centre[0] if quads else vertex[coarse.previous[corner]]] += W // 4 if quads else W // 8
            for towards in end, *centre:
                pull(start, towards, 0)
        faces += [] if quads else [[middles[corner] for corner in face.corners]]
    return connected([weighted(points, each) for each in weights], faces)


def unit_normal(surface: Surface, vertex: int) -> list[int]:
    v = [0, 0, 0]
    for corner in (corner for corner, own in enumerate(surface.vertex) if own == vertex):
        after, before = (minus(surface.point_at(way[corner]), surface.points[vertex])
                         for way in (surface.next, surface.previous))
        v = [int(value) for value in plus(v, cross(after, before))]
    while max(map(abs, v)) >= 2**20:
        v = [abs(value) // 2 * (-1 if value < 0 else 1) for value in v]
    r = (sum(map(abs, v)) + 2 * max(map(abs, v))) // 3
    for _ in range(2):
        r = (r + div(int(dot(v, v)), r) + 1) >> 1
    return [div(65536 * value, r) for value in v]


def read_details(block: Block, surface: Surface, step: int) -> None:
    moves = {}
    vertex = -1
    for _ in range(block.number(STREAM)):
        vertex += 1 + block.number(GAPS)
        require(vertex < len(surface.points), "a detail is of a vertex")
        height = block.signed(DETAILS)
        moves[vertex] = [div(value * wrap(height * step), 65536) if height else block.signed(DETAILS) * step
                         for value in unit_normal(surface, vertex)]
    for vertex, move in moves.items():
        surface.points[vertex] = [wrap(a + b) for a, b in zip(surface.points[vertex], move)]


def read_subdivision(block: Block, cage: Surface) -> tuple[Surface, int]:
    """The surface, and the bits by which it is finer."""
    levels = block.number(STREAM)
    if levels == 0:
        return cage, 0
    scheme, bits, step = block.number(STREAM), 6 - block.number(STREAM), block.number(STREAM)
    require(levels <= 8 and scheme <= WITH_DIAGONALS and bits >= 0, "a subdivision's header is in range")
    surface = connected([[value << bits for value in point] for point in cage.points], split_faces(cage, cage.vertex))
    for _ in range(levels):
        surface = refine(surface, scheme)
        read_details(block, surface, step)
    if scheme == WITH_DIAGONALS:
        surface.faces = [Face(face.corners, 1 + block.flag(DETAILS)) for face in surface.faces]
    numbers = {vertex: number for number, vertex in enumerate(dict.fromkeys(surface.vertex))}
    surface.points = [surface.points[vertex] for vertex in numbers]
    surface.vertex = [numbers[vertex] for vertex in surface.vertex]
    return surface, bits

"""Generated .obj models that lead the `fast` mesh codec down the paths that the cases miss."""
import math
from dataclasses import dataclass, field
from random import Random

from tests.spec.arithmetic import Vector, compose, cross, dot, minus, plus, times, unit


@dataclass
class Model:
    points: list[Vector] = field(default_factory=list)
    faces: list[list[int]] = field(default_factory=list)

    def append(self, points: list[Vector], faces: list[list[int]]) -> None:
        self.faces += [[len(self.points) + vertex for vertex in face] for face in faces]
        self.points += points

    def bare_obj(self) -> str:
        return "\n".join([*(line("v", point) for point in self.points),
                          *("f " + " ".join(str(vertex + 1) for vertex in face) for face in self.faces), ""])

    def painted_obj(self) -> str:
        """With colours, and with UVs and normals that have seams. All are nearly symmetric about x = 0."""
        lines = [line("v", [*point, *(0.5 + math.sin(3 * abs(value)) / 2 for value in point)]) for point in self.points]
        for index, face in enumerate(self.faces):
            points = [self.points[vertex] for vertex in face]
            a, b, c = points[:3]
            island = math.floor(2 * abs(sum(point[0] for point in points)) / len(face)) + (index % 37 == 36)
            for x, y, z in points:
                leaning = (math.sin(x), math.sin(2 * y) + island / 3, 2 + z + x / 20)
                lines += [line("vt", ((x if island % 2 else abs(x)) / 8 + island / 4, (y + z / 2) / 8)),
                          line("vn", unit(cross(minus(b, a), minus(c, a)) if island % 3 == 2 else leaning))]
            lines.append("f " + " ".join(f"{vertex + 1}/{back}/{back}" for back, vertex in enumerate(face, -len(face))))
        return "\n".join([*lines, ""])


def line(keyword: str, values: Vector) -> str:
    return " ".join([keyword, *(f"{value:.7f}" for value in values)])


def jitter(random: Random, reach: float) -> Vector:
    return [reach * (2 * random.random() - 1) for _ in range(3)]


def cells(columns: int, rows: int) -> list[list[int]]:
    """The quads between `columns + 1` by `rows + 1` points."""
    starts = (row * (columns + 1) + column for row in range(rows) for column in range(columns))
    return [[start, start + 1, start + columns + 2, start + columns + 1] for start in starts]


def halves(quad: list[int], is_flipped: bool) -> list[list[int]]:
    a, b, c, d = quad[1:] + quad[:1] if is_flipped else quad
    return [[a, b, c], [c, d, a]]


def hills(side: int, random: Random, roughness: float) -> list[Vector]:
    places = ((2 * column / side, 2 * row / side) for row in range(side + 1) for column in range(side + 1))
    return [plus((x, y, math.sin(2 * x + 1) * math.cos(3 * y) / 3), jitter(random, roughness / side))
            for x, y in places]


def terrain(side: int, holes: float = 0.03, roughness: float = 0.3) -> Model:
    """Triangles of uneven valence."""
    random = Random(1)
    faces = [half for quad in cells(side, side) for half in halves(quad, random.random() < 0.5)]
    return Model(hills(side, random, roughness), [face for face in faces if random.random() >= holes])


def patchwork(side: int, seed: int = 2) -> Model:
    """Quads, with triangles, hexagons and holes among them."""
    random = Random(seed)
    model = Model(hills(side, random, 0.3))
    for quad in cells(side, side):
        draw = random.random()
        before = model.faces[-1] if model.faces else []
        if draw < 0.1 and len(before) == 4 and before[1] == quad[0]:
            model.faces[-1] = [before[0], *quad, before[3]]
        elif draw < 0.3:
            model.faces += halves(quad, draw < 0.2)
        elif draw < 0.95:
            model.faces.append(quad)
    return model


def ring(around: int, across: int, is_split: bool) -> Model:
    """A torus, whose front must meet itself."""
    random = Random(3)
    model = Model()
    for row in range(across):
        for column in range(around):
            u, v = math.tau * column / around, math.tau * row / across
            reach = 1 + math.cos(v) / 3
            model.points.append(plus((reach * math.cos(u), reach * math.sin(u), math.sin(v) / 3), jitter(random, 0.01)))
    for cell in cells(around, across):
        quad = [vertex // (around + 1) % across * around + vertex % (around + 1) % around for vertex in cell]
        model.faces += halves(quad, random.random() < 0.2) if is_split else [quad]
    return model


def mask(side: int, is_split: bool) -> Model:
    """Two halves that meet at x = 0, with a few points and diagonals that differ; and a piece without an image."""
    random = Random(4)
    half = [(0 if vertex % (side + 1) == 0 else x, y, z) for vertex, (x, y, z) in enumerate(hills(side, random, 0.3))]
    model = Model(half + [(-x, y, z + 0.01 * (vertex % 13 == 5)) for vertex, (x, y, z) in enumerate(half)])
    for quad in cells(side, side):
        image = [vertex + len(half) * (vertex % (side + 1) > 0) for vertex in reversed(quad)]
        is_flipped = random.random() < 0.5
        triangles = halves(quad, is_flipped) + halves(image, is_flipped == (random.random() < 0.2))
        model.faces += triangles if is_split else [quad, image]
    model.append([(0.5, 0, 1), (0.9, 0.1, 1), (0.6, 0.5, 1.1)], [[0, 1, 2]])
    return model


def outliers(side: int) -> Model:
    """A terrain with slivers, and with points that are hundreds of edges away from their neighbours."""
    model = terrain(side)
    for vertex in range(side // 2, len(model.points) - 1, 3 * side):
        model.points[vertex] = plus(model.points[vertex], (0, 0, 100 if vertex % 4 else -100))
        model.points[vertex - 2] = plus(model.points[vertex - 3], (0.001, 0, 0))
    return model


def scatter(piece: Model, count: int, is_split: bool = False, is_square: bool = False) -> Model:
    """Copies of a piece, turned freely, or by right angles if `is_square`. Some are mirrored, dented or torn."""
    random = Random(5)
    model = Model()
    for index in range(count):
        turn = unit([*jitter(random, 1), random.random()] if index % 8 and not is_square else [index % 3 == 1, 0, 0, 1])
        sign = -1 if index % 3 == 2 else 1
        *axes, place = compose(times(jitter(random, 1), 3), turn, (sign, 1, 1))
        points = [plus(point, jitter(random, 0.1 * (index % 5 == 4 and random.random() < 0.1)))
                  for point in piece.points]
        faces = [face[::sign] for face in piece.faces if index % 7 != 6 or random.random() < 0.9]
        if is_split:
            faces = [half for face in faces for half in halves(face, random.random() < 0.1)]
        model.append([plus(place, [dot(row, point) for row in zip(*axes)]) for point in points], faces)
    return model

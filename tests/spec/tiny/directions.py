"""The directions that faces give: formats/spec/tiny.md, "Directions from the faces".

Sums may cancel, so every operation is rounded as the runtime's floats are.
"""
import math
from collections.abc import Iterator, Sequence

from tests.spec.arithmetic import Vector, bits_of, float_of, single, times
from tests.spec.directions import AS_TRIANGLES, BY_AREA, NOT_BY_ANGLE, REVERSED
from tests.spec.surface import Surface

PLAIN_WEIGHTING = BY_AREA | NOT_BY_ANGLE


def product(*factors: float) -> float:
    result = single(factors[0])
    for factor in factors[1:]:
        result = single(result * single(factor))
    return result


def dot(a: Vector, b: Vector) -> float:
    x, y, z = (product(own, other) for own, other in zip(a[:3], b[:3]))
    return single(single(x + y) + z)


def cross(a: Vector, b: Vector) -> list[float]:
    return [single(product(a[j], b[k]) - product(a[k], b[j])) for j, k in ((1, 2), (2, 0), (0, 1))]


def add_multiple(total: Vector, vector: Vector, factor: float) -> list[float]:
    return [single(own + product(other, factor)) for own, other in zip(total, vector)]


def first_root(square: float) -> float:
    return float_of(0x5f375a86 - (bits_of(square) >> 1))


def normalised(vector: Vector) -> list[float]:
    square = dot(vector, vector)
    root = first_root(square)
    for _ in range(3):
        root = single(root + product(root, 0.5 - product(0.5, square, root, root)))
    return [value if square == 1 else product(value, root) for value in vector[:3]]


def rough_scale(vector: Vector) -> float:
    square = dot(vector, vector)
    root = first_root(square)
    return product(root, 1.5 - product(0.5, square, root, root))


def rough_angle(sine: float, cosine: float) -> float:
    t = single(single(abs(sine) - abs(cosine)) / single(single(abs(sine) + abs(cosine)) + single(1e-20)))
    series = single(single(0.63362) + product(t, t, product(t, t, 0.0489) - single(0.18252)))
    return single(1 - math.copysign(single(0.5 - product(t, series)), cosine))


def corner_term(forth: Vector, out: Vector, back: Vector, weighting: int) -> tuple[Vector, float]:
    """A vector and its weight. For a tangent the sides have u and v too."""
    vector = cross(out, add_multiple(back, forth, -1))
    angle = rough_angle(product(dot(cross(forth, back), vector), rough_scale(vector)), dot(forth, back))
    if len(forth) > 3:
        area = single(product(forth[3], back[4]) - product(forth[4], back[3]))
        reciprocal = single(area / single(product(area, area) + single(1e-24)))
        vector = add_multiple([product(value, product(back[4], reciprocal)) for value in forth[:3]], back,
                              product(-forth[4], reciprocal))
    return vector, product(1 if weighting & NOT_BY_ANGLE else angle, 1 if weighting & BY_AREA else rough_scale(vector))


def polygons_of(surface: Surface, weighting: int) -> Iterator[list[int]]:
    for corners, diagonal in surface.faces:
        if diagonal and weighting & AS_TRIANGLES:
            yield from ([corners[(diagonal - 1 + start + i) % 4] for i in range(3)] for start in (0, 2))
        else:
            yield list(corners)


def face_directions(surface: Surface, of_corner: list[int], groups: list[int], weighting: int,
                    normals_and_uvs: tuple[Sequence[Vector], Sequence[Vector]] | None) -> list[Vector]:
    def side(start: int, end: int) -> list[float]:
        way = [single(a - b) / 1024 for a, b in zip(surface.point_at(end), surface.point_at(start))]
        uvs = normals_and_uvs[1] if normals_and_uvs else None
        return way + (add_multiple(uvs[of_corner[end]], uvs[of_corner[start]], -1) if uvs else [])

    sums: list[Vector] = [[0.0] * 3 for _ in groups]
    for corners in polygons_of(surface, weighting):
        for turn in range(len(corners)):
            before, corner, after, beyond = (corners[(turn + steps) % len(corners)] for steps in range(4))
            term = corner_term(side(corner, after), side(corner, beyond), side(corner, before), weighting)
            sums[groups[of_corner[corner]]] = add_multiple(sums[groups[of_corner[corner]]], *term)
    directions = [times(sums[group], -1 if weighting & REVERSED else 1) for group in groups]
    if normals_and_uvs:
        directions = [add_multiple(own, normal, -dot(own, normal))
                      for own, normal in zip(directions, normals_and_uvs[0])]
    return [normalised(own) for own in directions]

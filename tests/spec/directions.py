"""The values of normals and tangents: formats/spec/attributes.md, "Normals and tangents"."""
import math

from tests.spec.arithmetic import ZERO, Vector, bits_of, cross, dot, float_of, minus, plus, times, unit
from tests.spec.layer import NO_TARGET, NORMAL, POSITION, TANGENT, UV, Layer
from tests.spec.surface import Face, Surface

BY_AREA, AS_TRIANGLES, NOT_BY_ANGLE, BORROWED, REVERSED = 1, 2, 4, 8, 16


def first_without_target(layers: list[Layer], semantic: int) -> Layer | None:
    return next((layer for layer in layers if layer.semantic == semantic and layer.target == NO_TARGET), None)


def latest(layers: list[Layer], semantic: int) -> Layer | None:
    return next((layer for layer in reversed(layers) if layer.semantic == semantic), None)


def rough_scale(vector: Vector) -> float:
    square = dot(vector, vector)
    root = float_of(0x5f375a86 - (bits_of(square) >> 1))
    return root * (1.5 - 0.5 * square * root * root)


def rough_angle(sine: float, cosine: float) -> float:
    """In right angles."""
    t = (abs(sine) - abs(cosine)) / (abs(sine) + abs(cosine) + 1e-20)
    return 1 - math.copysign(0.5 - t * (0.63362 + t * t * (t * t * 0.0489 - 0.18252)), cosine)


def step_on_lattice(direction: Vector, guide: Vector, across: int, along: int, divisor: int) -> Vector:
    a = unit(cross(direction, plus(guide, (137e-8, 71e-8, 29e-8))))
    b = cross(a, direction)
    x, y = (across + (along & 1) / 2) / divisor, along * math.sqrt(3) / 2 / divisor
    return unit(plus(times(direction, (1 - x * x - y * y) / 2), plus(times(a, x), times(b, y))))


class Directions:
    """Works out one layer's values from its rows and the faces around each wedge."""

    def __init__(self, layer: Layer, earlier: list[Layer], surface: Surface, cell: float) -> None:
        self.layer = layer
        self.surface = surface
        has_target = layer.target != NO_TARGET
        self.base = first_without_target(earlier, layer.semantic) if has_target else None
        self.normals = latest(earlier, NORMAL) if layer.semantic == TANGENT else None

        offsets = latest(earlier, POSITION) if has_target else None
        uvs = first_without_target(earlier, UV)
        self.places = []  # x, y, z, u and v for each corner.
        for corner in range(len(surface.vertex)):
            point = plus(surface.point_at(corner), times(offsets.value_at(corner), 1 / cell) if offsets else ZERO)
            self.places.append([*times(point, 1 / 1024), *(uvs.value_at(corner) if uvs else (0, 0))])

        self.sums: list[Vector] = [ZERO] * len(layer.rows)
        self.guides: list[Vector] = [ZERO] * len(layer.rows)
        for face in surface.faces:
            for corner in face.corners:
                self.add_corner(face, corner)

    def axis(self, wedge: int) -> int:
        return self.layer.rows[wedge][0] ^ self.layer.usual_axis

    def add_corner(self, face: Face, corner: int) -> None:
        wedge = self.layer.wedges.of_corner[corner]
        axis = self.axis(wedge)
        after = self.surface.next[corner]
        forth, out, back = (minus(self.places[other], self.places[corner])
                            for other in (after, self.surface.next[after], self.surface.previous[corner]))
        if not (axis & AS_TRIANGLES and face.diagonal):
            terms = [(forth, out, back)]
        elif (corner - face.corners[0]) % 2 == face.diagonal - 1:
            terms = [(forth, out, out), (out, back, back)]
        else:
            terms = [(forth, back, back)]
        for term in terms:
            self.sums[wedge] = plus(self.sums[wedge], self.term(axis, *term))
        for edge in forth[:3], back[:3]:
            if dot(edge, edge) > 1.03 * dot(self.guides[wedge], self.guides[wedge]):
                self.guides[wedge] = edge

    def term(self, axis: int, forth: Vector, out: Vector, back: Vector) -> Vector:
        span = minus(back, forth)
        vector = cross(out, span)
        angle = 1.0
        if not axis & NOT_BY_ANGLE:
            angle = rough_angle(dot(cross(forth, back), vector) * rough_scale(vector), dot(forth[:3], back[:3]))
        if self.layer.semantic == TANGENT:
            area = out[3] * span[4] - out[4] * span[3]
            vector = times(minus(times(out[:3], span[4]), times(span[:3], out[4])), area / (area * area + 1e-24))
        return times(vector, angle if axis & BY_AREA else angle * rough_scale(vector))

    def direction(self, wedge: int, before: list[Vector]) -> Vector:
        wedges, axis = self.layer.wedges, self.axis(wedge)
        tip = wedges.first_corner[wedge]
        total, guide = self.sums[wedge], self.guides[wedge]
        if self.normals:
            guide = self.normals.directions[self.normals.wedges.of_corner[tip]]
            total = minus(total, times(guide, dot(total, guide)))

        direction: Vector
        if not axis & BORROWED:
            direction = unit(total)
        elif axis & BY_AREA and self.base:
            direction = self.base.value_at(tip)[:3]
        else:
            near = wedges.of_corner[self.surface.previous[tip]]
            direction = before[near if near < wedge else wedge - 1]
        direction = times(direction if any(direction) else (0, 0, 1), -1 if axis & REVERSED else 1)

        across, along = self.layer.rows[wedge][1:3]
        return step_on_lattice(direction, guide, across, along, self.layer.divisor) if across or along else direction

    def values(self) -> list[Vector]:
        layer = self.layer
        layer.directions = [ZERO]
        for wedge in layer.wedges.numbers():
            layer.directions.append(self.direction(wedge, layer.directions))
        if self.base:
            return [minus(direction, self.base.value_at(corner))
                    for direction, corner in zip(layer.directions, layer.wedges.first_corner)]
        return [[*direction, *(-1 if flipped else 1 for flipped in row[3:])]
                for direction, row in zip(layer.directions, layer.rows)]

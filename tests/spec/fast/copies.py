"""What an earlier face predicts at the gate: formats/spec/fast-surface.md, "Copies"."""
from typing import NamedTuple

from tests.spec.fast.front import OPEN, Front, Node
from tests.spec.fast.integers import Point, minus, plus
from tests.spec.fast.motions import Slot
from tests.spec.surface import SWAPPED, Face

DOUBTED, CLOSE, SAME, SURE, NAMED = range(1, 6)


class Source(NamedTuple):
    edge: int
    slot: Slot
    trust: int


def diagonal_from(face: Face, corner: int) -> int:
    """The face's diagonal, if `corner` were its first."""
    return SWAPPED[face.diagonal] if (corner - face.corners[0]) % 2 else face.diagonal


class Copy:
    def __init__(self, source: Source, face: Face, front: Front, shift: int) -> None:
        """`face` is that of the source's edge."""
        self.source = source
        self.front = front
        degree, place = len(face.corners), source.edge - face.corners[0]
        mirrors = source.slot.mirrors
        self.images = [face.corners[(place + 1 - j if mirrors else place + j) % degree] for j in range(degree)]
        self.edge_images = self.images[1:] + self.images[:1] if mirrors else self.images
        self.diagonal = diagonal_from(face, self.images[0])

        def carry(point: Point, start: int, end: int) -> Point:
            way = minus(front.surface.point_at(self.images[end]), front.surface.point_at(self.images[start]))
            return plus(point, source.slot.moved(way, shift))

        p0 = front.surface.points[front.gate.after.vertex]
        p1 = carry(p0, 0, 1)
        p2 = carry(p1 if front.starts_component else front.surface.points[front.gate.vertex], 1, 2)
        self.points = [p0, p1, p2, p2 if degree == 3 else carry(p0, 0, 3)]

    def is_at(self, corner: int, node: Node) -> bool:
        return all(abs(value) <= 2 for value in minus(self.points[corner], self.front.surface.points[node.vertex]))

    def fits(self) -> bool:
        return self.is_at(1, self.front.gate)

    def step(self) -> int:
        ahead, back = self.front.gate.after, self.front.gate.before
        joins_ahead = not self.front.starts_component and ahead.state == OPEN and self.is_at(3, ahead.after)
        joins_back = not self.front.starts_component and back.state == OPEN and self.is_at(2, back)
        if len(self.images) == 3:
            return 1 if joins_ahead else 2 if joins_back else 0
        if joins_ahead:
            if ahead.after.state == OPEN and self.is_at(2, ahead.after.after):
                return 6
            return 7 if joins_back else 3
        if joins_back:
            return 8 if back.before.state == OPEN and self.is_at(3, back.before) else 5
        return 4

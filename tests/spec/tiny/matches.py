"""Earlier faces that are like the new one: formats/spec/tiny-model.md, "Matches"."""
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from tests.spec.arithmetic import wrap
from tests.spec.tiny.front import ORIGIN, Front, Place

AXES = 7


def square(a: Place, b: Place, lanes: int = AXES) -> int:
    return sum((a[lane] - b[lane])**2 for lane in range(4) if lanes >> lane & 1) % 2**32


def bits(value: int) -> int:
    return (value % 2**31).bit_length()


def offsets(places: list[Place], sign: int = 1) -> list[Place]:
    return [tuple(wrap(sign * (a - b)) for a, b in zip(place, places[2])) for place in places]


def unlikeness(a: int, b: int) -> int:
    return max(2 * bits(abs(a - b)) - bits(a + b) - 1, 0)


def turned(place: Place, axis: int) -> Place:
    x, y, z, sheet = place
    return (x, z, -y, sheet) if axis else (z, y, -x, sheet)


class Trail(NamedTuple):
    places: list[Place]
    squares: list[int]
    size: int
    diagonal: int


@dataclass
class Match:
    next: Place
    miss: int


class Matches:
    def __init__(self) -> None:
        self.trails = deque([Trail([ORIGIN] * 6, [0] * 6, 0, 0)] * 4096, maxlen=4096)  # Latest first.
        self.found: list[Match] = []
        self.least_miss = 0
        self.best = ORIGIN

    def add_trails(self, front: Front, edge: int, twin: int) -> None:
        for own, behind in (edge, twin), (twin, edge):
            corners, diagonal = front.surface.faces[front.face_of[own]]
            for backwards in 0, 1:
                places = [front.around(which, 1 - steps if backwards else steps)
                          for which, steps in [(behind, -1), (behind, 2), (own, 0), (own, 1), (own, 2), (own, 3)]]
                swaps = diagonal and (own - corners.start + backwards) % 2
                self.trails.appendleft(Trail(offsets(places, 1 - 2 * backwards),
                                             [square(place, places[2]) for place in places], len(corners),
                                             diagonal ^ 3 if swaps else diagonal))

    def find(self, known: list[Place], counted: range, fallback: Place) -> None:
        self.found, self.least_miss, self.best = [], 30, fallback
        own = offsets(known)
        squares = [square(place, ORIGIN) for place in own]
        tolerance, tries = squares[3] // 8 + 8, 48
        for trail in self.trails if counted.stop > 3 else []:
            if (trail.squares[3] - squares[3] + tolerance) % 2**32 > 2 * tolerance:
                continue
            if 3 * sum(unlikeness(trail.squares[i], squares[i]) for i in counted) > self.least_miss + 1:
                continue
            places = trail.places
            for turn in range(24):
                miss = sum(bits(square(places[i], own[i])) for i in counted)
                if miss < self.least_miss + 4:
                    place = tuple(wrap(a + b) for a, b in zip(places[min(counted.stop, 5)], known[2]))
                    self.add(place, miss, trail.diagonal if counted.stop == 6 else trail.size)
                places = [turned(place, 0x288a28 >> turn & 1) for place in places]
            if (tries := tries - 1) == 0:
                return

    def add(self, place: Place, miss: int, last_lane: int) -> None:
        if miss + 4 < self.least_miss:
            self.found = []
        if miss < self.least_miss:
            self.least_miss, self.best = miss, place
        if len(self.found) < 64:
            self.found.append(Match((*place[:3], last_lane), miss))

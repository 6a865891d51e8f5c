"""The turns that carry a face to its copy, and their slots: formats/spec/fast-surface.md, "Motions"."""
from tests.spec.arithmetic import require, wrap
from tests.spec.fast.integers import Point, divide, dot, octave, wrap16
from tests.spec.fast.symbols import Symbols

SLOT_COUNT = 128


def matrix_of(w: int, v: list[int], mirrors: bool) -> list[Point]:
    square = w * w + dot(v, v)
    excess = max(octave(square) - 15, 0)

    def entry(i: int, j: int) -> int:
        term = 2 * w * w - square if i == j else (-2 if j == (i + 1) % 3 else 2) * w * v[3 - i - j]
        return divide((2 * v[i] * v[j] + term >> excess) * (-16384 if mirrors else 16384), square >> excess or 1)

    return [[entry(i, j) for j in range(3)] for i in range(3)]


class Slot:
    """Holds one motion at a time."""

    def __init__(self) -> None:
        self.mirrors = False
        self.matrix: list[Point] = []

    def read_motion(self, symbols: Symbols) -> None:
        form = symbols.symbol("quaternion")
        components = [0] * 4
        for index in range(4):
            if symbols.bit("has_component", form > 1):
                bits = symbols.raw(1 if form < 2 else form // 2 + 4)
                components[index] = (bits // 2 + 1) * (-1 if bits % 2 else 1)
        self.mirrors = form % 2 == 1
        self.matrix = matrix_of(components[0], components[1:], self.mirrors)

    def moved(self, way: Point, shift: int) -> Point:
        low = [wrap16(value) for value in way]
        high = [wrap16(value + 32768 >> 16) if shift else 0 for value in way]
        return [wrap((wrap(dot(row, low) + 8192) >> 14) + 4 * dot(row, high)) for row in self.matrix]


def name_slot(symbols: Symbols, ranked: list[Slot], rank: int) -> Slot:
    require(rank <= len(ranked), "a rank is that of a slot")
    if rank:
        slot = ranked.pop(rank - 1)
    else:
        slot = ranked.pop() if len(ranked) == SLOT_COUNT else Slot()
        slot.read_motion(symbols)
    ranked.insert(0, slot)
    return slot

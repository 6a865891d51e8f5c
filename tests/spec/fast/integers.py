"""The integer arithmetic that the pages on `fast` share, and planes: formats/spec/fast-surface.md, "Planes"."""
from tests.spec.arithmetic import wrap

Point = list[int]


def octave(value: int) -> int:
    return max(value.bit_length() - 1, 0)


def divide(a: int, b: int) -> int:
    """Rounds towards zero."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def wrap16(value: int) -> int:
    return (value + 2**15) % 2**16 - 2**15


def plus(a: Point, b: Point) -> Point:
    return [wrap(x + y) for x, y in zip(a, b)]


def minus(a: Point, b: Point) -> Point:
    return [wrap(x - y) for x, y in zip(a, b)]


def dot(a: Point, b: Point) -> int:
    return sum(x * y for x, y in zip(a, b))


def cross(a: Point, b: Point) -> Point:
    return [wrap(a[i] * b[j] - a[j] * b[i]) for i, j in [(1, 2), (2, 0), (0, 1)]]


def rough(a: Point, b: Point, shift: int) -> Point:
    return [value >> shift for value in minus(b, a)]


class Plane:
    def __init__(self, normal: Point) -> None:
        highest = max(range(3), key=lambda axis: (abs(normal[axis]) * 4 + (axis + 1) % 3) % 2**32)
        self.axes = [(highest + 1 + j) % 3 for j in range(3)]
        self.normal = [normal[axis] for axis in self.axes]

    def rise(self, d0: int, d1: int) -> int:
        n0, n1, n2 = self.normal
        halves = divide(wrap(-2 * (n0 * d0 + n1 * d1)), n2 if abs(n2) > 1 else 2)
        return (halves + (halves > 0)) >> 1

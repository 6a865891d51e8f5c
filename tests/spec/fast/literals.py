"""The points of a crafted surface that no copy gives: formats/spec/fast-surface.md, "Literals"."""
from tests.spec.arithmetic import wrap
from tests.spec.fast.integers import Plane, Point, cross, minus, octave, plus, rough
from tests.spec.fast.symbols import Symbols

IN_TRIANGLE, OPENING, CLOSING, FIRST, SECOND = range(5)
CORRECTED = 5


def size(way: Point) -> int:
    return sum(map(abs, way)) % 2**32


def choice_context(kind: int, j: int, offers: list[int], largest: int) -> int:
    if kind >= FIRST:
        return 60 + 3 * (kind - FIRST) + j
    agreement = (offers[0] == offers[1]) + 2 * (offers[0] == offers[2])
    return 5 * (4 * kind + agreement) + (2 * j - 1 + (largest > 0) if j else 0)


def coordinate_context(kind: int, j: int, scale: int, largest: int) -> int:
    expected = (scale + octave(largest) + 3) // 2 if largest else scale
    level = 7 if kind == FIRST else min(max(expected - 4, 0), 7)
    return level + (0 if kind != CLOSING else 16 if j == 2 else 8)


def read_literal(symbols: Symbols, shift: int, kind: int, left: Point, right: Point, across: Point,
                 copied: Point | None = None) -> Point:
    guess = minus(plus(left, left if kind == OPENING else right), across)
    start = guess if kind == CLOSING else left
    if kind == IN_TRIANGLE:
        start = plus(guess, [value >> 2 for value in plus(minus(left, guess), minus(right, guess))])
    side = rough(left, right, shift)
    normal = cross(side, rough(across, guess, shift))
    plane = Plane([value >> max(octave(size(normal)) - 13, 0) for value in normal])
    scale = shift + octave((size(side if kind == CLOSING else rough(left, guess, shift)) + size(side) + 1) % 2**32)

    point = [0, 0, 0]
    largest = 0
    for j, axis in enumerate(plane.axes):
        offers = [guess[axis], left[axis], right[axis], (copied or left)[axis], wrap(-left[axis]), start[axis]]
        if j == 2:
            offers[CORRECTED] = wrap(guess[axis] + plane.rise(*(point[a] - guess[a] for a in plane.axes[:2])))
            if kind == CLOSING:
                offers[0] = offers[CORRECTED]
        choice = min(symbols.symbol("choice", choice_context(kind, j, offers, largest)), CORRECTED)
        point[axis] = offers[choice]
        if choice == CORRECTED:
            residual = symbols.signed("coordinate", coordinate_context(kind, j, scale, largest))
            point[axis] = wrap(point[axis] + residual)
            largest = max(largest, abs(residual))
    return point

"""The format's 32-bit integers and floats, and the little geometry that it needs."""
import math
import struct
from collections.abc import Sequence

Vector = Sequence[float]
Matrix = list[list[float]]  # The four columns of an affine transform, without their last row.

ZERO = (0.0, 0.0, 0.0)


class Damaged(Exception):
    """The file breaks a rule of the specification."""


def require(condition: object, rule: str) -> None:
    if not condition:
        raise Damaged(rule)


def wrap(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


def unzigzag(number: int) -> int:
    return -(number + 1) // 2 if number % 2 else number // 2


def single(value: float) -> float:
    """The nearest binary32."""
    return float(struct.unpack("<f", struct.pack("<f", value))[0])


def float_of(bits: int) -> float:
    return float(struct.unpack("<f", struct.pack("<I", bits % 2**32))[0])


def bits_of(value: float) -> int:
    return int(struct.unpack("<I", struct.pack("<f", value))[0])


def plus(a: Vector, b: Vector) -> list[float]:
    return [x + y for x, y in zip(a, b)]


def minus(a: Vector, b: Vector) -> list[float]:
    return [x - y for x, y in zip(a, b)]


def times(a: Vector, factor: float) -> list[float]:
    return [x * factor for x in a]


def dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b))


def cross(a: Vector, b: Vector) -> list[float]:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def unit(a: Vector) -> list[float]:
    length = math.hypot(*a)
    return times(a, 1 / length if length else 0)


def quaternion_product(a: Vector, b: Vector) -> list[float]:
    axis = plus(plus(times(b[:3], a[3]), times(a[:3], b[3])), cross(a, b))
    return [*axis, a[3] * b[3] - dot(a[:3], b[:3])]


def compose(translation: Vector = ZERO, rotation: Vector = (0, 0, 0, 1), scale: Vector = (1, 1, 1)) -> Matrix:
    back = [*times(rotation[:3], -1), rotation[3]]
    axes = [[scale[0], 0, 0, 0], [0, scale[1], 0, 0], [0, 0, scale[2], 0]]
    return [quaternion_product(quaternion_product(rotation, axis), back)[:3] for axis in axes] + [list(translation)]


def product(a: Matrix, b: Matrix) -> Matrix:
    x, y, z, shift = ([dot(row, column) for row in zip(*a[:3])] for column in b)
    return [x, y, z, plus(shift, a[3])]


def inverse(matrix: Matrix) -> Matrix:
    x, y, z, shift = matrix
    rows = [times(row, 1 / dot(x, cross(y, z))) for row in (cross(y, z), cross(z, x), cross(x, y))]
    return [list(column) for column in zip(*rows)] + [[-dot(row, shift) for row in rows]]

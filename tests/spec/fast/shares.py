"""How much of two known edges leads to a wedge's point: formats/spec/fast-layers.md, "Other layers", ways 2 and 3."""
from tests.spec.fast.integers import Point, dot, octave

ONE = 4096


def log(value: int) -> int:
    t = octave(abs(value))
    x = (abs(value) << 15 >> t) % 32768
    return 32768 * t + x + ((x * (32768 - x) >> 15) * (14362 + ((-7757 + (2628 * x >> 15)) * x >> 15)) >> 15)


def power(y: int) -> int:
    t, x = divmod(y, 32768)
    if not -13 <= t <= 5:
        return 0 if t < 0 else 262144
    m = 32768 + x - ((x * (32768 - x) >> 15) * (9981 + (2563 * x >> 15)) >> 15)
    return ((64 * m >> (8 - t)) + 1) >> 1


def with_sign_of(sign: int, magnitude: int) -> int:
    return -magnitude if sign < 0 else magnitude


def shares_of(ways: list[Point], is_unfolded: bool) -> tuple[int, int]:
    """From the ways to `far`, `behind` and `tip`, the shares `f` and `b` of the first two."""
    excess = max(octave(max(abs(value) for way in ways for value in way)) - 13, 0)
    e, q, p = ([value >> excess for value in way] for way in ways)
    other = p if is_unfolded else q
    under = dot(q, q) * dot(e, e) - dot(q, e)**2
    over = dot(p, other) * dot(e, e) - dot(p, e) * dot(other, e)
    b = 0
    if under > 0 and over:
        ratio = log(over) - log(under)
        b = -power(ratio >> 1) if is_unfolded else with_sign_of(over, power(ratio))
    along = ONE * dot(p, e) - b * dot(q, e)
    return with_sign_of(along, power(log(along) - log(dot(e, e)) - 12 * 32768)) if along else 0, b

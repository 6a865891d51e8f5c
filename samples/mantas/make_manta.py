#!/usr/bin/env python3
"""Writes the cage of a manta ray as an OBJ of quads. It faces +z. usage: make_manta.py OUTPUT.obj"""
import sys
from pathlib import Path

Point = tuple[int, int, int]

# Cuts through one wing, from the spine outwards: x, height, z of the front and of the back, and half the thickness.
CUTS = [(2, 0, 16, -16, 6), (7, 0, 17, -14, 5), (11, 0, 14, -11, 3), (21, 1, 11, -4, 2), (33, 1, 4, -4, 1),
        (46, 0, -7, -9, 0)]

# The sections of a head fin and of the tail, from the body outwards: left, right, bottom, top and z.
FIN = [(8, 11, -3, 2, 21), (5, 8, -5, 0, 28)]
TAIL = [(-2, 2, -1, 2, -21), (-1, 1, 1, 2, -62)]


def ring(x: int, y: int, front: int, back: int, thickness: int) -> list[Point]:
    """Over the back from front to rear, then under the belly."""
    crest, edge = (2 * front + back) // 3, thickness // 3
    return [(x, y + edge + 1, front), (x, y + thickness + 1, crest), (x, y + edge + 1, back), (x, y - edge, back),
            (x, y - thickness, crest), (x, y - edge, front)]


def tube(rings: list[list[Point]]) -> list[list[Point]]:
    return [[a[i - 1], b[i - 1], b[i], a[i]] for a, b in zip(rings, rings[1:]) for i in range(len(a))]


def grow(faces: list[list[Point]], base: list[Point], sections: list[tuple[int, int, int, int, int]]) -> None:
    """Replaces a face that looks along z by a limb."""
    middle_x, middle_y = (sum(corner[axis] for corner in base) / 4 for axis in (0, 1))
    rings = [base] + [[(right if x > middle_x else left, top if y > middle_y else bottom, z) for x, y, _ in base]
                      for left, right, bottom, top, z in sections]
    faces.remove(base)
    faces += [face[::-1] for face in tube(rings)] + [rings[-1]]


def mirrored(points: list[Point]) -> list[Point]:
    return [(-x, y, z) for x, y, z in points]


def manta() -> list[list[Point]]:
    rings = [ring(*cut) for cut in CUTS]
    tip = rings[-1]
    wing = tube(rings) + [[tip[5], tip[4], tip[1], tip[0]], [tip[4], tip[3], tip[2], tip[1]]]
    grow(wing, tube(rings[1:3])[0], FIN)
    spine = tube([mirrored(rings[0]), rings[0]])
    grow(spine, spine[3], TAIL)
    return spine + wing + [mirrored(face)[::-1] for face in wing]


def main() -> None:
    faces = manta()
    points = list(dict.fromkeys(point for face in faces for point in face))
    lines = [f"v {x} {y} {z}" for x, y, z in points]
    lines += ["f " + " ".join(str(points.index(point) + 1) for point in face) for face in faces]
    Path(sys.argv[1]).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()

"""A small waving cloth with normals, as an OBJ and a PC2 file. Usage: make_cloth.py PATH.obj [FRAMES]"""
import math
import struct
import sys
from pathlib import Path

SIDE = 8


def place(column: float, row: float, frame: int) -> tuple[float, float, float]:
    """Frame 0 is the mesh's own shape. Each wave is a little shorter than the last, so no joints can follow them."""
    x, y = column / (SIDE - 1) - 0.5, row / (SIDE - 1) + 0.7
    return x, y, 0.1 * math.sin((5 + 0.1 * frame) * x + 2 * y - 0.4 * frame)


def make_cloth(mesh: Path, frames: int = 12) -> Path:
    """Returns the cache, which is beside the mesh. Its two halves have different materials, so they are two parts."""
    grid = [(column, row) for row in range(SIDE) for column in range(SIDE)]
    mesh.with_suffix(".mtl").write_text("newmtl half0\nKd 1 0.5 0.2\nnewmtl half1\nKd 0.8 0.8 0.8\n")
    lines = [f"mtllib {mesh.stem}.mtl", *("v {} {} {}".format(*place(*point, 0)) for point in grid)]
    for x, y, _ in (place(*point, 0) for point in grid):
        slope = 0.1 * math.cos(5 * x + 2 * y)
        normal = (-5 * slope, -2 * slope, 1)
        lines.append("vn {} {} {}".format(*(value / math.hypot(*normal) for value in normal)))
    for row in range(SIDE - 1):
        lines.append(f"usemtl half{2 * row // SIDE}")
        for first in range(row * SIDE + 1, (row + 1) * SIDE):
            lines.append("f " + " ".join(f"{n}//{n}" for n in (first, first + 1, first + SIDE + 1, first + SIDE)))
    mesh.write_text("\n".join(lines) + "\n")
    cache = mesh.with_suffix(".pc2")
    places = (struct.pack("<3f", *place(*point, frame)) for frame in range(frames) for point in grid)
    cache.write_bytes(struct.pack("<12siiffi", b"POINTCACHE2", 1, len(grid), 0, 1, frames) + b"".join(places))
    return cache


if __name__ == "__main__":
    make_cloth(Path(sys.argv[1]), *map(int, sys.argv[2:]))

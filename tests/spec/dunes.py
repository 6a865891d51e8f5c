"""A model with what the cases lack: tangents, seams, a target that turns normals, and a mesh that repeats."""
import base64
import json
import math
import struct
from typing import Any

from tests.spec.arithmetic import Vector, minus, unit

SIDE = 7
GRID = [(column / (SIDE - 1), row / (SIDE - 1)) for row in range(SIDE) for column in range(SIDE)]


def sheet(height: float) -> dict[str, list[Vector]]:
    """Positions, normals and tangents of z = height * sin(3 x + 2 y)."""
    slopes = [height * math.cos(3 * x + 2 * y) for x, y in GRID]
    return {"POSITION": [(x, y, height * math.sin(3 * x + 2 * y)) for x, y in GRID],
            "NORMAL": [unit((-3 * slope, -2 * slope, 1)) for slope in slopes],
            "TANGENT": [unit((1, 0, 3 * slope)) for slope in slopes]}


def dunes_gltf() -> str:
    buffer = bytearray()
    views: list[dict[str, Any]] = []
    accessors: list[dict[str, Any]] = []
    cells = [row * SIDE + column for row in range(SIDE - 1) for column in range(SIDE - 1)]
    corners = [cell + step for cell in cells for step in (0, 1, SIDE + 1, SIDE + 1, SIDE, 0)]

    def add(rows: list[Vector]) -> int:
        data = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        views.append({"buffer": 0, "byteOffset": len(buffer), "byteLength": len(data)})
        buffer.extend(data)
        accessors.append({"bufferView": len(accessors), "componentType": 5126, "count": len(rows),
                          "type": f"VEC{len(rows[0])}"})
        return len(accessors) - 1

    def at_corners(values: list[Vector]) -> list[Vector]:
        return [values[vertex] for vertex in corners]

    rest, risen = sheet(0.2), sheet(0.35)
    target = {name: add(at_corners([minus(a, b) for a, b in zip(risen[name], rest[name])])) for name in rest}
    target["TEXCOORD_0"] = add(at_corners([(y / 8, x * x / 8) for x, y in GRID]))
    islands = [(*GRID[vertex], 2 * index >= len(corners)) for index, vertex in enumerate(corners)]
    attributes = {
        "POSITION": add(at_corners(rest["POSITION"])),
        "NORMAL": add(at_corners(rest["NORMAL"])),
        "TANGENT": add([(*tangent, -1 if second else 1)
                        for tangent, (_, _, second) in zip(at_corners(rest["TANGENT"]), islands)]),
        "TEXCOORD_0": add([(x, 2 - y if second else y) for x, y, second in islands]),
        "TEXCOORD_1": add([(x * y, y) for x, y, _ in islands]),
        "COLOR_0": add([(x, y, x * y, 0.5 if second else 1) for x, y, second in islands]),
        "_WIND": add([(x - 0.5, -7 * y) for x, y, _ in islands])}
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "near", "mesh": 0, "weights": [0.25]},
                  {"name": "far", "mesh": 1, "translation": [123456.789, 0, 0], "extras": {"wet": True}}],
        "meshes": [{"name": name, "weights": [0.5],
                    "primitives": [{"attributes": attributes, "targets": [target], "material": material}]}
                   for material, name in enumerate(["dune", "bank"])],
        "materials": [{"name": "sand", "emissiveFactor": [0.1, 0.1, 1 / 3], "alphaMode": "MASK", "alphaCutoff": 0.3},
                      {"name": "mud", "doubleSided": True, "alphaMode": "BLEND"}],
        "accessors": accessors, "bufferViews": views,
        "buffers": [{"byteLength": len(buffer),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()}]})

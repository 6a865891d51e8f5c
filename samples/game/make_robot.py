#!/usr/bin/env python3
"""Writes the samples' character as glTF: a skinned robot with a normal map and four clips.

Usage: make_robot.py OUT [--rising]      --rising adds two clips that get up from the floor
"""
import base64
import json
import struct
import sys
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import cos, hypot, pi, radians, sin, tau
from pathlib import Path
from typing import Any

Vector = tuple[float, ...]
SIDES = {"left": 1, "right": -1}
HIP_HEIGHT = 0.95

# Each joint's parent and its place at rest, in metres. The robot faces +z.
JOINTS: dict[str, tuple[str | None, Vector]] = {
    "hips": (None, (0, HIP_HEIGHT, 0)),
    "chest": ("hips", (0, 1.12, 0)),
    "head": ("chest", (0, 1.52, 0)),
    **{f"{side} {name}": (parent.format(side), (x * sign, y, 0)) for side, sign in SIDES.items()
       for name, parent, x, y in [("arm", "chest", 0.31, 1.42), ("forearm", "{} arm", 0.31, 1.14),
                                  ("thigh", "hips", 0.12, 0.9), ("shin", "{} thigh", 0.12, 0.5),
                                  ("foot", "{} shin", 0.12, 0.1)]},
}


@dataclass
class Surface:
    attributes: dict[str, list[Vector]] = field(default_factory=dict)
    indices: list[int] = field(default_factory=list)

    def add_capsule(self, joints: tuple[str, str], bottom: Vector, height: float, radii: Vector,
                    depth: float = 1) -> None:
        """An upright capsule with these radii at its bottom and top. Its two joints blend at the second's height."""
        around = 16
        arc = [step * pi / 8 for step in range(5)]
        rings = [(-radii[0] * cos(a), radii[0] * sin(a), -cos(a)) for a in arc]
        rings += [(height * t / 8, radii[0] + (radii[1] - radii[0]) * t / 8, 0) for t in range(1, 8)]
        rings += [(height + radii[1] * sin(a), radii[1] * cos(a), sin(a)) for a in arc]
        vertices: list[dict[str, Vector]] = []
        joint_height = JOINTS[joints[1]][1][1]
        direction = 1 if joint_height > JOINTS[joints[0]][1][1] else -1
        for y, radius, rise in rings:
            share = min(max(0.5 + direction * (bottom[1] + y - joint_height) / 0.16, 0), 1) * (joints[0] != joints[1])
            places = [list(JOINTS).index(joint) * (weight > 0) for joint, weight in zip(joints, (1 - share, share))]
            for step in range(around + 1):
                angle = tau * (step % around) / around
                x, z, level = sin(angle), cos(angle), (1 - rise**2)**0.5
                vertices.append({
                    "POSITION": (bottom[0] + radius * x, bottom[1] + y, bottom[2] + radius * z * depth),
                    "NORMAL": unit((level * x, rise, level * z / depth)),
                    "TEXCOORD_0": (round(max(radii) * 20) * step / around, -3 * (y + rise * max(radii) / 2)),
                    "JOINTS_0": (*places, 0, 0),
                    "WEIGHTS_0": (1 - share, share, 0, 0),
                })
        corners: list[int] = []
        for ring in range(len(rings) - 1):
            for corner in range(ring * (around + 1), ring * (around + 1) + around):
                above = corner + around + 1
                corners += [corner, corner + 1, above + 1] * (ring > 0)
                corners += [corner, above + 1, above] * (ring < len(rings) - 2)
        self.add_triangles(vertices, corners)

    def add_triangles(self, vertices: list[dict[str, Vector]], corners: list[int]) -> None:
        """Leaves out the vertices that no corner uses."""
        first = len(self.attributes.get("POSITION", []))
        numbers = {corner: first + index for index, corner in enumerate(sorted(set(corners)))}
        self.indices += [numbers[corner] for corner in corners]
        for corner in numbers:
            for name, value in vertices[corner].items():
                self.attributes.setdefault(name, []).append(value)


def unit(vector: Vector) -> Vector:
    return tuple(value / hypot(*vector) for value in vector)


def make_surfaces() -> list[Surface]:
    armour, trim = Surface(), Surface()
    armour.add_capsule(("hips", "chest"), (0, 1.0, 0), 0.3, (0.18, 0.25), depth=0.7)
    armour.add_capsule(("head", "head"), (0, 1.68, 0), 0.05, (0.16, 0.16))
    for side, sign in SIDES.items():
        armour.add_capsule((f"{side} arm", f"{side} forearm"), (0.31 * sign, 0.92, 0), 0.48, (0.055, 0.085))
        armour.add_capsule((f"{side} thigh", f"{side} shin"), (0.12 * sign, 0.17, 0), 0.7, (0.065, 0.105))
        trim.add_capsule((f"{side} forearm",) * 2, (0.31 * sign, 0.8, 0), 0.04, (0.06, 0.065))
        trim.add_capsule((f"{side} foot",) * 2, (0.12 * sign, 0.07, 0.05), 0.01, (0.07, 0.07), depth=2.1)
        trim.add_capsule(("head", "head"), (0.06 * sign, 1.7, 0.135), 0.03, (0.035, 0.035))
    return [armour, trim]


def make_normal_map(size: int = 64) -> bytes:
    """A PNG of one plate with a groove around it and a rivet in each corner."""
    def height(x: float, y: float) -> float:
        u, v = abs(x / size % 1 - 0.5), abs(y / size % 1 - 0.5)
        return 2 * min((0.5 - max(u, v)) / 0.05, 1) + 2.5 * max(1 - (hypot(u - 0.33, v - 0.33) / 0.07)**2, 0)

    def pixel(x: int, y: int) -> bytes:
        normal = unit((height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 2))
        return bytes(round(127.5 + 127.5 * value) for value in normal)

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(size)) for y in range(size))
    header = struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")


# The place of the hips and each joint's rotation, at a phase from 0 to 1.
Pose = tuple[Vector, dict[str, Vector]]


def turn(axis: int, angle: float) -> Vector:
    return (*(sin(angle / 2) * (axis == index) for index in range(3)), cos(angle / 2))


def gait(phase: float, stride: float, swing: float, lean: float) -> Pose:
    """Two steps that cover `stride` metres."""
    turns = {"chest": turn(0, lean), "hips": turn(1, 0.2 * swing * sin(tau * phase))}
    for side, sign in SIDES.items():
        forward, lift = sign * sin(tau * phase), max(sign * cos(tau * phase), 0)
        turns[f"{side} thigh"] = turn(0, -swing * (forward + 0.5 * lift))
        turns[f"{side} shin"] = turn(0, 0.1 + 2.2 * swing * lift)
        turns[f"{side} foot"] = turn(0, 0.5 * swing * forward - 0.1)
        turns[f"{side} arm"] = turn(0, swing * forward)
        turns[f"{side} forearm"] = turn(0, -0.2 - 4 * lean)
    return (0, HIP_HEIGHT - 0.2 * (swing * sin(tau * phase))**2, stride * phase), turns


def idle(phase: float) -> Pose:
    hips, turns = gait(phase, 0, 0, 0.02 * sin(tau * phase))
    return hips, turns | {"head": turn(1, 0.3 * sin(tau * phase))}


def wave(phase: float) -> Pose:
    hips, turns = idle(phase)
    return hips, turns | {"right arm": turn(2, -2.1), "right forearm": turn(2, 0.5 * sin(2 * tau * phase) - 0.7)}


# Each key has the height and the travel of the hips, and how many degrees these joints pitch forward.
PITCHED = ("hips", "chest", "head", "thigh", "shin", "foot", "arm", "forearm")
FROM_BACK = [(0.14, 0, -90, 0, 0, -20, 35, 10, 5, -20), (0.16, 0, -35, 30, 15, -100, 100, 35, 45, -10),
             (0.51, 0.39, 30, 25, -25, -115, 120, -35, -95, -20), (HIP_HEIGHT, 0.54, 0, 2, 0, -3, 6, -3, 0, -15)]
FROM_FRONT = [(0.15, 0, 88, -5, -20, 0, 5, 50, 15, -125), (0.52, -0.1, 75, 0, -30, -65, 80, 10, -85, -10),
              (0.52, -0.72, 45, 20, -30, -125, 120, -40, -75, -20), (HIP_HEIGHT, -0.62, 0, 2, 0, -3, 6, -3, 0, -15)]


def rise(keys: Sequence[Vector], phase: float) -> Pose:
    key = min(int(phase * (len(keys) - 1)), len(keys) - 2)
    share = (1 - cos(pi * (phase * (len(keys) - 1) - key))) / 2
    height, travel, *angles = (start + (end - start) * share for start, end in zip(keys[key], keys[key + 1]))
    pitches = dict(zip(PITCHED, angles))
    return (0, height, travel), {joint: turn(0, radians(pitches[joint.split()[-1]])) for joint in JOINTS}


Clips = dict[str, tuple[float, Callable[[float], Pose]]]
CLIPS: Clips = {
    "walk": (1.1, lambda phase: gait(phase, 1.3, 0.42, 0.04)),
    "run": (0.7, lambda phase: gait(phase, 2.6, 0.8, 0.28)),
    "idle": (3.0, idle),
    "wave": (1.6, wave),
}
RISING_CLIPS: Clips = {
    "rise from back": (1.8, lambda phase: rise(FROM_BACK, phase)),
    "rise from front": (1.8, lambda phase: rise(FROM_FRONT, phase)),
}


class Buffer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, rows: list[Vector], code: str = "f") -> int:
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}{code}", data)))
        self.accessors.append({
            "bufferView": len(self.views), "count": len(rows), "componentType": {"f": 5126, "H": 5123}[code],
            "type": {1: "SCALAR", 16: "MAT4"}.get(len(columns), f"VEC{len(columns)}"),
            "min": list(map(min, columns)), "max": list(map(max, columns))})
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1


def make_animation(buffer: Buffer, name: str, keys: int = 24) -> dict[str, Any]:
    seconds, pose_at = (CLIPS | RISING_CLIPS)[name]
    poses = [pose_at(key / keys) for key in range(keys + 1)]
    times = buffer.add([(seconds * key / keys,) for key in range(keys + 1)])
    tracks = [("hips", "translation", [hips for hips, _ in poses])]
    tracks += [(joint, "rotation", [turns[joint] for _, turns in poses]) for joint in poses[0][1]]
    return {"name": name,
            "samplers": [{"input": times, "output": buffer.add(values)} for _, _, values in tracks],
            "channels": [{"sampler": index, "target": {"node": list(JOINTS).index(joint), "path": path}}
                         for index, (joint, path, _) in enumerate(tracks)]}


def make_joint(name: str) -> dict[str, Any]:
    parent, place = JOINTS[name]
    origin = JOINTS[parent][1] if parent else (0, 0, 0)
    children = [index for index, (above, _) in enumerate(JOINTS.values()) if above == name]
    node = {"name": name, "translation": [value - start for value, start in zip(place, origin)]}
    return {**node, "children": children} if children else node


def data_uri(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def make_gltf(rising: bool) -> dict[str, Any]:
    buffer = Buffer()
    primitives = [{"attributes": {name: buffer.add(rows, "H" if name == "JOINTS_0" else "f")
                                  for name, rows in surface.attributes.items()},
                   "indices": buffer.add([(index,) for index in surface.indices], "H"), "material": material}
                  for material, surface in enumerate(make_surfaces())]
    binds = buffer.add([(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, (x, y, z) in JOINTS.values()])
    animations = [make_animation(buffer, name) for name in (CLIPS | RISING_CLIPS if rising else CLIPS)]
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, len(JOINTS)]}],
        "nodes": [*map(make_joint, JOINTS), {"name": "robot", "mesh": 0, "skin": 0}],
        "meshes": [{"name": "robot", "primitives": primitives}],
        "skins": [{"joints": list(range(len(JOINTS))), "inverseBindMatrices": binds}],
        "materials": [
            {"name": "armour", "normalTexture": {"index": 0},
             "pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.35, 0.08, 1], "metallicFactor": 0,
                                      "roughnessFactor": 0.45}},
            {"name": "trim", "pbrMetallicRoughness": {"baseColorFactor": [0.04, 0.06, 0.09, 1], "metallicFactor": 0}}],
        "textures": [{"source": 0}],
        "images": [{"name": "plates", "uri": data_uri("image/png", make_normal_map())}],
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data), "uri": data_uri("application/octet-stream", buffer.data)}],
    }


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--rising"]):
        sys.exit(__doc__)
    Path(sys.argv[1]).write_text(json.dumps(make_gltf(rising=len(sys.argv) > 2)))

"""Holds what the second decoder reads against what `packer unpack` writes, as docs/unpack.md describes it."""
import json
from collections import Counter
from itertools import islice
from typing import Any

from tests.spec.arithmetic import ZERO, Matrix, Vector, compose, inverse, minus, plus, product
from tests.spec.clip import Clip, Track
from tests.spec.decoder import Decoded
from tests.spec.glb import Glb
from tests.spec.layer import CUSTOM, JOINTS, NO_TARGET, WEIGHTS
from tests.spec.mesh import Geometry, Mesh
from tests.spec.scene import NONE, Item, Material, Node, Skin

Json = dict[str, Any]

EXACT = 0.0
FLOAT_PRECISION = 2e-6
MATRIX_PRECISION = 2e-5  # An inverse bind matrix comes through a whole chain of joints.
DIRECTION_PRECISION = 1e-4  # Sums of faces are in doubles here, and in floats in the runtime.

SEMANTICS = ["POSITION", "NORMAL", "TANGENT", "TEXCOORD_{}", "COLOR_{}", "JOINTS_{}", "WEIGHTS_{}"]
PATHS = ["translation", "rotation", "scale", "weights", "visible"]
TEXTURE_SLOTS = ["baseColorTexture", "metallicRoughnessTexture", "normalTexture", "occlusionTexture", "emissiveTexture"]


def same(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise AssertionError(f"{what}: the specification gives {ours}, and packer {theirs}")


def close(what: str, ours: Vector, theirs: Vector, precision: float = FLOAT_PRECISION) -> None:
    same(f"{what}, length", len(ours), len(theirs))
    tolerance = precision * max([1, *map(abs, ours)])
    if not all(abs(a - b) <= tolerance for a, b in zip(ours, theirs)):
        same(what, list(ours), list(theirs))


def close_rows(what: str, ours: list[Any], theirs: list[Any], precision: float = FLOAT_PRECISION) -> None:
    same(f"{what}, count", len(ours), len(theirs))
    for index, rows in enumerate(zip(ours, theirs)):
        close(f"{what} {index}", *rows, precision=precision)


def same_labels(ours: Item | Node | Skin | Material, theirs: Json) -> None:
    same("name", ours.name, theirs.get("name", ""))
    for key, value in json.loads(ours.extras or "{}").items():
        same(f"extras of {ours.name}", value, theirs["extras"][key])


def columns(matrix: Vector) -> Matrix:
    return [list(matrix[start:start + 3]) for start in range(0, 16, 4)]


def outline(faces: list[list[int]]) -> Counter[tuple[int, int]]:
    """The directed edges that no opposite edge cancels."""
    edges = Counter(edge for face in faces for edge in zip(face, face[1:] + face[:1]))
    return edges - Counter({(b, a): count for (a, b), count in edges.items()})


def compare_faces(faces: list[list[int]], indices: list[int]) -> None:
    rest = iter(indices)
    for face in faces:
        if len(face) <= 3:
            same("face", face, list(islice(rest, len(face))))
        else:
            same("polygon", outline([face]), outline([list(islice(rest, 3)) for _ in face[2:]]))
    same("indices left over", [], list(rest))


def named_attributes(geometry: Geometry) -> dict[tuple[int, str], tuple[list[Vector], float]]:
    """Values and their precision, by morph target and glTF name."""
    named = {(NO_TARGET, "POSITION"): (geometry.positions, EXACT)}
    for attribute in geometry.attributes:
        layer, values = attribute.layer, attribute.values
        if layer.semantic in (JOINTS, WEIGHTS):
            for start in range(0, layer.width, 4):
                four: list[Vector] = [[*row, 0, 0, 0][start:start + 4] for row in values]
                named[NO_TARGET, SEMANTICS[layer.semantic].format(start // 4)] = four, FLOAT_PRECISION
        elif layer.semantic == CUSTOM:
            named[layer.target, "_" + layer.name.removeprefix("_")] = values, EXACT
        else:
            precision = DIRECTION_PRECISION if layer.is_direction() else EXACT
            named[layer.target, SEMANTICS[layer.semantic].format(layer.set_index)] = values, precision
    return named


def compare_keys(what: str, track: Track, times: list[float], numbers: list[float]) -> None:
    """The .glb may have fewer keys for a still track, and one more at either end to span the clip."""
    width = len(track.values[0])
    theirs = {time: numbers[key * width:][:width] for key, time in enumerate(times)}
    ours = dict(zip(track.timeline.times, track.values))
    if any(value != track.values[0] for value in track.values):
        same(f"times left out, {what}", set(), ours.keys() - theirs.keys())
    for time, value in theirs.items():
        held = min(max(time, track.timeline.times[0]), track.timeline.times[-1])
        close(f"{what} at {time}", ours.get(held, []), value)


def node_and_path(target: Json) -> tuple[int, str]:
    if target["path"] != "pointer":
        return target["node"], target["path"]
    steps = target["extensions"]["KHR_animation_pointer"]["pointer"].split("/")
    return int(steps[2]), steps[-1]


class Comparison:
    def __init__(self, decoded: Decoded, glb: Glb) -> None:
        self.decoded = decoded
        self.scene = decoded.scene
        self.glb = glb
        self.shifts: dict[int, Vector] = {}  # For a mesh item with an origin: from its positions to the .glb's.

    def check(self) -> None:
        self.nodes()
        for skin, theirs in zip(self.scene.skins, self.glb["skins"], strict=True):
            self.skin(skin, theirs)
        for material, theirs in zip(self.scene.materials, self.glb["materials"], strict=True):
            self.material(material, theirs)
        # A placeholder mesh may follow ours, to carry morph weights.
        for index, (item, mesh) in enumerate(self.decoded.meshes.items()):
            self.mesh(self.scene.items[item], mesh, self.shifts.get(item), self.glb["meshes"][index])
        for (item, clip), theirs in zip(self.decoded.clips.items(), self.glb["animations"], strict=True):
            same_labels(self.scene.items[item], theirs)
            self.clip(clip, theirs)

    def nodes(self) -> None:
        meshes = self.decoded.meshes
        nodes = self.scene.nodes or [Node(NONE, self.scene.items[item].name, "", "", item, NONE, ZERO, (0, 0, 0, 1),
                                          (1, 1, 1)) for item in meshes]
        for index, (node, theirs) in enumerate(zip(nodes, self.glb["nodes"], strict=True)):
            same_labels(node, theirs)
            same("children", [child for child, other in enumerate(nodes) if other.parent == index],
                 theirs.get("children", []))
            same("visible", not node.hidden,
                 theirs.get("extensions", {}).get("KHR_node_visibility", {}).get("visible", True))
            same("skin", node.skin, theirs.get("skin", NONE))
            matrix, their_matrix = node.local(), compose(**{part: theirs[part] for part in PATHS[:3] if part in theirs})
            if node.item in meshes:
                same("mesh", list(meshes).index(node.item), theirs["mesh"])
                if any(meshes[node.item].origin):
                    centre = product(inverse(matrix), their_matrix)[3]
                    self.shifts[node.item] = minus(meshes[node.item].origin, centre)
                    matrix = product(matrix, compose(centre))
            close_rows(f"{node.name}, column", matrix, their_matrix)
            if node.weights:
                close("morph weights", node.weights,
                      theirs.get("weights") or self.glb["meshes"][theirs["mesh"]]["weights"])

    def skin(self, skin: Skin, theirs: Json) -> None:
        same_labels(skin, theirs)
        same("joints", (skin.root, skin.joints), (theirs.get("skeleton", NONE), theirs["joints"]))
        for ours, matrix in zip(skin.inverse_binds, self.glb.rows(theirs["inverseBindMatrices"]), strict=True):
            close_rows("inverse bind column", ours, columns(matrix), MATRIX_PRECISION)

    def material(self, material: Material, theirs: Json) -> None:
        same_labels(material, theirs)
        theirs = theirs | theirs.get("pbrMetallicRoughness", {})
        close("base colour", material.base_colour, theirs.get("baseColorFactor", [1] * 4))
        close("emissive colour", material.emissive, theirs.get("emissiveFactor", ZERO))
        close("factors", [material.metallic, material.roughness, material.alpha_cutoff],
              [theirs.get("metallicFactor", 1), theirs.get("roughnessFactor", 1), theirs.get("alphaCutoff", 0.5)])
        same("alpha mode", ["OPAQUE", "MASK", "BLEND"][material.alpha_mode], theirs.get("alphaMode", "OPAQUE"))
        same("double-sided", material.double_sided, theirs.get("doubleSided", False))
        textures = [texture for texture in material.textures
                    if texture.slot < len(TEXTURE_SLOTS) and not self.scene.images[texture.image].missing_path]
        same("textures", {TEXTURE_SLOTS[texture.slot] for texture in textures}, theirs.keys() & TEXTURE_SLOTS)
        for texture in textures:
            use = theirs[TEXTURE_SLOTS[texture.slot]]
            entry = self.glb["textures"][use["index"]]
            sampler = self.glb["samplers"][entry["sampler"]] if "sampler" in entry else {}
            same("UV set", texture.uv_set, use.get("texCoord", 0))
            close("strength", [texture.strength], [use.get("scale", use.get("strength", 1))])
            same("wraps", texture.wraps, (sampler.get("wrapS", 10497), sampler.get("wrapT", 10497)))
            same("filters", texture.filters or (0, 0), (sampler.get("magFilter", 0), sampler.get("minFilter", 0)))
            same("image", self.scene.images[texture.image].data,
                 self.glb.view(self.glb["images"][entry["source"]]["bufferView"]))

    def mesh(self, item: Item, mesh: Mesh, shift: Vector | None, theirs: Json) -> None:
        same_labels(item, theirs)
        if any(name for name, _ in item.targets):
            same("target names", [name for name, _ in item.targets], theirs["extras"]["targetNames"])
        for primitive, geometry, other in zip(mesh.primitives, mesh.geometries, theirs["primitives"], strict=True):
            same("material", primitive.material, other.get("material", NONE))
            same("group", primitive.group, other.get("extras", {}).get("group", ""))
            same("mode", {1: 0, 2: 1}.get(len(geometry.faces[0]), 4), other.get("mode", 4))
            compare_faces(geometry.faces, self.glb.numbers(other["indices"]))
            self.attributes(geometry, shift, other)

    def attributes(self, geometry: Geometry, shift: Vector | None, theirs: Json) -> None:
        ours = named_attributes(geometry)
        if shift:
            ours[NO_TARGET, "POSITION"] = [plus(position, shift) for position in geometry.positions], FLOAT_PRECISION
        for target, accessors in enumerate([theirs["attributes"], *theirs.get("targets", [])], start=NO_TARGET):
            for name, accessor in accessors.items():
                rows = self.glb.rows(accessor)
                unmoved = None if target == NO_TARGET else ([ZERO] * len(rows), EXACT)
                values, precision = ours.pop((target, name), unmoved) or ([], EXACT)
                close_rows(f"{name} (target {target}) of vertex", values, rows, precision)
        same("attributes left over", list(ours), [])

    def rest_channel(self, node: Json, path: str, sampler: Json) -> None:
        same(f"keys of a {path} that has no track", 1, len(self.glb.numbers(sampler["input"])))
        rest = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
        if path in rest:
            held = self.glb.rows(sampler["output"])
            close_rows(f"{path} at rest", [node.get(path, rest[path])], held, FLOAT_PRECISION)

    def clip(self, clip: Clip, theirs: Json) -> None:
        samplers = {node_and_path(channel["target"]): theirs["samplers"][channel["sampler"]]
                    for channel in theirs["channels"]}
        if clip.tracks:  # A clip without any gets a placeholder, since glTF needs one.
            for node, path in set(samplers) - {(track.node, PATHS[track.property]) for track in clip.tracks}:
                self.rest_channel(self.glb["nodes"][node], path, samplers[node, path])
        for track in clip.tracks:
            sampler = samplers[track.node, PATHS[track.property]]
            what = f"{PATHS[track.property]} of node {track.node}"
            same(what, "LINEAR" if track.timeline.linear else "STEP", sampler.get("interpolation", "LINEAR"))
            compare_keys(what, track, self.glb.numbers(sampler["input"]), self.glb.numbers(sampler["output"]))

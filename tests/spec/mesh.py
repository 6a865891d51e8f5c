"""A mesh item: formats/spec/mesh.md."""
import struct
from dataclasses import dataclass, field, replace
from itertools import accumulate

from tests.spec.arithmetic import ZERO, Vector, require, single, unzigzag, wrap
from tests.spec.attributes import Attribute, read_attributes
from tests.spec.container import Block
from tests.spec.fast.surface import read_fast_surface
from tests.spec.fast.symbols import Symbols
from tests.spec.layer import CUSTOM, FLOAT
from tests.spec.placements import read_placements
from tests.spec.subdivision import read_subdivision
from tests.spec.surface import Surface, read_surface, split_faces
from tests.spec.tiny.values import read_values
from tests.spec.tiny.walk import read_tiny_surface

STREAM, LIST_FACES, LOW_BYTES, HIGH_PARTS, CODE = 8, 10, 11, 14, 22


@dataclass
class Geometry:
    positions: list[Vector]
    attributes: list[Attribute]
    faces: list[list[int]]


@dataclass
class Primitive:
    material: int
    group: str = ""
    extras: str = ""


@dataclass
class Mesh:
    primitives: list[Primitive]
    geometries: list[Geometry] = field(default_factory=list)  # One for each primitive.
    origin: Vector = ZERO


def read_count(block: Block, stage: str) -> int:
    return block.number(STREAM) + 1 if block.uses(stage) else 1


def read_list(block: Block) -> Surface:
    vertex_count, face_count, face_size = (block.number(STREAM) for _ in range(3))
    sizes = [face_size or block.number(LIST_FACES) for _ in range(face_count)]
    corners = range(sum(sizes))
    vertices = iter(corners) if block.flag(STREAM) else accumulate(block.signed(LIST_FACES) for _ in corners)
    surface = Surface()
    for size in sizes:
        surface.add_face([next(vertices) for _ in range(size)])
    point = [0, 0, 0]
    for _ in range(vertex_count):
        point = [wrap(point[axis] + unzigzag(block.byte(LOW_BYTES + axis) + 256 * block.number(HIGH_PARTS + axis)))
                 for axis in range(3)]
        surface.points.append(point)
    return surface


def share_out(whole: Geometry, size: int) -> list[Geometry]:
    """Gives each of a batch's primitives its own vertices and faces."""
    marks = [attribute for attribute in whole.attributes
             if (layer := attribute.layer).semantic == CUSTOM and not layer.name and layer.width == 1
             and layer.type != FLOAT][-1]
    shares = []
    for primitive in range(size):
        vertices = [vertex for vertex, (mark,) in enumerate(marks.values) if mark == primitive]
        renumbered = {vertex: index for index, vertex in enumerate(vertices)}
        shares.append(Geometry([whole.positions[vertex] for vertex in vertices],
                               [Attribute(attribute.layer, [attribute.values[vertex] for vertex in vertices])
                                for attribute in whole.attributes if attribute is not marks],
                               [[renumbered[vertex] for vertex in face] for face in whole.faces
                                if face[0] in renumbered]))
    return shares


def read_batch(block: Block, cell: float, anchor: Vector) -> list[Geometry]:
    size = read_count(block, "shared-surfaces")
    if block.uses("fast-meshes"):
        block.symbols = Symbols(block.stream(CODE).take(block.number(CODE)))
    is_list = block.uses("lists") and block.flag(STREAM)
    surface = Surface()
    for _ in range(1 if is_list else read_count(block, "parts")):
        step = read_count(block, "parts")
        if is_list:
            surface.append(read_list(block), step)
        elif block.uses("tiny-meshes"):
            surface.append(read_tiny_surface(block), step)
        else:
            surface.append(read_fast_surface(block.symbols) if block.symbols else read_surface(block), step)
    fraction_bits = read_placements(block, surface) if block.uses("instances") and not is_list else 0
    if block.uses("subdivision") and not is_list:
        surface, finer_bits = read_subdivision(block, surface)
        fraction_bits += finer_bits

    unit = cell / 2**fraction_bits
    is_tiny = block.uses("tiny-meshes")
    vertices = read_values(block, surface, is_list) if is_tiny else read_attributes(block, surface, single(unit))
    require(block.symbols is None or block.symbols.is_spent(), "a batch spends its code")
    whole = Geometry([[single(point[axis] * unit + anchor[axis] * cell) for axis in range(3)]
                      for point in vertices.points], vertices.attributes, split_faces(surface, vertices.of_corner))
    return share_out(whole, size) if size > 1 else [whole]


def read_primitives(block: Block) -> list[Primitive]:
    primitives = []
    material = -1
    for _ in range(read_count(block, "primitives")):
        material += block.signed(STREAM) if block.uses("primitives") else 0
        primitives.append(Primitive(material))
    if block.uses("groups") and block.flag(STREAM):
        for primitive in primitives:
            primitive.group, primitive.extras = block.text("names"), block.text("extras")
    return primitives


def read_double(block: Block) -> float:
    return float(struct.unpack(">d", struct.pack(">II", block.number(STREAM), block.number(STREAM)))[0])


def read_mesh(block: Block, earlier: list[Mesh]) -> Mesh:
    """`earlier` has the meshes that came before in this block."""
    mesh = Mesh(read_primitives(block))
    distance = block.number(STREAM) if block.uses("repeats") else 0
    if distance:
        return replace(earlier[-distance], primitives=mesh.primitives)
    cell = block.number(STREAM) * 2.0**(block.signed(STREAM) - 16)
    anchor = [block.signed(STREAM) + block.number(STREAM) / 64 if block.uses("anchors") else 0 for _ in range(3)]
    if block.uses("far-meshes") and block.flag(STREAM):
        mesh.origin = [read_double(block) for _ in range(3)]
    while len(mesh.geometries) < len(mesh.primitives):
        mesh.geometries += read_batch(block, cell, anchor)
    require(len(mesh.geometries) == len(mesh.primitives), "the batches cover the primitives")
    return mesh

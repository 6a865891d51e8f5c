"""The second half of a symmetric surface: formats/spec/fast-surface.md, "Mirror images"."""
from tests.spec.arithmetic import require, wrap
from tests.spec.fast.integers import Point, plus
from tests.spec.fast.symbols import Symbols
from tests.spec.surface import SWAPPED, Surface, turned_over


def read_corrections(symbols: Symbols, points: list[Point], vertex: int) -> None:
    while gap := symbols.number("correction"):
        vertex += gap
        points[vertex - 1] = plus(points[vertex - 1], [symbols.signed("correction", 1) for _ in range(3)])


def read_mirror_image(symbols: Symbols, surface: Surface) -> None:
    axis, total, first_face = symbols.raw(2), symbols.signed("correction"), symbols.number("correction")
    require(axis < 3, "a mirror has one of three axes")
    half, vertex_count = surface.faces[first_face:], len(surface.points)

    def reflected(vertex: int) -> Point:
        return [wrap(total - value) if i == axis else value for i, value in enumerate(surface.points[vertex])]

    welded: set[int] = set()
    new_vertex: dict[int, int] = {}
    for corner in (corner for face in half for corner in face.corners if surface.twin[corner] is None):
        ends = surface.vertex[corner], surface.vertex[surface.next[corner]]
        if symbols.bit("welded", all(reflected(end) == surface.points[end] for end in ends)):
            welded.add(corner)
            new_vertex.update(zip(ends, ends))

    new_edge: dict[int, int] = {}
    is_flipped = False
    for face in half:
        corners, edges = turned_over(face.corners)
        for vertex in (surface.vertex[corner] for corner in corners):
            if vertex not in new_vertex:
                new_vertex[vertex] = len(surface.points)
                surface.points.append(reflected(vertex))
        if face.diagonal:
            is_flipped = symbols.bit("flipped", is_flipped)
        added = surface.add_face([new_vertex[surface.vertex[corner]] for corner in corners],
                                 face.diagonal if is_flipped else SWAPPED[face.diagonal])
        surface.match[added[0]:] = corners
        new_edge.update(zip(edges, added))
    for edge, new in new_edge.items():
        if edge in welded:
            surface.twin[edge], surface.twin[new] = new, edge
        elif (twin := surface.twin[edge]) is not None:
            surface.twin[new] = new_edge[twin]
    read_corrections(symbols, surface.points, vertex_count)

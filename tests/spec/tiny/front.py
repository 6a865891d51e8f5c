"""Points, edges and twins: formats/spec/tiny.md, "Points and edges"."""
from dataclasses import dataclass, field

from tests.spec.surface import Surface

Place = tuple[int, ...]
ORIGIN: Place = (0, 0, 0, 0)


@dataclass(eq=False)
class Point:
    place: Place = ORIGIN
    number: int = 0
    before: Place = ORIGIN
    after: Place = ORIGIN
    open_edges: list[int] = field(default_factory=list)  # Latest first.


class Front:
    def __init__(self) -> None:
        self.surface = Surface()
        self.point_at: dict[Place, Point] = {}
        self.starts: list[Point] = []  # For each edge.
        self.face_of: list[int] = []
        self.passed: set[int] = set()
        self.gate: int | None = None
        self.last = self.behind = Point()
        self.corners: list[Point] = []  # Of the new face, so far.

    def end(self, edge: int) -> Point:
        return self.starts[self.surface.next[edge]]

    def around(self, edge: int, steps: int) -> Place:
        corners = self.surface.faces[self.face_of[edge]].corners
        return self.starts[corners[(edge - corners.start + steps) % len(corners)]].place

    def next_gate(self, edge: int) -> int:
        """The first from there on that has no twin and has not been passed; else the number of edges."""
        while edge < len(self.starts) and (self.surface.twin[edge] is not None or edge in self.passed):
            edge += 1
        return edge

    def first(self) -> Point:
        return self.corners[0] if self.corners else self.last

    def weld(self, place: Place) -> Point:
        if place not in self.point_at:
            self.point_at[place] = Point(place, len(self.surface.points))
            self.surface.points.append(list(place[:3]))
        return self.point_at[place]

    def close_face(self, diagonal: int) -> range:
        edges = self.surface.add_face([point.number for point in self.corners], diagonal)
        self.starts += self.corners
        self.face_of += [len(self.surface.faces) - 1] * len(edges)
        for edge in edges:
            start, end = self.starts[edge], self.end(edge)
            twin = next((other for other in end.open_edges[:16] if self.end(other) is start), None)
            if twin is None:
                start.open_edges.insert(0, edge)
                start.after, end.before = end.place, start.place
            else:
                end.open_edges.remove(twin)
                self.surface.twin[edge], self.surface.twin[twin] = twin, edge
        return edges

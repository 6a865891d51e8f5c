"""The faces of a smooth surface, and the stencils of its vertices: formats/spec/fast-surface.md, "Smooth surfaces"."""
from collections import Counter
from dataclasses import dataclass, replace

from tests.spec.fast.front import BORDER, BORDER_STEP, Fresh, Front
from tests.spec.fast.header import Header
from tests.spec.surface import Face

TRIANGLE, QUAD, OPENING, CLOSING, FIRST = 0, 8, 9, 10, 11  # A kind is its first row of weights.
FRESH_TRIANGLE, AHEAD_TRIANGLE, USUAL_QUAD, RUN = 0, 1, 3, 11
START_CLASSES = [3, 3, 0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3]
NEXT_CLASSES = [2, 2, 0, 0, 0, 0, 0, 1, 1, 2, 2, 2, 2, 2, 2, 2]


@dataclass
class Stencil:
    kind: int
    base: int
    neighbours: list[int]
    # Before the vertex's face:
    base_angle: int = 0
    first_neighbour_angle: int = 0


def stencil_within_face(stencil: Stencil, vertex: list[int], corners: range, fresh: Fresh) -> Stencil:
    neighbours = list(stencil.neighbours)
    neighbours[0] = vertex[fresh.low - 2]
    if fresh.low > corners[2]:
        neighbours[1] = neighbours[0]
    if fresh.low == fresh.high:
        neighbours[2] = fresh.head.vertex
    return Stencil(CLOSING if fresh.low == fresh.high else OPENING, vertex[fresh.low - 1], neighbours)


class SmoothFaces:
    def __init__(self, front: Front, header: Header) -> None:
        self.front = front
        self.symbols = front.symbols
        self.header = header
        self.angles: Counter[int] = Counter()
        self.stencils: list[Stencil] = []
        self.last_step = self.last_diagonal = 0

    def gate_context(self) -> int:
        start, ahead = self.front.gate, self.front.gate.after
        a, b, c = (self.angles[node.vertex] % 16 for node in (start, ahead, ahead.after))
        return b // 2 + 8 * (ahead.state == BORDER) + 16 * START_CLASSES[a] + 64 * NEXT_CLASSES[c]

    def step(self) -> None:
        if self.front.starts_component:
            for vertex in self.front.gate.after.vertex, self.front.gate.vertex:
                self.stencils.append(Stencil(FIRST, max(vertex - 1, 0), [max(vertex - 1, 0)] * 8))
        context = self.gate_context()
        if self.header.prefers_quads and self.symbols.bit("usual_quad", context):
            step = USUAL_QUAD
        else:
            step = self.symbols.symbol("smooth_step", context % 16 + 16 * (self.last_step == RUN))
        if step == BORDER_STEP:
            self.front.gate.state = BORDER
        elif step == RUN:
            self.read_run()
        else:
            self.add_face(step)
        self.last_step = step

    def read_run(self) -> None:
        for _ in range(self.symbols.number("run_length", self.last_step == BORDER_STEP) + 1):
            context = self.gate_context()
            if self.symbols.bit("fresh_triangle", context, is_quick=True):
                self.add_face(FRESH_TRIANGLE, may_close=False)
            elif self.symbols.bit("notch", context, is_quick=True):
                gate, self.front.gate = self.front.gate, self.front.gate.after
                self.add_face(AHEAD_TRIANGLE, may_close=False)
                self.front.gate = gate
            else:
                self.add_face(AHEAD_TRIANGLE, may_close=False)

    def gate_stencil(self, degree: int) -> Stencil:
        vertex = self.front.surface.vertex
        start = self.front.gate
        ahead, back = start.after, start.before
        after = ahead.after
        neighbours = [ahead.vertex, vertex[start.previous], after.vertex, vertex[ahead.opposite]]
        if degree == 3:
            neighbours += [back.vertex, vertex[back.previous], after.after.vertex, vertex[after.opposite]]
        else:
            neighbours += [self.stencils[ahead.vertex].neighbours[0], vertex[start.opposite], after.after.vertex,
                           vertex[ahead.previous]]
        return Stencil(TRIANGLE if degree == 3 else QUAD, start.vertex, neighbours,
                       self.angles[start.vertex], self.angles[ahead.vertex])

    def add_face(self, step: int, may_close: bool = True) -> None:
        surface = self.front.surface
        corners = self.front.begin_face(step)
        stencil = self.gate_stencil(len(corners))
        for fresh in self.front.link_face(step, corners, may_close):
            if self.front.starts_component and fresh.low == corners[2]:
                self.stencils.append(replace(stencil, kind=FIRST))
            elif fresh.low == corners[2] == fresh.high:
                self.stencils.append(stencil)
            else:
                self.stencils.append(stencil_within_face(stencil, surface.vertex, corners, fresh))
        for corner in corners:
            self.angles[surface.vertex[corner]] += 2 if len(corners) == 3 else 3
        if self.header.has_diagonals and len(corners) == 4:
            self.last_diagonal = min(self.symbols.symbol("diagonal", self.last_diagonal + 3 * (step != USUAL_QUAD)), 2)
            surface.faces[-1] = Face(corners, self.last_diagonal)

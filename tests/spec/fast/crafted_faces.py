"""The faces and points of a crafted surface: formats/spec/fast-surface.md, "Steps"."""
from tests.spec.arithmetic import require, wrap
from tests.spec.fast.copies import CLOSE, DOUBTED, NAMED, SAME, SURE, Copy, Source, diagonal_from
from tests.spec.fast.front import BORDER, BORDER_STEP, OPEN, Fresh, Front, Node
from tests.spec.fast.header import Header
from tests.spec.fast.integers import Point, dot, rough
from tests.spec.fast.literals import CLOSING, FIRST, IN_TRIANGLE, OPENING, SECOND, read_literal
from tests.spec.fast.motions import Slot, name_slot
from tests.spec.fast.symbols import Symbols
from tests.spec.surface import SWAPPED, Face

EXACT, INEXACT, UNLIKE = 0, 2, 4
NAMING_STEP = 11


def square(way: Point) -> int:
    return dot(way, way) % 2**32


def read_verdict(symbols: Symbols, copy: Copy, context: int) -> int:
    return EXACT if symbols.bit("exact", context) else min(symbols.symbol("verdict", copy.source.trust - 1), UNLIKE)


def trust_after(trust: int, verdict: int) -> int:
    if verdict == UNLIKE:
        return DOUBTED if trust > DOUBTED else 0
    return CLOSE if verdict >= INEXACT else SURE if trust in (SAME, SURE) else SAME


class CraftedFaces:
    def __init__(self, front: Front, header: Header) -> None:
        self.front = front
        self.symbols = front.symbols
        self.surface = front.surface
        self.header = header
        self.face_of: list[Face] = []  # For each corner.
        self.trails: dict[int, Source] = {}  # Of the edges whose trust is not 0. Here `edge` is the image.
        self.borders: set[int] = set()
        self.ranked: list[Slot] = []
        self.first_point = [0, 0, 0]
        self.last_misses = 0

    def copy_of(self, source: Source) -> Copy:
        return Copy(source, self.face_of[source.edge], self.front, self.header.shift)

    def source_across(self, trail: Source | None) -> Source | None:
        if trail is None or (twin := self.surface.twin[trail.edge]) is None or len(self.face_of[twin].corners) > 4:
            return None
        return trail._replace(edge=twin)

    def inherit(self) -> tuple[Copy | None, int]:
        """A copy and its context, or only the context of a border, or neither and 0."""
        ahead = self.front.gate.after
        own, other = self.trails.get(self.front.gate.edge), self.trails.get(ahead.edge)
        source = self.source_across(own)
        is_border = own is not None and source is None and own.edge in self.borders
        if other and other.trust == DOUBTED:
            other = None
        is_weak = not own or own.trust == DOUBTED or not (source or is_border)
        if is_weak and ahead.state == OPEN and (beside := self.source_across(other)):
            copy = self.copy_of(beside._replace(edge=self.copy_of(beside).edge_images[1]))
            if copy.fits():
                return copy, 3 * beside.trust - 1
        if own and is_border:
            return None, 12 + (own.trust > DOUBTED)
        if source:
            return self.copy_of(source), 3 * source.trust - 3 + (other is not None and other.slot is source.slot)
        return None, 0

    def bend(self, middle: Node, a: Node, b: Node) -> int:
        points = self.surface.points
        u, v = (rough(points[middle.vertex], points[end.vertex], self.header.shift) for end in (a, b))
        along, lengths = wrap(dot(u, v)), square(u) * square(v)
        if along > 0:
            return 1 if along * along < lengths // 16 else 0
        return 2 if along * along > lengths // 4 else 1

    def step_context(self) -> int:
        if self.front.starts_component:
            return 33 if self.face_of else 32
        start = self.front.gate
        ahead, back = start.after, start.before
        x = 3 if ahead.state != OPEN else 2 if ahead.previous == start.edge else self.bend(ahead, start, ahead.after)
        y = 3 if back.state != OPEN else 2 if start.previous == back.edge else self.bend(start, ahead, back)
        return 8 * x + 2 * y + (start.previous == start.opposite)

    def read_named_copy(self) -> Copy:
        edge = len(self.face_of) - 1 - self.symbols.number("distance", self.front.starts_component)
        require(edge >= 0 and len(self.face_of[edge].corners) <= 4, "a source is an edge of a triangle or a quad")
        rank = self.symbols.number("motion", self.front.starts_component)
        return self.copy_of(Source(edge, name_slot(self.symbols, self.ranked, rank), NAMED))

    def start_component(self) -> None:
        points = self.surface.points
        latest = points[-3] if self.face_of else [0, 0, 0]
        self.first_point = read_literal(self.symbols, self.header.shift, FIRST, self.first_point, latest, latest)
        points[-2:] = self.first_point, self.first_point

    def step(self) -> None:
        copy, verdict, step = None, UNLIKE, None
        if self.front.starts_component:
            self.start_component()
        else:
            copy, context = self.inherit()
            if copy:
                verdict = read_verdict(self.symbols, copy, context)
                step = None if verdict == UNLIKE else copy.step()
            elif context and self.symbols.bit("exact", context):
                step = BORDER_STEP
        if step is None:
            step = self.symbols.symbol("crafted_step", self.step_context())
        if step == NAMING_STEP:
            copy = self.read_named_copy()
            verdict, step = read_verdict(self.symbols, copy, 14), copy.step()
        if step == BORDER_STEP:
            self.front.gate.state = BORDER
            self.borders.add(self.front.gate.edge)
        else:
            self.add_face(step, copy, verdict)

    def add_face(self, step: int, copy: Copy | None, verdict: int) -> None:
        surface = self.surface
        corners = self.front.begin_face(step)
        behind = corners[1] if self.front.starts_component else self.front.gate.previous
        if copy and len(copy.images) != len(corners):
            copy = None

        def place(fresh: Fresh) -> None:
            copied = copy.points[fresh.low - corners[0]] if copy else None
            if copied is None or verdict == UNLIKE:
                point = self.read_corner(corners, fresh, behind, copied)
            else:
                point = self.read_misses(copied, surface.point_at(fresh.low - 1)) if verdict >= INEXACT else copied
            surface.points[surface.vertex[fresh.low]] = point

        if self.front.starts_component:
            place(Fresh(corners[1], corners[-1], self.front.gate.after))
        for fresh in self.front.link_face(step, corners):
            place(fresh)

        if copy and verdict != UNLIKE:
            surface.faces[-1] = Face(corners, SWAPPED[copy.diagonal] if verdict % 2 else copy.diagonal)
        elif self.header.has_diagonals and len(corners) == 4:
            surface.faces[-1] = Face(corners, self.read_diagonal(corners))
        self.face_of += [surface.faces[-1]] * len(corners)

        if copy and (trust := trust_after(copy.source.trust, verdict)):
            for corner, image, edge_image in zip(corners, copy.images, copy.edge_images):
                self.trails[corner] = Source(edge_image, copy.source.slot, trust)
                surface.match[corner] = image if trust > DOUBTED else None

    def read_corner(self, corners: range, fresh: Fresh, behind: int, copied: Point | None) -> Point:
        if fresh.low == corners[1]:
            kind, across = SECOND, corners[0]
        elif len(corners) == 3:
            kind, across = IN_TRIANGLE, behind
        elif fresh.low < fresh.high:
            kind, across = OPENING, behind if fresh.low == corners[2] else fresh.low - 2
        else:
            kind, across = CLOSING, fresh.low - 2
        return read_literal(self.symbols, self.header.shift, kind, self.surface.point_at(fresh.low - 1),
                            self.surface.points[fresh.head.vertex], self.surface.point_at(across), copied)

    def read_misses(self, copied: Point, before: Point) -> Point:
        flat = sum(1 << axis for axis in range(3) if copied[axis] == before[axis])
        missed_several = self.last_misses & self.last_misses - 1 & 7 != 0
        misses = self.last_misses = self.symbols.symbol("missed_axes", 2 * flat + missed_several)
        point = list(copied)
        for axis in range(3):
            if misses >> axis & 1:
                miss = self.symbols.signed("wide_miss") if misses >= 8 else 1 - 2 * self.symbols.raw(1)
                point[axis] = wrap(point[axis] + miss)
        return point

    def read_diagonal(self, corners: range) -> int:
        points = [self.surface.point_at(corner) for corner in corners]
        a, b = (square(rough(points[i], points[i + 2], self.header.shift)) for i in range(2))
        shorter = 0 if abs(a - b) <= a // 64 else 2 if a < b else 1
        twin = self.surface.twin[corners[0]]
        beside = 0 if twin is None or self.front.starts_component else diagonal_from(self.face_of[twin], twin)
        return min(self.symbols.symbol("diagonal", 3 * shorter + beside), 2)

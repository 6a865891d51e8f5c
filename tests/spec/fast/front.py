"""The loops of open edges, and how a face joins them: formats/spec/fast-surface.md, "The front"."""
from collections.abc import Iterator
from typing import NamedTuple

from tests.spec.arithmetic import require
from tests.spec.fast.integers import octave
from tests.spec.fast.symbols import Symbols
from tests.spec.surface import AHEAD, BACK, FAR, FRESH, Surface

OPEN, BORDER, GLUED = range(3)
LINKS_OF_STEP = [[FRESH], [AHEAD], [BACK], [AHEAD, FRESH], [FRESH, FRESH], [BACK, FRESH], [AHEAD, AHEAD],
                 [AHEAD, BACK], [BACK, BACK]]
OTHER_STEP, BORDER_STEP = 9, 10


class Node:
    def __init__(self, vertex: int, corner: int) -> None:
        self.vertex = vertex
        self.after = self.before = self
        self.edge = self.previous = self.opposite = corner
        self.state = OPEN


class Fresh(NamedTuple):
    """The moment at which the corner `low` has got a new vertex."""
    low: int
    high: int
    head: Node


def chain(a: Node, b: Node) -> None:
    a.after, b.before = b, a


class Front:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.surface = Surface()
        self.nodes: list[Node] = []
        self.lowest_open = 0
        self.gate = Node(0, 0)
        self.gate.state = GLUED
        self.starts_component = False
        self.far_links = 0

    def add_node(self, vertex: int) -> Node:
        self.nodes.append(Node(vertex, len(self.surface.vertex)))
        return self.nodes[-1]

    def add_vertex(self) -> int:
        self.surface.points.append([0, 0, 0])
        return len(self.surface.points) - 1

    def find_gate(self) -> None:
        self.starts_component = False
        if self.gate.state == OPEN:
            return
        if self.gate.state == BORDER and self.gate.after.state == OPEN:
            self.gate = self.gate.after
            return
        while self.lowest_open < len(self.nodes) and self.nodes[self.lowest_open].state != OPEN:
            self.lowest_open += 1
        if self.lowest_open < len(self.nodes):
            lowest = self.nodes[self.lowest_open]
            self.gate = lowest.before if lowest.before.state == OPEN else lowest
            return
        first, self.gate = self.add_node(self.add_vertex()), self.add_node(self.add_vertex())
        chain(first, self.gate)
        chain(self.gate, first)
        self.starts_component = True

    def open(self, node: Node, corner: int) -> None:
        node.state, node.edge = OPEN, corner
        node.previous, node.opposite = self.surface.previous[corner], self.surface.next[self.surface.next[corner]]

    def glue(self, corner: int, node: Node) -> None:
        self.surface.twin[corner], self.surface.twin[node.edge] = node.edge, corner

    def read_target(self, tail: Node, head: Node) -> Node:
        self.far_links += 1
        walk = self.symbols.signed("far_link")
        require(abs(walk) <= 255, "a walk along the front is short")
        if walk == 0:
            return self.nodes[self.symbols.many_raw(octave(len(self.nodes)) + 1)]
        target = head if walk > 0 else tail
        for _ in range(abs(walk)):
            target = target.after if walk > 0 else target.before
        return target

    def begin_face(self, step: int) -> range:
        """Adds the face's corners, of which the first two have their vertices."""
        require(step <= OTHER_STEP, "a step is one of the table")
        links = self.symbols.number("degree") + 1 if step == OTHER_STEP else len(LINKS_OF_STEP[step])
        return self.surface.add_face([self.gate.after.vertex, self.gate.vertex] + [0] * links)

    def link_face(self, step: int, corners: range, may_close: bool = True) -> Iterator[Fresh]:
        """Pauses at each new vertex, since its point may stand between two links."""
        vertex = self.surface.vertex
        low, high = corners[2], corners[-1]
        tail, head = self.gate, self.gate.after
        if self.starts_component:
            self.open(head, corners[0])
        else:
            self.glue(corners[0], tail)

        for index in range(len(corners) - 2):
            if step == OTHER_STEP:
                link = self.symbols.symbol("link", 0 if len(corners) == 3 else 1 if low == high else 2)
            else:
                link = LINKS_OF_STEP[step][index]
            if link == AHEAD:
                self.glue(high, head)
                head.state, head = GLUED, head.after
                vertex[high] = head.vertex
                high -= 1
                continue
            if link == BACK:
                tail.state, tail = GLUED, tail.before
                self.glue(low - 1, tail)
            else:
                require(link in (FRESH, FAR), "a link is at most 3")
                self.open(tail, low - 1)
                if link == FRESH:
                    before, node = tail, self.add_node(self.add_vertex())
                else:
                    target = self.read_target(tail, head)
                    before, node = target.before, self.add_node(target.vertex)
                    chain(tail, target)
                chain(before, node)
                tail = node
            vertex[low] = tail.vertex
            if link == FRESH:
                yield Fresh(low, high, head)
            low += 1

        if may_close and tail.before is head and self.symbols.bit("closes"):
            self.glue(high, head)
            tail.state = head.state = GLUED
        else:
            self.open(tail, high)
            chain(tail, head)
        self.gate = tail

"""The walk's answers under `modelled-meshes`: formats/spec/tiny-model.md."""
import re
from functools import cache
from pathlib import Path

from tests.spec.arithmetic import unzigzag, wrap
from tests.spec.container import Block
from tests.spec.tiny.chooser import Chooser
from tests.spec.tiny.front import ORIGIN, Front, Place
from tests.spec.tiny.matches import AXES, Matches, bits, square

OUTLINE = 15
BEHIND_LAST, BEHIND_FIRST, FIRST, SECOND = range(4)
LAST, AHEAD, BACK, BEST, PARALLELOGRAM = range(6, 11)
SITUATION, LANES, SURFACE, RANK, RANK_BITS, LEAST_MISS, ALL_VOTES, EXACT_VOTES, EXACT_SHARE, NEAR_SHARE = range(1, 11)


@cache
def questions() -> dict[str, tuple[int, list[list[int]]]]:
    """The number and the contexts of each, from the table in the specification."""
    page = (Path(__file__).resolve().parents[3] / "formats/spec/tiny-model.md").read_text().split("## Contexts")[1]
    return {name: (int(number), [[int(fact) for fact in context.split()] for context in contexts.split(",")])
            for name, number, contexts in re.findall(r"\| (\w+) \| (\d+) \| ([\d ,]+) \|", page)}


def toward_zero(dividend: int, divisor: int) -> int:
    return abs(dividend) // divisor * (-1 if dividend < 0 else 1)


def guessed_places(anchors: list[Place], leaves_gate: bool) -> list[Place]:
    """The parallelogram, onward, the two trapezoids, and above."""
    a = anchors[LAST]
    b, c, d = (anchors[i] for i in ((FIRST, BACK, BEHIND_FIRST) if leaves_gate else (SECOND, FIRST, FIRST)))
    u, v, w = ([x - y for x, y in zip(place, b)] for place in (a, c, d))
    twice_dot = square(a, b) + square(c, b) - square(a, c)

    def over(value: int, end: Place) -> int:
        return toward_zero(wrap(value), square(end, b) % 2**30 + 1)

    def slid(side: list[int], end: Place) -> list[int]:
        halves = [over(2 * twice_dot * value, end) for value in side]
        return [x + y - (wrap(half + 1) >> 1) for x, y, half in zip(a, v, halves)]

    near, far = (SECOND, BEHIND_LAST) if leaves_gate else (FIRST, BEHIND_FIRST)
    normal = [u[(i + 1) % 3] * w[(i + 2) % 3] - u[(i + 2) % 3] * w[(i + 1) % 3] for i in range(4)]
    places = [[x + y for x, y in zip(a, v)], [2 * x - y for x, y in zip(anchors[near], anchors[far])],
              slid(u, a), slid(v, c), [x + over(32 * y, a) for x, y in zip(a, normal)]]
    return [tuple(map(wrap, place)) for place in places]


class ModelSource:
    def __init__(self, block: Block, front: Front) -> None:
        block.learning = block.learning or (Chooser(block, block.number(OUTLINE)), Matches(), [0] * (NEAR_SHARE + 1))
        self.chooser: Chooser = block.learning[0]
        self.matches: Matches = block.learning[1]
        self.plain: list[int] = block.learning[2]
        self.plain[SURFACE] += 1
        self.block, self.front = block, front
        self.trailed = self.face_size = 0
        self.anchors: list[Place] = []
        self.answer = ORIGIN
        self.offered: list[Place] = []

    def size(self) -> int:
        for edge in range(self.trailed, len(self.front.starts)):
            if (twin := self.front.surface.twin[edge]) is not None and twin < edge:
                self.matches.add_trails(self.front, edge, twin)
        self.trailed, self.face_size = len(self.front.starts), 0
        self.survey()
        self.face_size = self.spell("size", 3, 4, 8)
        return self.face_size

    def corner(self) -> Place:
        self.survey(searches=len(self.front.corners) != 2 or self.front.gate is None)
        self.offer_links()
        if self.choose():
            return self.answer
        for lane, base in enumerate(self.anchors[LAST]):
            offsets = [wrap(anchor[lane] - base) for anchor in self.anchors[:12]]
            ranks = min(max(2 * offset if offset >= 0 else -2 * offset - 1 for offset in offsets), 100)
            self.spell("sheet" if lane == 3 else "coordinate", lane, base, ranks + (1 if lane == 3 else 8))
            for match in self.matches.found:
                match.miss += bits(square(self.answer, match.next, 1 << lane))
        return self.answer

    def diagonal(self) -> int:
        self.face_size = 4
        self.survey()
        return self.spell("diagonal", 3, 1, 3)

    def survey(self, searches: bool = True) -> None:
        front, known = self.front, len(self.front.corners)
        self.answer = last = front.last.place
        behind = [last] * 2 if front.gate is None else [front.around(front.gate, steps) for steps in (-1, 2)]
        self.anchors = [*(behind + [point.place for point in front.corners] + [last] * 4)[:6],
                        last, front.last.before, front.first().after, ORIGIN]
        self.anchors += [*guessed_places(self.anchors, known == 2), ORIGIN]
        end = 2 + min(known, 4)
        self.plain[SITUATION] = 4 * end + 2 * (known + 1 == self.face_size) + (front.gate is None)
        if searches:
            self.matches.find(self.anchors[:6], range(2 * (front.gate is None), end), self.anchors[PARALLELOGRAM])
        self.anchors[BEST] = self.matches.best

    def offer_links(self) -> None:
        front, last = self.front, self.anchors[LAST]
        self.plain[LANES] = AXES
        for rank, anchor in enumerate((AHEAD, BACK, BEST)):
            self.offer("link", self.anchors[anchor], rank)
        radius = 2**32 if front.gate is None else (4 * square(last, self.anchors[BEHIND_FIRST]) + 200) % 2**32
        for edge in range(len(front.starts))[:-2049:-1]:
            place = front.starts[edge].place
            if front.surface.twin[edge] is None and square(place, last) <= radius and len(self.offered) < 64:
                self.offer("link", place, 3 + (edge in front.passed) + 2 * (front.end(edge) is front.last))
        self.offer("link", self.anchors[PARALLELOGRAM], 0, is_other=True)

    def spell(self, question: str, lane: int, base: int, ranks: int) -> int:
        def place(offset: int) -> Place:
            return (*self.answer[:lane], wrap(base + offset), *self.answer[lane + 1:])

        self.plain[LANES], start = 1 << lane, 0
        while ranks <= 1024:
            for rank in range(start, ranks + 1):
                self.offer(question, place(unzigzag(rank)), rank, rank == ranks)
            if self.choose():
                return self.answer[lane]
            start, ranks = ranks, 3 * ranks
        self.answer = place(self.block.signed(OUTLINE))
        return self.answer[lane]

    def offer(self, question: str, place: Place, rank: int, is_other: bool = False) -> None:
        plain = self.plain
        votes = [(2**48 >> match.miss if match.miss < 48 else 0, bits(square(place, match.next, plain[LANES])))
                 for match in self.matches.found]
        every, near, exact = (sum(weights).bit_length() for weights in (
            [weight for weight, _ in votes], [weight >> miss for weight, miss in votes],
            [weight for weight, miss in votes if miss == 0]))
        plain[RANK:] = [rank, bits(rank), self.matches.least_miss // 3, every // 2, exact // 2,
                        every + 1 - exact if exact else 0, every - near]
        number, contexts = questions()[question]
        self.chooser.offer(contexts, 2 * number + is_other, lambda name: self.fact(place, name),
                           2 * plain[RANK_BITS] + plain[NEAR_SHARE])
        self.offered.append(place)

    def choose(self) -> bool:
        picked = self.chooser.pick()
        offered, self.offered = self.offered, []
        self.answer = offered[picked]
        return picked + 1 < len(offered)

    def fact(self, place: Place, name: int) -> int:
        if name < 16:
            return self.plain[name]
        asked, anchor, last = self.plain[LANES], self.anchors[name % 16], self.anchors[LAST]
        earlier = 0 if asked & 1 else asked - 1
        if name >= 240:
            own = square(place, last, asked | earlier)
            twice_dot = wrap(own + square(anchor, last, asked | earlier) - square(place, anchor, asked | earlier))
            size = bits(twice_dot**2 % 2**32 // (own * square(anchor, last) % 2**32 // 64 + 1))
            return -size if twice_dot < 0 else size
        lanes = (asked if name & 16 else 0) | (earlier if name & 32 else 0) if name & 48 else AXES
        distance = square(last if name & 128 else place, anchor, lanes)
        return bits(distance) if name & 64 else distance

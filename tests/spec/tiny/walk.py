"""A surface under `tiny-meshes`: formats/spec/tiny.md, "The walk" and "Answers as bytes"."""
from tests.spec.arithmetic import require, wrap
from tests.spec.container import Block
from tests.spec.surface import Surface
from tests.spec.tiny.front import Front, Place
from tests.spec.tiny.model import ModelSource

OUTLINE, SIZES, STEPS, OFFSETS, DIAGONALS = range(15, 20)


class ByteSource:
    def __init__(self, block: Block, front: Front) -> None:
        self.block = block
        self.front = front
        self.face_size = 0

    def size(self) -> int:
        self.face_size = self.block.number(SIZES)
        return self.face_size

    def diagonal(self) -> int:
        return self.block.number(DIAGONALS)

    def corner(self) -> Place:
        step = self.block.number(STEPS)
        first, last, corners = self.front.first(), self.front.last, self.front.corners
        guess = {1: last.before, 2: first.after}.get(step >> 4, last.place)
        if step >> 4 == 3:
            closes = len(corners) + 1 == self.face_size
            start, end = (self.front.behind.place, first.place) if closes else (first.place, first.after)
            guess = tuple(a + b - c for a, b, c in zip(guess, end, start))
        return tuple(wrap(value + (self.block.signed(OFFSETS) if step >> lane & 1 else 0))
                     for lane, value in enumerate(guess))


Source = ByteSource | ModelSource


def finish_face(block: Block, front: Front, source: Source) -> range:
    return front.close_face(source.diagonal() if len(front.corners) == 4 and block.uses("quads") else 0)


def copy_faces(block: Block, front: Front, source: Source, count: int) -> None:
    distance, reversal = block.number(OUTLINE), block.flag(OUTLINE)
    picks = [block.number(OUTLINE) for _ in range(4)]
    lanes = [(pick, block.signed(OUTLINE)) for pick in picks]
    for _ in range(count):
        require(0 < distance <= len(front.starts), "a copy has an original")
        first, *others = front.surface.faces[front.face_of[-distance]].corners
        require(first == len(front.starts) - distance, "a copy starts at a face's first corner")
        originals = [first, *(reversed(others) if reversal and block.uses("mirrors") else others)]
        places = [front.starts[corner].place for corner in originals]
        front.corners = [front.weld(tuple(wrap(shift + (-1 if pick & 4 else 1) * place[(pick ^ lane) % 4])
                                          for lane, (pick, shift) in enumerate(lanes))) for place in places]
        front.surface.match[finish_face(block, front, source).start:] = originals


def spell_face(block: Block, front: Front, source: Source) -> int | None:
    """Returns its second edge, unless the gate is a border."""
    front.corners = []
    if front.gate is not None:
        front.corners = [front.end(front.gate), front.starts[front.gate]]
        front.last, front.behind = front.corners[1], front.end(front.surface.next[front.gate])
    size = source.size()
    if size == 0 and front.gate is not None:
        return None
    require(size >= 3, "a face has at least three corners")
    while len(front.corners) < size:
        front.last, front.behind = front.weld(source.corner()), front.last
        front.corners.append(front.last)
    return finish_face(block, front, source)[1]


def read_tiny_surface(block: Block) -> Surface:
    front = Front()
    source: Source = ModelSource(block, front) if block.uses("modelled-meshes") else ByteSource(block, front)
    corner_count = block.number(OUTLINE)
    require(block.number(OUTLINE) > 0, "the hash table has a size")
    cursor = oldest = 0
    while len(front.starts) < corner_count:
        cursor, oldest = front.next_gate(cursor), front.next_gate(oldest)
        if cursor == len(front.starts):
            cursor = oldest
        front.gate = cursor if cursor < len(front.starts) else None
        if front.gate is not None:
            front.passed.add(front.gate)
        elif block.uses("patches") and (count := block.number(OUTLINE)):
            copy_faces(block, front, source, count)
            continue
        cursor = spell_face(block, front, source) or cursor
    require(len(front.starts) == corner_count, "the faces have as many corners as the header says")
    return front.surface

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

    def size(self) -> int:
        return self.block.number(SIZES)

    def diagonal(self) -> int:
        return self.block.number(DIAGONALS)

    def corner(self) -> Place:
        step = self.block.number(STEPS)
        first, last, corners = self.front.first(), self.front.last, self.front.corners
        guess = {1: last.before, 2: first.after}.get(step >> 4, last.place)
        if step >> 4 == 3:
            start, end = (first.place, first.after) if len(corners) <= 2 else (corners[1].place, first.place)
            guess = tuple(a + b - c for a, b, c in zip(guess, end, start))
        return tuple(wrap(value + (self.block.signed(OFFSETS) if step >> lane & 1 else 0))
                     for lane, value in enumerate(guess))


Source = ByteSource | ModelSource


def finish_face(block: Block, front: Front, source: Source) -> range:
    return front.close_face(source.diagonal() if len(front.corners) == 4 and block.uses("quads") else 0)


def copy_faces(block: Block, front: Front, source: Source, count: int) -> None:
    distance = block.number(OUTLINE)
    reverses = block.uses("mirrors") and block.flag(OUTLINE)
    lanes = [(block.number(OUTLINE), block.signed(OUTLINE)) for _ in range(4)]
    for _ in range(count):
        originals = front.surface.faces[-distance].corners[::-1 if reverses else 1]
        places = [front.starts[corner].place for corner in originals]
        front.corners = [front.weld(tuple(wrap(shift + (-1 if pick & 4 else 1) * place[(pick ^ lane) % 4])
                                          for lane, (pick, shift) in enumerate(lanes))) for place in places]
        front.surface.match[finish_face(block, front, source).start:] = originals


def spell_face(block: Block, front: Front, source: Source) -> int | None:
    """Returns its second edge, unless the gate is a border."""
    front.corners = [] if front.gate is None else [front.end(front.gate), front.starts[front.gate]]
    front.last = front.corners[1] if front.corners else front.last
    size = source.size()
    if size == 0 and front.gate is not None:
        return None
    require(size >= 3, "a face has at least three corners")
    while len(front.corners) < size:
        front.last = front.weld(source.corner())
        front.corners.append(front.last)
    return finish_face(block, front, source)[1]


def read_tiny_surface(block: Block) -> Surface:
    front = Front()
    source: Source = ModelSource(block, front) if block.uses("modelled-meshes") else ByteSource(block, front)
    corner_count = block.number(OUTLINE)
    require(block.number(OUTLINE) > 0, "the hash table has a size")
    queued, turning = 0, None
    while len(front.starts) < corner_count:
        front.gate, turning = turning, None
        if front.gate is None and queued < len(front.starts):
            front.gate, queued = queued, queued + 1
        if front.gate is not None:
            if front.surface.twin[front.gate] is not None or front.gate in front.passed:
                continue
            front.passed.add(front.gate)
        elif block.uses("patches") and (count := block.number(OUTLINE)):
            copy_faces(block, front, source, count)
            continue
        turning = spell_face(block, front, source)
    require(len(front.starts) == corner_count, "the faces have as many corners as the header says")
    return front.surface

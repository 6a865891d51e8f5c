"""A layer's own seams: formats/spec/fast-layers.md, "Seams"."""
from collections import Counter

from tests.spec.fast.symbols import Symbols
from tests.spec.surface import Surface


def is_mirrored_at(surface: Surface, corner: int) -> bool:
    following = surface.match[surface.next[corner]]
    return following is not None and surface.next[following] == surface.match[corner]


class Seams:
    def __init__(self, symbols: Symbols, surface: Surface, is_direction: bool, earlier: set[int]) -> None:
        self.symbols = symbols
        self.surface = surface
        self.kind = int(is_direction)
        self.earlier = earlier
        self.seams: set[int] = set()
        self.counts: Counter[int] = Counter()

    def count_at(self, corner: int) -> int:
        return self.counts[self.surface.vertex[corner]] % 256

    def usual_flag(self, corner: int, corners: range) -> bool:
        surface = self.surface
        return surface.match[surface.next[corner] if is_mirrored_at(surface, corners[0]) else corner] in self.seams

    def face_context(self, corners: range) -> int:
        if self.surface.match[corners[0]] is not None:
            return 4 + ((corners[0] in self.seams) != self.usual_flag(corners[0], corners))
        some = [*corners[:3], corners[-1]]
        return any(self.count_at(corner) == 1 for corner in some) + 2 * any(corner in self.earlier for corner in some)

    def read_flag(self, corner: int, twin: int, corners: range) -> bool:
        surface = self.surface

        def are_known(*edges: int) -> bool:
            return all(edge < corner or (other := surface.twin[edge]) is None or other < corner for edge in edges)

        after = surface.next[corner]
        low, high = sorted([2 * min(self.count_at(corner), 2) + are_known(surface.previous[corner], surface.next[twin]),
                            2 * min(self.count_at(after), 2) + are_known(after, surface.previous[twin])])
        has_matches = surface.match[corner] is not None
        hint = 2 + self.usual_flag(corner, corners) if has_matches else surface.next[after] in self.seams
        return self.symbols.bit("seam", 21 * (8 * self.kind + 2 * hint + (corner in self.earlier))
                                + high * (high + 1) // 2 + low)

    def read(self) -> set[int]:
        surface = self.surface
        history = 0
        for corners, _ in surface.faces:
            is_usual = self.symbols.bit("usual_seams", 24 * self.kind + 4 * self.face_context(corners) + history)
            history = (2 * history + is_usual) % 4
            for corner in corners:
                twin = surface.twin[corner]
                if twin is None or twin < corner:
                    continue
                if self.usual_flag(corner, corners) if is_usual else self.read_flag(corner, twin, corners):
                    self.seams |= {corner, twin}
                    self.counts.update([surface.vertex[corner], surface.vertex[surface.next[corner]]])
        return self.seams

"""The corners and wedges that predict a row: formats/spec/fast-layers.md, "Rows"."""
from tests.spec.layer import Wedges
from tests.spec.surface import Surface


class Neighbours:
    def __init__(self, surface: Surface, wedges: Wedges, wedge: int) -> None:
        self.surface = surface
        self.wedge_of = wedge_of = wedges.of_corner
        self.wedge = wedge
        self.tip = wedges.first_corner[wedge]
        self.near = self.behind = surface.previous[self.tip]
        self.far = surface.previous[self.near]
        self.known = 0 if wedge_of[self.near] >= wedge else 1 if wedge_of[self.far] >= wedge else 2
        if self.known == 2:
            self.find_behind()
        self.near_wedge = wedge_of[self.near] if self.known > 0 else wedge - 1
        self.far_wedge = wedge_of[self.far] if self.known > 1 else self.near_wedge
        self.matched_wedge = self.matched(self.tip)

    def find_behind(self) -> None:
        after, twin = self.surface.next[self.tip], self.surface.twin[self.far]
        if self.wedge_of[after] < self.wedge and after != self.far:
            self.known, self.behind, self.far = 3, self.far, after
        elif twin is not None and self.wedge_of[twin] == self.wedge_of[self.near]:
            if self.wedge_of[self.surface.previous[twin]] < self.wedge:
                self.known, self.behind = 3, self.surface.previous[twin]

    def matched(self, corner: int) -> int:
        match = self.surface.match[corner]
        return self.wedge_of[match] if match is not None and self.wedge_of[match] < self.wedge else 0

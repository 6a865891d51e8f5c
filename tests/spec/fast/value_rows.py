"""The rows of all but normals and tangents: formats/spec/fast-layers.md, "Other layers"."""
from collections import deque

from tests.spec.arithmetic import wrap
from tests.spec.fast.integers import minus, octave
from tests.spec.fast.neighbours import Neighbours
from tests.spec.fast.shares import ONE, shares_of
from tests.spec.fast.symbols import SHORT_BINS, Symbols
from tests.spec.layer import COLOUR, JOINTS, NO_TARGET, UV, WEIGHTS, Layer
from tests.spec.skin_rows import skin_row
from tests.spec.surface import Surface

UVS, OFFSETS, OTHERS, SKINS = range(4)
MATCHED, MATCHED_STEP, UNFOLDED, PROJECTED, PARALLELOGRAM, NEAR, LATEST, ZEROS = range(8)
AS_NEAR, AS_MATCHED, RECENT_VALUE, RECENT_STEP = range(4)
SIZES = [8, 8, 32, 32, 0, 1, 2, 5, 11, 23, 47, 95, 191, 383, 767, 2047]


class ValueRows:
    def __init__(self, symbols: Symbols, layer: Layer, earlier: list[Layer], surface: Surface) -> None:
        self.symbols = symbols
        self.layer = layer
        self.earlier = earlier
        self.surface = surface
        self.kind = (SKINS if layer.semantic in (JOINTS, WEIGHTS) else OFFSETS if layer.target != NO_TARGET
                     else UVS if layer.semantic == UV else OTHERS)
        self.reflected = [False] * 32
        self.rings = [deque([(0, 0)] * 256, maxlen=256) for _ in range(4)]  # Values and steps, by age.
        self.misses = [0]

    def read(self) -> None:
        self.layer.rows = [[0] * self.layer.width]
        symbol = 0
        for wedge in self.layer.wedges.numbers():
            around = Neighbours(self.surface, self.layer.wedges, wedge)
            symbol = self.symbols.symbol("way", self.way_context(around, symbol))
            way, is_corrected = symbol // 2, symbol % 2 == 1
            if self.kind == SKINS:
                self.layer.rows.append(self.read_links(around, way, is_corrected))
                continue
            row = self.predict(around, way)
            sizes = self.correct(row, around, way) if is_corrected else 0
            is_guess = self.kind == UVS and around.known < 3
            self.misses.append(2 if is_guess else (sizes + self.misses[around.near_wedge] + 1) // 2)
            self.layer.rows.append(row)

    def way_context(self, around: Neighbours, last: int) -> int:
        has_match = around.matched_wedge != 0
        if self.kind != UVS:
            return 16 + 8 * self.kind + 4 * has_match + 2 * (last < 2) + last % 2
        if around.known < 2:
            return 16 + 4 * around.known + 2 * has_match + (last < 2)
        return 8 * has_match + (last if last < 4 else (4 if last < 8 else 6) + last % 2)

    def read_links(self, around: Neighbours, way: int, is_corrected: bool) -> list[int]:
        def residual(column: int) -> int:
            context = min(column, 3) + 4 * (self.layer.semantic == WEIGHTS)
            return self.symbols.signed("link_residual", context) if is_corrected else 0

        advisers = {0: around.matched_wedge, 4: around.far_wedge, 6: around.wedge - 1, 7: 0}
        return skin_row(self.layer, self.earlier, advisers.get(way, around.near_wedge), residual)

    def predict(self, around: Neighbours, way: int) -> list[int]:
        if way == MATCHED_STEP and around.matched_wedge and around.known > 0:
            return self.follow_match(around)
        if way in (UNFOLDED, PARALLELOGRAM) and around.known == 3 or way == PROJECTED and around.known > 1:
            return self.extrapolate(around, way)
        wedges = {MATCHED: around.matched_wedge, LATEST: around.wedge - 1, ZEROS: 0}
        return list(self.layer.rows[wedges.get(way, around.near_wedge)])

    def follow_match(self, around: Neighbours) -> list[int]:
        start = around.matched(around.near)
        end = around.known > 1 and around.matched(around.far) or start
        wedges = around.near_wedge, around.far_wedge, around.matched_wedge, start, end
        row = []
        for column, (n, f, m, s, e) in enumerate(zip(*(self.layer.rows[wedge] for wedge in wedges))):
            if f != n and e != s:
                self.reflected[column % 32] = (wrap(f - n) < 0) != (wrap(e - s) < 0)
            row.append(wrap(n - (m - s) if self.reflected[column % 32] else n + (m - s)))
        return row

    def extrapolate(self, around: Neighbours, way: int) -> list[int]:
        if way == PARALLELOGRAM:
            f, b = ONE if around.far == self.surface.next[around.tip] else 0, -ONE
        else:
            origin = self.surface.point_at(around.near)
            f, b = shares_of([minus(self.surface.point_at(corner), origin)
                              for corner in (around.far, around.behind, around.tip)], way == UNFOLDED)
        rows = (self.layer.rows[around.wedge_of[corner]] for corner in (around.near, around.far, around.behind))
        return [wrap(near + (f * wrap(far - near) + b * wrap(behind - near) + ONE // 2 >> 12))
                for near, far, behind in zip(*rows)]

    def residual_context(self, around: Neighbours, way: int, column: int, before: int) -> tuple[str, int]:
        nearby = self.misses[around.near_wedge] + self.misses[around.far_wedge]
        if self.kind != UVS:
            expected = nearby // 2 + 2 * before if column else nearby
            return "residual", 10 * (self.kind - 1) + min(octave(1 + expected), 9)
        level = (nearby > 3) + (nearby > 15)
        group = way if way < 2 else 2 + around.known if around.known < 2 else (4 if way < 4 else 7) + level
        return "uv_residual", 4 * group + (1 + (before > 0) + (before > 3) if column else 0)

    def correct(self, row: list[int], around: Neighbours, way: int) -> int:
        """Changes the row, and returns the sum of its columns' sizes."""
        predicted = list(row)
        sizes = [0]
        for column, near in enumerate(self.layer.rows[around.near_wedge]):
            ring = self.rings[column % 4]
            found = self.symbols.bin(*self.residual_context(around, way, column, sizes[-1]))
            value = row[column] + self.symbols.signed_in_bin(SHORT_BINS, found)
            if found == AS_NEAR:
                value = near
            elif found == AS_MATCHED:
                value = self.layer.rows[around.matched_wedge][column]
            elif found == RECENT_VALUE:
                value = ring[self.symbols.number("recent", column % 2) % 256][0]
            elif found == RECENT_STEP:
                age = self.symbols.signed("recent", 2 + column % 2)
                value = near + ring[(abs(age) - 1) % 256][1] * (-1 if age < 0 else 1)
            elif self.layer.semantic == COLOUR and column in (1, 2):
                value += row[column - 1] - predicted[column - 1]
            row[column] = wrap(value)
            if found in (RECENT_VALUE, RECENT_STEP) or found >= 6:
                ring.appendleft((row[column], abs(wrap(value - near))))
            sizes.append(SIZES[found])
        return sum(sizes)

"""The rows of normals and tangents: formats/spec/fast-layers.md, "Normals and tangents"."""
from tests.spec.arithmetic import wrap
from tests.spec.fast.integers import octave
from tests.spec.fast.neighbours import Neighbours
from tests.spec.fast.seams import is_mirrored_at
from tests.spec.fast.symbols import FINE_BINS, Symbols
from tests.spec.layer import NO_TARGET, Layer
from tests.spec.surface import Surface

CLEARED, REPLACED, ADJUSTED = 2, 4, 6


def read_direction_rows(symbols: Symbols, layer: Layer, surface: Surface) -> None:
    def turn(context: int) -> int:
        return symbols.signed("turn", context, FINE_BINS)

    layer.rows = [[0] * layer.width]
    recent = steps = 0
    for wedge in layer.wedges.numbers():
        around = Neighbours(surface, layer.wedges, wedge)
        axis, across, along = layer.rows[around.matched_wedge][:3]
        fourth = layer.rows[-1][3:]
        state = 0 if around.matched_wedge == 0 else 2 if across or along else 1
        if state == 2 and is_mirrored_at(surface, around.tip):
            across = -across - (along & 1)

        is_usual = symbols.bit("usual_direction", 8 * (state + 3 * (layer.target != NO_TARGET)) + recent)
        change = 0 if is_usual else symbols.symbol("direction", 2 * state + recent % 2)
        if change % 2:
            axis = symbols.number("axis", axis != 0)
        if change & 6 == CLEARED:
            across = along = 0
        elif change & 6 == REPLACED:
            across = turn(min(octave(steps // 4), 5))
            along = turn(7 + min(octave(steps // 8 + abs(across)), 4) if across else 6)
            steps = steps // 2 + min(abs(across), 255) + min(abs(along), 255)
        elif change & 6 == ADJUSTED:
            x = turn(12)
            across, along = across + x, along + turn(14 if x else 13)
        layer.rows.append([wrap(axis), wrap(across), wrap(along), *(value ^ (change >= 8) for value in fourth)])
        recent = (2 * recent + is_usual) % 8

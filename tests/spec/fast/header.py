"""What stands before a surface's faces: formats/spec/fast-surface.md."""
from typing import NamedTuple

from tests.spec.fast.symbols import Symbols


class Header(NamedTuple):
    is_crafted: bool
    has_diagonals: bool
    prefers_quads: bool
    has_image: bool
    shift: int
    corner_count: int
    vertex_count: int
    far_count: int


def read_header(symbols: Symbols) -> Header:
    flags = symbols.raw(4)
    return Header(bool(flags & 1), bool(flags & 2), bool(flags & 4), bool(flags & 8),
                  min(symbols.number("correction", 1), 31),
                  symbols.number("count"), symbols.number("count"), symbols.number("count"))

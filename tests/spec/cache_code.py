"""The tables and symbols of a geometry cache: formats/spec/cache.md, "The code"."""
from itertools import product

from tests.spec.arithmetic import require
from tests.spec.container import Bytes

TWINS, MODES, WEIGHTS, CURVES, KEY_MISSES, MISSES, SHORT_MISSES, TABLE_COUNT = 0, 1, 2, 5, 37, 133, 229, 261
SLOTS = 4096
TRIPLES = sorted(((x, y, z) for x, y, z in product(range(6), repeat=3)
                  if x % 2 == y % 2 == z % 2 and x * x + y * y + z * z <= 27),
                 key=lambda triple: (sum(value * value for value in triple), triple[2], triple[1]))
LONG_BIN = 31

Table = list[tuple[int, int, int]]  # For each slot: its symbol, and that symbol's width and first slot.


def symbols_of(table: int, bin: int) -> list[int]:
    if table >= SHORT_MISSES:
        triple = (0, 0, 0) if bin == LONG_BIN else TRIPLES[bin]
        return [8 * bin + signs for signs in range(8) if all(triple[axis] for axis in range(3) if signs >> axis & 1)]
    has_sign = bin > 0 or (table >= KEY_MISSES and (table - KEY_MISSES) % 3 == 2)
    return [2 * bin, 2 * bin + 1] if has_sign else [0]


def read_table(file: Bytes, index: int) -> Table:
    last_bin = file.varint()
    require(last_bin < (32 if index >= SHORT_MISSES else 64), "a table has only so many bins")
    codes = [0, *file.take(last_bin)]
    require(max(codes) <= 71, "a width's byte is at most 71")
    table: Table = []
    for bin in range(last_bin, -1, -1):
        symbols, code = symbols_of(index, bin), codes[bin]
        width = code if code < 16 else (8 + code % 8) * 2**(code // 8 - 1)
        if bin == 0:
            width = (SLOTS - len(table)) // len(symbols)
            require(width > 0, "some slots are left for bin 0")
        for symbol in symbols:
            table += [(symbol, width, SLOTS - len(table) - width)] * width
    require(len(table) == SLOTS, "the symbols of bin 0 share the rest equally")
    return table[::-1]


def read_tables(file: Bytes, count: int) -> dict[int, Table]:
    tables = {}
    index = -1
    for _ in range(count):
        index += 1 + file.varint()
        require(index < TABLE_COUNT, "a stored table exists")
        tables[index] = read_table(file, index)
    return tables


class Code:
    def __init__(self, file: Bytes, tables: dict[int, Table]) -> None:
        self.bytes = Bytes(file.take(file.varint()))
        self.tables = tables
        self.state = int.from_bytes(self.bytes.take(self.bytes.left() % 4), "big")
        self.refill()
        self.refill()

    def refill(self) -> None:
        if self.state < 2**31 and self.bytes.left():
            self.state = self.state << 32 | int.from_bytes(self.bytes.take(4), "big")

    def raw(self, bits: int) -> int:
        self.state, result = divmod(self.state, 2**bits)
        self.refill()
        return result

    def symbol(self, table: int) -> int:
        slot = self.state % SLOTS
        symbol, width, first = self.tables[table][slot] if table in self.tables else (0, SLOTS, 0)
        self.state = width * (self.state >> 12) + slot - first
        self.refill()
        return symbol

    def number(self, table: int) -> tuple[int, int]:
        """Its size, and its sign as 1 or -1."""
        size, sign = divmod(self.symbol(table), 2)
        if size >= 8:
            bits = size // 2 - 2
            size = (2 + size % 2) * 2**bits + self.raw(min(bits, 16))
            if bits > 16:
                size += self.raw(bits - 16) * 2**16
        return size, -1 if sign else 1

    def integer(self, table: int) -> int:
        size, sign = self.number(table)
        return size * sign

    def finish(self) -> None:
        require(self.state == 0 and self.bytes.left() == 0, "a code ends with no byte left and a state of 0")

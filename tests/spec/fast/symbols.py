"""Symbols, bits and numbers under their contexts: formats/spec/fast.md, "Numbers"."""
from tests.spec.arithmetic import wrap
from tests.spec.fast.code import Chance, Code, Distribution, Table
from tests.spec.fast.contexts import CHANCES, DISTRIBUTIONS, TABLES, priors
from tests.spec.fast.integers import octave

OCTAVE_BINS = [0, *(2**power for power in range(15))]
FINE_BINS = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256, 512, 1024]
SHORT_BINS = [0] * 5 + [2**power for power in range(11)]
LONG_BIN = 15


def raw_bits(bases: list[int], index: int) -> int:
    return 0 if index == LONG_BIN else octave(bases[index + 1] - bases[index])


class Symbols(Code):
    """A code with all its models. A context is the name of a group and an index in it."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.distributions = {group: [Distribution(prior) for prior in priors()[group]] for group in DISTRIBUTIONS}
        self.chances = {group: [Chance(prior) for prior, in priors()[group]] for group in CHANCES}
        self.tables = {group: [Table(prior) for prior in priors()[group]] for group in TABLES}

    def bin(self, group: str, index: int = 0) -> int:
        return self.distributions[group][index].read(self)

    def symbol(self, group: str, index: int = 0) -> int:
        symbol = self.bin(group, index)
        self.refill()
        return symbol

    def bit(self, group: str, index: int = 0, is_quick: bool = False) -> bool:
        bit = self.chances[group][index].read(self, is_quick)
        self.refill()
        return bit

    def long(self) -> int:
        exponent = min(10 + 2 * self.bin("long_number") + self.raw(1), 31)
        return (1 << exponent) + self.many_raw(exponent)

    def number(self, group: str, index: int = 0) -> int:
        found = self.bin(group, index)
        number = OCTAVE_BINS[found] + self.raw(raw_bits(OCTAVE_BINS, found))
        return self.long() if found == LONG_BIN else number

    def signed_in_bin(self, bases: list[int], found: int) -> int:
        bits = self.raw(raw_bits(bases, found) + 1 if bases[found] else 0)
        magnitude = self.long() if found == LONG_BIN else bases[found] + (bits >> 1)
        return wrap(-magnitude if bits % 2 else magnitude)

    def signed(self, group: str, index: int = 0, bases: list[int] = OCTAVE_BINS) -> int:
        return self.signed_in_bin(bases, self.bin(group, index))

    def look(self, table: Table) -> tuple[int, int]:
        """A number and its size."""
        entry = table.read(self)
        found, is_negative = (entry + 1) // 2, entry % 2
        base, count = FINE_BINS[found], raw_bits(FINE_BINS, found)
        number = (-(base + (1 << count) - 1) if is_negative else base) + self.raw(count)
        if found == LONG_BIN:
            number = wrap(-self.long() if is_negative else self.long())
        return number, min(base + ((1 << count) - 1) // 2, 255)

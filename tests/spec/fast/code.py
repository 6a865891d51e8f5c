"""The rANS code and its three kinds of model: formats/spec/fast.md, "The code"."""
from bisect import bisect_right
from itertools import accumulate


class Code:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.place = len(data) % 4
        self.state = int.from_bytes(data[:self.place], "big")
        self.refill()
        self.refill()

    def is_spent(self) -> bool:
        return self.place == len(self.data) and self.state == 0

    def refill(self) -> None:
        if self.state < 2**31 and self.place < len(self.data):
            self.state = self.state << 32 | int.from_bytes(self.data[self.place:self.place + 4], "big")
            self.place += 4

    def take(self, starts: list[int], bits: int) -> int:
        """Outcome `i` has the slots from `starts[i]` to before `starts[i + 1]`."""
        rest, slot = divmod(self.state, 2**bits)
        outcome = bisect_right(starts, slot) - 1
        self.state = (starts[outcome + 1] - starts[outcome]) * rest + slot - starts[outcome]
        return outcome

    def raw(self, count: int) -> int:
        self.state, value = divmod(self.state, 2**count)
        self.refill()
        return value

    def many_raw(self, count: int) -> int:
        return self.raw(count) if count <= 16 else self.raw(16) + (self.raw(count - 16) << 16)


def first_rate(confidence: int) -> int:
    return 1024 + 768 * confidence * confidence


def fallen(rate: int) -> int:
    return rate - (rate * rate >> 16)


class Distribution:
    def __init__(self, prior: list[int]) -> None:
        self.starts = [0, *(127 * prior[i] + 24 * i for i in range(1, 16)), 32768]
        self.rate = first_rate(prior[0])

    def read(self, code: Code) -> int:
        symbol = code.take(self.starts, 15)
        self.starts[:16] = [start + (((32752 if i > symbol else 0) + i - start) * self.rate >> 16)
                            for i, start in enumerate(self.starts[:16])]
        self.rate = fallen(self.rate)
        return symbol


class Chance:
    def __init__(self, prior: int) -> None:
        self.ones = 512 * (prior >> 2) + 256
        self.rate = 2 * first_rate(prior % 4)

    def read(self, code: Code, is_quick: bool) -> bool:
        bit = code.take([0, self.ones, 32768], 15) == 0
        if is_quick:
            self.ones += (32768 - self.ones) >> 7 if bit else -(self.ones >> 7)
        else:
            self.ones += ((32752 if bit else 16) - self.ones) * self.rate >> 16
            self.rate = fallen(self.rate)
        return bit


class Table:
    def __init__(self, prior: list[int]) -> None:
        self.counts = [high - low for low, high in zip(prior, [*prior[1:], 255])]
        self.left = self.period = 0
        self.starts: list[int] = []  # From entry 30 down.

    def prepare(self) -> None:
        self.left -= 1
        if self.left >= 0:
            return
        self.period = min(4 * self.period, 1024) if self.period else 128
        self.left = self.period - 1
        scale = (993 << 20) // sum(self.counts)
        widths = ((self.counts[(entry + 1) // 2] * scale >> 21) + 1 for entry in range(30, 0, -1))
        self.starts = [0, *accumulate(widths), 1024]
        self.counts = [count - count // 4 for count in self.counts]

    def read(self, code: Code) -> int:
        entry = 30 - code.take(self.starts, 10)
        self.counts[(entry + 1) // 2] += 8
        return entry

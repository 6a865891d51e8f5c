"""The odds of offers, and the range code that picks one: formats/spec/tiny-model.md, "Picking"."""
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tests.spec.container import Block
from tests.spec.tiny.matches import bits

CODE = 16


@dataclass
class Slot:
    weight: int = 0
    doubt: int = 0
    time: int = 0


def mix(total: int, value: int) -> int:
    return (total + value) * 0x2f0b4c47 % 2**32


class Chooser:
    def __init__(self, block: Block, slot_count: int) -> None:
        self.block = block
        self.slot_count = slot_count
        self.slots: dict[int, Slot] = defaultdict(Slot)
        self.code = self.range = self.time = 0
        self.offers: list[tuple[int, list[Slot]]] = []

    def offer(self, contexts: list[list[int]], kind: int, fact: Callable[[int], int], lean: int) -> None:
        used = []
        for context in contexts:
            of_names, of_facts = kind, 0
            for name in context:
                of_names = mix(of_names, name)
                of_facts = (mix(of_facts, fact(name)) + of_names) % 2**32
            own = self.slots[of_facts * self.slot_count >> 32]
            place = bits(self.time - own.time) // 2 + 1 if own.time else 0
            used += [own, self.slots[(of_names * self.slot_count >> 32) + place]]
        self.offers.append(((2**30 - lean * 2**14 + sum(slot.weight for slot in used)) % 2**32, used))

    def pick(self) -> int:
        while self.range < 2**24:
            self.code, self.range = (self.code * 256 + self.block.byte(CODE)) % 2**32, self.range * 256 + 255
        top = max(odds for odds, _ in self.offers)
        powers = [(2**17 - (top - odds) % 2**16) // 2 >> ((top - odds) >> 16) for odds, _ in self.offers]
        total = sum(powers)
        shares = [power * 2**15 // total for power in powers]
        unit = self.range // (2**15 + len(shares))
        picked = 0
        while picked + 1 < len(shares) and self.code >= unit * (shares[picked] + 1):
            self.code -= unit * (shares[picked] + 1)
            picked += 1
        self.range = unit * (shares[picked] + 1)
        self.time += 1
        for index, (share, (_, used)) in enumerate(zip(shares, self.offers)):
            self.learn(used, 2**15 + 1 - share if index == picked else share, index == picked)
        self.offers = []
        return picked

    def learn(self, used: list[Slot], gradient: int, is_right: bool) -> None:
        for slot in used if gradient else []:
            slot.doubt += gradient if slot.doubt < 200 * 2**15 else 0
            step = gradient * 18000 // (slot.doubt // 16 + 90000)
            slot.weight += step if is_right else -step
            if is_right:
                slot.time = self.time

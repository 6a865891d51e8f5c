"""Fits lib/embed/recipe_sizes.h to builds of recipes as code; scripts/decoder_size makes those.

Operators share much of their code, so their sizes do not add up. Debug information tells which functions a build has,
inlined or not. A part needs a function if no build has the part without it. The functions that the same parts need
make one row of the table, and what a further part adds to them makes another. Their bytes are a first guess at each
row's size, and ridge regression on the compressed builds then corrects all rows.
"""
import functools
import math
import re
import statistics
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "lib/embed/recipe_sizes.h"
USUAL_BYTES, EXPONENT = 4000, 0.91  # as in that file

Row = tuple[str, ...]  # conditions, any of which brings some code. Each is parts that are joined by a plus


@dataclass(frozen=True)
class Sample:
    parts: dict[str, int]  # as `packer embed --json` counts them
    functions: dict[str, int]  # bytes before compression
    size: int  # after it, without the data and the other stages

    def count(self, row: Row) -> int:
        return max(min(self.parts.get(part, 0) for part in condition.split("+")) for condition in row)


@functools.cache
def plain_name(function: str) -> str:
    return re.split(r"[(<]", function.replace("(anonymous namespace)::", ""))[0].split("::")[-1].split(" ")[-1]


def function_sizes(program: Path) -> dict[str, int]:
    """Of a program that was built with -g1. An inlined call that came to only a few bytes counts as its caller."""
    step, least_bytes = 4, 48
    text = re.search(r"\.text +(\w+) +(\w+)", subprocess.check_output(["objdump", "-h", program], text=True))
    assert text
    size, start = (int(number, 16) for number in text.groups())
    addresses = "\n".join(map(hex, range(start, start + size, step)))
    listing = subprocess.check_output(["addr2line", "-aifCe", program], input=addresses, text=True)
    # For each address, from the outermost function inwards: a name, and the line in it.
    stacks = [entry.splitlines()[1:] for entry in re.split(r"^0x", listing, flags=re.MULTILINE)[1:]]
    stacks = [[word for level in range(len(stack) - 2, -1, -2) for word in stack[level:level + 2]] for stack in stacks]
    calls = Counter(tuple(stack[:end]) for stack in stacks for end in range(1, len(stack), 2))
    sizes: Counter[str] = Counter()
    for stack in stacks:
        large = [end for end in range(1, len(stack), 2) if calls[tuple(stack[:end])] * step >= least_bytes]
        sizes.update({plain_name(name): 0 for name in stack[::2]})
        sizes[plain_name(stack[max(large, default=1) - 1])] += step
    return dict(sizes)


def conditions(samples: list[Sample]) -> dict[str, set[int]]:
    """The samples that meet each: those with a part that is there or not, or with such a part and a case."""
    parts = sorted({part for sample in samples for part in sample.parts})
    singles = {part: {index for index, sample in enumerate(samples) if sample.parts.get(part)} for part in parts
               if all(sample.parts.get(part, 0) <= 1 for sample in samples)}
    pairs = {f"{part}+{case}": singles[part] & singles[case] for case in singles if case.startswith("case-")
             for part in singles if part.startswith("verb-")}
    return singles | {pair: both for pair, both in pairs.items() if len(both) >= 4}


def needing(having: set[int], meeting: dict[str, set[int]]) -> Row:
    """Few conditions that account for the samples `having` a function, and are met by no others."""
    enough = {name: met for name, met in meeting.items() if met <= having}
    row, left = [], set(having)

    def worth(name: str) -> tuple[int, int]:
        return len(enough[name] & left) - 2 * name.count("+"), len(enough[name])

    while enough and worth(best := max(enough, key=worth))[0] > 0:
        row.append(best)
        left -= enough[best]
    return tuple(sorted(row))


def growths(sizes: dict[int, float], meeting: dict[str, set[int]]) -> dict[str, float]:
    """What a few parts add to a function's size, by forward selection. Their share is taken out of `sizes`."""
    most_parts, fewest_samples, least_bytes = 4, 3, 20
    found: dict[str, float] = defaultdict(float)
    for _ in range(most_parts):
        total, splits = sum(sizes.values()), []
        for name, met in meeting.items():
            inside = [] if "+" in name else [sizes[index] for index in met & sizes.keys()]
            if min(len(inside), others := len(sizes) - len(inside)) >= fewest_samples:
                growth = sum(inside) / len(inside) - (total - sum(inside)) / others
                splits.append((growth * growth * len(inside) * others, growth, name))
        if not splits or abs(max(splits)[1]) < least_bytes:
            break
        _, growth, name = max(splits)
        found[name] += growth
        sizes.update({index: sizes[index] - growth for index in meeting[name] & sizes.keys()})
    return found


def plain_sizes(samples: list[Sample]) -> dict[Row, float]:
    """About how many bytes of functions each row stands for, before compression. Formulas are left to the counts."""
    meeting = conditions(samples)
    rows: dict[Row, float] = defaultdict(float)
    for function in sorted({name for sample in samples for name in sample.functions if "formula_" not in name}):
        having = {index for index, sample in enumerate(samples) if function in sample.functions}
        if row := needing(having, meeting):
            sizes = {index: float(samples[index].functions[function]) for name in row for index in meeting[name]}
            for part, growth in growths(sizes, meeting).items():
                rows[(part,) if len(sizes) == len(samples) else tuple(f"{name}+{part}" for name in row)] += growth
            rows[row] += statistics.mean(sizes.values())
    return rows


def solve(equations: list[list[float]]) -> list[float]:
    """Gauss-Jordan elimination, of a positive definite system whose last column is its right side."""
    for index, pivot in enumerate(equations):
        for row in equations:
            if row is not pivot and (factor := row[index] / pivot[index]):
                row[:] = [own - factor * other for own, other in zip(row, pivot)]
    return [row[-1] / row[index] for index, row in enumerate(equations)]


def spread_of(row: Row, guess: float, is_count: bool) -> float:
    """How far a row may be from its first guess, in bytes. Chosen by cross-validation on made-up recipes."""
    if is_count:
        return 3 if row[0].endswith("-calls") else 10
    if row == ("recipes",):
        return 500
    return math.hypot(40 if len(row) == 1 and "+" not in row[0] else 5, 0.25 * guess)


def fit(samples: list[Sample]) -> dict[Row, float]:
    """Solved in the dual form, as there are fewer samples than rows. The factor on all first guesses is fitted too."""
    least_bytes = 16
    guesses: dict[Row, float] = {(part,): 0 for sample in samples for part in sample.parts}
    guesses |= {row: size for row, size in plain_sizes(samples).items() if abs(size) >= least_bytes}
    counts = [{row: count for row in guesses if (count := sample.count(row))} for sample in samples]
    variances = {row: spread_of(row, guess, any(own.get(row, 0) > 1 for own in counts)) ** 2
                 for row, guess in guesses.items()}
    sums = [sum(guesses[row] * count for row, count in own.items()) for own in counts]
    equations = [[one_sum * other_sum + sum(variances[row] * one[row] * other[row] for row in one.keys() & other)
                  for other, other_sum in zip(counts, sums)] for one, one_sum in zip(counts, sums)]
    for index, sample in enumerate(samples):
        size = USUAL_BYTES * (sample.size / USUAL_BYTES) ** (1 / EXPONENT)
        equations[index][index] += (15 + 0.008 * size) ** 2  # what no table can know
        equations[index].append(size)
    weights = solve(equations)
    factor = sum(weight * total for weight, total in zip(weights, sums))
    return {row: factor * guess + variances[row] * sum(weight * own.get(row, 0) for weight, own in zip(weights, counts))
            for row, guess in sorted(guesses.items())}


def write_table(samples: list[Sample]) -> None:
    body = "".join(f'    {{"{" ".join(row)}", {size:.1f}}},\n' for row, size in fit(samples).items())
    TABLE.write_text(re.sub(r"(recipe_sizes\[\] = \{\n).*?(\};)", rf"\1{body}\2", TABLE.read_text(), flags=re.DOTALL))

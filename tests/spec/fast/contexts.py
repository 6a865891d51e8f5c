"""The groups of contexts and their priors: formats/spec/fast.md, "Contexts"."""
import re
from functools import cache
from itertools import islice
from pathlib import Path

PRIORS = Path(__file__).resolve().parents[3] / "formats/codec/fast/priors.h"

DISTRIBUTIONS = dict(long_number=1, count=1, degree=1, link=3, far_link=1, diagonal=9, correction=2, smooth_step=32,
                     run_length=2, weight=2, verdict=5, crafted_step=34, distance=2, motion=2, quaternion=1,
                     missed_axes=16, wide_miss=1, choice=66, coordinate=24, direction=6, axis=2, turn=15, way=48,
                     uv_residual=40, residual=20, recent=4, link_residual=8, stream_byte=16, stream_length=2)
CHANCES = dict(closes=1, welded=2, flipped=2, usual_quad=192, fresh_triangle=192, notch=192, has_weights=8, exact=16,
               has_component=8, usual_seams=48, seam=336, usual_direction=48)
TABLES = dict(in_plane=14, off_plane=14)


@cache
def priors() -> dict[str, list[list[int]]]:
    """For each group, the prior of each of its contexts."""
    source = PRIORS.read_text()
    found = {}
    for array, groups, width in [("symbol_priors", DISTRIBUTIONS, 16), ("bit_priors", CHANCES, 1),
                                 ("table_priors", TABLES, 16)]:
        numbers = re.findall(r"\d+", source.split(array)[1].split("=")[1].split(";")[0])
        if len(numbers) != width * sum(groups.values()):
            raise ValueError(f"{array} does not have the contexts of the specification")
        rest = map(int, numbers)
        for group, size in groups.items():
            found[group] = [list(islice(rest, width)) for _ in range(size)]
    return found

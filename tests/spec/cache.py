"""A geometry cache: formats/spec/cache.md."""
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tests.spec.arithmetic import Vector, float_of, require, single, unzigzag, wrap
from tests.spec.cache_code import (CURVES, KEY_MISSES, LONG_BIN, MISSES, MODES, SHORT_MISSES, TRIPLES, TWINS, WEIGHTS,
                                   Code, read_tables)
from tests.spec.container import Bytes
from tests.spec.layer import JOINTS
from tests.spec.mesh import Geometry, Mesh
from tests.spec.scene import NONE, Node

NEAR, ACROSS, FAR = range(3)
AXES = range(3)

Neighbours = list[tuple[int, int]]  # Points, with their weights.


@dataclass
class Filter:
    taps: list[int]
    shift: int


@dataclass
class Take:
    clip: int
    times: list[float]
    blends: bool = False
    rate: float = 0


@dataclass
class Mode:
    scale: float
    taps: tuple[int, int]
    values: list[list[int]]


def level(x: int) -> int:
    return (x * x).bit_length() - 1


def narrow(x: int) -> int:
    return min(max(x, -2**15), 2**15 - 1)


def read_real(file: Bytes) -> float:
    return float_of(int.from_bytes(file.varint().to_bytes(4, "little"), "big"))


def read_filter(file: Bytes) -> Filter:
    return Filter([unzigzag(file.varint()) for _ in range(8)], file.varint())


def read_take(file: Bytes) -> Take:
    clip, frames = file.varint(), range(file.varint())
    if not frames:
        return Take(clip, [])
    blends, rate = file.varint() == 1, read_real(file)
    if rate == 0:
        return Take(clip, [float_of(int.from_bytes(file.take(4), "little")) for _ in frames], blends)
    start = read_real(file)
    return Take(clip, [single(start + single(frame / rate)) for frame in frames], blends, rate)


class Settings:
    def __init__(self, file: Bytes) -> None:
        self.points, self.table_count, self.mode_count, self.segment_frames = (file.varint() for _ in range(4))
        self.pairs, self.diagonal_share, self.weight_step, self.level_shift = (file.varint() for _ in range(4))
        self.quick, self.has_fields = file.varint(), file.varint()
        if self.has_fields:
            self.unit, self.key_filter, self.filter = read_real(file), read_filter(file), read_filter(file)


def places_of(geometry: Geometry) -> list[tuple[float, ...]]:
    joints = next((each.values for each in geometry.attributes if each.layer.semantic == JOINTS), None)
    return [(*position, joints[vertex][0] if joints else 0) for vertex, position in enumerate(geometry.positions)]


def find_rings(geometries: list[Geometry], point_of_vertex: list[int]) -> list[list[int]]:
    rings: list[list[int]] = [[] for _ in range(max(point_of_vertex) + 1)]
    first_vertex = 0
    for geometry in geometries:
        for face in geometry.faces:
            points = [point_of_vertex[first_vertex + vertex] for vertex in face]
            for start, end in zip(points, points[1:] + points[:1]):
                for ring, point in (rings[start], end), (rings[end], start):
                    if start != end and point not in ring and len(ring) < 8:
                        ring.append(point)
        first_vertex += len(geometry.positions)
    return rings


def list_neighbours(point: int, rings: list[list[int]], most: int) -> dict[int, int]:
    """The kind of each neighbour, in their order."""
    kinds: dict[int, int] = {}

    def add(candidates: list[int], kind: int) -> None:
        for other in candidates:
            if other < point and len(kinds) < most:
                kinds.setdefault(other, kind)

    add(rings[point], NEAR)
    if not kinds:
        return {point: NEAR, point - 1: FAR} if point else {point: NEAR}
    around = [other for near in kinds for other in rings[near]]
    add([other for other in around if around.count(other) >= 2], ACROSS)
    add(around, FAR)
    return kinds


def read_neighbours(code: Code, settings: Settings, point: int, rings: list[list[int]]) -> Neighbours:
    kinds = list_neighbours(point, rings, 2 * settings.pairs)
    near, across = ([other for other in kinds if kinds[other] == kind] for kind in (NEAR, ACROSS))
    share = settings.diagonal_share // len(across) if across else 0
    weights = dict.fromkeys(kinds, 0) | dict.fromkeys(near, (64 - share * len(across)) // len(near))
    for other in across:
        weights[other] = -share
        for sharer in [each for each in near if other in rings[each]][:2]:
            weights[sharer] += share
    first, *rest = kinds
    if settings.weight_step:
        for other in rest:
            weights[other] += settings.weight_step * code.integer(WEIGHTS + kinds[other])
    weights[first] = 64 - sum(weights[other] for other in rest)
    return [(other, (weight + 2**15) % 2**16 - 2**15) for other, weight in weights.items()]


class Field:
    """What each point remembers during one code. `features` gains the kinds of miss that are met."""

    def __init__(self, code: Code, settings: Settings, neighbours: list[Neighbours], features: set[str]) -> None:
        self.code, self.settings, self.neighbours, self.features = code, settings, neighbours, features
        self.unrest = [[0, 0, 0] for _ in neighbours]
        self.whole_unrest = [0] * (len(neighbours) + 1)
        self.values = [[0, 0, 0] for _ in neighbours]
        self.clear_steps()

    def clear_steps(self) -> None:
        self.own = [[[0, 0, 0] for _ in AXES] for _ in self.neighbours]
        self.suggested = [[[0, 0, 0] for _ in AXES] for _ in self.neighbours]

    def axes(self, tables: int, expected: Sequence[int]) -> list[int]:
        miss = []
        so_far = parity = 0
        for axis in AXES:
            halved = min(axis, 1)
            context = level(expected[axis] // 4 + 4 * so_far + 2) >> self.settings.level_shift
            size, sign = self.code.number(tables + 3 * context + halved + parity)
            if size >= 2**18:
                self.features.add("wide-numbers")  # Their raw bits come in two parts.
            size = size * 2**halved + parity
            miss.append(sign * size)
            parity, so_far = size % 2, so_far + min(size, 500)
        return miss

    def axis_miss(self, point: int, tables: int) -> list[int]:
        first, second = [*(other for other, _ in self.neighbours[point]), 0][:2]
        miss = self.axes(tables, [sum(self.unrest[each][axis] for each in (point, first, second)) for axis in AXES])
        self.unrest[point] = [old + 8 * min(abs(new), 500) - old // 4 for old, new in zip(self.unrest[point], miss)]
        return miss

    def key_miss(self, point: int) -> list[int]:
        return self.axis_miss(point, KEY_MISSES)

    def later_miss(self, point: int) -> list[int]:
        return self.whole_miss(point) if self.settings.quick else self.axis_miss(point, MISSES)

    def whole_miss(self, point: int) -> list[int]:
        unrest = self.whole_unrest
        expected = 2 * unrest[point] + unrest[point + 1] + 2
        bits = min(max(level(expected) - 14, 0) // 2, 3)
        bin, signs = divmod(self.code.symbol(SHORT_MISSES + (level(expected) >> self.settings.level_shift)), 8)
        if bin == LONG_BIN:
            miss = self.axes(MISSES, [expected] * 3)
            size = min(sum(map(abs, miss)), 500)
        else:
            low, scale = self.code.raw(3 * bits), 2**bits
            a, b, c = ((low >> axis * bits) % scale - scale // 2 for axis in AXES)
            fine = a, 2 * b + (a & 1), 2 * c + (a & 1)
            miss = [scale * TRIPLES[bin][axis] * (-1 if signs >> axis & 1 else 1) + fine[axis] for axis in AXES]
            size = scale * sum(TRIPLES[bin]) + scale - 1
        self.features.add("long-misses" if bin == LONG_BIN else f"scale-{2**bits}")
        unrest[point] += 4 * size - unrest[point] // 4
        return miss

    def read(self, filter: Filter, read_miss: Callable[[int], list[int]]) -> None:
        taps, shift = filter.taps, filter.shift
        if shift:
            self.features.add("shifted-steps")
        for point, neighbours in enumerate(self.neighbours):
            value = self.values[point]
            for axis, miss in enumerate(read_miss(point)):
                own, suggested = self.own[point][axis], self.suggested[point][axis]
                near = narrow(wrap(32 + sum(weight * self.own[other][axis][0] for other, weight in neighbours)) >> 6)
                total = 2048 + taps[0] * near + taps[1] * narrow(value[axis] >> shift)
                total += sum(taps[2 + 2 * age] * own[age] + taps[3 + 2 * age] * suggested[age] for age in range(3))
                step = wrap((wrap(total) >> 12 << shift) + 8 * miss)
                value[axis] = wrap(value[axis] + step)
                own[:], suggested[:] = [narrow(step >> shift), *own[:2]], [near, *suggested[:2]]


class Curve:
    def __init__(self, code: Code, taps: tuple[int, int]) -> None:
        self.code, self.taps = code, taps
        self.value, self.steps, self.unrest = code.integer(MODES), (0, 0), 400

    def advance(self, level_shift: int) -> None:
        miss = self.code.integer(CURVES + (level(self.unrest + 2) >> (level_shift + 1)))
        step = wrap((wrap(self.taps[0] * self.steps[0] + self.taps[1] * self.steps[1] + 32) >> 6) + miss)
        self.value, self.steps = wrap(self.value + step), (step, self.steps[0])
        self.unrest = self.unrest // 2 + 2 * min(abs(miss), 4000)


class Cache:
    """`frames` has an offset for each vertex. `features` names those of the format that the cache used."""

    def __init__(self, file: Bytes, nodes: list[Node], meshes: dict[int, Mesh]) -> None:
        node_count, take_count, frame_count = (file.varint() for _ in range(3))
        settings = Settings(file) if frame_count else None
        self.nodes: list[int] = []
        for _ in range(node_count):
            self.nodes.append((self.nodes[-1] if self.nodes else -1) + 1 + file.varint())
        self.geometries = [geometry for node in self.nodes for geometry in meshes[nodes[node].item].geometries]
        self.takes = [read_take(file) for _ in range(take_count)]
        require(sum(len(take.times) for take in self.takes) == frame_count, "the takes have all the frames")
        self.frames: list[list[Vector]] = []
        self.features: set[str] = set()
        self.note({"no-frames": not frame_count, "nodes": node_count > 1, "takes": take_count > 1,
                   "joints": any(nodes[node].skin != NONE for node in self.nodes),
                   "steps": any(take.times and not take.blends for take in self.takes),
                   "uneven-times": any(take.times and not take.rate for take in self.takes)})
        if settings:
            tables = read_tables(file, settings.table_count)
            self.read_opening(Code(file, tables), settings)
            for first in range(0, frame_count, settings.segment_frames):
                self.read_segment(Code(file, tables), settings, min(settings.segment_frames, frame_count - first))
            self.note({"segments": frame_count > settings.segment_frames, "fields": settings.has_fields,
                       "modes": self.modes, "changed-weights": any(WEIGHTS + kind in tables for kind in range(3)),
                       "quick": settings.quick})
        require(file.left() == 0, "a cache is used to its last byte")

    def note(self, features: dict[str, object]) -> None:
        self.features.update(name for name, is_used in features.items() if is_used)

    def read_points(self, code: Code) -> list[int]:
        point_of_vertex: list[int] = []
        latest: dict[tuple[float, ...], int] = {}
        count = 0
        for vertex, place in enumerate(place for geometry in self.geometries for place in places_of(geometry)):
            twin = code.number(TWINS)[0] if place in latest else 1
            self.note({"twins": twin == 0, "parting-twins": twin == 1 and place in latest, "earlier-twins": twin > 1})
            require(twin - 1 <= vertex, "a twin exists")
            if twin == 1:
                point_of_vertex.append(count)
                count += 1
            else:
                point_of_vertex.append(point_of_vertex[vertex - (twin - 1) if twin else latest[place]])
            latest[place] = vertex
        return point_of_vertex

    def read_opening(self, code: Code, settings: Settings) -> None:
        self.point_of_vertex = self.read_points(code)
        rings = find_rings(self.geometries, self.point_of_vertex)
        require(len(rings) == settings.points, "the count comes to `points`")
        self.neighbours = [read_neighbours(code, settings, point, rings) for point in range(settings.points)]
        self.modes: list[Mode] = []
        field = Field(code, settings, self.neighbours, self.features)
        for _ in range(settings.mode_count):
            scale, first_tap, second_tap, shift = (code.integer(MODES) for _ in range(4))
            field.values = [[0, 0, 0] for _ in rings]
            field.clear_steps()
            field.read(Filter([4096] + [0] * 7, shift), field.key_miss)
            self.modes.append(Mode(float_of(scale << 16), (first_tap, second_tap), field.values))
        code.finish()

    def read_segment(self, code: Code, settings: Settings, frame_count: int) -> None:
        field = Field(code, settings, self.neighbours, self.features)
        curves = [Curve(code, mode.taps) for mode in self.modes]
        if settings.has_fields:
            field.read(settings.key_filter, field.key_miss)
            field.clear_steps()
        self.add_frame(settings, field, curves)
        for _ in range(frame_count - 1):
            for curve in curves:
                curve.advance(settings.level_shift)
            if settings.has_fields:
                field.read(settings.filter, field.later_miss)
            self.add_frame(settings, field, curves)
        code.finish()

    def add_frame(self, settings: Settings, field: Field, curves: list[Curve]) -> None:
        unit = settings.unit if settings.has_fields else 0
        offsets = [single(unit * single(value)) for point in field.values for value in point]
        for mode, curve in zip(self.modes, curves):
            weight = single(mode.scale * single(curve.value))
            values = (value for point in mode.values for value in point)
            offsets = [single(offset + single(weight * single(value))) for offset, value in zip(offsets, values)]
        self.frames.append([offsets[3 * point:3 * point + 3] for point in self.point_of_vertex])


def read_caches(file: Bytes, nodes: list[Node], meshes: dict[int, Mesh]) -> list[Cache]:
    """`file` has what is left of the image bytes."""
    caches = []
    while file.left():
        caches.append(Cache(Bytes(file.take(file.varint())), nodes, meshes))
    return caches

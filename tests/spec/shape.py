"""The bodies of a clip's curves: formats/spec/clip.md, "Bodies"."""
from tests.spec.arithmetic import require, wrap
from tests.spec.container import Block

HEADER, MODEL, STEP, LEVEL, LINK, GAIN, FRAME, EXTRA, KEY, COEFFICIENT, SAMPLE = range(72, 83)
STILL, SAMPLES, CUBIC_KEYS, WAVELET, FLAT, LINEAR_KEYS, STEP_KEYS = range(7)
DEGREES = {CUBIC_KEYS: 3, LINEAR_KEYS: 1, STEP_KEYS: 0}


def blend(x: int, y: int, share: int) -> int:
    return x + (((y - x) * share + 2**19) >> 20)


def read_samples(block: Block, frame_count: int) -> list[int]:
    a, b = (block.signed(HEADER) if block.uses("linear-prediction") else 0 for _ in range(2))
    x = [0, 0, 0]
    for _ in range(frame_count - 1):
        x.append(x[-1] + (wrap(a * (x[-1] - x[-2]) + b * (x[-2] - x[-3]) + 4) >> 3) + block.signed(SAMPLE))
    return [wrap(64 * sample) for sample in x[2:]]


def read_keys(block: Block, frame_count: int, degree: int, closed: bool) -> list[int]:
    last = frame_count - 1
    frames, values = [0], [0]
    while frames[-1] < last:
        gap = block.number(FRAME)
        frames.append(frames[-1] + gap if gap else last)
        values.append(0 if closed and frames[-1] == last else values[-1] + 64 * block.signed(KEY))
    require(frames[-1] == last, "the last key is at the last frame")

    def clamped(of_keys: list[int], key: int) -> int:
        return of_keys[min(max(key, 0), len(of_keys) - 1)]

    def spline(span: int, frame: int) -> int:
        points = [clamped(values, span + i - degree // 2) for i in range(degree + 1)]
        for left in range(degree, 0, -1):
            for i in range(left):
                start, end = clamped(frames, span + i + 1 - left), clamped(frames, span + i + 1)
                points[i] = blend(points[i], points[i + 1], (frame - start) * 2**20 // (end - start))
        return points[0]

    spans = range(len(frames) - 1)
    return [spline(span, frame) for span in spans for frame in range(frames[span], frames[span + 1])] + values[-1:]


def add_band(shape: list[int], coefficients: list[int], stride: int) -> None:
    last = (len(shape) - 1) // stride * stride

    def pair(frame: int, reach: int) -> int:
        folded = ((frame + side) % (2 * last) for side in (-reach, reach))
        return sum(shape[min(place, 2 * last - place)] for place in folded)

    unit = 76
    for _ in range(stride.bit_length() - 1):
        unit = (unit * 186 + 128) >> 8
    band = range(stride, len(shape), 2 * stride)
    for frame in band:
        shape[frame] = coefficients[frame] * unit
    for frame in range(0, len(shape), 2 * stride):
        shape[frame] -= (pair(frame, stride) + 2) >> 2
    for frame in band:
        shape[frame] += (9 * pair(frame, stride) - pair(frame, 3 * stride) + 8) >> 4


def read_wavelet(block: Block, frame_count: int) -> list[int]:
    strides = [2**power for power in reversed(range((frame_count - 1).bit_length()))]
    finest = block.number(HEADER)
    coefficients = [0] * frame_count
    for stride in strides:
        frame = stride
        while stride > finest and frame < frame_count:
            frame += 2 * stride * block.number(FRAME)
            if frame < frame_count:
                coefficients[frame] = block.signed(COEFFICIENT)
                frame += 2 * stride
    shape = [0] * frame_count
    for stride in strides:
        add_band(shape, coefficients, stride)
    return shape


def read_body(block: Block, model: int, frame_count: int, closed: bool) -> list[int]:
    if model == SAMPLES:
        return read_samples(block, frame_count)
    if model == WAVELET:
        return read_wavelet(block, frame_count)
    if model in DEGREES:
        return read_keys(block, frame_count, DEGREES[model], closed)
    require(model == FLAT, "a shape has one of six models")
    return [0] * frame_count

"""A `raw` payload from a code and stored bytes: formats/spec/fast.md, "Packed streams"."""
from tests.spec.arithmetic import require
from tests.spec.fast.symbols import Symbols, raw_bits

BYTE_BINS = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256]
COPY = 15


def unpack_streams(size: int, code: bytes, stored: bytes) -> bytes:
    symbols = Symbols(code)
    payload = bytearray()
    places = [0] * 4096
    last = 0
    while len(payload) < size:
        made, copied = symbols.number("stream_length"), symbols.number("stream_length")
        require((made or copied) and copied <= len(stored), "a stretch has bytes, and they are there")
        end = len(payload) + made
        while len(payload) < end:
            source = 0
            if len(payload) >= 3:
                key = int.from_bytes(payload[-3:], "big") * 0x9e3779b1 % 2**32 >> 20
                source, places[key] = places[key], len(payload)
            last = symbols.symbol("stream_byte", last)
            if last == COPY:
                for place in range(source, source + symbols.number("stream_length", 1) + 1):
                    payload.append(payload[place] if place < len(payload) else 0)
            else:
                payload.append(BYTE_BINS[last] + symbols.raw(raw_bits(BYTE_BINS, last)))
        require(len(payload) == end, "a copy ends within its stretch")
        payload += stored[:copied]
        stored = stored[copied:]
    require(len(payload) == size and symbols.is_spent() and not stored, "packed streams are spent")
    return bytes(payload)

"""Just enough of a glTF reader for the files that `packer unpack` writes."""
import json
import struct
from typing import Any

FORMATS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


class Glb:
    def __init__(self, data: bytes) -> None:
        json_end = 20 + int.from_bytes(data[12:16], "little")
        self.json = json.loads(data[20:json_end])
        self.buffer = data[json_end + 8:]

    def __getitem__(self, key: str) -> list[Any]:
        return list(self.json.get(key, []))

    def view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        return self.buffer[view.get("byteOffset", 0):][:view["byteLength"]]

    def rows(self, index: int) -> list[tuple[Any, ...]]:
        accessor = self.json["accessors"][index]
        row = struct.Struct(f"<{WIDTHS[accessor['type']]}{FORMATS[accessor['componentType']]}")
        data = self.view(accessor["bufferView"])[accessor.get("byteOffset", 0):]
        return list(row.iter_unpack(data[:row.size * accessor["count"]]))

    def numbers(self, index: int) -> list[Any]:
        accessor = self.json["accessors"][index]
        if "sparse" not in accessor:
            return [number for row in self.rows(index) for number in row]
        places, values = (struct.iter_unpack(form, self.view(accessor["sparse"][part]["bufferView"]))
                          for part, form in (("indices", "<I"), ("values", "<f")))
        stored = {place: value for (place,), (value,) in zip(places, values)}
        return [stored.get(place, 0.0) for place in range(accessor["count"])]

"""Small models for the tests that use packer from outside."""
import math
import struct
from pathlib import Path

from tests.support.pngs import png

ASSIMP_MODELS = Path("/usr/share/assimp/models")
DRACO_MODEL = ASSIMP_MODELS / "glTF2/draco/2CylinderEngine.gltf"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

_ROWS = [bytes(int(125 + 100 * math.sin(phase)) for x in range(32) for phase in (x / 3, y / 5, (x + y) / 9))
         for y in range(32)]
WAVES_PNG = png(32, _ROWS)
WAVES_TGA = struct.pack("<2xB9xHHBx", 2, 32, 32, 24) + b"".join(_ROWS)


def painted_square(model: Path, reference: str = "paint.png", image: bytes = WAVES_PNG) -> Path:
    """An OBJ, with an MTL whose image is where `reference` says, by either kind of slash."""
    place = model.parent / reference.replace("\\", "/")
    place.parent.mkdir(parents=True, exist_ok=True)
    place.write_bytes(image)
    model.with_suffix(".mtl").write_text(f"newmtl paint\nKd 1 1 1\nmap_Kd {reference}\n", encoding="utf-8")
    model.write_text(f"mtllib {model.stem}.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                     "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n", encoding="utf-8")
    return model

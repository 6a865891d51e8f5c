"""The outline of a surface: formats/spec/fast-surface.md."""
from tests.spec.arithmetic import require
from tests.spec.fast.crafted_faces import CraftedFaces
from tests.spec.fast.front import Front
from tests.spec.fast.header import read_header
from tests.spec.fast.mirror_image import read_mirror_image
from tests.spec.fast.smooth_faces import SmoothFaces
from tests.spec.fast.smooth_points import read_smooth_points
from tests.spec.fast.symbols import Symbols
from tests.spec.surface import Surface


def read_fast_surface(symbols: Symbols) -> Surface:
    header = read_header(symbols)
    front = Front(symbols)
    surface = front.surface
    faces = CraftedFaces(front, header) if header.is_crafted else SmoothFaces(front, header)
    while len(surface.vertex) < header.corner_count:
        front.find_gate()
        faces.step()
    require((len(surface.vertex), len(surface.points)) == (header.corner_count, header.vertex_count)
            and front.far_links <= header.far_count, "a surface has the counts of its header")
    if isinstance(faces, SmoothFaces):
        surface.points = read_smooth_points(symbols, faces.stencils, faces.angles, header.shift)
    if header.has_image:
        read_mirror_image(symbols, surface)
    return surface

"""A second, slow decoder of `raw` and `fast`, written from formats/SPEC.md and its pages, to keep them true.

It shares nothing with the runtime. It is meant for sound files, and checks only some of the rules for damaged ones.
"""
from tests.spec.arithmetic import require
from tests.spec.cache import read_caches
from tests.spec.clip import Clip, ClipReader
from tests.spec.container import read_container
from tests.spec.mesh import Mesh, read_mesh
from tests.spec.recipe import Recipe, read_recipe
from tests.spec.scene import CLIP, MESH, Scene


class Decoded:
    """A whole file. Its meshes, clips and recipes are keyed by their item's index."""

    def __init__(self, data: bytes) -> None:
        container = read_container(data)
        blocks = iter(container.blocks)
        block = next(blocks)
        self.stages = container.stages
        self.scene = Scene(block, container.image_bytes)
        self.meshes: dict[int, Mesh] = {}
        self.clips: dict[int, Clip] = {}
        self.recipes: dict[int, Recipe] = {}

        block_meshes: list[Mesh] = []
        block_clips: list[Clip] = []
        for index, item in enumerate(self.scene.items):
            if item.starts_block:
                block, block_meshes, block_clips = next(blocks), [], []
            if item.kind == MESH:
                self.meshes[index] = read_mesh(block, block_meshes)
                block_meshes.append(self.meshes[index])
            elif item.kind == CLIP:
                self.clips[index] = ClipReader(block, self.scene.nodes, block_clips).read()
                block_clips.append(self.clips[index])
            else:
                self.recipes[index] = read_recipe(block, block_meshes)
        require(not any(block.unread_bytes() for block in container.blocks), "each stream is used to its last byte")
        self.caches = read_caches(container.image_bytes, self.scene.nodes, self.meshes) if block.uses("caches") else []
        require(container.image_bytes.left() == 0, "the images use all the image bytes")

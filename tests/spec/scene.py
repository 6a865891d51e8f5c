"""Items, nodes, skins, images and materials: formats/SPEC.md, "Scene"."""
from dataclasses import dataclass, field

from tests.spec.arithmetic import (ZERO, Matrix, Vector, compose, float_of, inverse, plus, product, require, single,
                                   unit, unzigzag)
from tests.spec.container import Block, Bytes

MESH, CLIP, RECIPE = range(3)
NONE = -1


@dataclass
class Item:
    kind: int
    name: str
    extras: str
    targets: list[tuple[str, float]] = field(default_factory=list)
    starts_block: bool = False
    coarser_level: tuple[int, float] | None = None


@dataclass
class Node:
    parent: int
    name: str
    extras: str
    gltf: str
    item: int
    skin: int
    translation: Vector
    rotation: Vector
    scale: Vector
    matrix: Matrix | None = None
    weights: list[float] = field(default_factory=list)
    hidden: bool = False

    def local(self) -> Matrix:
        return self.matrix or compose(self.translation, self.rotation, self.scale)


@dataclass
class Skin:
    name: str
    extras: str
    root: int = NONE
    joints: list[int] = field(default_factory=list)
    inverse_binds: list[Matrix] = field(default_factory=list)


@dataclass
class Image:
    name: str
    missing_path: str
    data: bytes
    recipe: int
    format_apart: int = 0
    sides: tuple[int, int] = (0, 0)
    error: float = 0
    used_share: float = 0


@dataclass
class Texture:
    slot: int
    image: int
    uv_set: int
    wraps: tuple[int, int]
    filters: tuple[int, int] | None
    strength: float
    extensions: str


@dataclass
class Material:
    name: str
    extras: str
    extensions: str
    base_colour: list[float]
    emissive: list[float]
    metallic: float
    roughness: float
    alpha_cutoff: float
    alpha_mode: int
    double_sided: bool
    textures: list[Texture]


class References:
    """A series of `reference`s that share one `last`."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.last = NONE

    def read(self) -> int:
        number = self.block.number(0)
        if number == 0:
            return NONE
        self.last += 1 + unzigzag(number - 1)
        return self.last


def read_dyadic(block: Block) -> list[float]:
    exponent = block.signed(0)
    require(-126 <= exponent <= 127, "a dyadic's exponent is from -126 to 127")
    return [single(block.signed(2)) * 2.0**exponent for _ in range(3)]


def read_affine(block: Block) -> Matrix:
    return [read_dyadic(block) for _ in range(4)]


def read_decimal(block: Block, usual: float) -> float:
    form = block.number(0)
    require(form <= 8, "a decimal's form is at most 8")
    if form == 0:
        return usual
    digits = block.signed(2)
    return float_of(digits) if form == 1 else single(single(digits) / 10**(form - 2))


def read_rotation(block: Block) -> list[float]:
    largest = 3 - block.number(0) % 4
    from_largest = [1.0, *read_dyadic(block)]
    return unit([from_largest[(component - largest) % 4] for component in range(4)])


def read_colour(block: Block, usual: float) -> list[float]:
    red = read_decimal(block, usual)
    green = read_decimal(block, red)
    return [red, green, read_decimal(block, green)]


def read_inputs(block: Block) -> dict[str, list[int]]:
    references = References(block)
    return {block.text("names"): [references.read() for _ in range(block.number(0))] for _ in range(block.number(0))}


def read_item(block: Block) -> Item:
    item = Item(block.number(0), block.text("names"), block.text("extras"))
    if block.uses("morph-names") and item.kind != CLIP:
        item.targets = [(block.text("names"), read_decimal(block, 0)) for _ in range(block.number(0))]
    return item


def read_nodes(block: Block, items: list[Item]) -> list[Node]:
    nodes: list[Node] = []
    item_references, skin_references = References(block), References(block)
    for index in range(block.number(0)):
        parent = index - 1
        for _ in range(block.number(0)):
            require(parent != NONE, "a node's levels stop at the top")
            parent = nodes[parent].parent
        node = Node(parent, block.text("names"), block.text("extras"), block.text("extras"),
                    item=item_references.read(),
                    skin=skin_references.read() if block.uses("skins") else NONE,
                    translation=read_dyadic(block) if block.flag(0) else ZERO,
                    rotation=read_rotation(block) if block.flag(0) else (0, 0, 0, 1),
                    scale=read_dyadic(block) if block.flag(0) else (1, 1, 1))
        if block.uses("far-nodes"):
            node.translation = plus(node.translation, read_dyadic(block))
        if block.uses("matrices") and block.flag(0):
            node.matrix = read_affine(block)
        if block.uses("morph-names"):
            node.weights = [read_decimal(block, 0) for _ in range(block.number(0))]
        if not node.weights and node.item != NONE:
            node.weights = [weight for _, weight in items[node.item].targets]
        node.hidden = block.uses("hidden-nodes") and block.flag(0)
        nodes.append(node)
    return nodes


def world_matrix(nodes: list[Node], index: int) -> Matrix:
    return compose() if index == NONE else product(world_matrix(nodes, nodes[index].parent), nodes[index].local())


def read_skin(block: Block, nodes: list[Node]) -> Skin:
    skin = Skin(block.text("names"), block.text("extras"))
    joint_count = block.number(0)
    references = References(block)
    skin.root = references.read()
    bind_shape = read_affine(block) if block.uses("derived-binds") and block.flag(0) else None
    for _ in range(joint_count):
        joint = references.read()
        skin.joints.append(joint)
        skin.inverse_binds.append(
            product(inverse(world_matrix(nodes, joint)), bind_shape) if bind_shape else read_affine(block))
    return skin


def read_image(block: Block, image_bytes: Bytes, recipes: References) -> Image:
    image = Image(block.text("names"), block.text("images"), image_bytes.take(block.number(0)), recipes.read())
    if block.uses("image-facts"):
        image.format_apart = 0 if image.data else block.number(0)
        if width := block.number(0):
            image.sides = width, block.number(0)
            image.error, image.used_share = read_decimal(block, 0), read_decimal(block, 1)
    return image


def read_images(block: Block, image_bytes: Bytes) -> list[Image]:
    recipes = References(block)
    return [read_image(block, image_bytes, recipes) for _ in range(block.number(0))]


def read_texture(block: Block, images: References) -> Texture:
    return Texture(slot=block.number(0), image=images.read(), uv_set=block.number(0),
                   wraps=(block.number(0) ^ 10497, block.number(0) ^ 10497),
                   filters=(block.number(0) ^ 9729, block.number(0) ^ 9987) if block.flag(0) else None,
                   strength=read_decimal(block, 1), extensions=block.text("extras"))


def read_material(block: Block, images: References) -> Material:
    name, extras, extensions = block.text("names"), block.text("extras"), block.text("extras")
    base_colour = [*read_colour(block, 1), read_decimal(block, 1)]
    emissive = read_colour(block, 0)
    metallic, roughness, alpha_cutoff = (read_decimal(block, usual) for usual in (0, 1, 0.5))
    alpha_mode, double_sided = divmod(block.number(0), 2)
    textures = [read_texture(block, images) for _ in range(block.number(0))]
    return Material(name, extras, extensions, base_colour, emissive, metallic, roughness, alpha_cutoff, alpha_mode,
                    bool(double_sided), textures)


class Scene:
    def __init__(self, block: Block, image_bytes: Bytes) -> None:
        self.name, self.extras, self.gltf = block.text("names"), block.text("extras"), block.text("extras")
        item_count = block.number(0)
        self.inputs = read_inputs(block) if block.uses("inputs") else {}
        self.items = [read_item(block) for _ in range(item_count)]
        for index, item in enumerate(self.items):
            if block.uses("levels") and item.kind == MESH and (ahead := block.number(0)):
                item.coarser_level = index + ahead, read_decimal(block, 0)
        skin_count = block.number(0) if block.uses("skins") else 0
        self.nodes = read_nodes(block, self.items) if block.uses("nodes") else []
        self.skins = [read_skin(block, self.nodes) for _ in range(skin_count)]
        self.images = read_images(block, image_bytes) if block.uses("images") else []
        material_count = block.number(0) if block.uses("materials") else 0
        image_references = References(block)
        self.materials = [read_material(block, image_references) for _ in range(material_count)]
        for item in self.items:
            item.starts_block = block.uses("blocks") and block.flag(0)

"""The commands of a recipe item, which are read but not run: formats/spec/recipe.md, "Bitstream"."""
from typing import NamedTuple

from tests.spec.arithmetic import require, wrap
from tests.spec.container import Block
from tests.spec.mesh import Mesh, read_mesh

VERB, COUNT, OPERATION, OPERAND, CONSTANT_DIGITS, TABLE_DIGITS = range(88, 94)
CONSTANT = 0
WITH_OPERAND = {CONSTANT, 2, 3, 6, 18, 35}


class Verb(NamedTuple):
    name: str
    numbers: int
    formulas: int
    table_columns: tuple[int, ...] = ()


VERBS = [
    Verb("translate", 0, 1), Verb("subdivide", 2, 0), Verb("scale", 0, 1), Verb("displace", 0, 1),
    Verb("normals", 1, 0), Verb("paint", 0, 1), Verb("extrude", 2, 3), Verb("polygons", 0, 0, (3, 1, 1, 2)),
    Verb("join", 0, 0), Verb("material", 1, 1), Verb("rotate", 0, 2), Verb("mirror", 1, 1),
    Verb("revolve", 1, 0, (2,)), Verb("copy", 1, 0), Verb("occlusion", 1, 1), Verb("move", 0, 1),
    Verb("ring", 1, 1), Verb("row", 1, 1), Verb("remove", 0, 1), Verb("weld", 1, 1),
    Verb("map", 1, 1), Verb("relax", 1, 1), Verb("flip", 0, 0), Verb("texture", 2, 1),
    Verb("normal map", 2, 1), Verb("seed", 1, 0), Verb("variant", 0, 0, (3,)), Verb("blend", 0, 1),
    Verb("skin", 1, 0), Verb("hair", 1, 2), Verb("cloth", 1, 3, (4, 1)), Verb("animate", 0, 2),
    Verb("camera", 0, 0, (1, 1, 9, 1)), Verb("scatter", 2, 3), Verb("terrain", 1, 2, (1, 1, 3, 3)),
    Verb("terrain scatter", 2, 3, (1,)), Verb("particles", 2, 3, (1,)),
]


class Instruction(NamedTuple):
    operation: int
    operand: int
    digits: int


class Command(NamedTuple):
    verb: str
    numbers: list[int]
    formulas: list[list[Instruction]]
    tables: list[list[list[float]]]
    seed: Mesh | None


class Recipe(NamedTuple):
    layout: int
    numbered: bool
    commands: list[Command]


def read_instruction(block: Block) -> Instruction:
    operation = block.number(OPERATION)
    require(operation <= 36, "an operation is at most 36")
    operand = block.number(OPERAND) if operation in WITH_OPERAND else 0
    return Instruction(operation, operand, block.signed(CONSTANT_DIGITS) if operation == CONSTANT else 0)


def read_table(block: Block, columns: int) -> list[list[float]]:
    row_count = block.number(COUNT)
    decimals = block.number(COUNT) if row_count else 0
    table = []
    digits = [0] * columns
    for _ in range(row_count):
        digits = [wrap(above + block.signed(TABLE_DIGITS)) for above in digits]
        table.append([value / 10**decimals for value in digits])
    return table


def read_command(block: Block, meshes: list[Mesh]) -> Command:
    verb = VERBS[block.number(VERB)]
    numbers = [block.number(COUNT) for _ in range(verb.numbers)]
    formulas = [[read_instruction(block) for _ in range(block.number(COUNT))] for _ in range(verb.formulas)]
    tables = [read_table(block, columns) for columns in verb.table_columns]
    seed = None
    if verb.name == "seed":
        seed = read_mesh(block, meshes)
        meshes.append(seed)
    return Command(verb.name, numbers, formulas, tables, seed)


def read_recipe(block: Block, meshes: list[Mesh]) -> Recipe:
    """Seeds are added to `meshes`, those of the block so far."""
    layout = block.number(COUNT)
    numbered = block.uses("recipe-copies") and block.number(COUNT) != 0
    return Recipe(layout, numbered, [read_command(block, meshes) for _ in range(block.number(COUNT))])

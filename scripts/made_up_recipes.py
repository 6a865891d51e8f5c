"""Random recipes, to which scripts/decoder_size fits the weight of recipes as code.

Give a new statement a line in one of the lists below. In a line, <number>, <vector> and <condition> become formulas,
and <k> and <kkk> a fixed number and vector. Shapes stay tiny, as only their code matters.
"""
import random
import re

# Files that lie beside each recipe.
FILES = {
    "plain.obj": "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nv 2 0 1\nv 2 1 0\nf 1 2 3 4\nf 2 5 6 3\n",
    "mapped.obj": "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nvt 0 0\nvt 1 0.5\nf 1/1 2/2 3/2\nf 1/1 3/2 4/1\n",
}

# What a statement may name. Each is written only if one does.
DEFINITIONS = {
    "rig": "skeleton rig { joint root at (0, 0, 0) { joint arm at x } }",
    "stone": "material stone { roughness 0.5 }",
    "thin": "piece thin { polygons [x, y, z] faces [(0, 1, 2)] }",
    "fat": "piece fat { polygons [x, y, z] faces [(0, 1, 2)]; variant points [<kkk>, y, z] }",
    "knob": "piece knob { box; scale <kkk> }",
    "pebble": "mesh pebble { box }",
    "grit": "texture grit size 4 color (uv, uv * <k>)",
}

# Each list has the common ones more than once.
GENERATORS = ["quad"] * 4 + ["box"] * 3 + ["revolve [<profile>] segments 3"] * 3 + ['seed "plain.obj" bits 6'] * 2 + [
    "polygons [<kkk>, <kkk>, <kkk>, <kkk>, <kkk>] faces [(0, 1, 2, 3), (1, 0, 4)]",
    "polygons [<kkk>, <kkk>, <kkk>, <kkk>] faces [(0, 1, 2, 3)]", 'seed "mapped.obj" bits 6',
    "sphere segments 4", "sphere segments 6",
    "use knob; use knob { translate <kkk> }", "use thin { blend fat by <number> }"]
VERTEX_CHANGES = ["displace <number>", "paint <vector>", "translate <kkk>", "scale <kkk>"] * 3 + [
    "translate <vector> where <condition>", "scale <k>", "scale <number>", "move <vector>", "move <vector>",
    "rotate <k>", "rotate <k> around x", "rotate <number> around z", "paint <kkk>", "paint color * <vector>",
    "paint <kkk> where <number>", "relax 2", "relax where <number>", "occlusion rays 2", "occlusion rays 2",
    "occlusion rays 2 within <k>", "map planar y", "map spherical y", "map cylindrical x", "map uv * <k>"]
FACE_CHANGES = ["subdivide", "subdivide flat"] * 3 + [
    "extrude <k>", "extrude <k> where <condition>", "extrude <number> where cap", "extrude <k> scale 0.5 each",
    "remove where <condition> && i == 0", "mirror x", "mirror z", "row 2 by <kkk>", "ring 3", "ring 2 around z",
    "row 2 by <kkk> { scale 1 + <k> * copy }", "ring 3 { translate <kkk> * random(copy) }",
    "weld <k>", "weld 0.1", "flip", "material stone", "material stone where i > 0"]
ENDINGS = [""] * 9 + ["animate <number> * sin(t)", "animate <vector> * t"] * 2 + [
    "normals crease 40", "normals crease 50", "normals flat", "normals none", "skin rig", "hair <number>",
    "cloth pin <condition>", "skin rig; cloth pin <condition> spheres thin wind <kkk>",
    "hair <k> segments 2; cloth collide thin", "scatter pebble density <condition> spacing 1",
    "scatter pebble density 0.01 scale 1 + random(copy) up y"]
OTHER_ITEMS = ["texture <name> size 4 color <vector>"] * 7 + [
    "texture <name> size 4 color (<vector>, <number>)", "texture <name> size 4 height <number>",
    "camera <name> { key 0 at <kkk>; key 2 at <kkk> look <kkk>; key 5 at <kkk> fov 30 }",
    "terrain <name> { height <k> * fbm(p * <k>, 4) }",
    "terrain <name> { height <k> * noise(p) + sin(p.x * <k>) * <k> }",
    "terrain <name> { height <k> * fbm(p / 30, 6); patterns grit; layer (0.1, 0.3, 0); layer 0.4 weight <k> * slope }",
    "terrain <name> { height noise(p * <k>); scatter pebble density 0.01 * (slope < <k>) scale <k> }",
    "particles <name> { position <kkk> * age }",
    "particles <name> { life <k>; position (random(i), <k>, 0) * age - y * age * age; color (<kkk>, 1 - age) }",
    "particles <name> { birth <k> * random(i); position <kkk> * sin(age + i); size <k> * age }"]

NUMBERS = ["<number> * <k>", "(<number> + <number>)", "<number> * <number>", "(<number> - <k>)"] * 2 + [
    "abs(<number>)", "max(<number>, <k>)", "min(<number>, <number>)", "mix(<k>, <number>, <number>)", "-(<number>)"]
VECTORS = ["<vector> * <k>", "(<vector> + <kkk>)", "<vector> * <number>", "(<vector> - <vector>)", "<vector> * <kkk>",
           "mix(<kkk>, <vector>, <number>)", "mix(<vector>, <kkk>, <condition>)", "(<number>, <number>, <k>)"]
CONDITIONS = ["(<number> > <k>)", "(<number> < <k>)", "(<number> > <k> && <number> < <k>)"]

# A recipe has only a few of these, so that each can be told from the others.
NUMBER_FUNCTIONS = ["sin(<number>)", "noise(<vector>)", "length(<vector>)", "smoothstep(<k>, <k>, <number>)"] * 3 + [
    "cos(<number>)", "cos(<number>)", "fbm(<vector>, 4)", "fbm(<vector>, 3)", "atan(<number>, <number>)",
    "atan(<number>, <k>)", "pow(<number>, <k>)", "pow(<number>, 2)", "exp(<number>)", "log(<number>)", "sqrt(<number>)",
    "floor(<number>)", "fract(<number>)", "mod(<number>, <k>)", "step(<k>, <number>)", "(<number> == <k>)",
    "<number> / <number>", "<number> / <k>", "dot(<vector>, <vector>)", "random(<vector>)", "length((<vector>).xy)",
    "distance((<vector>).xy * <k>, (<k>, <k>))", "smoothstep(<number>, <k>, <number>)"]
VECTOR_FUNCTIONS = ["normalize(<vector>)", "normalize(<vector>)", "cross(<vector>, <vector>)", "sin(<vector>)",
                    "abs(<vector>)", "fbmd(<vector>, 2).yzw", "(<vector>).zxy", "floor(<vector>)"]

Inputs = tuple[list[str], list[str]]  # numbers and vectors
SHAPE_INPUTS = (["p.x", "p.y", "p.z"] * 2, ["p"])
MORE_INPUTS: list[Inputs] = [(["n.y"], ["n"]), (["n.y", "n.x"], []), (["uv.x"], []), (["i"], []), ([], []), ([], [])]
TEXTURE_INPUTS = (["uv.x", "uv.y"], ["(uv, 0)", "(uv * <k>, 0)", "<kkk>"])


class Author:
    def __init__(self, seed: int) -> None:
        self.dice = dice = random.Random(seed)
        self.number_functions = dice.sample(NUMBER_FUNCTIONS, dice.choice((0, 1, 2, 3, 4, 6, 9)))
        self.vector_functions = dice.sample(VECTOR_FUNCTIONS, dice.choice((0, 0, 0, 1, 2)))
        self.changes = dice.sample(VERTEX_CHANGES, dice.choice((1, 2, 3, 4, 6, 9)))
        self.face_changes = dice.sample(FACE_CHANGES, dice.choice((0, 1, 1, 2, 3, 4)))
        self.depth = dice.choice((1, 2, 3, 3, 4))
        more = dice.choice(MORE_INPUTS)
        self.shape_inputs = (SHAPE_INPUTS[0] + more[0], SHAPE_INPUTS[1] + more[1])

    def fixed_number(self) -> str:
        return f"{self.dice.choice((1, 1, 2, 3, 4, 5, 6, 8, 15, 25, 37)) / self.dice.choice((1, 10, 10, 100)):g}"

    def fill(self, text: str, depth: int, inputs: Inputs) -> str:
        def formula(hole: re.Match[str]) -> str:
            deeper = depth - self.dice.choice((1, 1, 2))
            choices = {"number": NUMBERS + 3 * self.number_functions if depth > 0 else inputs[0],
                       "vector": VECTORS + 2 * self.vector_functions if depth > 0 else inputs[1],
                       "condition": CONDITIONS,
                       "k": [self.fixed_number()],
                       "kkk": ["(<k>, <k>, <k>)", "(<k>, 0, -<k>)"],
                       "profile": [", ".join(["(<k>, <k>)"] * self.dice.randint(2, 14))],
                       "name": [f"item{self.dice.getrandbits(30)}"]}
            return self.fill(self.dice.choice(choices[hole[1]]), deeper, inputs)

        return re.sub(r"<(\w+)>", formula, text)

    def mesh(self) -> str:
        dice, lines = self.dice, []
        for _ in range(dice.choice((1, 1, 1, 1, 2, 5))):
            changes = dice.choices(self.changes, k=dice.choice((1, 2, 3, 4, 7)))
            changes += dice.sample(self.face_changes, dice.randint(len(self.face_changes) // 2, len(self.face_changes)))
            dice.shuffle(changes)
            lines.append(f"group {{ {'; '.join([dice.choice(GENERATORS), *changes])} }}")
        return self.fill("\n".join(["mesh <name> {", *lines, dice.choice(ENDINGS), "}"]), self.depth, self.shape_inputs)

    def recipe(self) -> str:
        meshes, others = self.dice.choice([(1, 0)] * 9 + [(1, 1)] * 5 + [(2, 0), (2, 0), (2, 2), (0, 1), (0, 2)])
        items = [self.mesh() for _ in range(meshes)]
        items += [self.fill(self.dice.choice(OTHER_ITEMS), self.depth + 2, TEXTURE_INPUTS) for _ in range(others)]
        return self.completed("\n".join(items), 0)

    def completed(self, text: str, depth: int) -> str:
        text = self.fill(text, depth, TEXTURE_INPUTS if text.startswith("texture") else self.shape_inputs)
        named = [self.fill(body, 0, SHAPE_INPUTS) for name, body in DEFINITIONS.items() if f" {name}" in text]
        return "\n".join([*named, text, ""])


def made_up_recipes(mixtures: int = 150) -> list[str]:
    """Each line nearly alone, which shows what it needs; then mixtures, which show what they share."""
    lines = [*VERTEX_CHANGES, *FACE_CHANGES, *ENDINGS]
    bodies = [*GENERATORS, *(f"quad; subdivide flat; {line}" for line in lines)]
    items = [*(f"mesh <name> {{ {body} }}" for body in bodies), *OTHER_ITEMS]
    alone = [Author(seed).completed(item, 1) for seed, item in enumerate(dict.fromkeys(items))]
    return alone + [Author(seed).recipe() for seed in range(mixtures)]

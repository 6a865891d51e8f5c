// The statements about a finished mesh: its normals, how it moves, and what stands on it.
#include "lib/recipe/piece_builder.h"
#include "lib/recipe/scatter.h"

namespace packer::recipe {
namespace {

using pk::recipe::Collider;
using pk::recipe::largest_number;

void read_normals(PieceBuilder& builder, Arguments& arguments) {
    Finish& finish = *builder.finish;
    if (finish.normals || finish.without_normals) {
        fail(arguments.place(), "the normals are already settled", "give `normals` once, before `animate`");
    }
    if (arguments.has("crease") + arguments.has("flat") + arguments.has("none") > 1)
        arguments.refuse("", "choose one kind of normals");
    finish.without_normals = arguments.has("none");
    const uint32_t crease = arguments.whole_number("crease", 0, 180, arguments.has("flat") ? 0 : 180);
    if (!finish.without_normals) finish.normals = {Verb::normals, arguments.place(), {180 - crease}};
}

void set_motion(PieceBuilder& builder, const Step& step) {
    if (builder.finish->motion) fail(step.place, "this mesh moves already", "a mesh has one `animate` or one `cloth`");
    builder.finish->motion = step;
}

void read_animate(PieceBuilder& builder, Arguments& arguments) {
    constexpr InputSet inputs =
        input_set(Input::position, Input::normal, Input::uv, Input::color, Input::time, Input::copy);
    constexpr double longest_cycle = 3600;
    const Term offset = arguments.formula("", number_or_vec3, inputs);
    if (offset->width == 1 || offset->inputs & input_set(Input::normal)) {
        Finish& finish = *builder.finish;
        if (finish.without_normals || builder.piece.strands)
            fail(arguments.place(), "`animate` uses normals here, and the mesh has none",
                 "give an offset as a vec3, without `n`");
        if (!finish.normals) finish.normals = {Verb::normals, arguments.place()};
    }
    const Term duration = builder.terms().constant(float(arguments.number("length", 0.001, longest_cycle, 1)));
    set_motion(builder, {Verb::animate,
                         arguments.place(),
                         {},
                         {builder.compile(offset, arguments.place()), emit(duration, arguments.place())}});
}

void read_collider(PieceBuilder& builder, const Arguments& arguments, Step& step) {
    if (arguments.has("spheres") && arguments.has("collide"))
        arguments.refuse("collide", "choose `spheres` or `collide`");
    if (arguments.has("spheres")) {
        if (builder.piece.needs.skin < 0) {
            fail(arguments.place("spheres"), "spheres lie along bones, and this mesh has none",
                 "put `skin` with a skeleton before `cloth`");
        }
        step.numbers[0] = uint32_t(Collider::bones);
        step.piece = builder.draft.find(arguments.token("spheres"), "piece");
    }
    if (arguments.has("collide")) {
        step.numbers[0] = uint32_t(Collider::shape);
        step.piece = builder.draft.find(arguments.token("collide"), "piece");
        builder.add_needs(builder.draft.pieces[step.piece].needs, arguments.place("collide"));
    }
}

void read_cloth(PieceBuilder& builder, Arguments& arguments) {
    if (builder.parser.peek().is("{")) arguments.read_block();
    Terms& terms = builder.terms();
    Step step = {Verb::cloth, arguments.place()};
    if (arguments.has("pin")) {
        step.formulas[0] =
            builder.compile(arguments.formula("pin", number_only, vertex_inputs), arguments.place("pin"));
    } else if (builder.piece.strands) {
        const Term at_root =
            terms.apply(Operation::equal, {terms.swizzle(terms.input(Input::uv), "y"), terms.constant(0)});
        step.formulas[0] = builder.compile(at_root, step.place);
    }
    const Term gravity =
        arguments.has("gravity") ? arguments.formula("gravity", vec3_only, 0) : terms.constant(Value{{0, -9.8f, 0}, 3});
    step.formulas[1] = emit(gravity, step.place);
    if (arguments.has("wind")) {
        step.formulas[2] = emit(arguments.formula("wind", vec3_only, input_set(Input::position, Input::time)),
                                arguments.place("wind"));
    }
    step.tables[0] =
        to_decimals({arguments.number("stiffness", 0, 1, 0.1), arguments.number("friction", 0, 10, 0.3),
                     arguments.number("drag", 0, 100, 2), arguments.number("margin", 0, largest_number, 0.01)});
    read_collider(builder, arguments, step);
    set_motion(builder, step);
}

void read_mesh_scatter(PieceBuilder& builder, Arguments& arguments) {
    InputSet inputs = 0;
    builder.finish->scatters.push_back(read_scatter(builder.parser, builder.draft, arguments, Verb::scatter, inputs));
    builder.provide(inputs & ~input_set(Input::copy));
}

}  // namespace

const std::vector<ShapeStatement>& finishing_statements() {
    constexpr auto mesh = ShapeStatement::Subject::finished_mesh;
    static const std::vector<ShapeStatement> statements = {
        {mesh, "normals crease DEGREES flat none", read_normals},
        {mesh, "animate OFFSET length SECONDS", read_animate},
        {mesh,
         "cloth pin CONDITION spheres <piece> collide <piece> margin LENGTH gravity VECTOR wind VECTOR drag RATE "
         "friction FACTOR stiffness SHARE",
         read_cloth},
        {mesh, scatter_usage, read_mesh_scatter},
    };
    return statements;
}

}  // namespace packer::recipe

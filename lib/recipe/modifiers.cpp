// The statements that change a piece's shape.
#include <numbers>

#include "formats/extras/recipe/occlusion.h"
#include "lib/recipe/piece_builder.h"
#include "packer_recipe.h"

namespace packer::recipe {
namespace {

constexpr uint32_t most_passes = 10000;

// Adds a step that applies a formula to each vertex. With `where`, the formula fades to `neutral`, which changes
// nothing; null stands for 0.
void add_deformation(PieceBuilder& builder, const Arguments& arguments, Verb verb, WidthSet widths,
                     Term neutral = nullptr) {
    Term term = arguments.formula("", widths, vertex_inputs);
    if (arguments.has("where")) {
        const Term share = arguments.formula("where", number_only, vertex_inputs);
        term = neutral ? builder.terms().apply(Operation::mix, {neutral, term, share})
                       : builder.terms().apply(Operation::multiply, {term, share});
    }
    builder.add({verb, arguments.place(), {}, {builder.compile(term, arguments.place())}});
}

Bytecode turning_axis(PieceBuilder& builder, const Arguments& arguments, InputSet inputs) {
    const Term axis = arguments.has("around") ? arguments.formula("around", vec3_only, inputs)
                                              : builder.terms().constant(Value{{0, 1, 0}, 3});
    if (!axis->inputs && dot_of(whole_of(axis->value), whole_of(axis->value)) == 0)
        arguments.refuse("around", "an axis cannot be zero");
    return builder.compile(axis, arguments.place("around"));
}

Bytecode fixed_length(PieceBuilder& builder, const Arguments& arguments, const std::string& option) {
    if (!arguments.has(option)) return {};
    const double length = arguments.number(option, 0, pk::recipe::largest_number);
    return emit(builder.terms().constant(float(length)), arguments.place(option));
}

void read_translate(PieceBuilder& builder, Arguments& arguments) {
    add_deformation(builder, arguments, Verb::translate, vec3_only);
}

void read_displace(PieceBuilder& builder, Arguments& arguments) {
    add_deformation(builder, arguments, Verb::displace, number_only);
}

void read_move(PieceBuilder& builder, Arguments& arguments) {
    add_deformation(builder, arguments, Verb::move, vec3_only, builder.terms().input(Input::position));
}

void read_paint(PieceBuilder& builder, Arguments& arguments) {
    builder.piece.needs.colored = true;
    add_deformation(builder, arguments, Verb::paint, number_or_vec3, builder.terms().input(Input::color));
}

void read_rotate(PieceBuilder& builder, Arguments& arguments) {
    add_deformation(builder, arguments, Verb::rotate, number_only);
    builder.piece.steps.back().formulas[1] = turning_axis(builder, arguments, vertex_inputs);
}

// A fixed reflection would turn the faces inside out, so they are flipped with it.
void read_scale(PieceBuilder& builder, Arguments& arguments) {
    add_deformation(builder, arguments, Verb::scale, number_or_vec3, builder.terms().constant(1));
    const Term factor = arguments.formula("", number_or_vec3, vertex_inputs);
    const bool reflects = !factor->inputs && factor->value[0] * factor->value[1] * factor->value[2] < 0;
    if (reflects && !arguments.has("where")) builder.add({Verb::flip, arguments.place()});
}

void read_flip(PieceBuilder& builder, Arguments& arguments) { builder.add({Verb::flip, arguments.place()}); }

void read_subdivide(PieceBuilder& builder, Arguments& arguments) {
    builder.add(
        {Verb::subdivide, arguments.place(), {arguments.whole_number("", 0, most_passes, 1), arguments.has("flat")}});
}

void read_relax(PieceBuilder& builder, Arguments& arguments) {
    builder.add({Verb::relax,
                 arguments.place(),
                 {arguments.whole_number("", 0, most_passes, 1)},
                 {builder.selection(arguments, vertex_inputs)}});
}

void read_mirror(PieceBuilder& builder, Arguments& arguments) {
    builder.add({Verb::mirror, arguments.place(), {arguments.axis("")}, {fixed_length(builder, arguments, "within")}});
}

void read_extrude(PieceBuilder& builder, Arguments& arguments) {
    constexpr InputSet inputs = input_set(Input::position, Input::normal, Input::uv, Input::copy);
    Step step = {
        Verb::extrude, arguments.place(), {0, arguments.has("each")}, {builder.selection(arguments, face_inputs)}};
    step.formulas[1] = builder.compile(arguments.formula("", number_or_vec3, inputs), arguments.place());
    if (arguments.has("scale")) {
        const Term factor = arguments.formula("scale", number_only, inputs);
        const Term shrink = builder.terms().apply(Operation::subtract, {builder.terms().constant(1), factor});
        step.formulas[2] = builder.compile(shrink, arguments.place("scale"));
    }
    builder.add(step);
}

void read_remove(PieceBuilder& builder, Arguments& arguments) {
    if (!arguments.has("where")) arguments.refuse("", "`remove` needs to know which faces");
    builder.add({Verb::remove, arguments.place(), {}, {builder.selection(arguments, face_inputs)}});
}

// For a `row` or `ring` with a block: the copies start in one place, and the block changes them there. The caller then
// moves them apart.
void change_copies(PieceBuilder& builder, uint32_t count, const Place& place) {
    builder.add({Verb::row, place, {count}});
    PieceBuilder inner = {builder.parser, builder.draft, std::move(builder.piece), nullptr, true};
    inner.read_block();
    builder.piece = std::move(inner.piece);
}

Bytecode for_each_copy(PieceBuilder& builder, Term step, const Place& place) {
    return builder.compile(builder.terms().apply(Operation::multiply, {builder.terms().input(Input::copy), step}),
                           place);
}

void read_row(PieceBuilder& builder, Arguments& arguments) {
    const Place place = arguments.place();
    const uint32_t count = arguments.whole_number("", 1, PK_MAX_RECIPE_VERTICES);
    const Term step = arguments.has("by") ? arguments.formula("by", vec3_only, 0) : nullptr;
    if (!builder.parser.peek().is("{"))
        return builder.add({Verb::row, place, {count}, {step ? emit(step, place) : Bytecode{}}});
    change_copies(builder, count, place);
    if (step) builder.add({Verb::translate, place, {}, {for_each_copy(builder, step, place)}});
}

void read_ring(PieceBuilder& builder, Arguments& arguments) {
    const Place place = arguments.place();
    const uint32_t count = arguments.whole_number("", 1, PK_MAX_RECIPE_VERTICES);
    const Bytecode axis = turning_axis(builder, arguments, 0);
    if (!builder.parser.peek().is("{")) return builder.add({Verb::ring, place, {count}, {axis}});
    change_copies(builder, count, place);
    builder.add({Verb::rotate,
                 place,
                 {},
                 {for_each_copy(builder, builder.terms().constant(360.0f / float(count)), place), axis}});
}

void read_weld(PieceBuilder& builder, Arguments& arguments) {
    if (!arguments.has("")) arguments.refuse("", "`weld` needs a distance");
    builder.add({Verb::weld, arguments.place(), {}, {fixed_length(builder, arguments, "")}});
}

// As the texture would look from the axis's positive side; from above, its top is towards -z.
Term planar_map(Terms& terms, uint32_t axis) {
    constexpr const char* lanes[] = {"zy", "xz", "xy"};
    const Term plane = terms.swizzle(terms.input(Input::position), lanes[axis]);
    if (axis == 1) return plane;
    return terms.apply(Operation::multiply, {plane, terms.constant(Value{{axis == 0 ? -1.0f : 1.0f, -1}, 2})});
}

// u, v and the distance from the axis.
Term wrapping_map(Terms& terms, uint32_t axis, bool spherical) {
    const auto lanes = [&](std::initializer_list<uint32_t> offsets) {
        std::string letters;
        for (const uint32_t offset : offsets) letters += "xyz"[(axis + offset) % 3];
        return terms.swizzle(terms.input(Input::position), letters);
    };
    const auto angle = [&](Term y, Term x, float whole) {
        return terms.apply(Operation::divide, {terms.apply(Operation::atan, {y, x}), terms.constant(whole)});
    };
    constexpr float half_turn = std::numbers::pi_v<float>;
    const Term radius = terms.apply(Operation::length, {lanes({1, 2})});
    const Term u = terms.apply(Operation::add, {angle(lanes({2}), lanes({1}), 2 * half_turn), terms.constant(0.5f)});
    const Term v = spherical ? angle(radius, lanes({0}), half_turn) : terms.apply(Operation::negate, {lanes({0})});
    return terms.apply(Operation::vec3, {u, v, radius});
}

void read_map(PieceBuilder& builder, Arguments& arguments) {
    const bool spherical = arguments.has("spherical"), cylindrical = arguments.has("cylindrical");
    if (arguments.has("") + arguments.has("planar") + cylindrical + spherical != 1) {
        arguments.refuse("", "`map` needs one formula or one projection");
    }
    const Term map =
        arguments.has("")
            ? arguments.formula("", vec2_only, input_set(Input::position, Input::normal, Input::uv, Input::copy))
        : arguments.has("planar")
            ? planar_map(builder.terms(), arguments.axis("planar"))
            : wrapping_map(builder.terms(), arguments.axis(spherical ? "spherical" : "cylindrical"), spherical);
    builder.piece.needs.textured = true;
    builder.add({Verb::map, arguments.place(), {spherical || cylindrical}, {builder.compile(map, arguments.place())}});
}

void read_material_use(PieceBuilder& builder, Arguments& arguments) {
    const size_t material = builder.draft.find(arguments.token(""), "material");
    builder.piece.needs.textured |= !builder.draft.scene.materials[material].textures.empty();
    builder.add({Verb::material, arguments.place(), {uint32_t(material)}, {builder.selection(arguments, face_inputs)}});
}

void read_occlusion(PieceBuilder& builder, Arguments& arguments) {
    constexpr double usual_rays = 64;
    builder.piece.needs.colored = true;
    builder.add({Verb::occlusion,
                 arguments.place(),
                 {arguments.whole_number("rays", 1, pk::recipe::max_rays, usual_rays)},
                 {fixed_length(builder, arguments, "within")}});
}

void read_skin(PieceBuilder& builder, Arguments& arguments) {
    constexpr double usual_passes = 4;
    const bool own = arguments.has("own");
    if (own && arguments.has("blur")) arguments.refuse("blur", "a file's own weights are not blurred");
    builder.add_needs({.skin = int(builder.draft.find(arguments.token(""), "skeleton")), .own_weights = own},
                      arguments.place());
    if (!own)
        builder.add({Verb::skin, arguments.place(), {arguments.whole_number("blur", 0, most_passes, usual_passes)}});
}

void read_hair(PieceBuilder& builder, Arguments& arguments) {
    constexpr double usual_hair_segments = 4;
    const Term offset = arguments.formula("", number_or_vec3, vertex_inputs | input_set(Input::time));
    builder.add({Verb::hair,
                 arguments.place(),
                 {arguments.whole_number("segments", 1, most_passes, usual_hair_segments)},
                 {builder.selection(arguments, vertex_inputs), builder.compile(offset, arguments.place())}});
    builder.piece.strands = true;
}

}  // namespace

const std::vector<ShapeStatement>& modifier_statements() {
    using Subject = ShapeStatement::Subject;
    static const std::vector<ShapeStatement> statements = {
        {Subject::shape, "translate VECTOR where SHARE", read_translate},
        {Subject::shape, "rotate DEGREES around AXIS where SHARE", read_rotate},
        {Subject::shape, "scale FACTOR where SHARE", read_scale},
        {Subject::shape, "move POSITION where SHARE", read_move},
        {Subject::surface, "displace DISTANCE where SHARE", read_displace},
        {Subject::shape, "paint COLOR where SHARE", read_paint},
        {Subject::surface, "flip", read_flip},
        {Subject::surface, "subdivide LEVELS flat", read_subdivide},
        {Subject::surface, "relax PASSES where SHARE", read_relax},
        {Subject::shape, "mirror AXIS within LENGTH", read_mirror},
        {Subject::surface, "extrude DISTANCE where CONDITION scale FACTOR each", read_extrude},
        {Subject::shape, "remove where CONDITION", read_remove},
        {Subject::shape, "row COUNT by VECTOR", read_row},
        {Subject::shape, "ring COUNT around AXIS", read_ring},
        {Subject::surface, "weld LENGTH", read_weld},
        {Subject::shape, "map UV planar AXIS cylindrical AXIS spherical AXIS", read_map},
        {Subject::shape, "material <material> where CONDITION", read_material_use},
        {Subject::surface, "occlusion rays COUNT within LENGTH", read_occlusion},
        {Subject::shape, "skin <skeleton> blur PASSES own", read_skin},
        {Subject::surface, "hair LENGTH segments COUNT where CONDITION", read_hair},
    };
    return statements;
}

}  // namespace packer::recipe

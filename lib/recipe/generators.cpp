// The statements that add a shape to a piece.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "lib/base/wording.h"
#include "lib/recipe/piece_builder.h"
#include "lib/recipe/seed.h"
#include "packer_recipe.h"

namespace packer::recipe {
namespace {

constexpr double usual_segments = 16;

using FaceList = std::vector<std::vector<uint32_t>>;

std::vector<Vec3> as_points(const std::vector<double>& numbers) {
    std::vector<Vec3> points;
    for (size_t i = 0; i < numbers.size(); i += 3) points.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
    return points;
}

// `uvs` has a pair for each corner, or is empty.
Piece polygon_piece(const std::vector<double>& points, const FaceList& faces, const std::vector<double>& uvs,
                    const Place& place) {
    Step step = {.verb = Verb::polygons, .place = place, .tables = {to_decimals(points), {}, {}, to_decimals(uvs)}};
    Outline outline = {as_points(points), {}, true};
    for (const std::vector<uint32_t>& face : faces) {
        step.tables[1].digits.push_back(int32_t(face.size()));
        outline.corners.insert(outline.corners.end(), face.begin(), face.end());
    }
    step.tables[2].digits.assign(outline.corners.begin(), outline.corners.end());
    return {{step}, {}, faces[0].size() == 2, outline};
}

// Each face shows the whole texture.
Piece unit_quads(const std::vector<double>& points, const FaceList& faces, const Place& place) {
    std::vector<double> uvs;
    for (size_t face = 0; face < faces.size(); face++) uvs.insert(uvs.end(), {0, 0, 0, 1, 1, 1, 1, 0});
    return polygon_piece(points, faces, uvs, place);
}

void read_quad(PieceBuilder& builder, Arguments& arguments) {
    const Place place = arguments.place();
    builder.add_shape(unit_quads({-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1}, {{0, 1, 2, 3}}, place), place);
}

void read_box(PieceBuilder& builder, Arguments& arguments) {
    const std::vector<double> points = {-1, 1,  -1, -1, 1,  1, 1, 1,  1, 1, 1,  -1,
                                        -1, -1, -1, -1, -1, 1, 1, -1, 1, 1, -1, -1};
    const FaceList faces = {{0, 1, 2, 3}, {0, 4, 5, 1}, {1, 5, 6, 2}, {2, 6, 7, 3}, {3, 7, 4, 0}, {5, 4, 7, 6}};
    builder.add_shape(unit_quads(points, faces, arguments.place()), arguments.place());
}

FaceList read_faces(const Arguments& arguments, size_t point_count) {
    FaceList faces;
    for (const Row& row : arguments.rows("faces")) {
        if (row.numbers.size() < 2 || (!faces.empty() && (row.numbers.size() == 2) != (faces[0].size() == 2))) {
            fail(row.place, "this face has " + counted(row.numbers.size(), "corner", "corners"),
                 "faces have three or more, or all have two and are lines");
        }
        faces.emplace_back();
        for (const double corner : row.numbers) {
            if (corner < 0 || corner >= double(point_count) || corner != std::floor(corner)) {
                fail(row.place, fmt::format("there is no point {}", float(corner)),
                     fmt::format("points count from 0, and there are {}", point_count));
            }
            faces.back().push_back(uint32_t(corner));
        }
    }
    if (faces.empty()) arguments.refuse("faces", "there are no faces");
    return faces;
}

void read_polygons(PieceBuilder& builder, Arguments& arguments) {
    const std::vector<double> points = arguments.table("", 3);
    const FaceList faces = read_faces(arguments, points.size() / 3);
    std::vector<double> corner_uvs;
    if (arguments.has("uvs")) {
        const std::vector<double> uvs = arguments.table("uvs", 2);
        if (uvs.size() / 2 != points.size() / 3) arguments.refuse("uvs", "there must be one UV for each point");
        for (const std::vector<uint32_t>& face : faces) {
            for (const size_t point : face) corner_uvs.insert(corner_uvs.end(), {uvs[2 * point], uvs[2 * point + 1]});
        }
    }
    Piece piece = polygon_piece(points, faces, corner_uvs, arguments.place());
    piece.needs.textured = arguments.has("uvs");
    builder.add_shape(piece, arguments.place());
}

void read_revolve(PieceBuilder& builder, Arguments& arguments) {
    const std::vector<double> profile = arguments.table("", 2);
    if (profile.size() < 4) arguments.refuse("", "a profile needs at least two points");
    const uint32_t segments = arguments.whole_number("segments", 3, PK_MAX_RECIPE_VERTICES, usual_segments);
    builder.add_shape({{{Verb::revolve, arguments.place(), {segments}, {}, {to_decimals(profile)}}}},
                      arguments.place());
}

// A profile of whole numbers costs least, so it starts as a tube with pointed ends, and a formula bends that.
void read_sphere(PieceBuilder& builder, Arguments& arguments) {
    const Place place = arguments.place();
    constexpr uint32_t most_segments = 2048;
    const uint32_t segments = arguments.whole_number("segments", 3, most_segments, usual_segments);
    const uint32_t rings = (segments + 1) / 2;
    std::vector<double> profile;
    for (uint32_t ring = 0; ring <= rings; ring++)
        profile.insert(profile.end(), {ring % rings ? 1.0 : 0.0, double(ring)});

    Terms& terms = builder.terms();
    const Term point = terms.input(Input::position);
    const Term angle = terms.apply(
        Operation::multiply, {terms.swizzle(point, "y"), terms.constant(std::numbers::pi_v<float> / float(rings))});
    const Term across =
        terms.apply(Operation::multiply, {terms.swizzle(point, "xz"), terms.apply(Operation::sin, {angle})});
    const Term height = terms.apply(Operation::negate, {terms.apply(Operation::cos, {angle})});
    const Term bent = terms.swizzle(terms.apply(Operation::vec2, {across, height}), "xzy");
    builder.add_shape({{{Verb::revolve, place, {segments}, {}, {to_decimals(profile)}},
                        {Verb::move, place, {}, {emit(bent, place)}}}},
                      place);
}

void read_seed(PieceBuilder& builder, Arguments& arguments) {
    const size_t first_material = builder.draft.scene.materials.size();
    const auto seed = std::make_shared<Seed>(builder.draft, arguments);
    const Step step = {
        .verb = Verb::seed, .place = arguments.place(), .numbers = {uint32_t(first_material)}, .seed = seed};
    builder.add_shape({{step}, seed->needs(), seed->is_strands(), seed->outline()}, arguments.place());
}

void read_use(PieceBuilder& builder, Arguments& arguments) {
    builder.add_shape(builder.reference(arguments.token("")), arguments.place());
}

void read_group(PieceBuilder& builder, Arguments& arguments) { builder.add_shape({}, arguments.place()); }

// The vertices of two files pair off by their corners, as an importer may split them differently.
std::vector<Vec3> positions_from_file(Draft& draft, const Arguments& arguments, const Outline& before) {
    const Outline other = outline_of(select_part(draft.import(arguments.token("")), arguments));
    if (other.corners.size() != before.corners.size()) {
        fail(arguments.place(),
             fmt::format("this has {} face corners, and the seed has {}", other.corners.size(), before.corners.size()),
             "a variant has the seed's faces in the same order, with only its vertices moved");
    }
    std::vector<Vec3> after = before.positions;
    for (size_t i = 0; i < other.corners.size(); i++) after[before.corners[i]] = other.positions[other.corners[i]];
    return after;
}

void read_variant(PieceBuilder& builder, Arguments& arguments) {
    constexpr double usual_error_share = 1.0 / 4096;
    if (!builder.piece.outline) {
        fail(arguments.place(), "a variant must come straight after the seed that it varies",
             "move it up, or vary a piece that is only a seed");
    }
    if (arguments.has("") == arguments.has("points")) arguments.refuse("", "a variant needs either a file or `points`");
    Variation variation = {*builder.piece.outline};
    variation.after = arguments.has("") ? positions_from_file(builder.draft, arguments, variation.before)
                                        : as_points(arguments.table("points", 3));
    if (variation.after.size() != variation.before.positions.size()) {
        arguments.refuse("points", "the seed has " + counted(variation.before.positions.size(), "point", "points"));
    }
    Box box;
    for (const Vec3& point : variation.after) box.add(point);
    const bool exact = variation.before.in_order && arguments.has("points");
    const double error =
        arguments.number("error", 0, pk::recipe::largest_number, exact ? 0 : box.longest_side() * usual_error_share);
    variation.tolerance = error / std::sqrt(3);
    const Outline varied = {variation.after, variation.before.corners, variation.before.in_order};
    builder.add(
        {.verb = Verb::variant, .place = arguments.place(), .variation = std::make_shared<Variation>(variation)});
    builder.piece.outline = varied;
}

void read_blend(PieceBuilder& builder, Arguments& arguments) {
    const Piece other = builder.reference(arguments.token(""));
    const Term share = arguments.formula("by", number_only, vertex_inputs);
    builder.add_needs(other.needs, arguments.place());
    builder.add(other.steps[0]);
    builder.add({Verb::blend, arguments.place(), {}, {builder.compile(share, arguments.place("by"))}});
}

}  // namespace

const std::vector<ShapeStatement>& generator_statements() {
    using Subject = ShapeStatement::Subject;
    static const std::vector<ShapeStatement> statements = {
        {Subject::nothing, "quad", read_quad},
        {Subject::nothing, "box", read_box},
        {Subject::nothing, "sphere segments COUNT", read_sphere},
        {Subject::nothing, "polygons [(X,Y,Z),...] faces [(A,B,C,...),...] uvs [(U,V),...]", read_polygons},
        {Subject::nothing, "revolve [(RADIUS,Y),...] segments COUNT", read_revolve},
        {Subject::nothing, R"(seed "FILE" part "GLOB" bits COUNT error LENGTH drop "LIST")", read_seed},
        {Subject::nothing, "use <piece>", read_use},
        {Subject::nothing, "group", read_group},
        {Subject::shape, R"(variant "FILE" part "GLOB" points [(X,Y,Z),...] error LENGTH)", read_variant},
        {Subject::shape, "blend <piece> by SHARE", read_blend},
    };
    return statements;
}

}  // namespace packer::recipe

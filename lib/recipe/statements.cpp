#include "lib/recipe/statements.h"

#include "lib/recipe/piece_builder.h"

namespace packer::recipe {
namespace {

using DefinitionReader = void (*)(Parser&, Draft&, const Heading&);

const std::map<std::string, DefinitionReader> definition_readers = {
    {"piece", read_piece},       {"mesh", read_mesh},         {"texture", read_texture},
    {"material", read_material}, {"skeleton", read_skeleton}, {"clip", read_clip},
    {"camera", read_camera},     {"terrain", read_terrain},   {"particles", read_particles}};

DefinitionReader reader_of(const Token& keyword) {
    if (!definition_readers.contains(keyword.text) && is_shape_statement(keyword.text)) {
        fail(keyword.place, keyword.described() + " belongs inside a mesh or a piece",
             "write mesh name { ... } around it");
    }
    return find_statement(keyword, "a recipe", definition_readers, {"let", "fn"});
}

}  // namespace

Draft read_recipe(std::string_view text, const Path& path, const ImportOptions& options) {
    Parser parser(text, path);
    Draft draft = {Source(path, options)};
    parser.statements([&](const Token& first) {
        Heading heading = {.keyword = first, .named = first.is("named")};
        if (heading.named)
            heading.keyword = parser.expect(TokenKind::word, "a definition", "write named mesh name { ... }");
        const DefinitionReader reader = reader_of(heading.keyword);
        heading.name = parser.expect(TokenKind::word, "a name", "write " + heading.keyword.text + " name { ... }");
        reader(parser, draft, heading);
    });
    if (draft.outputs.empty() && draft.scene.nodes.empty()) {
        fail(parser.peek().place, "the recipe makes nothing", "add a mesh, such as: mesh ball { box; subdivide 3 }");
    }
    return draft;
}

}  // namespace packer::recipe

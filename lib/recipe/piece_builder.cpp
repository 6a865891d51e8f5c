#include "lib/recipe/piece_builder.h"

namespace packer::recipe {
namespace {

const std::map<std::string, ShapeStatement>& shape_statements() {
    static const std::map<std::string, ShapeStatement> by_word = [] {
        std::map<std::string, ShapeStatement> statements;
        for (const auto* group : {&generator_statements(), &modifier_statements(), &finishing_statements()}) {
            for (const ShapeStatement& statement : *group) {
                const std::string usage = statement.usage;
                statements.emplace(usage.substr(0, usage.find(' ')), statement);
            }
        }
        return statements;
    }();
    return by_word;
}

void check_subject(const PieceBuilder& builder, const Token& word, ShapeStatement::Subject subject) {
    using Subject = ShapeStatement::Subject;
    if (subject != Subject::nothing && builder.piece.steps.empty()) {
        fail(word.place, word.described() + " has no shape to work on",
             "start with quad, box, sphere, polygons, revolve, seed or use");
    }
    if (subject == Subject::surface && builder.piece.strands) {
        fail(word.place, word.described() + " needs a surface, and this is strands", "put it before `hair`");
    }
    if (subject == Subject::finished_mesh && !builder.finish) {
        fail(word.place, word.described() + " is about a whole mesh", "put it in the mesh's own block");
    }
    const bool meets_others =
        word.is("row") || word.is("ring") || word.is("weld") || word.is("occlusion") || word.is("blend");
    if (builder.changes_copies && (subject == Subject::nothing || meets_others)) {
        fail(word.place, word.described() + " cannot stand in the block that changes each copy",
             "put it before or after the `row` or `ring`");
    }
}

Piece read_whole_piece(Parser& parser, Draft& draft, const Heading& heading, Finish* finish) {
    PieceBuilder builder = {parser, draft, {}, finish};
    builder.read_block();
    if (builder.piece.steps.empty())
        fail(heading.name.place, heading.name.described() + " is empty", "add a shape, such as `box`");
    draft.define(heading.name, "piece", draft.pieces.size());
    draft.pieces.push_back(builder.piece);
    return builder.reference(heading.name);
}

}  // namespace

bool is_shape_statement(const std::string& word) { return shape_statements().contains(word); }

Bytecode PieceBuilder::compile(Term term, const Place& place) {
    provide(term->inputs);
    return emit(term, place);
}

void PieceBuilder::provide(InputSet inputs) {
    piece.needs.textured |= (inputs & input_set(Input::uv)) != 0;
    piece.needs.colored |= (inputs & input_set(Input::color)) != 0;
    piece.needs.numbered |= (inputs & input_set(Input::copy)) != 0;
}

Bytecode PieceBuilder::selection(const Arguments& arguments, InputSet inputs) {
    return arguments.has("where") ? compile(arguments.formula("where", number_only, inputs), arguments.place("where"))
                                  : Bytecode{};
}

void PieceBuilder::add(Step step) {
    piece.steps.push_back(std::move(step));
    piece.outline.reset();
}

void PieceBuilder::add_needs(const Needs& needs, const Place& place) {
    Needs& own = piece.needs;
    if (own.skin >= 0 && needs.skin >= 0 && own.skin != needs.skin) {
        fail(place, "this would give one mesh two skeletons", "make a mesh for each");
    }
    own = {own.textured || needs.textured, own.colored || needs.colored, std::max(own.skin, needs.skin),
           own.own_weights || needs.own_weights, own.numbered || needs.numbered};
}

void PieceBuilder::add_shape(Piece shape, const Place& place) {
    PieceBuilder inner = {parser, draft, std::move(shape)};
    if (parser.peek().is("{") || inner.piece.steps.empty()) inner.read_block();
    if (inner.piece.steps.empty()) fail(place, "this group is empty", "add a shape, such as `box`");
    if (piece.steps.empty()) {
        piece = std::move(inner.piece);
        return;
    }
    if (inner.piece.strands != piece.strands)
        fail(place, "this would join strands and a surface", "make a mesh for each");
    add_needs(inner.piece.needs, place);
    piece.steps.insert(piece.steps.end(), inner.piece.steps.begin(), inner.piece.steps.end());
    add({Verb::join, place});
}

Piece PieceBuilder::reference(const Token& name) const {
    const size_t index = draft.find(name, "piece");
    const Piece& defined = draft.pieces[index];
    return {
        {{.verb = Verb::copy, .place = name.place, .piece = index}}, defined.needs, defined.strands, defined.outline};
}

void PieceBuilder::read_block() {
    parser.block([&](const Token& word) {
        const ShapeStatement& statement = find_statement(word, "a mesh", shape_statements());
        check_subject(*this, word, statement.subject);
        Arguments arguments(parser, word, statement.usage);
        statement.read(*this, arguments);
    });
}

void read_piece(Parser& parser, Draft& draft, const Heading& heading) {
    if (heading.named)
        fail(heading.keyword.place, "a piece is not in the file, so it has no name there", "remove `named`");
    read_whole_piece(parser, draft, heading, nullptr);
}

void read_mesh(Parser& parser, Draft& draft, const Heading& heading) {
    Finish finish;
    Piece program = read_whole_piece(parser, draft, heading, &finish);
    if (!finish.normals && !finish.without_normals && !program.strands)
        finish.normals = {Verb::normals, heading.name.place};
    if (finish.normals) program.steps.push_back(*finish.normals);
    if (finish.motion) {
        const Step& motion = *finish.motion;
        if (motion.verb == Verb::cloth && motion.numbers[0] == uint32_t(pk::recipe::Collider::shape)) {
            program.steps.insert(program.steps.begin(),
                                 {.verb = Verb::copy, .place = motion.place, .piece = motion.piece});
        }
        program.steps.push_back(motion);
    }
    if (!finish.scatters.empty() && (finish.motion || program.needs.skin >= 0 || program.strands)) {
        fail(finish.scatters[0].place, "copies need a surface that stays still",
             "scatter them over a mesh without `animate`, `cloth`, `skin` or `hair`");
    }
    program.steps.insert(program.steps.end(), finish.scatters.begin(), finish.scatters.end());
    draft.outputs.push_back({Output::Kind::mesh, heading.name.text, heading.named, std::move(program)});
}

}  // namespace packer::recipe

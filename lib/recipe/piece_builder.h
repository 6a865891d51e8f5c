// The block of a piece or a mesh, while it is read.
#pragma once

#include "lib/recipe/statements.h"

namespace packer::recipe {

constexpr InputSet face_inputs =
    input_set(Input::position, Input::normal, Input::uv, Input::index, Input::cap, Input::copy);
constexpr InputSet vertex_inputs = face_inputs | input_set(Input::color);

// What only a mesh can say, about its finished shape.
struct Finish {
    std::optional<Step> normals, motion;
    std::vector<Step> scatters;
    bool without_normals = false;
};

struct PieceBuilder {
    Parser& parser;
    Draft& draft;
    Piece piece;
    Finish* finish = nullptr;     // null except in a mesh's own block
    bool changes_copies = false;  // it is the block of a `row` or a `ring`

    Terms& terms() const { return parser.terms(); }

    // A formula of this piece, whose vertices must then have what it reads.
    Bytecode compile(Term term, const Place& place);
    void provide(InputSet inputs);

    // The option `where` as a selection: empty if it is not given.
    Bytecode selection(const Arguments& arguments, InputSet inputs);

    void add(Step step);
    void add_needs(const Needs& needs, const Place& place);

    // Reads the block that may follow a generator, which works on the new shape alone, and joins that to the piece.
    void add_shape(Piece shape, const Place& place);

    // A piece that stands for one that was defined before.
    Piece reference(const Token& name) const;

    void read_block();
};

struct ShapeStatement {
    enum class Subject { nothing, shape, surface, finished_mesh };  // what it works on

    Subject subject;
    const char* usage;
    void (*read)(PieceBuilder& builder, Arguments& arguments);
};

const std::vector<ShapeStatement>& generator_statements();
const std::vector<ShapeStatement>& modifier_statements();
const std::vector<ShapeStatement>& finishing_statements();

bool is_shape_statement(const std::string& word);

}  // namespace packer::recipe

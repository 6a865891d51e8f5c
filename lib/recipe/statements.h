// The readers of a recipe's definitions. Each starts after the definition's name, and adds to the draft.
#pragma once

#include "lib/recipe/arguments.h"
#include "lib/recipe/draft.h"

namespace packer::recipe {

struct Heading {
    Token keyword, name;
    bool named = false;

    std::string stored_name() const { return named ? name.text : ""; }
};

// What a word means in the block of `owner`, such as "a mesh". `known` has any words that the table lacks.
template <class Meaning>
const Meaning& find_statement(const Token& word, const std::string& owner, const std::map<std::string, Meaning>& table,
                              std::vector<std::string> known = {}) {
    if (table.contains(word.text)) return table.at(word.text);
    for (const auto& [other, meaning] : table) known.push_back(other);
    fail(word.place, owner + " has no statement " + word.described(),
         suggest(word.text, known, "its statements are " + listed(known)));
}

void read_piece(Parser& parser, Draft& draft, const Heading& heading);
void read_mesh(Parser& parser, Draft& draft, const Heading& heading);
void read_texture(Parser& parser, Draft& draft, const Heading& heading);
void read_material(Parser& parser, Draft& draft, const Heading& heading);
void read_terrain(Parser& parser, Draft& draft, const Heading& heading);
void read_particles(Parser& parser, Draft& draft, const Heading& heading);
void read_skeleton(Parser& parser, Draft& draft, const Heading& heading);
void read_clip(Parser& parser, Draft& draft, const Heading& heading);
void read_camera(Parser& parser, Draft& draft, const Heading& heading);

// A whole recipe. The draft's places point to `path`.
Draft read_recipe(std::string_view text, const Path& path, const ImportOptions& options);

}  // namespace packer::recipe

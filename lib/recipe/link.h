// From a piece to a program that stands alone, and from that to an item.
#pragma once

#include "lib/recipe/compile.h"
#include "lib/recipe/draft.h"
#include "lib/recipe/seed.h"

namespace packer::recipe {

struct Linked {
    std::vector<Step> steps;
    Needs needs;
    std::map<size_t, PackedSeed> seeds;          // by step
    std::map<size_t, const pk_mesh*> stand_ins;  // likewise, for some of those in a rehearsal

    // The commands point into the steps, and the program into the commands.
    std::vector<pk::recipe::Command> commands();
    pk::recipe::Program program(std::vector<pk::recipe::Command>& commands) const;
};

// A piece that is used once is written out where it is used. One that is used more often is made first, stays at the
// bottom of the stack, and is copied from there.
Linked link(const Draft& draft, const Piece& piece, const RecipeOptions& options);

Item make_item(Linked linked, const std::string& name, const RecipeOffsets& offsets);

}  // namespace packer::recipe

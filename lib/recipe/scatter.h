// The statement `scatter`, on a mesh or a terrain.
#pragma once

#include "formats/extras/recipe/terrain.h"
#include "lib/recipe/statements.h"

namespace packer::recipe {

constexpr const char* scatter_usage =
    "scatter <mesh> density DENSITY scale FACTOR turn DEGREES up VECTOR spacing LENGTH levels COUNT";

// The step still lacks its number of sites. `verb` is `scatter` or `terrain_scatter`, and `read` grows by the inputs
// that its formulas use.
Step read_scatter(Parser& parser, Draft& draft, Arguments& arguments, Verb verb, InputSet& read);

// These give a step as many sites as its greatest density needs.
void fit_sites(Step& scatter, const pk::recipe::Sites& sites);
void fit_sites(Step& scatter, const pk::recipe::Terrain& terrain);

}  // namespace packer::recipe

// Gives the columns of a PLY table their meaning. Each function removes those that it uses, so that what is left in the
// end is what had none.
#pragma once

#include "lib/import/ply_tables.h"

namespace packer {

// The names that exporters give one property, in lower case.
using PlySpellings = std::initializer_list<std::string_view>;

std::optional<PlyColumn> take_column(PlyTable& table, PlySpellings names, bool list = false);

// Linear, from 0 to 1.
std::optional<Attribute> take_colors(PlyTable& table);

std::vector<Vec3> take_positions(PlyTable& table);

// A primitive with no faces. Properties with no known meaning become custom attributes.
Primitive take_vertices(PlyTable& table);

}  // namespace packer

// When an animated mesh needs a key, if straight lines between the keys are to follow it.
#pragma once

#include "lib/recipe/bake/flipbook.h"

namespace packer::baking {

struct KeyTimes {
    std::vector<double> times;  // from 0; they end early if there would be too many
    double tolerance = 0;       // of a coordinate
    bool too_fast = false;      // somewhere no rate of keys can follow it, as with noise
};

double steps_per_frame(const pk_recipe& animated);

// For a motion that `frame_rate` can follow.
double least_steps_to_find_keys(const pk_recipe& animated);

// `frame_rate` a second, and more wherever the mesh would stray from the line between two.
KeyTimes find_key_times(const pk_recipe& animated, Allowance& allowance);

}  // namespace packer::baking

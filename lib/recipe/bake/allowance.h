// The work that baking may take, in the steps of PK_MAX_RECIPE_STEPS.
#pragma once

#include <fmt/core.h>

#include "lib/base/error.h"
#include "lib/base/wording.h"
#include "packer_recipe.h"

namespace packer::baking {

constexpr double steps_to_store = 32;  // for a pixel or a number, from here to the output file

class Allowance {
public:
    // Throws an Error unless so many steps are left.
    void require(double steps) const {
        if (spent_ + steps <= PK_MAX_RECIPE_STEPS) return;
        throw Error(
            fmt::format("unpacking its recipes would take {:.3g} times the limit of {} steps; give them smaller "
                        "textures, or shorter or coarser cloth and animation",
                        (spent_ + steps) / PK_MAX_RECIPE_STEPS, with_commas(size_t(PK_MAX_RECIPE_STEPS))));
    }

    void spend(double steps) {
        require(steps);
        spent_ += steps;
    }

private:
    double spent_ = 0;
};

}  // namespace packer::baking

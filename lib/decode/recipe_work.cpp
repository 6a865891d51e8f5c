#include "lib/decode/recipe_work.h"

#include <fmt/core.h>

#include "formats/runtime/reader.h"
#include "lib/base/error.h"
#include "lib/base/wording.h"
#include "packer_recipe.h"

namespace packer {

size_t loading_work_of(pk_file file, const pk_memory& memory) {
    pk_meter meter = {.skips_recipes = true};
    file.meter = &meter;
    const pk_scene* scene = nullptr;
    pk_load(&file, &memory, &scene);  // the real load reports any damage
    return meter.loading_work;
}

void require_finite_work(size_t loading_work) {
    const size_t steps = loading_work * pk::Work::steps_per_unit, limit = size_t(PK_MAX_RECIPE_STEPS);
    if (steps <= limit) return;
    throw Error(fmt::format("loading the file's recipes would take {} steps, and the limit is {}", with_commas(steps),
                            with_commas(limit)));
}

}  // namespace packer

#include "formats/extras/recipe/machine.h"
#include "formats/extras/recipe/read_program.h"

#ifndef PK_RECIPES_AS_CODE  // or else lib/embed/recipes writes it
namespace pk {

template <class Coder>
void load_recipe(Coder& coder, pk_item& item) {
    const recipe::Program program = recipe::read_program(coder);
    if (!coder.failed()) recipe::run_program(coder, program, item);
}

PK_INSTANTIATE_LOADER(load_recipe);

}  // namespace pk
#endif

#include "formats/codec/recipe/code_program.h"
#include "formats/extras/recipe/machine.h"
#include "formats/runtime/items.h"

namespace pk {

template <class Coder>
void load_recipe(Coder& coder, pk_item& item) {
    recipe::Program program = {};
    recipe::code_program(coder, program, [&coder](recipe::Command& command) {
        const recipe::Temporary temporary(coder);
        pk_item seed = {};
        if (coder.template uses<MeshStage::meshes>()) load_mesh(coder, seed);
        coder.require(seed.mesh != nullptr);
        command.seed = seed.mesh;
    });
    if (!coder.failed()) recipe::run_program(coder, program, item);
}

PK_INSTANTIATE_LOADER(load_recipe);

}  // namespace pk

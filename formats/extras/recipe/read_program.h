#pragma once

#include "formats/codec/recipe/code_program.h"
#include "formats/extras/recipe/shape.h"
#include "formats/runtime/items.h"

namespace pk::recipe {

template <class Coder>
const pk_mesh* read_seed(Coder& coder) {
    const Temporary temporary(coder);
    pk_item seed = {};
    if (coder.template uses<MeshStage::meshes>()) load_mesh(coder, seed);
    coder.require(seed.mesh != nullptr);
    return seed.mesh;
}

template <class Coder>
Program read_program(Coder& coder) {
    Program program = {};
    code_program(coder, program, [&coder](Command& command) { command.seed = read_seed(coder); });
    return program;
}

}  // namespace pk::recipe

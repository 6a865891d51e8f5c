#include "formats/runtime/items.h"

namespace pk {

template <class Coder>
void load_recipe(Coder& coder, pk_item& /*item*/) {
    coder.require(false);
}

PK_INSTANTIATE_LOADER(load_recipe);

}  // namespace pk

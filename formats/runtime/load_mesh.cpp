#include "formats/runtime/items.h"

namespace pk {

template <class Coder>
void load_mesh(Coder& coder, pk_item& /*item*/) {
    coder.require(false);
}

PK_INSTANTIATE_LOADER(load_mesh);

}  // namespace pk

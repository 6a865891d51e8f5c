#include "formats/codec/clip/code_clip.h"
#include "formats/runtime/items.h"
#include "formats/runtime/loaded_clip.h"

namespace pk {

template <class Coder>
void load_clip(Coder& coder, pk_item& item) {
    clips::Clip clip = {};
    clips::code_clip(coder, clip, clip);
    item.clip = clips::pack_clip(coder, clip);
}

PK_INSTANTIATE_LOADER(load_clip);

}  // namespace pk

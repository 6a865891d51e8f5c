// How the container calls each kind of item's loader. Each is defined in its own file, for both readers, and fills in
// the item's contents. The container releases their scratch memory, and reports any failure.
#pragma once

#include "formats/runtime/range_reader.h"
#include "formats/runtime/stream_reader.h"

namespace pk {

template <class Coder>
void load_mesh(Coder& coder, pk_item& item);

template <class Coder>
void load_clip(Coder& coder, pk_item& item);

template <class Coder>
void load_recipe(Coder& coder, pk_item& item);

}  // namespace pk

// Instantiates a loader with the readers that this build has.
#if (PK_PROFILES) == 1
#define PK_INSTANTIATE_LOADER(loader) template void loader(RangeReader&, pk_item&)
#elif (PK_PROFILES) & 1
#define PK_INSTANTIATE_LOADER(loader)             \
    template void loader(RangeReader&, pk_item&); \
    template void loader(StreamReader&, pk_item&)
#else
#define PK_INSTANTIATE_LOADER(loader) template void loader(StreamReader&, pk_item&)
#endif

// All that the `fast` mesh codec learns. It lasts for one batch.
#pragma once

#include "formats/codec/fast/contexts.h"
#include "formats/codec/fast/priors.h"
#include "formats/codec/fast/table.h"

namespace pk::fast {

struct Models {
    Distribution distributions[symbol::context_count];
    Chance chances[bit::context_count];
    Table tables[table::context_count];
    uint32_t started;  // a bit for each Section

    // A small mesh has no time for the sections that it does not use.
    PK_INLINE void start(Section section) {
        if (started >> section & 1) return;
        started |= 1 << section;
        for (uint32_t i = symbol::sections[section]; i < symbol::sections[section + 1]; i++)
            distributions[i].start_from(symbol_priors[i]);
        for (uint32_t i = bit::sections[section]; i < bit::sections[section + 1]; i++)
            chances[i].start_from(bit_priors[i]);
        for (uint32_t i = 0; i < table::context_count && section == of_smooth; i++)
            tables[i].start_from(table_priors[i]);
    }
};

// In scratch memory, with the section `of_any` started.
template <class Memory>
Models* make_models(Memory& memory) {
    uint8_t* const room = memory.template uncleared<uint8_t>(sizeof(Models) + alignof(Models));
    if (memory.failed()) return nullptr;
    Models* const models = static_cast<Models*>(static_cast<void*>(room + (0 - uintptr_t(room)) % alignof(Models)));
    models->started = 0;
    models->start(of_any);
    return models;
}

}  // namespace pk::fast

// The lists of a glTF that grow while other parts are written, and sets of things that are to be written once.
#pragma once

#include "formats/extras/glb/document/arena.h"
#include "formats/extras/glb/document/extension_links.h"

namespace pk::glb {

enum class List : uint32_t {
    accessors,
    views,
    images,
    samplers,
    textures,
    cameras,
    lights,
    used_extensions,
    required_extensions,
    key_times,         // bytes of the buffer; an entry's `value` is their accessor
    fitted_materials,  // the bytes of a Fitting
    first_linked,      // one for each of extension_links
};

struct Entry {
    Text text;
    Entry *next, *next_in_bucket;
    List list;
    uint32_t value;  // its index in the list, unless its owner changes it
};

class Lists {
public:
    static constexpr uint32_t bucket_count = 4096;

    // The texts must outlive it. Once `arena` has run out, it forgets what is added.
    explicit Lists(Arena& arena) : arena_(arena), buckets_(arena.take<Entry*>(bucket_count, nullptr)) {}

    uint32_t count(List list) const { return chains_[uint32_t(list)].count; }
    const Entry* first(List list) const { return chains_[uint32_t(list)].first; }

    Entry& add(List list, Text text) {
        Chain& chain = chains_[uint32_t(list)];
        Entry* entry = arena_.take<Entry>(1, {text, nullptr, nullptr, list, chain.count});
        if (!entry) return forgotten_;
        (chain.last ? chain.last->next : chain.first) = entry;
        chain.last = entry;
        chain.count++;
        return *entry;
    }

    // The entry that has this text already, or else a new one, whose text is `text` itself.
    Entry& add_once(List list, Text text) {
        if (Entry* found = find(list, text)) return *found;
        Entry& entry = add(list, text);
        if (&entry == &forgotten_ || !buckets_) return entry;
        entry.next_in_bucket = bucket_of(text);
        bucket_of(text) = &entry;
        return entry;
    }

    // Among those of add_once.
    Entry* find(List list, Text text) const {
        Entry* entry = buckets_ ? bucket_of(text) : nullptr;
        while (entry && !(entry->list == list && entry->text == text)) entry = entry->next_in_bucket;
        return entry;
    }

private:
    struct Chain {
        Entry *first, *last;
        uint32_t count;
    };

    Entry*& bucket_of(Text text) const {
        uint32_t hash = 2166136261;  // FNV-1a
        for (const char* at = text.begin; at != text.end; at++) hash = (hash ^ uint8_t(*at)) * 16777619;
        return buckets_[(hash ^ hash >> 16) % bucket_count];
    }

    Arena& arena_;
    Entry** buckets_;
    Chain chains_[uint32_t(List::first_linked) + link_count] = {};
    Entry forgotten_ = {};
};

}  // namespace pk::glb

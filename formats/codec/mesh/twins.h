// Finds how faces meet, from their vertices alone. Recipes and the subdivision of meshes share it.
#pragma once

#include "formats/codec/mesh/surface.h"
#include "formats/codec/mixer.h"

namespace pk {

// A hash table of up to `count` indices, whose keys are kept elsewhere.
class IndexTable {
public:
    template <class Memory>
    IndexTable(Memory& memory, uint32_t count)
        : size_(2 * count + 1), slots_(memory.template scratch<uint32_t>(size_)) {}

    // The slot that holds 1 + the index that `matches`, or else 0 and is the place for it.
    template <class Matches>
    uint32_t& find(uint32_t key, Matches matches) const {
        uint32_t slot = key % size_;
        while (slots_[slot] && !matches(slots_[slot] - 1)) slot = (slot + 1) % size_;
        return slots_[slot];
    }

private:
    uint32_t size_;
    uint32_t* slots_;
};

// Sets `faces.twin(corner)` from the vertices `faces.from(corner)` and `faces.to(corner)`. Where more than two faces
// share an edge, the others have a border there.
template <class Memory, class Faces>
void connect(Memory& memory, const Faces& faces) {
    const auto mark = memory.mark();
    const IndexTable edges(memory, faces.corner_count);
    const auto find = [&](uint32_t from, uint32_t to) -> uint32_t& {
        return edges.find(hash(hash(0, from), to),
                          [&](uint32_t other) { return faces.from(other) == from && faces.to(other) == to; });
    };
    for (uint32_t corner = 0; corner < faces.corner_count && !memory.failed(); corner++) {
        uint32_t twin = find(faces.to(corner), faces.from(corner)) - 1;
        if (twin != none && faces.twin(twin) != none) twin = none;
        faces.twin(corner) = twin;
        if (twin != none) faces.twin(twin) = corner;
        find(faces.from(corner), faces.to(corner)) = corner + 1;
    }
    memory.release(mark);
}

}  // namespace pk

// Arrays in the buffer, as glTF's accessors. Each function returns the index of what it adds.
#pragma once

#include "formats/extras/glb/document/document.h"

namespace pk::glb {

enum class Component : uint32_t { uint8 = 5121, int16 = 5122, uint16 = 5123, uint32 = 5125, float32 = 5126 };
enum class Use : uint32_t { other, vertices = 34962, indices = 34963 };

struct Layout {
    uint32_t width = 1;
    Component component = Component::float32;
    Use use = Use::other;
    bool is_bounded = false;  // it states its least and greatest floats; at most three wide

    uint32_t component_size() const {
        return component == Component::uint8 ? 1 : component < Component::uint32 ? 2 : 4;
    }
    uint32_t stride() const {
        return use == Use::vertices ? (width * component_size() + 3) & ~3u : width * component_size();
    }
};
constexpr Layout position_layout = {3, Component::float32, Use::vertices, true};

// Room in the buffer, with its padding cleared; null if there is none.
uint8_t* take_bytes(Document& document, uint64_t size);

uint32_t add_view(Document& document, const void* bytes, size_t size, Use use = Use::other, uint32_t stride = 0);

// `rows` lie in the buffer, or are null if that had no room.
uint32_t add_accessor(Document& document, const void* rows, size_t count, const Layout& layout);

// The times of keys, which were the last thing taken from the buffer. They become distinct, and start at 0 or later if
// `start` does not.
uint32_t add_key_times(Document& document, float* times, uint32_t count, float start);

// The weights of `key_count` keys: each shows one of `width` morph targets, from `first` on.
uint32_t add_flips(Document& document, uint32_t key_count, uint32_t width, uint32_t first);

// With a target for each frame, weights grow with the square of the frames. Not all readers know sparse accessors, so
// only long clips get one.
constexpr uint32_t most_dense_flips = 256 * 256;

void add_channel(Document& document, Animation& animation, const Channel& channel);

}  // namespace pk::glb

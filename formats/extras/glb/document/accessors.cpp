#include "formats/extras/glb/document/accessors.h"

#include "formats/codec/builtins.h"

namespace pk::glb {
namespace {

const char* type_name(uint32_t width) {
    static constexpr char names[][7] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT3", "MAT4"};
    return names[width <= 4 ? width - 1 : width == 9 ? 4 : 5];
}

void write_type(JsonWriter& json, size_t count, const Layout& layout) {
    json.whole("componentType", uint32_t(layout.component));
    json.whole("count", uint32_t(count));
    json.string("type", type_name(layout.width));
}

void write_bounds(JsonWriter& json, const float* rows, size_t count, uint32_t width) {
    float low[3], high[3];
    for (uint32_t axis = 0; axis < width; axis++) {
        low[axis] = high[axis] = rows[axis];
        for (size_t row = 1; row < count; row++) {
            low[axis] = least(low[axis], rows[row * width + axis]);
            high[axis] = greatest(high[axis], rows[row * width + axis]);
        }
    }
    json.reals("min", low, width);
    json.reals("max", high, width);
}

bool are_finite(const float* values, size_t count) {
    bool finite = true;
    for (const float value : Span(values, count)) finite &= value - value == 0;
    return finite;
}

// The float next to a time that is not negative.
float next_time(float time, int32_t direction) {
    return PK_BIT_CAST(float, PK_BIT_CAST(uint32_t, time) + uint32_t(direction));
}

// Two keys at one time make a jump. The earlier one steps back, so that the pose at that time stays as it was.
void separate(float* times, uint32_t count) {
    for (uint32_t key = count - 1; key > 0; key--) {
        if (times[key - 1] >= times[key]) times[key - 1] = times[key] > 0 ? next_time(times[key], -1) : 0;
    }
    for (uint32_t key = 1; key < count; key++) {
        if (times[key] <= times[key - 1]) times[key] = next_time(times[key - 1], 1);
    }
}

uint32_t add_sparse_flips(Document& document, uint32_t key_count, uint32_t width, uint32_t first) {
    uint32_t* indices = document.buffer.take<uint32_t>(key_count);
    const float* ones = document.buffer.take<float>(key_count, 1);
    if (!indices || !ones) return 0;
    for (uint32_t key = 0; key < key_count; key++) indices[key] = key * width + first + key;
    const uint32_t index_view = add_view(document, indices, size_t(4) * key_count);
    const uint32_t value_view = add_view(document, ones, size_t(4) * key_count);
    JsonWriter& json = document.aside;
    return document.add(List::accessors, [&] {
        write_type(json, size_t(key_count) * width, {});
        json.object("sparse", [&] {
            json.whole("count", key_count);
            json.object("indices", [&] {
                json.whole("bufferView", index_view);
                json.whole("componentType", uint32_t(Component::uint32));
            });
            json.object("values", [&] { json.whole("bufferView", value_view); });
        });
    });
}

}  // namespace

uint8_t* take_bytes(Document& document, uint64_t size) {
    uint8_t* bytes = document.buffer.take<uint8_t>(size);
    for (size_t at = size_t(size); bytes && at % 4; at++) bytes[at] = 0;
    return bytes;
}

uint32_t add_view(Document& document, const void* bytes, size_t size, Use use, uint32_t stride) {
    JsonWriter& json = document.aside;
    return document.add(List::views, [&] {
        json.whole("buffer", 0);
        json.whole("byteOffset", uint32_t(static_cast<const uint8_t*>(bytes) - document.buffer_start));
        json.whole("byteLength", uint32_t(size));
        if (stride) json.whole("byteStride", stride);
        if (use != Use::other) json.whole("target", uint32_t(use));
    });
}

uint32_t add_accessor(Document& document, const void* rows, size_t count, const Layout& layout) {
    if (!rows) return 0;
    const bool are_floats = layout.component == Component::float32;
    if (are_floats && !are_finite(static_cast<const float*>(rows), count * layout.width)) document.fail(PK_DAMAGED);
    const uint32_t view = add_view(document, rows, count * layout.stride(), layout.use,
                                   layout.use == Use::vertices && !are_floats ? layout.stride() : 0);
    JsonWriter& json = document.aside;
    return document.add(List::accessors, [&] {
        json.whole("bufferView", view);
        write_type(json, count, layout);
        if (layout.is_bounded && count > 0) write_bounds(json, static_cast<const float*>(rows), count, layout.width);
    });
}

uint32_t add_key_times(Document& document, float* times, uint32_t count, float start) {
    if (!times) return 0;
    for (float& time : Span(times, count)) time = greatest(0.0f, time - least(start, 0.0f));
    separate(times, count);
    const Text bytes = {reinterpret_cast<char*>(times), reinterpret_cast<char*>(times + count)};
    if (const Entry* same = document.lists.find(List::key_times, bytes)) {
        document.buffer.go_back(times);
        return same->value;
    }
    const uint32_t accessor = add_accessor(document, times, count, {.is_bounded = true});
    document.lists.add_once(List::key_times, bytes).value = accessor;
    return accessor;
}

uint32_t add_flips(Document& document, uint32_t key_count, uint32_t width, uint32_t first) {
    const uint64_t count = uint64_t(key_count) * width;
    if (count > UINT32_MAX) document.fail(PK_TOO_LARGE);
    if (count > most_dense_flips) return add_sparse_flips(document, key_count, width, first);
    float* weights = document.buffer.take<float>(count, 0);
    for (uint32_t key = 0; weights && key < key_count; key++) weights[key * width + first + key] = 1;
    return add_accessor(document, weights, size_t(count), {});
}

void add_channel(Document& document, Animation& animation, const Channel& channel) {
    Channel* added = document.tables.take<Channel>(1, channel);
    if (!added) return;
    (animation.last ? animation.last->next : animation.first) = added;
    animation.last = added;
}

}  // namespace pk::glb

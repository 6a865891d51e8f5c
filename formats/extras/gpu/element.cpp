#include "formats/extras/gpu/element.h"

#include "formats/codec/builtins.h"

namespace pk::gpu {
namespace {

struct FormatRange {
    uint32_t bytes;
    float low, high;
    float one;  // what 1.0 becomes
};

// In the order of pk_format. PK_AS_UINT32 ends at the last float below 2^31.
constexpr FormatRange format_ranges[] = {
    {4, 0, 0, 1},         {4, 0, 2147483520.0f, 1}, {2, 0, 65535, 1},          {1, 0, 255, 1},
    {2, 0, 65535, 65535}, {1, 0, 255, 255},         {2, -32767, 32767, 32767}, {1, -127, 127, 127},
};

bool is_same_name(const char* a, const char* b) {
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

float value_of(const pk_attribute& attribute, size_t index) {
    if (attribute.type == PK_FLOAT) return static_cast<const float*>(attribute.values)[index];
    const uint32_t bits = static_cast<const uint32_t*>(attribute.values)[index];
    return attribute.type == PK_INT32 ? float(int32_t(bits)) : float(bits);
}

float default_value(const pk_element& element, uint32_t component) {
    if (element.morph) return 0;
    return element.semantic == PK_COLOR || (element.semantic == PK_WEIGHTS && component == 0) ? 1.0f : 0.0f;
}

uint32_t encode_value(float value, pk_format format) {
    if (format == PK_AS_FLOAT) return PK_BIT_CAST(uint32_t, value);
    const FormatRange& range = format_ranges[format];
    value *= range.one;
    value = value > range.high ? range.high : value > range.low ? value : range.low;  // NaN goes low
    return uint32_t(int32_t(value < 0 ? value - 0.5f : value + 0.5f));
}

// Weights still sum to 1 after some are left out and the rest rounded: the largest takes what rounding lost.
void encode_weights(const float* weights, const pk_element& element, uint32_t* words) {
    float sum = 0;
    for (uint32_t i = 0; i < element.width; i++) sum += weights[i];
    if (!(sum > 0)) return;
    for (uint32_t i = 0; i < element.width; i++) words[i] = encode_value(weights[i] / sum, element.format);
    if (element.format < PK_AS_UNORM16) return;
    words[0] = encode_value(1, element.format);
    for (uint32_t i = 1; i < element.width; i++) words[0] -= words[i];
}

void encode_vertex(const pk_attribute* source, uint32_t vertex, const pk_element& element, uint32_t* words) {
    float values[PK_MAX_WIDTH];
    for (uint32_t i = 0; i < element.width; i++) {
        const bool stored = source && i < source->width;
        const size_t index = stored ? size_t(vertex) * source->width + i : 0;
        values[i] = stored ? value_of(*source, index) : default_value(element, i);
        const bool copied = stored && source->type != PK_FLOAT && element.format == PK_AS_UINT32;
        words[i] =
            copied ? static_cast<const uint32_t*>(source->values)[index] : encode_value(values[i], element.format);
    }
    if (element.semantic == PK_WEIGHTS) encode_weights(values, element, words);
}

}  // namespace

uint32_t element_bytes(const pk_element& element) {
    return (element.width * format_ranges[element.format].bytes + 3) & ~3u;
}

const pk_attribute* find_source(const pk_primitive& primitive, const pk_element& element) {
    const int32_t target = int32_t(element.morph - 1);
    if (element.semantic != PK_CUSTOM) return pk_find_attribute(&primitive, element.semantic, element.set, target);
    if (!element.name) return nullptr;
    for (uint32_t index = 0; index < primitive.attribute_count; index++) {
        const pk_attribute& attribute = primitive.attributes[index];
        if (attribute.semantic != PK_CUSTOM || attribute.target != target) continue;
        if (is_same_name(attribute.name, element.name)) return &attribute;
    }
    return nullptr;
}

void write_element(const pk_attribute* source, const uint32_t* order, const pk_element& element,
                   const Destination& destination) {
    const uint32_t value_bytes = format_ranges[element.format].bytes;
    const uint32_t padded_bytes = element_bytes(element);
    for (uint32_t vertex = 0; vertex < destination.count; vertex++) {
        uint8_t* output = destination.first + vertex * destination.stride;
        uint32_t words[PK_MAX_WIDTH];
        encode_vertex(source, order ? order[vertex] : vertex, element, words);
        uint32_t written = 0;
        for (uint32_t i = 0; i < element.width; i++) {
            for (uint32_t byte = 0; byte < value_bytes; byte++) output[written++] = uint8_t(words[i] >> 8 * byte);
        }
        while (written < padded_bytes) output[written++] = 0;
    }
}

}  // namespace pk::gpu

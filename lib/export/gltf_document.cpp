#include "lib/export/gltf_document.h"

#include <fmt/format.h>

#include <cmath>

#include "lib/base/error.h"
#include "lib/export/little_endian.h"

namespace packer {
namespace {

constexpr int array_buffer = 34962, element_array_buffer = 34963;
constexpr int max_json_depth = 512;  // copying and printing JSON recurse

void append_component(Bytes& bytes, GltfComponent component, double value) {
    switch (component) {
        case GltfComponent::uint8: return bytes.push_back(uint8_t(value));
        case GltfComponent::int16: return append_little_endian(bytes, int16_t(value));
        case GltfComponent::uint16: return append_little_endian(bytes, uint16_t(value));
        case GltfComponent::uint32: return append_little_endian(bytes, uint32_t(value));
        case GltfComponent::float32:
            if (!std::isfinite(float(value))) throw Error(fmt::format("glTF's floats cannot hold {}", value));
            return append_little_endian(bytes, float(value));
    }
}

std::string accessor_type(size_t width) {
    if (width == 1) return "SCALAR";
    return width <= 4 ? fmt::format("VEC{}", width) : width == 9 ? "MAT3" : "MAT4";
}

void add_bounds(GltfJson& accessor, std::span<const double> values, size_t width) {
    std::vector<float> low(width, INFINITY), high(width, -INFINITY);
    for (size_t at = 0; at < values.size(); at++) {
        low[at % width] = std::min(low[at % width], float(values[at]));
        high[at % width] = std::max(high[at % width], float(values[at]));
    }
    accessor["min"] = low;
    accessor["max"] = high;
}

}  // namespace

size_t GltfDocument::add(const char* list, GltfJson element) {
    json[list].push_back(std::move(element));
    return json[list].size() - 1;
}

size_t GltfDocument::add_view(ByteView bytes, GltfJson view) {
    view["buffer"] = 0;
    view["byteOffset"] = buffer.size();
    view["byteLength"] = bytes.size();
    append(buffer, bytes);
    buffer.resize((buffer.size() + 3) / 4 * 4);
    return add("bufferViews", std::move(view));
}

size_t GltfDocument::add_accessor(std::span<const double> values, const GltfLayout& layout) {
    const size_t count = values.size() / layout.width;
    Bytes bytes;
    for (size_t row = 0; row < count; row++) {
        for (const double value : values.subspan(row * layout.width, layout.width)) {
            append_component(bytes, layout.component, value);
        }
        if (layout.use == GltfUse::vertices) bytes.resize((bytes.size() + 3) / 4 * 4);
    }
    GltfJson view = GltfJson::object();
    if (layout.use != GltfUse::other)
        view["target"] = layout.use == GltfUse::vertices ? array_buffer : element_array_buffer;
    if (layout.use == GltfUse::vertices && layout.component != GltfComponent::float32) {
        view["byteStride"] = bytes.size() / count;
    }
    GltfJson accessor = {{"bufferView", add_view(bytes, std::move(view))},
                         {"componentType", int(layout.component)},
                         {"count", count},
                         {"type", accessor_type(layout.width)}};
    if (layout.bounded) add_bounds(accessor, values, layout.width);
    return add("accessors", std::move(accessor));
}

size_t GltfDocument::add_sparse_accessor(std::span<const double> scalars) {
    Bytes indices, values;
    for (size_t index = 0; index < scalars.size(); index++) {
        if (scalars[index] == 0) continue;
        append_component(indices, GltfComponent::uint32, double(index));
        append_component(values, GltfComponent::float32, scalars[index]);
    }
    GltfJson sparse = {{"count", indices.size() / sizeof(uint32_t)}};
    sparse["indices"] = {{"bufferView", add_view(indices)}, {"componentType", int(GltfComponent::uint32)}};
    sparse["values"] = {{"bufferView", add_view(values)}};
    return add("accessors", {{"componentType", int(GltfComponent::float32)},
                             {"count", scalars.size()},
                             {"type", "SCALAR"},
                             {"sparse", std::move(sparse)}});
}

GltfJson parse_stored_json(const std::string& text) {
    if (text.empty()) return nullptr;
    const auto limit_depth = [](int depth, GltfJson::parse_event_t, GltfJson&) {
        if (depth > max_json_depth) throw Error(fmt::format("extras are nested more than {} deep", max_json_depth));
        return true;
    };
    GltfJson parsed = GltfJson::parse(text, limit_depth, false);
    return parsed.is_discarded() ? GltfJson(text) : parsed;
}

GltfJson parse_stored_object(const std::string& text) {
    GltfJson parsed = parse_stored_json(text);
    return parsed.is_object() ? parsed : GltfJson::object();
}

GltfJson named_object(const std::string& name, const std::string& extras) {
    GltfJson object = GltfJson::object();
    if (!name.empty()) object["name"] = name;
    if (!extras.empty()) object["extras"] = parse_stored_json(extras);
    return object;
}

}  // namespace packer

#include "lib/compress/glb.h"

#include <meshoptimizer.h>

#include <cstring>

#include "lib/base/error.h"

namespace packer::compress {
namespace {

constexpr size_t glb_header_size = 12, chunk_header_size = 8;

template <class Value>
Value value_at(ByteView bytes, size_t offset) {
    Value value;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

double component_at(ByteView bytes, size_t offset, Component component) {
    switch (component) {
        case Component::int8: return value_at<int8_t>(bytes, offset);
        case Component::uint8: return value_at<uint8_t>(bytes, offset);
        case Component::int16: return value_at<int16_t>(bytes, offset);
        case Component::uint16: return value_at<uint16_t>(bytes, offset);
        case Component::uint32: return value_at<uint32_t>(bytes, offset);
        case Component::float32: break;
    }
    return value_at<float>(bytes, offset);
}

ByteView range_in(ByteView binary, const Json& range) {
    return binary.subspan(range.value("byteOffset", size_t{0}), range.at("byteLength").get<size_t>());
}

Bytes decode_view(const Json& compression, ByteView coded) {
    const size_t count = compression.at("count"), stride = compression.at("byteStride");
    const std::string mode = compression.at("mode"), filter = compression.value("filter", "NONE");
    const auto decode = mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer
                        : mode == "TRIANGLES"
                            ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                            : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
    Bytes bytes(count * stride);
    if (decode(bytes.data(), count, stride, coded.data(), coded.size()) != 0)
        throw Error("meshoptimizer refuses a compressed buffer view; this is a fault in packer");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

// `place` names a view and an offset in it.
std::vector<double> read_elements(const Glb& glb, const Json& place, Component component, size_t count, size_t width) {
    const size_t view = place.at("bufferView"), size = size_of(component);
    const size_t stride = glb.json().at("bufferViews").at(view).value("byteStride", width * size);
    const ByteView bytes = glb.view(view).subspan(place.value("byteOffset", size_t{0}));
    std::vector<double> values(count * width);
    for (size_t i = 0; i < values.size(); i++)
        values[i] = component_at(bytes, i / width * stride + i % width * size, component);
    return values;
}

void append_word(Bytes& file, size_t word) {
    for (int shift = 0; shift < 32; shift += 8) file.push_back(uint8_t(word >> shift));
}

void append_chunk(Bytes& file, std::string_view type, ByteView contents, uint8_t padding) {
    const size_t padded = (contents.size() + 3) / 4 * 4;
    append_word(file, padded);
    append(file, bytes_of(type));
    append(file, contents);
    file.insert(file.end(), padded - contents.size(), padding);
}

}  // namespace

size_t size_of(Component component) {
    return component <= Component::uint8 ? 1 : component <= Component::uint16 ? 2 : 4;
}

double unit_of(Component component) {
    const bool is_signed = component == Component::int8 || component == Component::int16;
    return std::exp2(8 * size_of(component) - is_signed) - 1;
}

Glb::Glb(ByteView file) {
    const size_t json_size = value_at<uint32_t>(file, glb_header_size);
    const ByteView chunks = file.subspan(glb_header_size + chunk_header_size);
    json_ = Json::parse(text_of(chunks.first(json_size)));
    if (chunks.size() > json_size) binary_ = chunks.subspan(json_size + chunk_header_size);
    const Json& views = list_in(json_, "bufferViews");
    for (size_t index = 0; index < views.size(); index++) {
        const Json& compression = list_in(list_in(views[index], "extensions"), meshopt_extension);
        if (!compression.empty()) decoded_views_[index] = decode_view(compression, range_in(binary_, compression));
    }
}

ByteView Glb::view(size_t index) const {
    const auto decoded = decoded_views_.find(index);
    return decoded != decoded_views_.end() ? decoded->second : range_in(binary_, json_.at("bufferViews").at(index));
}

Rows Glb::rows(size_t accessor) const {
    static const std::map<std::string, size_t> widths = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3},
                                                         {"VEC4", 4},   {"MAT3", 9}, {"MAT4", 16}};
    const Json& json = json_.at("accessors").at(accessor);
    const Component component = json.at("componentType");
    const size_t count = json.at("count"), width = widths.at(json.at("type"));
    Rows rows = {width, json.contains("bufferView") ? read_elements(*this, json, component, count, width)
                                                    : std::vector<double>(count * width)};
    if (json.contains("sparse")) {
        const Json &sparse = json["sparse"], &indices = sparse.at("indices");
        const std::vector<double> places =
            read_elements(*this, indices, indices.at("componentType"), sparse.at("count"), 1);
        const std::vector<double> values = read_elements(*this, sparse.at("values"), component, places.size(), width);
        for (size_t i = 0; i < values.size(); i++)
            rows.values[size_t(places[i / width]) * width + i % width] = values[i];
    }
    if (json.value("normalized", false)) {
        const double unit = unit_of(component);
        for (double& value : rows.values) value = std::max(value / unit, -1.0);
    }
    return rows;
}

const Json& list_in(const Json& object, const char* name) {
    static const Json none = Json::object();
    const auto member = object.find(name);
    return member == object.end() ? none : *member;
}

void require_extension(Json& json, const char* name) {
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
        Json& names = json[list];
        if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    }
}

Bytes glb_bytes(const Json& json, ByteView binary) {
    const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    Bytes chunks, file = {'g', 'l', 'T', 'F', 2, 0, 0, 0};
    append_chunk(chunks, "JSON", bytes_of(text), ' ');
    if (!binary.empty()) append_chunk(chunks, {"BIN\0", 4}, binary, 0);
    if (glb_header_size + chunks.size() > UINT32_MAX) throw Error("a .glb holds at most 4 GB");
    append_word(file, glb_header_size + chunks.size());
    append(file, chunks);
    return file;
}

}  // namespace packer::compress

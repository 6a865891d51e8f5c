#include "lib/compress/buffer_writer.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <cstring>

#include "lib/base/text.h"
#include "lib/compress/vertex_codec.h"

namespace packer::compress {
namespace {

constexpr int index_codec_version = 1;  // the extension's

size_t padded(size_t size, size_t multiple) { return (size + multiple - 1) / multiple * multiple; }

Json bounds_json(const std::vector<double>& bounds) {
    Json json;
    for (const double bound : bounds) json.push_back(bound == std::round(bound) ? bound : as_typed(float(bound)));
    return json;
}

// What is alike in all accessors comes first, where gzip finds it in one match.
Json accessor_json(const Column& column) {
    Json json = {{"type", column.width == 1   ? "SCALAR"
                          : column.width <= 4 ? fmt::format("VEC{}", column.width)
                          : column.width == 9 ? "MAT3"
                                              : "MAT4"},
                 {"componentType", column.component}};
    if (column.normalized) json["normalized"] = true;
    json["bufferView"] = 0;
    json["byteOffset"] = 0;
    json["count"] = column.count;
    if (!column.low.empty()) {
        json["min"] = bounds_json(column.low);
        json["max"] = bounds_json(column.high);
    }
    return json;
}

// Without padding between the elements.
Column packed_column(const Rows& rows, Component component, bool normalized) {
    const size_t per_word = 4 / size_of(component);
    Rows words = {per_word > 1 ? per_word : rows.width, rows.values};
    words.values.resize(padded(words.values.size(), per_word));
    Column column = plain_column(words, component, normalized);
    column.width = rows.width;
    column.count = rows.count();
    return column;
}

std::vector<uint32_t> indices_in(ByteView bytes, size_t stride) {
    std::vector<uint32_t> indices(bytes.size() / stride);
    for (size_t i = 0; i < bytes.size(); i++) indices[i / stride] |= uint32_t(bytes[i]) << i % stride * 8;
    return indices;
}

Bytes encode_sequence(std::span<const uint32_t> indices) {
    meshopt_encodeIndexVersion(index_codec_version);
    Bytes coded(meshopt_encodeIndexSequenceBound(indices.size(), size_t{std::ranges::max(indices)} + 1));
    coded.resize(meshopt_encodeIndexSequence(coded.data(), coded.size(), indices.data(), indices.size()));
    return coded;
}

}  // namespace

Bytes encode_triangles(std::span<const uint32_t> indices) {
    meshopt_encodeIndexVersion(index_codec_version);
    Bytes coded(meshopt_encodeIndexBufferBound(indices.size(), size_t{std::ranges::max(indices)} + 1));
    coded.resize(meshopt_encodeIndexBuffer(coded.data(), coded.size(), indices.data(), indices.size()));
    return coded;
}

size_t BufferWriter::add(Use use, const std::string& kind, Column column, int rank) {
    Json accessor = accessor_json(column);
    const std::string contents = fmt::format("{} {} {} {}{}", int(use), int(column.filter), column.stride,
                                             accessor.dump(), text_of(column.bytes));
    const auto [known, is_new] = known_.try_emplace(contents, accessors_.size());
    if (!is_new) return known->second;
    entries_[{use, kind, column.stride, column.filter}].push_back({accessors_.size(), rank, std::move(column.bytes)});
    accessors_.push_back(std::move(accessor));
    return known->second;
}

size_t BufferWriter::add_vertices(const std::string& kind, Column column) {
    return add(Use::vertices, kind, std::move(column));
}

size_t BufferWriter::add_other(const std::string& kind, Column column, int rank) {
    return add(Use::other, kind, std::move(column), rank);
}

size_t BufferWriter::add_indices(std::span<const uint32_t> indices, bool as_triangles) {
    // The index 65535 would restart a strip.
    const Component component = std::ranges::max(indices) < UINT16_MAX ? Component::uint16 : Component::uint32;
    Column column = packed_column({1, {indices.begin(), indices.end()}}, component, false);
    column.stride = size_of(component);
    column.bytes.resize(indices.size() * column.stride);
    return add(as_triangles ? Use::triangles : Use::indices, "", std::move(column));
}

size_t BufferWriter::copy_accessor(const Glb& source, size_t accessor) {
    Json json = source.json().at("accessors").at(accessor);
    if (json.contains("sparse") && !json.contains("bufferView")) {
        for (const char* part : {"indices", "values"}) {
            Json& view = json["sparse"][part]["bufferView"];
            view = add_file(source.view(view));
        }
        accessors_.push_back(std::move(json));
        return accessors_.size() - 1;
    }
    const Component component = json.at("componentType");
    const bool normalized = json.value("normalized", false);
    Rows rows = source.rows(accessor);
    if (normalized) {
        for (double& value : rows.values) value = std::round(value * unit_of(component));
    }
    Column column = packed_column(rows, component, normalized);
    return json.contains("min") ? add_other("times", with_bounds(std::move(column), rows))
                                : add_other("exact", std::move(column));
}

size_t BufferWriter::add_file(ByteView bytes) {
    files_.push_back(bytes);
    views_.push_back({{"buffer", 0}, {"byteOffset", 0}, {"byteLength", bytes.size()}});
    return views_.size() - 1;
}

void BufferWriter::add_view(const ViewKey& key, const std::vector<Entry>& entries) {
    constexpr const char* filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};
    const auto& [use, kind, stride, filter] = key;
    Bytes elements;
    for (const Entry& entry : entries) {
        Json& accessor = accessors_[entry.accessor];
        accessor["bufferView"] = views_.size();
        accessor["byteOffset"] = elements.size();
        append(elements, entry.bytes);
    }
    const Bytes coded = use == Use::triangles ? encode_triangles(indices_in(elements, stride))
                        : use == Use::indices ? encode_sequence(indices_in(elements, stride))
                                              : encode_vertices(elements, stride);
    Json view = {{"buffer", 1}, {"byteOffset", decoded_size_}, {"byteLength", elements.size()}};
    if (use == Use::vertices) view["byteStride"] = stride;
    Json& compression = view["extensions"][meshopt_extension];
    compression = {{"buffer", 0},
                   {"byteOffset", binary_.size()},
                   {"byteLength", coded.size()},
                   {"byteStride", stride},
                   {"mode", use == Use::triangles ? "TRIANGLES"
                            : use == Use::indices ? "INDICES"
                                                  : "ATTRIBUTES"}};
    if (filter != Filter::none) compression["filter"] = filters[int(filter)];
    compression["count"] = elements.size() / stride;
    views_.push_back(std::move(view));
    decoded_size_ = padded(decoded_size_ + elements.size(), 4);
    append(binary_, coded);
    binary_.resize(padded(binary_.size(), 4));
}

Bytes BufferWriter::finish(Json& json) {
    for (auto& [key, entries] : entries_) {
        std::ranges::stable_sort(entries, {}, &Entry::rank);
        add_view(key, entries);
    }
    for (size_t index = 0; index < files_.size(); index++) {
        views_[index]["byteOffset"] = binary_.size();
        append(binary_, files_[index]);
        binary_.resize(padded(binary_.size(), 4));
    }
    for (Json& accessor : accessors_) {
        if (accessor.value("byteOffset", size_t{0}) == 0) accessor.erase("byteOffset");
    }
    for (const char* list : {"accessors", "bufferViews", "buffers"}) json.erase(list);
    if (!accessors_.empty()) json["accessors"] = std::move(accessors_);
    if (binary_.empty()) return {};
    json["bufferViews"] = std::move(views_);
    json["buffers"].push_back({{"byteLength", binary_.size()}});
    if (decoded_size_ > 0) {
        json["buffers"].push_back({{"byteLength", decoded_size_}});
        json["buffers"][1]["extensions"][meshopt_extension]["fallback"] = true;
        require_extension(json, meshopt_extension);
    }
    return std::move(binary_);
}

}  // namespace packer::compress

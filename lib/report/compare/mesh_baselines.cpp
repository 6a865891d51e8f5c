#include "lib/report/compare/mesh_baselines.h"

#include <meshoptimizer.h>

#include <cstring>

#include "lib/base/error.h"
#include "lib/report/compare/byte_codecs.h"
#include "lib/report/compare/vertex_streams.h"

namespace packer {
namespace {

Bytes float_mesh_bytes(const Primitive& mesh) {
    Bytes bytes;
    for (const Attribute& stream : streams_of(mesh)) {
        append(bytes, bytes_of_array(std::vector<float>(stream.values.begin(), stream.values.end())));
    }
    append(bytes, bytes_of_array(triangles_of(mesh)));
    return bytes;
}

Primitive read_float_mesh(ByteView bytes, const Primitive& layout) {
    std::vector<Attribute> streams = streams_of(layout);
    for (Attribute& stream : streams) {
        const std::vector<float> values = take_array<float>(bytes, stream.values.size());
        stream.values.assign(values.begin(), values.end());
    }
    return mesh_of(std::move(streams), take_array<uint32_t>(bytes, bytes.size() / sizeof(uint32_t)));
}

// A stream as a vertex buffer: values of 1, 2 or 4 bytes, in rows that are padded to 4.
struct VertexBuffer {
    size_t value_size, stride;
    Bytes rows;

    VertexBuffer(const QuantisedStream& stream, size_t vertex_count)
        : value_size(stream.grid.bits <= 8    ? 1
                     : stream.grid.bits <= 16 ? 2
                                              : 4),
          stride((stream.width() * value_size + 3) / 4 * 4),
          rows(vertex_count * stride) {}

    uint8_t* at(size_t vertex, size_t component) { return &rows[vertex * stride + component * value_size]; }
};

// Reorders the triangles, and returns each vertex's new number.
std::vector<uint32_t> order_for_meshopt(const Primitive& mesh, std::vector<uint32_t>& triangles) {
    const size_t count = mesh.positions.size();
    std::vector<uint32_t> places(count);
    if (triangles.empty()) {
        const std::vector<glm::vec3> points(mesh.positions.begin(), mesh.positions.end());
        meshopt_spatialSortRemap(places.data(), &points.front().x, count, sizeof(glm::vec3));
        return places;
    }
    meshopt_optimizeVertexCacheStrip(triangles.data(), triangles.data(), triangles.size(), count);
    meshopt_optimizeVertexFetchRemap(places.data(), triangles.data(), triangles.size(), count);
    meshopt_remapIndexBuffer(triangles.data(), triangles.data(), triangles.size(), places.data());
    return places;
}

Bytes meshopt_encode_triangles(const std::vector<uint32_t>& triangles, size_t vertex_count) {
    if (triangles.empty()) return {};
    meshopt_encodeIndexVersion(1);
    Bytes coded(meshopt_encodeIndexBufferBound(triangles.size(), vertex_count));
    coded.resize(meshopt_encodeIndexBuffer(coded.data(), coded.size(), triangles.data(), triangles.size()));
    return coded;
}

}  // namespace

CodedMesh raw_mesh(const Primitive& mesh, const BaselinePrecision& /*precision*/) {
    const Bytes bytes = float_mesh_bytes(mesh);
    Bytes copy(bytes.size());
    const double seconds = time_decoding([&] { std::memcpy(copy.data(), bytes.data(), bytes.size()); });
    return {bytes.size(), seconds, read_float_mesh(copy, mesh)};
}

CodedMesh zstd_mesh(const Primitive& mesh, const BaselinePrecision& /*precision*/) {
    const Bytes bytes = float_mesh_bytes(mesh), frame = zstd_compress(bytes);
    Bytes copy(bytes.size());
    const double seconds = time_decoding([&] { zstd_decompress(frame, copy); });
    return {frame.size(), seconds, read_float_mesh(copy, mesh)};
}

CodedMesh delta_mesh(const Primitive& mesh, const BaselinePrecision& precision) {
    std::vector<QuantisedStream> streams = quantise_streams(mesh, precision);
    std::vector<uint32_t> triangles = triangles_of(mesh);
    Bytes planes;
    for (QuantisedStream& stream : streams) {
        append_deltas(stream.values, stream.width(), planes);
        std::ranges::fill(stream.values, 0);
    }
    append_deltas(triangles, 1, planes);
    std::ranges::fill(triangles, 0);
    const Bytes frame = zstd_compress(planes);
    const double seconds = time_decoding([&] {
        zstd_decompress(frame, planes);
        ByteView rest = planes;
        for (QuantisedStream& stream : streams) take_deltas(rest, stream.width(), stream.values);
        take_deltas(rest, 1, triangles);
    });
    return {frame.size(), seconds, mesh_of(dequantise_streams(streams), std::move(triangles))};
}

CodedMesh meshopt_mesh(const Primitive& mesh, const BaselinePrecision& precision) {
    std::vector<QuantisedStream> streams = quantise_streams(mesh, precision);
    std::vector<uint32_t> triangles = triangles_of(mesh);
    const std::vector<uint32_t> places = order_for_meshopt(mesh, triangles);
    std::vector<VertexBuffer> buffers;
    std::vector<size_t> sizes;
    Bytes coded;
    for (const QuantisedStream& stream : streams) {
        VertexBuffer buffer(stream, places.size());
        for (size_t at = 0; at < stream.values.size(); at++) {
            std::memcpy(buffer.at(places[at / stream.width()], at % stream.width()), &stream.values[at],
                        buffer.value_size);
        }
        const Bytes piece = meshopt_encode(buffer.rows, buffer.stride);
        append(coded, piece);
        sizes.push_back(piece.size());
        buffers.emplace_back(stream, places.size());
    }
    append(coded, meshopt_encode_triangles(triangles, places.size()));
    const Bytes frame = zstd_compress(coded);
    const double seconds = time_decoding([&] {
        zstd_decompress(frame, coded);
        ByteView rest = coded;
        for (size_t i = 0; i < buffers.size(); i++)
            meshopt_decode(take_front(rest, sizes[i]), buffers[i].stride, buffers[i].rows);
        if (!rest.empty() && meshopt_decodeIndexBuffer(triangles.data(), triangles.size(), rest.data(), rest.size())) {
            throw Error("meshoptimizer could not read its own triangles");
        }
    });
    for (size_t i = 0; i < streams.size(); i++) {
        QuantisedStream& stream = streams[i];
        for (size_t at = 0; at < stream.values.size(); at++) {
            std::memcpy(&stream.values[at], buffers[i].at(at / stream.width(), at % stream.width()),
                        buffers[i].value_size);
        }
    }
    return {frame.size(), seconds, mesh_of(dequantise_streams(streams), std::move(triangles))};
}

}  // namespace packer

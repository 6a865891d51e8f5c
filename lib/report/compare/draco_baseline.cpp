#include <draco/compression/decode.h>
#include <draco/compression/encode.h>

#include <cmath>

#include "lib/base/error.h"
#include "lib/base/timing.h"
#include "lib/report/compare/byte_codecs.h"
#include "lib/report/compare/mesh_baselines.h"
#include "lib/report/compare/vertex_streams.h"

namespace packer {
namespace {

draco::GeometryAttribute::Type draco_type(Semantic semantic) {
    if (semantic == Semantic::position) return draco::GeometryAttribute::POSITION;
    if (semantic == Semantic::normal) return draco::GeometryAttribute::NORMAL;
    return semantic == Semantic::uv ? draco::GeometryAttribute::TEX_COORD : draco::GeometryAttribute::COLOR;
}

void fill_draco_mesh(draco::Mesh& geometry, const Primitive& mesh, const std::vector<Attribute>& streams) {
    const uint32_t count = uint32_t(mesh.positions.size());
    geometry.set_num_points(count);
    for (const Attribute& stream : streams) {
        draco::GeometryAttribute layout;
        layout.Init(draco_type(stream.semantic), nullptr, uint8_t(stream.width), draco::DT_FLOAT32, false,
                    int64_t(sizeof(float) * stream.width), 0);
        const std::vector<float> values(stream.values.begin(), stream.values.end());
        draco::PointAttribute& attribute = *geometry.attribute(geometry.AddAttribute(layout, true, count));
        attribute.buffer()->Write(0, values.data(), values.size() * sizeof(float));
    }
    const std::vector<uint32_t> triangles = triangles_of(mesh);
    for (size_t first = 0; first < triangles.size(); first += 3) {
        using draco::PointIndex;
        geometry.AddFace(
            {PointIndex(triangles[first]), PointIndex(triangles[first + 1]), PointIndex(triangles[first + 2])});
    }
    geometry.DeduplicateAttributeValues();  // as Draco's own readers do, so that seams do not cut the surface
    geometry.DeduplicatePointIds();
}

void set_draco_grids(draco::Encoder& encoder, const std::vector<Attribute>& streams,
                     const BaselinePrecision& precision) {
    for (const Attribute& stream : streams) {
        if (stream.semantic == Semantic::normal) {
            encoder.SetAttributeQuantization(draco_type(stream.semantic), precision.normal_bits);
            continue;
        }
        const StreamGrid grid = grid_of(stream, precision);
        const std::vector<float> origin(grid.origin.begin(), grid.origin.end());
        encoder.SetAttributeExplicitQuantization(draco_type(stream.semantic), grid.bits, int(stream.width),
                                                 origin.data(), float(grid.step * (std::exp2(grid.bits) - 1)));
    }
}

std::vector<char> encode_with_draco(draco::Encoder& encoder, const draco::Mesh& geometry, int level) {
    draco::EncoderBuffer buffer;
    encoder.SetSpeedOptions(10 - level, 10 - level);
    const draco::Status status = geometry.num_faces() ? encoder.EncodeMeshToBuffer(geometry, &buffer)
                                                      : encoder.EncodePointCloudToBuffer(geometry, &buffer);
    if (!status.ok()) throw Error("Draco could not encode it: " + status.error_msg_string());
    return std::move(*buffer.buffer());
}

std::unique_ptr<draco::Mesh> decode_with_draco(const std::vector<char>& bytes, bool has_faces) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::Decoder decoder;
    auto geometry = std::make_unique<draco::Mesh>();
    const draco::Status status =
        has_faces ? decoder.DecodeBufferToGeometry(&buffer, geometry.get())
                  : decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::PointCloud*>(geometry.get()));
    if (!status.ok()) throw Error("Draco could not read its own file: " + status.error_msg_string());
    return geometry;
}

Primitive read_draco_mesh(const draco::Mesh& geometry, std::vector<Attribute> streams) {
    for (Attribute& stream : streams) {
        const draco::PointAttribute& attribute = *geometry.GetNamedAttribute(draco_type(stream.semantic));
        stream.values.clear();
        for (draco::PointIndex point(0); point < geometry.num_points(); ++point) {
            float row[4] = {};
            attribute.GetMappedValue(point, row);
            stream.values.insert(stream.values.end(), row, row + stream.width);
        }
    }
    std::vector<uint32_t> triangles;
    for (draco::FaceIndex face(0); face < geometry.num_faces(); ++face) {
        for (const draco::PointIndex& corner : geometry.face(face)) triangles.push_back(corner.value());
    }
    return mesh_of(std::move(streams), std::move(triangles));
}

}  // namespace

CodedMesh draco_mesh(const Primitive& mesh, const BaselinePrecision& precision) {
    std::vector<Attribute> streams = streams_of(mesh);
    draco::Mesh geometry;
    fill_draco_mesh(geometry, mesh, streams);
    draco::Encoder encoder;
    set_draco_grids(encoder, streams, precision);
    std::vector<char> bytes;
    double encode_seconds = 0;
    for (const int level : {7, 10}) {
        const double start = processor_seconds();
        std::vector<char> tried = encode_with_draco(encoder, geometry, level);
        if (!bytes.empty() && bytes.size() <= tried.size()) continue;
        encode_seconds = processor_seconds() - start;
        bytes = std::move(tried);
    }
    std::unique_ptr<draco::Mesh> decoded;
    const double seconds = time_decoding([&] { decoded = decode_with_draco(bytes, mesh.has_polygons()); });
    return {bytes.size(), seconds, read_draco_mesh(*decoded, std::move(streams)), encode_seconds};
}

bool has_draco() { return true; }

}  // namespace packer

#include "lib/report/compare/vertex_streams.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "lib/base/error.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

// Takes the lower half of the octahedron to the corners of the square, and back. See Cigolle and others, "A survey of
// efficient representations for independent unit vectors".
Vec2 fold_octahedron(const Vec2& at) {
    return {std::copysign(1 - std::abs(at.y), at.x), std::copysign(1 - std::abs(at.x), at.y)};
}

Attribute to_octahedral(const Attribute& normals) {
    Attribute square{Semantic::normal, 2};
    for (size_t vertex = 0; vertex < normals.values.size() / 3; vertex++) {
        const Vec3 normal = vec3_at(normals, vertex);
        const double size = std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z);
        const Vec2 above = size > 0 ? Vec2(normal) / size : Vec2(0), at = normal.z < 0 ? fold_octahedron(above) : above;
        square.values.insert(square.values.end(), {at.x, at.y});
    }
    return square;
}

Attribute from_octahedral(const Attribute& square) {
    Attribute normals{Semantic::normal, 3};
    for (size_t vertex = 0; vertex < square.values.size() / 2; vertex++) {
        const Vec2 at(square.row(vertex)[0], square.row(vertex)[1]);
        const double height = 1 - std::abs(at.x) - std::abs(at.y);
        const Vec3 normal = glm::normalize(Vec3(height < 0 ? fold_octahedron(at) : at, height));
        normals.values.insert(normals.values.end(), {normal.x, normal.y, normal.z});
    }
    return normals;
}

}  // namespace

std::vector<Attribute> streams_of(const Primitive& mesh) {
    std::vector<Attribute> streams = {{Semantic::position, 3}};
    for (const Vec3& at : mesh.positions) streams[0].values.insert(streams[0].values.end(), {at.x, at.y, at.z});
    streams.insert(streams.end(), mesh.attributes.begin(), mesh.attributes.end());
    return streams;
}

Primitive mesh_of(std::vector<Attribute> streams, std::vector<uint32_t> triangles) {
    Primitive mesh{.indices = std::move(triangles)};
    for (size_t vertex = 0; vertex < streams[0].values.size() / 3; vertex++)
        mesh.positions.push_back(vec3_at(streams[0], vertex));
    streams.erase(streams.begin());
    mesh.attributes = std::move(streams);
    mesh.face_sizes.assign(mesh.indices.size() / 3, 3);
    if (mesh.indices.empty()) {
        mesh.face_sizes.assign(mesh.positions.size(), 1);
        mesh.indices.resize(mesh.positions.size());
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    }
    return mesh;
}

std::vector<uint32_t> triangles_of(const Primitive& mesh) {
    return mesh.has_polygons() ? mesh.indices : std::vector<uint32_t>();
}

StreamGrid grid_of(const Attribute& stream, const BaselinePrecision& precision) {
    const int unit_bits = stream.semantic == Semantic::uv ? precision.uv_bits : precision.color_bits;
    StreamGrid grid{std::vector<double>(stream.width, INFINITY),
                    stream.semantic == Semantic::position ? precision.cell : 1 / (std::exp2(unit_bits) - 1)};
    for (size_t at = 0; at < stream.values.size(); at++) {
        grid.origin[at % stream.width] = std::min(grid.origin[at % stream.width], stream.values[at]);
    }
    double last = 1;
    for (size_t at = 0; at < stream.values.size(); at++) {
        last = std::max(last, std::round((stream.values[at] - grid.origin[at % stream.width]) / grid.step));
    }
    if (last >= 1 << 30) throw Error("this precision takes more than the 30 bits that the baselines have");
    grid.bits = int(std::bit_width(uint32_t(last)));
    return grid;
}

std::vector<QuantisedStream> quantise_streams(const Primitive& mesh, const BaselinePrecision& precision) {
    const StreamGrid octahedral{{-1, -1}, 2 / (std::exp2(precision.normal_bits) - 2), precision.normal_bits};
    std::vector<QuantisedStream> streams;
    for (Attribute& stream : streams_of(mesh)) {
        const bool is_normal = stream.semantic == Semantic::normal;
        if (is_normal) stream = to_octahedral(stream);
        QuantisedStream quantised{stream.semantic, is_normal ? octahedral : grid_of(stream, precision)};
        for (size_t at = 0; at < stream.values.size(); at++) {
            const double offset = stream.values[at] - quantised.grid.origin[at % stream.width];
            quantised.values.push_back(uint32_t(std::llround(offset / quantised.grid.step)));
        }
        streams.push_back(std::move(quantised));
    }
    return streams;
}

std::vector<Attribute> dequantise_streams(const std::vector<QuantisedStream>& streams) {
    std::vector<Attribute> attributes;
    for (const QuantisedStream& stream : streams) {
        Attribute attribute{stream.semantic, uint32_t(stream.width())};
        for (size_t at = 0; at < stream.values.size(); at++) {
            attribute.values.push_back(stream.grid.origin[at % stream.width()] + stream.values[at] * stream.grid.step);
        }
        attributes.push_back(stream.semantic == Semantic::normal ? from_octahedral(attribute) : attribute);
    }
    return attributes;
}

}  // namespace packer

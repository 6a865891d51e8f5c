// Packing and unpacking for tests, and a comparison of faces that shares nothing with the encoder's self-check.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "lib/decode/loaded_file.h"
#include "lib/pack/presets.h"
#include "lib/scene/faces.h"

namespace packer {

constexpr Profile every_profile[] = {Profile::min, Profile::raw, Profile::fast};

struct MeshTrip {
    Bytes bytes;
    MeshReport report;
    Scene decoded;
    ReductionReport reductions;
    std::vector<std::string> not_stored;
    pk::Stages stages;
};

inline MeshTrip mesh_trip(const Scene& source, const MeshOptions& options = {},
                          const Encoding& encoding = {.effort = 1}, const Reductions& reductions = {}) {
    CompressedMesh packed = compress_mesh(source, options, encoding, reductions);
    const LoadedFile file(packed.bytes);
    MeshTrip trip{std::move(packed.bytes), packed.report, unpack(file), packed.reductions, packed.not_stored};
    std::ranges::copy(file.file().stages, trip.stages.masks);
    return trip;
}

inline Scene scene_showing(std::vector<Primitive> primitives) { return {.meshes = {{"", std::move(primitives)}}}; }

// A face in world space, turned over if its instance mirrors.
struct WorldFace {
    const Primitive* primitive;
    std::vector<uint32_t> vertices;
    std::vector<Vec3> corners;
};

inline std::vector<WorldFace> world_faces(const Scene& scene) {
    std::vector<WorldFace> faces;
    for (const Instance& instance : instances_of(scene)) {
        for (const Primitive& primitive : scene.meshes[instance.mesh].primitives) {
            for_each_face(primitive, [&](std::span<const uint32_t> vertices) {
                WorldFace face{&primitive, {vertices.begin(), vertices.end()}};
                if (vertices.size() > 2 && glm::determinant(instance.world) < 0) std::ranges::reverse(face.vertices);
                for (const uint32_t vertex : face.vertices)
                    face.corners.push_back(transform_point(instance.world, primitive.positions[vertex]));
                faces.push_back(std::move(face));
            });
        }
    }
    return faces;
}

// What else must agree between a vertex of the source and a decoded one.
using VertexTest =
    std::function<bool(const Primitive& source, uint32_t vertex, const Primitive& decoded, uint32_t other)>;

inline bool faces_agree(const WorldFace& a, const WorldFace& b, double error, const VertexTest& also) {
    const size_t size = a.corners.size();
    if (size != b.corners.size()) return false;
    const size_t turns = size > 2 ? size : 1;
    for (size_t turn = 0; turn < turns; turn++) {
        size_t corner = 0;
        while (corner < size && glm::distance(a.corners[corner], b.corners[(corner + turn) % size]) <= error &&
               (!also || also(*a.primitive, a.vertices[corner], *b.primitive, b.vertices[(corner + turn) % size]))) {
            corner++;
        }
        if (corner == size) return true;
    }
    return false;
}

// Whether the faces pair off one to one, each within `error` and with its winding.
inline testing::AssertionResult same_faces(const Scene& source, const Scene& decoded, double error,
                                           const VertexTest& also = {}) {
    const std::vector<WorldFace> ours = world_faces(source);
    std::vector<WorldFace> theirs = world_faces(decoded);
    if (ours.size() != theirs.size())
        return testing::AssertionFailure() << ours.size() << " faces became " << theirs.size();
    const auto left_edge = [](const WorldFace& face) {
        return std::ranges::min(face.corners, {}, [](const Vec3& at) { return at.x; }).x;
    };
    std::multimap<double, size_t> by_left_edge;
    for (size_t face = 0; face < theirs.size(); face++) by_left_edge.emplace(left_edge(theirs[face]), face);

    // Augmenting paths, as a decoded face may fit several of the source's.
    std::vector<size_t> owners(theirs.size(), ours.size()), visited_for(theirs.size(), ours.size());
    const std::function<bool(size_t, size_t)> pair_off = [&](size_t face, size_t round) {
        const double left = left_edge(ours[face]);
        for (auto near = by_left_edge.lower_bound(left - error); near != by_left_edge.upper_bound(left + error);
             ++near) {
            const size_t other = near->second;
            if (visited_for[other] == round || !faces_agree(ours[face], theirs[other], error, also)) continue;
            visited_for[other] = round;
            if (owners[other] != ours.size() && !pair_off(owners[other], round)) continue;
            owners[other] = face;
            return true;
        }
        return false;
    };
    for (size_t face = 0; face < ours.size(); face++) {
        if (!pair_off(face, face)) return testing::AssertionFailure() << "face " << face << " did not come back";
    }
    return testing::AssertionSuccess();
}

inline size_t distinct_places(const Scene& scene) {
    std::set<std::array<double, 3>> places;
    for (const WorldFace& face : world_faces(scene)) {
        for (const Vec3& corner : face.corners) places.insert({corner.x, corner.y, corner.z});
    }
    return places.size();
}

// Whether each attribute of a kind is within `limit`, component by component.
inline VertexTest values_within(Semantic semantic, double limit) {
    return [=](const Primitive& source, uint32_t vertex, const Primitive& decoded, uint32_t other) {
        return std::ranges::all_of(source.attributes, [&](const Attribute& ours) {
            const Attribute* theirs = decoded.find(semantic, ours.set, ours.target);
            return ours.semantic != semantic ||
                   (theirs && std::ranges::equal(ours.row(vertex), theirs->row(other),
                                                 [&](double a, double b) { return std::abs(a - b) <= limit; }));
        });
    };
}

inline bool same_labels(const Primitive& source, uint32_t /*vertex*/, const Primitive& decoded, uint32_t /*other*/) {
    return source.material == decoded.material && source.group == decoded.group;
}

}  // namespace packer

// Packs polygons, reads them back, and puts both in a form that can be compared.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "formats/runtime/mesh_codecs.h"
#include "formats/runtime/range_reader.h"
#include "formats/runtime/stream_reader.h"
#include "lib/mesh/tiny/tiny_codec.h"
#include "lib/mesh/traversal/plan.h"

namespace packer {

using FacePoints = std::vector<std::array<int32_t, 3>>;

// The faces in order, each turned to start at its least corner, with paired triangles apart again.
inline std::vector<FacePoints> canonical_faces(const pk::Surface& surface) {
    std::vector<FacePoints> faces;
    for (uint32_t face = 0; face < surface.face_count; face++) {
        FacePoints all;
        for (uint32_t corner = surface.face_starts[face]; corner < surface.face_starts[face + 1]; corner++) {
            all.push_back(std::to_array(surface.points[surface.vertices[corner]].axis));
        }
        if (const uint32_t diagonal = surface.diagonals ? surface.diagonals[face] : 0) {
            faces.push_back({all[diagonal - 1], all[diagonal], all[diagonal + 1]});
            all.erase(all.begin() + diagonal);
        }
        faces.push_back(all);
    }
    for (FacePoints& face : faces) {
        FacePoints turned = face;
        for (size_t turn = 0; turn < face.size(); turn++) {
            std::rotate(turned.begin(), turned.begin() + 1, turned.end());
            face = std::min(face, turned);
        }
    }
    std::sort(faces.begin(), faces.end());
    return faces;
}

inline std::vector<FacePoints> canonical_faces(GridPolygons polygons) {
    return canonical_faces(pk::Surface{0, uint32_t(polygons.face_starts.size() - 1), 0, polygons.points.data(),
                                       polygons.face_starts.data(), polygons.vertices.data()});
}

// One block of surfaces, in `min` or `raw`.
inline Bytes write_block(const std::vector<SurfacePlan>& plans, Profile profile) {
    pk::Stages stages;
    for (const SurfacePlan& plan : plans) stages.add(plan.stages);
    RangeWriter range_writer(stages);
    StreamWriter stream_writer(stages);
    for (const SurfacePlan& plan : plans)
        profile == Profile::min ? write_surface(range_writer, plan) : tiny::write_surface(stream_writer, plan);
    return profile == Profile::min ? range_writer.finish() : stream_writer.finish();
}

// The surfaces lie in `memory`. There are fewer than `count` if the reader failed.
inline std::vector<pk::Surface> read_block(const Bytes& bytes, Profile profile, const pk::Stages& stages, size_t count,
                                           Bytes& memory) {
    pk_file file = {};
    std::copy_n(stages.masks, pk::family_count, file.stages);
    const pk::Arenas arenas = {nullptr, nullptr, memory.data(), memory.data() + memory.size()};
    const auto read = [&](auto& reader, auto read_one) {
        std::vector<pk::Surface> surfaces;
        while (surfaces.size() < count && !reader.failed()) surfaces.push_back(read_one(reader));
        if (reader.failed() && !surfaces.empty()) surfaces.pop_back();
        return surfaces;
    };
    if (profile == Profile::min) {
        pk::RangeReader reader(file, arenas, bytes.data(), bytes.size());
        return read(reader, [](auto& own) { return pk::read_surface(own); });
    }
    pk::StreamReader reader(file, arenas);
    reader.start(bytes.data(), bytes.size());
    if (!stages.has(pk::MeshStage::tiny_meshes))
        return read(reader, [](auto& own) { return pk::surface::read_plain_surface(own); });
    return read(reader, [](pk::StreamReader& own) { return pk::TinyReader<pk::StreamReader>{own}.surface(); });
}

}  // namespace packer

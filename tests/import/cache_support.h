// Small geometry caches.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "lib/scene/sampling.h"
#include "tests/import/support.h"

namespace packer {

using Places = std::vector<Vec3>;

inline Places moved(Places places, const Vec3& shift) {
    for (Vec3& place : places) place += shift;
    return places;
}

// Frames that rise by 1 along Z each.
inline std::vector<Places> rising(const Places& places, int count) {
    std::vector<Places> frames(count);
    for (int frame = 0; frame < count; frame++) frames[frame] = moved(places, {0, 0, frame});
    return frames;
}

inline std::string floats_of(const std::vector<Places>& frames) {
    std::string bytes;
    for (const Places& frame : frames) {
        for (const Vec3& place : frame) bytes += binary({float(place.x), float(place.y), float(place.z)});
    }
    return bytes;
}

inline std::string pc2_header(int vertices, int frames, float spacing = 1) {
    return "POINTCACHE2" + std::string(1, '\0') + binary({1, vertices}) + binary({100.0f, spacing}) + binary({frames});
}

inline std::string pc2_of(const std::vector<Places>& frames, float spacing = 1) {
    return pc2_header(int(frames[0].size()), int(frames.size()), spacing) + floats_of(frames);
}

inline std::string obj_of(const Places& places, std::string_view faces) {
    std::string text;
    for (const Vec3& place : places) text += fmt::format("v {} {} {}\n", place.x, place.y, place.z);
    return text + std::string(faces);
}

// Where the last clip puts the corners of a node's faces, in the space of its mesh.
inline Places corners_at(const Scene& scene, int node, double time) {
    const std::vector<Channel>& channels = scene.clips.back().channels;
    const Channel& channel = channels.at(std::ranges::find(channels, node, &Channel::node) - channels.begin());
    std::vector<double> row(channel.width());
    sample_channel(channel, time, row);
    Places corners;
    for (const Primitive& primitive : scene.meshes.at(scene.nodes.at(node).mesh).primitives) {
        for (const uint32_t vertex : primitive.indices) {
            const size_t point = primitive.cache_points.at(vertex);
            corners.emplace_back(row.at(3 * point), row.at(3 * point + 1), row.at(3 * point + 2));
        }
    }
    return corners;
}

// The last clip begins with the meshes as they rest, and has moved each corner by `shift` at `time`.
inline void expect_shifted(const Scene& scene, double time, const Vec3& shift) {
    for (const Channel& channel : scene.clips.back().channels) {
        const Places first = corners_at(scene, channel.node, 0), later = corners_at(scene, channel.node, time);
        size_t corner = 0;
        for (const Primitive& primitive : scene.meshes[scene.nodes[channel.node].mesh].primitives) {
            for (const uint32_t vertex : primitive.indices) {
                EXPECT_THAT(first[corner], IsWithin(1e-5, primitive.positions[vertex]));
                EXPECT_THAT(later[corner++], IsWithin(1e-5, primitive.positions[vertex] + shift));
            }
        }
    }
}

class CacheTest : public ImportTest {
protected:
    Imported with_cache(const Path& cache) {
        options.cache = cache;
        return import_file(mesh, options);
    }
    Imported with_cache(const Path& name, std::string_view bytes) { return with_cache(folder.write(name, bytes)); }

    std::string cache_refusal(const Path& cache) {
        try {
            with_cache(cache);
        } catch (const Error& error) {
            return error.what();
        }
        return "it was imported";
    }
    std::string cache_refusal(const Path& name, std::string_view bytes) {
        return cache_refusal(folder.write(name, bytes));
    }

    static std::vector<double> times_of(const Imported& imported) {
        return imported.scene.clips.back().channels.at(0).times;
    }

    // A strip of three quads, which is neither flat nor symmetric.
    const Places strip = {{0, 0, 0}, {0, 1, 0.5}, {1, 0, 0}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}, {4, 0, 0}, {3, 1, 2}};
    static constexpr std::string_view strip_faces = "f 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\n";

    Path mesh = folder.write("strip.obj", obj_of(strip, strip_faces));
    ImportOptions options{.fps = 1};
};

}  // namespace packer

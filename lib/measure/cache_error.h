// The vertices of a geometry cache as a file has them, beside where its source puts them.
#pragma once

#include "lib/decode/cache_player.h"
#include "lib/measure/verify.h"
#include "lib/scene/caches.h"

namespace packer {

// The times that a file has for a take's frames: evenly spaced where floats can hardly tell them from that.
std::vector<float> stored_times(const Cache::Take& take);

class CachedVertices {
public:
    // One vertex at one time.
    struct Aim {
        Vec3 rest;    // as it was decoded
        Mat4 matrix;  // what the file's nodes and joints do to it
        Vec3 wanted;  // in world space
        Vec3 source;  // as the cache has it
    };

    // All three must outlive it. `found_skins` is the place of the first skin that the source had not.
    CachedVertices(const Verification& subject, const DecodedFile& file, const Cache& cache, size_t found_skins);

    // In the file, in the order of their vertices.
    const std::vector<pk_cache_part>& parts() const { return parts_; }
    size_t count() const { return origins_.size(); }

    // The least error that was asked of one at rest.
    double finest_error() const { return finest_error_; }

    // Calls `visit` with each vertex's number and aim at `time`, which the file has as `stored_time`. Returns the most
    // that their matrices stretch anything.
    double aim(const Cache::Take& take, double time, float stored_time,
               const std::function<void(size_t, const Aim&)>& visit) const;

    // The farthest that a vertex is off at a frame, and if asked at all measured times of its clip. Without a player,
    // the nodes and joints alone move them.
    double measure(const CachePlayer* player, bool between_frames) const;

private:
    struct Origin {
        const Primitive* primitive;
        uint32_t vertex;
    };

    void trace_node(int node);

    const Verification& subject_;
    const DecodedFile& file_;
    const Cache& cache_;
    int found_skins_;
    std::vector<pk_cache_part> parts_;
    std::vector<Origin> origins_;
    double finest_error_ = INFINITY;
};

}  // namespace packer

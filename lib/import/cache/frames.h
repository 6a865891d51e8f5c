// A geometry cache as its files have it, before it meets a mesh.
#pragma once

#include "lib/import/common/source.h"

namespace packer::caches {

// Enough of a frame's polygons to tell whether its vertices are in the order of another's.
struct Wiring {
    std::vector<uint64_t> edges;  // see edge_key()
    size_t triangles = 0;         // that the polygons would split into

    void add_face(std::span<const uint32_t> corners);
    void sort();  // and keep each edge once
};

enum class Agreement { same, other_faces, other_order };

// Both are sorted. Polygons agree with their triangles, and no faces with any.
Agreement compare_wiring(const Wiring& a, const Wiring& b);

struct Frames {
    Path first_file;
    std::string name;
    std::vector<double> times;                 // in seconds: rising, from 0
    std::vector<std::vector<Vec3>> positions;  // for each frame: at least one, all finite and equally long
    Wiring wiring;                             // of the first frame, sorted

    size_t vertex_count() const { return positions.front().size(); }
};

// These throw an Error that names the frame, if the fault is in one.
Frames read_pc2(ByteView bytes, const Path& path, Source& source);
Frames read_mdd(ByteView bytes, const Path& path, Source& source);
Frames read_numbered_frames(const Path& path, Source& source);

// That of the options. Without one it is a default, with a warning that begins with `why_unknown`.
double frame_rate(const Path& path, const std::string& why_unknown, Source& source);

}  // namespace packer::caches

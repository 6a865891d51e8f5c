#include "lib/import/cache/frames.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/scene/numbering.h"

namespace packer::caches {

void Wiring::add_face(std::span<const uint32_t> corners) {
    if (corners.size() < 3) return;
    triangles += corners.size() - 2;
    uint32_t from = corners.back();
    for (const uint32_t to : corners) {
        edges.push_back(edge_key(from, to));
        from = to;
    }
}

void Wiring::sort() {
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
}

Agreement compare_wiring(const Wiring& a, const Wiring& b) {
    std::vector<uint64_t> shared;
    std::ranges::set_intersection(a.edges, b.edges, std::back_inserter(shared));
    const size_t fewer = std::min(a.edges.size(), b.edges.size());
    if (shared.size() == fewer) return Agreement::same;
    // An exporter that splits quads anew in each frame changes at most a third of the edges.
    return 5 * shared.size() >= 3 * fewer ? Agreement::other_faces : Agreement::other_order;
}

double frame_rate(const Path& path, const std::string& why_unknown, Source& source) {
    constexpr double usual_rate = 24;  // of a new scene in Blender, Houdini and Maya
    if (source.options().fps) return *source.options().fps;
    source.warn(path,
                fmt::format("{}, so it plays at {:g} frames a second; --fps sets the rate", why_unknown, usual_rate));
    return usual_rate;
}

}  // namespace packer::caches

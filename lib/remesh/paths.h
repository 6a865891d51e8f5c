// Anchors and paths: where the vertices and edges of a simplified mesh lie on its source.
#pragma once

#include "lib/remesh/sheet.h"

namespace packer {

// Either one of the source's wedges, or strictly inside one of its faces.
struct Anchor {
    Vec3 place;
    SourcePoint point;
    uint32_t face;  // of a wedge, that of its home

    bool is_wedge() const { return point.weights[0] == 1; }
    uint32_t wedge() const { return point.wedges[0]; }
    bool operator==(const Anchor& other) const { return face == other.face && place == other.place; }
};

Anchor anchor_at(const Sheet& sheet, uint32_t wedge);
Anchor anchor_at(const Sheet& sheet, const SurfacePoint& point);

// A path leaves a face over the edge of `corner`, whose end is then on its left.
//
// An anchor at a wedge counts as being just inside the wedge's home face. So a path from it may start by going around
// the wedge, and one along a border goes around each wedge there; those crossings have no length.
struct Crossing {
    static constexpr float at_wedge = -1;

    uint32_t corner;
    float along;  // the edge, from 0 to 1; or `at_wedge`
};

// Appends the crossings of a path in the plane through both anchors that holds `up`. False if it meets a border, or
// strays further than `most_stray` from the line between them.
bool trace_path(const Sheet& sheet, const Anchor& from, const Anchor& to, const Vec3& up, double most_stray,
                std::vector<Crossing>& path);

// Appends those of the path along the edge of `corner`.
void trace_edge(const Sheet& sheet, uint32_t corner, std::vector<Crossing>& path);

// Appends those of the path along the border from one wedge to another.
void trace_border(const Sheet& sheet, uint32_t from, uint32_t to, std::vector<Crossing>& path);

// Finds the wedges that loops of paths enclose.
class Encloser {
public:
    struct Side {
        std::span<const Crossing> path;
        bool is_reversed;
    };

    explicit Encloser(const Sheet& sheet);

    // Starts to share out some wedges, which `offer` then names.
    void start();
    void offer(std::span<const uint32_t> wedges);

    // Appends the wedges on the left of the loop. False if it winds wrongly, or around a wedge that is not on offer.
    bool take(const std::array<Side, 3>& loop, std::vector<uint32_t>& inside);

private:
    void count_crossings(const std::array<Side, 3>& loop, int sign);
    bool flood(const std::array<Side, 3>& loop, std::vector<uint32_t>& inside);

    const Sheet& sheet_;
    std::vector<int16_t>
        crossed_;                  // for each corner, how often the loop leaves over its edge, less how often it enters
    std::vector<uint32_t> marks_;  // for each wedge: `offered_`, or the mark of the loop that took it
    uint32_t offered_ = 0, last_mark_ = 0;
};

}  // namespace packer

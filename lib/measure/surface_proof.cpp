#include "lib/measure/surface_proof.h"

#include "lib/base/parallel.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

std::vector<Box> boxes_of(const LinkedTriangles& triangles) {
    std::vector<Box> boxes(triangles.face_count());
    for (size_t corner = 0; corner < triangles.corners.size(); corner++)
        boxes[corner / 3].add(triangles.points[triangles.corners[corner]]);
    return boxes;
}

// Convex and flat.
struct Shard {
    static constexpr int most_corners = 12;

    std::array<Vec3, most_corners + 1> corners;
    int count = 0;

    void add(const Vec3& corner) { corners[count++] = corner; }
    std::span<const Vec3> list() const { return {corners.data(), size_t(count)}; }
};

struct Cut {
    Vec3 origin, normal;

    double height_of(const Vec3& point) const { return glm::dot(point - origin, normal); }
};

// Each gets at most one corner more than `whole`. False if rounding has bent it, so that it is cut in several places.
bool split_shard(const Shard& whole, const Cut& cut, Shard& below, Shard& above) {
    int crossings = 0;
    Vec3 from = whole.corners[whole.count - 1];
    double from_height = cut.height_of(from);
    for (const Vec3& to : whole.list()) {
        const double height = cut.height_of(to);
        if ((height < 0) != (from_height < 0)) {
            if (++crossings > 2) return false;
            const Vec3 crossing = glm::mix(from, to, from_height / (from_height - height));
            below.add(crossing);
            above.add(crossing);
        }
        (height < 0 ? below : above).add(to);
        from = to;
        from_height = height;
    }
    return crossings == 2;
}

void split_between_corners(const Shard& whole, Shard& first, Shard& second) {
    first.count = second.count = 0;
    for (int corner = 0; corner <= whole.count / 2; corner++) first.add(whole.corners[corner]);
    for (int corner = whole.count / 2; corner <= whole.count; corner++) second.add(whole.corners[corner % whole.count]);
}

class Cover {
public:
    // If it `grows`, the limit rises past each point that is beyond it, and so ends as a bound.
    Cover(const TriangleIndex& index, double limit, bool grows, uint32_t& hint)
        : index_(index), surface_(index.triangles()), limit_(limit), grows_(grows), hint_(hint) {}

    bool covers(const Triangle& triangle) {
        Shard shard;
        for (const Vec3& corner : triangle) shard.add(corner);
        return covers(shard, 0);
    }

    double limit() const { return limit_; }
    const Vec3& stray() const { return stray_; }

private:
    static constexpr double growth = 1.001;

    bool allows(const Vec3& point, double squared_distance) {
        if (squared_distance <= limit_ * limit_) return true;
        stray_ = point;
        if (grows_) limit_ = std::sqrt(squared_distance) * growth;
        return grows_;
    }

    // The corner that is farthest from a face, and its squared distance.
    std::pair<Vec3, double> farthest_corner(const Shard& shard, uint32_t face) const {
        const Triangle triangle = surface_.triangle(face);
        std::pair<Vec3, double> farthest(Vec3(0), -1);
        for (const Vec3& corner : shard.list()) {
            const double distance = squared_distance(triangle, corner);
            if (distance > farthest.second) farthest = {corner, distance};
        }
        return farthest;
    }

    // Through the side of the face that parts the two points best, and midway between the face and its neighbour.
    std::optional<Cut> cut_along_side(uint32_t face, const Vec3& inside, const Vec3& outside) const {
        const Triangle triangle = surface_.triangle(face);
        const Vec3 normal = unit_or_zero(area_normal(triangle));
        std::optional<Cut> best;
        double most = 0.01 * limit_;
        for (uint32_t side = 0; side < 3; side++) {
            const Vec3 along = triangle[(side + 1) % 3] - triangle[side];
            if (glm::dot(glm::cross(along, normal), outside - triangle[side]) <= 0) continue;
            const uint32_t twin = surface_.twins[3 * face + side];
            const Vec3 up = twin == pk::none ? normal : normal + unit_or_zero(area_normal(surface_.triangle(twin / 3)));
            const Cut cut{triangle[side], unit_or_zero(glm::cross(along, up))};
            if (cut.height_of(outside) <= most || cut.height_of(inside) >= -0.001 * limit_) continue;
            most = cut.height_of(outside);
            best = cut;
        }
        return best;
    }

    bool covers(const Shard& shard, int depth) {
        constexpr int deepest = 160, depth_of_walks = 16;
        Vec3 centre(0);
        for (const Vec3& corner : shard.list()) centre += corner;
        centre /= shard.count;
        const double enough = depth < depth_of_walks ? limit_ : 0;
        const SurfacePoint near = index_.find(centre, hint_, enough);
        hint_ = near.face;
        if (!allows(centre, near.squared_distance)) return false;
        const auto [corner, distance] = farthest_corner(shard, near.face);
        if (distance <= limit_ * limit_) return true;

        const SurfacePoint far = index_.find(corner, near.face, enough);
        if (!allows(corner, far.squared_distance)) return false;
        if (farthest_corner(shard, far.face).second <= limit_ * limit_) return true;
        const Vec3 arm =
            std::ranges::max(shard.list(), {}, [&](const Vec3& each) { return squared_length(each - centre); }) -
            centre;
        if (depth == deepest || glm::length(arm) < (growth - 1) / 4 * limit_) return allows(centre, distance);

        // Now and then it is halved, so that it shrinks whatever the faces are like.
        const Cut cut =
            (depth % 8 == 7 ? std::nullopt : cut_along_side(near.face, centre, corner)).value_or(Cut{centre, arm});
        Shard first, second;
        if (shard.count >= Shard::most_corners || !split_shard(shard, cut, first, second))
            split_between_corners(shard, first, second);
        return covers(first, depth + 1) && covers(second, depth + 1);
    }

    const TriangleIndex& index_;
    const LinkedTriangles& surface_;
    double limit_;
    bool grows_;
    uint32_t& hint_;
    Vec3 stray_{0};
};

}  // namespace

TriangleIndex::TriangleIndex(const LinkedTriangles& triangles) : triangles_(triangles), tree_(boxes_of(triangles)) {}

void TriangleIndex::refit() { tree_.refit(boxes_of(triangles_)); }

SurfacePoint TriangleIndex::find(const Vec3& point, uint32_t hint, double enough) const {
    SurfacePoint best = enough > 0 ? triangles_.walk_towards(hint, point) : triangles_.nearest_on(hint, point);
    if (best.squared_distance <= enough * enough) return best;
    tree_.search(point, best.squared_distance, [&](uint32_t face) {
        const SurfacePoint found = triangles_.nearest_on(face, point);
        if (found.squared_distance < best.squared_distance) best = found;
    });
    return best;
}

std::optional<Vec3> find_stray_point(const Triangle& triangle, const TriangleIndex& surface, double limit,
                                     uint32_t& hint) {
    Cover cover(surface, limit, false, hint);
    return cover.covers(triangle) ? std::nullopt : std::optional(cover.stray());
}

SurfaceGap prove_gap(const LinkedTriangles& from, std::span<const double> limits, const LinkedTriangles& to) {
    constexpr size_t faces_at_once = 4096;
    constexpr double least_share = 0.01;
    const TriangleIndex index(to);
    SurfaceGap gap{.share = least_share};

    // The corners come near the answer, and the higher the limit, the fewer the cuts.
    std::vector<uint32_t> hints(from.points.size(), pk::none);
    uint32_t hint = 0;
    for (size_t corner = 0; corner < from.corners.size(); corner++) {
        const uint32_t point = from.corners[corner];
        if (hints[point] != pk::none) continue;
        const SurfacePoint near = index.find(from.points[point], hint);
        hint = hints[point] = near.face;
        gap.mean_square += near.squared_distance / double(from.points.size());
        gap.share = std::max(gap.share, 1.001 * std::sqrt(near.squared_distance) / limits[corner / 3]);
    }

    std::vector<double> shares((from.face_count() + faces_at_once - 1) / faces_at_once, gap.share);
    parallel_for(shares.size(), [&](size_t run) {
        const size_t end = std::min<size_t>(from.face_count(), (run + 1) * faces_at_once);
        for (size_t face = run * faces_at_once; face < end; face++) {
            uint32_t near = hints[from.corners[3 * face]];
            Cover cover(index, shares[run] * limits[face], true, near);
            cover.covers(from.triangle(uint32_t(face)));
            shares[run] = cover.limit() / limits[face];
        }
    });
    for (const double share : shares) gap.share = std::max(gap.share, share);
    gap.distance = gap.share * std::ranges::max(limits);
    return gap;
}

}  // namespace packer

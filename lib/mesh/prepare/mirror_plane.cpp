// Two points that differ along one axis only vote for the plane midway between them.
#include "lib/mesh/prepare/mirror_plane.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "lib/scene/numbering.h"

namespace packer {
namespace {

constexpr size_t most_voters = 20'000;
constexpr double plane_width = 1.0 / 16;  // in cells: votes this close are for one plane

// What a plane must win by, to pay for the bytes that place it. Tuned on the corpus's props and textured models.
constexpr double least_vote_ratio = 1.25;
constexpr size_t least_extra_votes = 24;

// In ascending order.
std::vector<double> mirror_votes(std::span<const Vec3> points, double cell, int axis) {
    // Points on one line along the axis are sampled together, so both of a pair are in or out.
    std::vector<std::pair<uint64_t, double>> voters;
    const uint64_t one_in = points.size() / most_voters + 1;
    for (const Vec3& point : points) {
        Vec3 line = glm::round(point / cell);
        line[axis] = 0;
        const uint64_t key = hash_into(1, line);
        if ((key >> 32) % one_in == 0) voters.emplace_back(key, point[axis]);
    }
    std::ranges::sort(voters);

    constexpr size_t most_paired = 16;  // on a crowded line, only the outermost pair up
    std::vector<double> votes;
    for (size_t first = 0, end = 0; first < voters.size(); first = end) {
        while (end < voters.size() && voters[end].first == voters[first].first) end++;
        for (size_t low = first; low < std::min(end, first + most_paired); low++) {
            for (size_t high = std::max(low + 1, end - std::min(end, most_paired)); high < end; high++) {
                if (voters[high].second - voters[low].second > cell)
                    votes.push_back((voters[low].second + voters[high].second) / 2);
            }
        }
    }
    std::ranges::sort(votes);
    return votes;
}

}  // namespace

Vec3 find_mirror_planes(std::span<const Vec3> points, double cell, const Vec3& usual) {
    Vec3 planes = usual;
    const double width = plane_width * cell;
    for (int axis = 0; axis < 3; axis++) {
        const std::vector<double> votes = mirror_votes(points, cell, axis);
        const auto for_usual =
            std::ranges::count_if(votes, [&](double vote) { return std::abs(vote - usual[axis]) <= width / 2; });
        size_t most = size_t(double(for_usual) * least_vote_ratio) + least_extra_votes;
        for (size_t first = 0, end = 0; first < votes.size(); first++) {
            while (end < votes.size() && votes[end] <= votes[first] + width) end++;
            if (end - first <= most) continue;
            most = end - first;
            planes[axis] = votes[(first + end) / 2];
        }
    }
    return planes;
}

}  // namespace packer

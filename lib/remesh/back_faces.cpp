#include "lib/remesh/back_faces.h"

#include "lib/scene/numbering.h"

namespace packer {

void fold_back_faces(SheetSource& source) {
    const std::vector<uint32_t>& points = source.corners;
    const Numbering shapes = number_distinct(points.size() / 3, [&](uint32_t face) {
        std::array corners = {points[3 * face], points[3 * face + 1], points[3 * face + 2]};
        std::ranges::sort(corners);
        return Vec3(corners[0], corners[1], corners[2]);
    });
    if (6 * shapes.count() != points.size()) return;

    std::vector<uint32_t> fronts(3 * shapes.count()), backs(fronts.size(), pk::none);  // corners
    for (uint32_t corner = 0; corner < points.size(); corner++) {
        const uint32_t shape = shapes.numbers[corner / 3], first = 3 * shapes.firsts[shape];
        uint32_t front = first;
        while (points[front] != points[corner]) front++;
        if (front != corner && points[next_corner(front)] == points[next_corner(corner)]) return;
        (front == corner ? fronts : backs)[3 * shape + front % 3] = corner;
    }
    if (std::ranges::count(backs, pk::none) > 0) return;

    const auto pick = [](const std::vector<uint32_t>& values, std::vector<uint32_t> corners) {
        for (uint32_t& corner : corners) corner = values[corner];
        return corners;
    };
    std::vector<Replica> replicas;
    for (const Replica& replica : source.replicas) {
        replicas.push_back({replica.to_mesh, pick(replica.vertices, fronts)});
        replicas.push_back({replica.to_mesh, pick(replica.vertices, backs), true});
    }
    source.replicas = std::move(replicas);
    source.corners = pick(points, fronts);
}

}  // namespace packer

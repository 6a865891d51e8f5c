#include "lib/remesh/overlay.h"

#include "lib/base/error.h"

namespace packer {

Overlay::Overlay(const Sheet& source)
    : sheet(source),
      points(source.rules.size()),
      faces(source.surface.face_count()),
      point_of(source.point_of),
      rows(source.rows),
      face_count(faces.size()) {
    const LinkedTriangles& surface = sheet.surface;
    std::vector<uint32_t> inner_wedges;
    for (uint32_t wedge = 0; wedge < sheet.homes.size(); wedge++) {
        const PointRule& rule = sheet.rules[sheet.point_of[wedge]];
        const Vec3& place = anchors.emplace_back(anchor_at(sheet, wedge)).place;
        points[sheet.point_of[wedge]].position = rule.fixed.value_or(place);
        errors.add({glm::distance(place, rule.fixed.value_or(place)) / rule.reach});
        if (!sheet.is_open(wedge)) inner_wedges.push_back(wedge);
    }
    std::vector<Crossing> crossings;
    for (uint32_t corner = 0; corner < surface.corners.size(); corner++) {
        Face& face = faces[corner / 3];
        const uint32_t twin = surface.twins[corner];
        face.wedges[corner % 3] = surface.corners[corner];
        points[sheet.point_of[surface.corners[corner]]].faces.push_back(corner / 3);
        face.paths[corner % 3] = twin < corner ? faces[twin / 3].paths[twin % 3] + 1 : PathUse(2 * paths.size());
        if (twin < corner) continue;
        crossings.clear();
        trace_edge(sheet, corner, crossings);
        paths.push_back({crossings, twin == pk::none});
    }
    Encloser encloser(sheet);
    encloser.start();
    encloser.offer(inner_wedges);
    for (Face& face : faces) {
        std::array<Encloser::Side, 3> loop;
        for (size_t side = 0; side < 3; side++)
            loop[side] = {paths[face.paths[side] / 2].crossings, face.paths[side] % 2 == 1};
        if (!encloser.take(loop, face.inside)) throw Error("internal error: a face does not enclose itself");
    }
}

bool Overlay::are_joined(uint32_t a, uint32_t b) const {
    if (points[a].faces.size() > points[b].faces.size()) std::swap(a, b);
    return std::ranges::any_of(points[a].faces, [&](uint32_t face) { return corner_of(face, b) < 3; });
}

void Overlay::list_neighbours(uint32_t point, std::vector<uint32_t>& neighbours) const {
    neighbours.clear();
    for (const uint32_t face : points[point].faces) {
        const uint32_t corner = corner_of(face, point);
        neighbours.push_back(point_at(face, corner + 1));
        if (is_border(faces[face].paths[(corner + 2) % 3])) neighbours.push_back(point_at(face, corner + 2));
    }
    if (sheet.kinds[point] == PointKind::inner) return;
    std::ranges::sort(neighbours);
    neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
}

}  // namespace packer

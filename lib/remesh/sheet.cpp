#include "lib/remesh/sheet.h"

#include "lib/scene/numbering.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

// Exporters round equal normals differently.
constexpr double same_direction = 0.1;  // degrees

// A flat polygon's triangles may lean this far from its normal.
constexpr double flat_lean = 10;  // degrees

// A path takes time for each face of a wedge that it passes, so larger fans are cut.
constexpr uint32_t most_faces_of_a_wedge = 32;

// The rows of the source's corners.
class CornerRows {
public:
    CornerRows(const VertexChannels& channels, const SheetSource& source) : width_(channels.width()) {
        if (width_ == 0) return;
        vertices_ = number_distinct(source.corners.size(), [&](uint32_t corner) {
            uint64_t hash = 0;
            for (const Replica& replica : source.replicas) hash = hash_into(hash, replica.vertices[corner]);
            return hash;
        });
        rows_.resize(vertices_.count() * width_);
        for (size_t vertex = 0; vertex < vertices_.count(); vertex++)
            channels.read(source.replicas, vertices_.firsts[vertex], &rows_[vertex * width_]);
    }

    const double* operator[](uint32_t corner) const { return &rows_[vertices_.numbers[corner] * width_]; }

private:
    size_t width_;
    Numbering vertices_;
    std::vector<double> rows_;
};

bool is_shaded_flat(const Attribute& normals, const Replica& replica, uint32_t face, const Vec3& face_normal) {
    const Vec3 first = vec3_at(normals, replica.vertices[3 * face]);
    for (uint32_t k = 1; k < 3; k++) {
        if (!(degrees_between(first, vec3_at(normals, replica.vertices[3 * face + k])) <= same_direction)) return false;
    }
    return first != Vec3(0) && degrees_between(replica.facing(face_normal), first) <= flat_lean;
}

// Returns for each face whether it is in a faceted region: one of flat faces alone, not all in one plane.
std::vector<bool> cut_along_seams(Sheet& sheet, const Primitive& primitive, const SheetSource& source,
                                  const CornerRows& rows, double crease) {
    std::vector<uint32_t>& twins = sheet.surface.twins;
    const uint32_t face_count = uint32_t(twins.size() / 3);
    std::vector<float> turns(twins.size());
    DisjointSets regions(face_count);
    for (uint32_t corner = 0; corner < twins.size(); corner++) {
        const uint32_t twin = twins[corner];
        if (twin == pk::none || twin < corner) continue;
        for (const auto& [a, b] : {std::pair(corner, next_corner(twin)), {next_corner(corner), twin}}) {
            if (!sheet.channels.are_alike(rows[a], rows[b])) twins[corner] = twins[twin] = pk::none;
            turns[corner] = std::max(turns[corner], float(sheet.channels.turn_between(rows[a], rows[b])));
        }
        if (twins[corner] != pk::none) regions.join(corner / 3, twin / 3);
    }

    const Attribute* normals = primitive.find(Semantic::normal);
    std::vector<bool> has_edges(face_count), has_curves(face_count), faceted(face_count);
    for (uint32_t face = 0; face < face_count && normals; face++) {
        const uint32_t region = regions.find(face);
        for (const Replica& replica : source.replicas) {
            if (!is_shaded_flat(*normals, replica, face, sheet.face_normals[face])) has_curves[region] = true;
        }
        for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
            if (twins[corner] != pk::none && turns[corner] > same_direction) has_edges[region] = true;
        }
    }
    for (uint32_t corner = 0; corner < twins.size(); corner++) {
        const uint32_t region = regions.find(corner / 3);
        faceted[corner / 3] = has_edges[region] && !has_curves[region];
        if (twins[corner] != pk::none && turns[corner] > (faceted[corner / 3] ? crease : same_direction))
            twins[corner] = twins[twins[corner]] = pk::none;
    }
    return faceted;
}

// Calls `visit` with the first corner of each fan.
template <class Visit>
void for_each_fan(const LinkedTriangles& surface, Visit visit) {
    std::vector<bool> seen(surface.twins.size());
    for (const bool open_ones : {true, false}) {
        for (uint32_t home = 0; home < seen.size(); home++) {
            if (seen[home] || (open_ones && surface.twins[home] != pk::none)) continue;
            for (uint32_t corner = home; corner != pk::none && !seen[corner]; corner = surface.turn_left(corner))
                seen[corner] = true;
            visit(home);
        }
    }
}

std::vector<uint32_t> corners_of_fan(const LinkedTriangles& surface, uint32_t home) {
    std::vector<uint32_t> fan = {home};
    for (uint32_t corner = surface.turn_left(home); corner != pk::none && corner != home;
         corner = surface.turn_left(corner))
        fan.push_back(corner);
    return fan;
}

void cut_large_fans(LinkedTriangles& surface) {
    std::vector<uint32_t> cuts;
    for_each_fan(surface, [&](uint32_t home) {
        const std::vector<uint32_t> fan = corners_of_fan(surface, home);
        for (size_t i = 0; i < fan.size() && fan.size() > most_faces_of_a_wedge; i += most_faces_of_a_wedge)
            cuts.push_back(fan[i]);
    });
    for (const uint32_t corner : cuts) {
        if (surface.twins[corner] != pk::none) surface.twins[corner] = surface.twins[surface.twins[corner]] = pk::none;
    }
}

void make_wedges(Sheet& sheet, const SheetSource& source, const CornerRows& rows, const std::vector<bool>& faceted) {
    const size_t width = sheet.channels.width();
    sheet.surface.corners.resize(source.corners.size());
    for_each_fan(sheet.surface, [&](uint32_t home) {
        const std::vector<uint32_t> fan = corners_of_fan(sheet.surface, home);
        for (const uint32_t corner : fan) sheet.surface.corners[corner] = uint32_t(sheet.homes.size());
        sheet.homes.push_back(home);
        sheet.point_of.push_back(source.corners[home]);
        sheet.surface.points.push_back(source.points[source.corners[home]]);
        sheet.is_flat.push_back(faceted[home / 3]);
        if (width > 0) sheet.rows.insert(sheet.rows.end(), rows[home], rows[home] + width);
    });
}

void find_kinds(Sheet& sheet) {
    using Neighbours = std::pair<uint32_t, uint32_t>;
    std::vector<std::optional<Neighbours>> seen(sheet.rules.size());
    sheet.kinds.assign(sheet.rules.size(), PointKind::corner);
    for (uint32_t wedge = 0; wedge < sheet.homes.size(); wedge++) {
        const uint32_t point = sheet.point_of[wedge];
        const PointRule& rule = sheet.rules[point];
        PointKind kind = rule.planes ? PointKind::corner : PointKind::inner;
        Neighbours along(pk::none, pk::none);
        if (sheet.is_open(wedge)) {
            along = std::minmax(sheet.point_of[sheet.ahead(wedge)], sheet.point_of[sheet.behind(wedge)]);
            const uint32_t planes_along = sheet.rules[along.first].planes & sheet.rules[along.second].planes;
            const bool may_slide = along.first != along.second && (rule.planes & ~planes_along) == 0;
            kind = may_slide ? PointKind::on_curve : PointKind::corner;
        }
        const bool is_like_others = kind == PointKind::on_curve && sheet.kinds[point] == kind && seen[point] == along;
        sheet.kinds[point] = !rule.fixed && (!seen[point] || is_like_others) ? kind : PointKind::corner;
        seen[point] = along;
    }
}

}  // namespace

Sheet::Sheet(const Primitive& primitive, const SheetSource& source, const Poses& mesh_poses, double crease)
    : channels(primitive, source.replicas),
      poses(mesh_poses),
      surface{.twins = find_twins(source.corners)},
      mirrors(source.mirrors),
      rules(source.rules) {
    for (size_t corner = 0; corner < source.corners.size(); corner += 3) {
        const uint32_t* points = &source.corners[corner];
        face_normals.push_back(
            unit_or_zero(area_normal({source.points[points[0]], source.points[points[1]], source.points[points[2]]})));
    }
    const CornerRows corner_rows(channels, source);
    std::vector<bool> faceted(face_normals.size());
    if (channels.width() > 0) faceted = cut_along_seams(*this, primitive, source, corner_rows, crease);
    cut_large_fans(surface);
    make_wedges(*this, source, corner_rows, faceted);
    find_kinds(*this);
}

uint32_t Sheet::behind(uint32_t wedge) const {
    uint32_t corner = homes[wedge];
    while (surface.turn_left(corner) != pk::none) corner = surface.turn_left(corner);
    return surface.corners[previous_corner(corner)];
}

}  // namespace packer

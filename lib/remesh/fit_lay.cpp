// The half of a Fitter that finds where an edit lies on the source, and that applies it.
#include "lib/remesh/fit.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

// Height over longest side.
double quality_of(const Triangle& triangle, double twice_area) {
    const double longest =
        std::max({squared_length(triangle[1] - triangle[0]), squared_length(triangle[2] - triangle[1]),
                  squared_length(triangle[0] - triangle[2])});
    return longest > 0 ? twice_area / longest : 0;
}

}  // namespace

const Anchor& Fitter::anchor_of(const Edit::Face& face, const Fit& fit, uint32_t corner) const {
    return corner % 3 == 0 ? fit.anchors[face.centre_wedge] : overlay_.anchors[face.wedges[corner]];
}

Triangle Fitter::anchor_triangle(const Edit::Face& face, const Fit& fit) const {
    return {anchor_of(face, fit, 0).place, anchor_of(face, fit, 1).place, anchor_of(face, fit, 2).place};
}

bool Fitter::shape_faces(const Edit& edit, Fit& fit) const {
    constexpr double without_direction = 1e-3;  // the quality of a face whose normal means nothing
    fit.triangles.clear();
    fit.normals.clear();
    for (const Edit::Face& face : edit.faces) {
        const Triangle triangle = {fit.position, overlay_.points[overlay_.point_of[face.wedges[1]]].position,
                                   overlay_.points[overlay_.point_of[face.wedges[2]]].position};
        const Triangle old = overlay_.triangle(face.slot);
        const Vec3 normal = area_normal(triangle), old_normal = area_normal(old);
        const double area = glm::length(normal), old_quality = quality_of(old, glm::length(old_normal));
        if (quality_of(triangle, area) < std::min(least_quality, 0.999 * old_quality)) return false;
        if (old_quality > without_direction && !(glm::dot(normal, old_normal) > 0)) return false;
        fit.triangles.push_back(triangle);
        fit.normals.push_back(area > 0 ? normal / area : normal);
    }
    return true;
}

Anchor Fitter::nearest_anchor(const Edit& edit, const Vec3& position) const {
    const LinkedTriangles& surface = sheet_.surface;
    SurfacePoint nearest = surface.walk_towards(overlay_.anchors[edit.centre_wedges.front()].face, position);
    const double plausible = 0.7 * limits.distance * sheet_.rules[edit.centre].reach;
    if (nearest.squared_distance <= plausible * plausible) return anchor_at(sheet_, nearest);

    // The walk may have stopped at a bump.
    std::pair start(nearest.squared_distance, nearest.face);
    for (const uint32_t face : edit.old_faces) {
        for (const uint32_t wedge : overlay_.faces[face].inside)
            start = std::min(start, {squared_length(surface.points[wedge] - position), sheet_.homes[wedge] / 3});
    }
    return anchor_at(sheet_, start.second == nearest.face ? nearest : surface.walk_towards(start.second, position));
}

// All the wedges of a point on a curve go to the same point of the source, short of the neighbours' anchors.
void Fitter::slide_anchors(const Edit& edit, Fit& fit) const {
    const auto is_taken = [&](uint32_t wedge) {
        return std::ranges::any_of(edit.faces, [&](const Edit::Face& face) {
            return anchor_of(face, fit, 1).point.wedges == std::array{wedge, wedge, wedge} ||
                   anchor_of(face, fit, 2).point.wedges == std::array{wedge, wedge, wedge};
        });
    };
    const auto distance_of = [&](uint32_t wedge) {
        return squared_length(sheet_.surface.points[wedge] - fit.position);
    };
    for (;;) {
        const uint32_t wedge = fit.anchors.front().wedge();
        const uint32_t next = std::ranges::min(std::array{sheet_.ahead(wedge), sheet_.behind(wedge)}, {}, distance_of);
        if (distance_of(next) >= distance_of(wedge) || is_taken(next) ||
            sheet_.kinds[sheet_.point_of[next]] != PointKind::on_curve)
            return;
        for (Anchor& anchor : fit.anchors) {
            const uint32_t ahead = sheet_.ahead(anchor.wedge());
            anchor = anchor_at(sheet_,
                               sheet_.point_of[ahead] == sheet_.point_of[next] ? ahead : sheet_.behind(anchor.wedge()));
        }
    }
}

void Fitter::find_anchors(const Edit& edit, Fit& fit) const {
    fit.anchors.clear();
    for (const uint32_t wedge : edit.centre_wedges) fit.anchors.push_back(overlay_.anchors[wedge]);
    if (fit.keeps_anchors) return;
    if (sheet_.kinds[edit.centre] == PointKind::inner) fit.anchors.front() = nearest_anchor(edit, fit.position);
    if (sheet_.kinds[edit.centre] == PointKind::on_curve) slide_anchors(edit, fit);
    fit.keeps_anchors = fit.anchors.front() == overlay_.anchors[edit.centre_wedges.front()];
}

bool Fitter::trace_spokes(const Edit& edit, Fit& fit) const {
    constexpr double hopeless = 4;  // times the limit
    const double most_stray = hopeless * limits.distance * sheet_.rules[edit.centre].reach;
    fit.stretches.clear();
    fit.crossings.clear();
    for (const Edit::Spoke& spoke : edit.spokes) {
        const size_t begin = fit.crossings.size();
        const bool is_new = spoke.old_path == pk::none || !fit.keeps_anchors;
        const Edit::Face& left = edit.faces[spoke.left];
        const Anchor &from = anchor_of(left, fit, spoke.side), &to = anchor_of(left, fit, spoke.side + 1);
        if (is_new && spoke.is_border) trace_border(sheet_, from.wedge(), to.wedge(), fit.crossings);
        if (is_new && !spoke.is_border &&
            !trace_path(sheet_, from, to, fit.normals[spoke.left] + fit.normals[spoke.right], most_stray,
                        fit.crossings))
            return false;
        fit.stretches.push_back({begin, fit.crossings.size(), is_new});
    }
    return true;
}

std::array<Encloser::Side, 3> Fitter::loop_of(const Edit& edit, const Fit& fit, uint32_t face) const {
    const auto old_side = [&](PathUse use) { return Encloser::Side{overlay_.paths[use / 2].crossings, use % 2 == 1}; };
    const auto spoke_side = [&](uint32_t spoke) {
        const auto [begin, end, is_new] = fit.stretches[spoke];
        Encloser::Side side = is_new ? Encloser::Side{{fit.crossings.data() + begin, end - begin}, false}
                                     : old_side(edit.spokes[spoke].old_path);
        side.is_reversed ^= edit.spokes[spoke].left != face;
        return side;
    };
    const Edit::Face& own = edit.faces[face];
    return {spoke_side(own.spokes[0]), old_side(own.paths[1]), spoke_side(own.spokes[1])};
}

bool Fitter::share_out_wedges(const Edit& edit, Fit& fit) {
    size_t offered = 0;
    encloser_.start();
    for (const uint32_t face : edit.old_faces) {
        encloser_.offer(overlay_.faces[face].inside);
        offered += overlay_.faces[face].inside.size();
    }
    fit.inside.clear();
    fit.inside_ends.clear();
    for (uint32_t face = 0; face < edit.faces.size(); face++) {
        if (!encloser_.take(loop_of(edit, fit, face), fit.inside)) return false;
        fit.inside_ends.push_back(fit.inside.size());
    }
    return fit.inside.size() == offered;
}

void Fitter::fit(const Edit& edit, const Vec3& position, bool keeps_anchors, Fit& fit) {
    fit.position = position;
    fit.share = fit.distance_share = fit.strain = INFINITY;
    fit.keeps_anchors = keeps_anchors || !edit.moves;
    if (!shape_faces(edit, fit)) return;
    find_anchors(edit, fit);
    if (!trace_spokes(edit, fit) || !share_out_wedges(edit, fit) || !measure_distances(edit, fit)) return;
    if (fit.share <= 1 && sheet_.channels.width() > 0) measure_attributes(edit, fit);
}

void Fitter::apply(const Edit& edit, const Fit& fit) {
    // The paths that no new face keeps make room for the new ones, which are never more.
    std::vector<uint32_t> spare;
    for (const uint32_t index : edit.old_faces) {
        Overlay::Face& face = overlay_.faces[index];
        for (const PathUse use : face.paths) spare.push_back(use / 2);
        face.is_gone = true;
        face.inside = {};
    }
    std::vector<uint32_t> kept;
    for (const Edit::Face& face : edit.faces) kept.push_back(face.paths[1] / 2);
    for (size_t spoke = 0; spoke < edit.spokes.size(); spoke++) {
        if (!fit.stretches[spoke].is_new) kept.push_back(edit.spokes[spoke].old_path / 2);
    }
    std::ranges::sort(kept);
    std::ranges::sort(spare);
    spare.erase(std::unique(spare.begin(), spare.end()), spare.end());
    std::erase_if(spare, [&](uint32_t path) { return std::ranges::binary_search(kept, path); });

    std::vector<PathUse> uses;
    for (size_t spoke = 0; spoke < edit.spokes.size(); spoke++) {
        const auto [begin, end, is_new] = fit.stretches[spoke];
        uses.push_back(is_new ? 2 * spare.back() : edit.spokes[spoke].old_path);
        Overlay::Path& path = overlay_.paths[uses.back() / 2];
        if (is_new || edit.moves) path.gaps = {};
        if (!is_new) continue;
        path.crossings.assign(fit.crossings.data() + begin, fit.crossings.data() + end);
        path.is_border = edit.spokes[spoke].is_border;
        spare.pop_back();
    }
    for (const uint32_t path : spare) overlay_.paths[path].crossings = std::vector<Crossing>();

    const bool changes_faces = edit.gone != pk::none || !edit.moves;
    for (size_t i = 0; i < 3 * edit.old_faces.size() && changes_faces; i++) {
        std::vector<uint32_t>& faces = overlay_.points[overlay_.point_at(edit.old_faces[i / 3], i % 3)].faces;
        *std::ranges::find(faces, edit.old_faces[i / 3]) = faces.back();
        faces.pop_back();
    }
    for (const uint32_t wedge : edit.centre_wedges) overlay_.point_of[wedge] = edit.centre;
    for (uint32_t index = 0; index < edit.faces.size(); index++) {
        const Edit::Face& face = edit.faces[index];
        const auto use_of = [&](uint32_t spoke) { return uses[spoke] ^ PathUse(edit.spokes[spoke].left != index); };
        const uint32_t* inside = fit.inside.data();
        overlay_.faces[face.slot] = {
            face.wedges,
            {use_of(face.spokes[0]), face.paths[1], use_of(face.spokes[1])},
            {inside + (index ? fit.inside_ends[index - 1] : 0), inside + fit.inside_ends[index]}};
        for (uint32_t corner = 0; corner < 3 && changes_faces; corner++)
            overlay_.points[overlay_.point_at(face.slot, corner)].faces.push_back(face.slot);
    }
    Overlay::Point& centre = overlay_.points[edit.centre];
    if (edit.moves) centre.gaps = {};
    for (const Fit::Sample& sample : fit.samples) {
        using enum Fit::Sample::Kind;
        Gaps& gaps = sample.kind == anchor   ? centre.gaps
                     : sample.kind == inside ? overlay_.faces[edit.faces[sample.face].slot].gaps
                                             : overlay_.paths[uses[sample.owner] / 2].gaps;
        gaps.add(sample.distance);
    }

    const size_t width = sheet_.channels.width();
    for (size_t i = 0; i < edit.centre_wedges.size() && !fit.keeps_anchors; i++) {
        overlay_.anchors[edit.centre_wedges[i]] = fit.anchors[i];
        std::copy_n(fit.rows.data() + i * width, width, overlay_.rows.data() + edit.centre_wedges[i] * width);
    }
    centre.position = fit.position;
    overlay_.face_count -= edit.old_faces.size() - edit.faces.size();
    overlay_.errors.add(fit.errors);
}

}  // namespace packer

// The half of a Fitter that measures an edit which has been laid.
#include "lib/remesh/fit.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

using SampleKind = Fit::Sample::Kind;

// On the side of a face that starts at corner 0 or 2.
Vec3 weights_on_side(const Triangle& triangle, uint32_t side, const Vec3& point) {
    const double share = nearest_share(triangle[0], triangle[side == 0 ? 1 : 2], point);
    return side == 0 ? Vec3(1 - share, share, 0) : Vec3(1 - share, 0, share);
}

}  // namespace

bool Fitter::measure_distances(const Edit& edit, Fit& fit) const {
    constexpr double hopeless = 3;  // times the limit
    const LinkedTriangles& surface = sheet_.surface;
    const auto reach_of = [&](uint32_t wedge) { return sheet_.rules[sheet_.point_of[wedge]].reach; };
    Gaps gaps;
    fit.samples.clear();
    const auto add = [&](Fit::Sample sample) {
        sample.distance =
            glm::distance(point_at(fit.triangles[sample.face], sample.weights), sample.place) / sample.reach;
        gaps.add(sample.distance);
        fit.samples.push_back(sample);
    };

    for (uint32_t face = 0; face < edit.faces.size() && edit.moves; face++) {
        if (face > 0 && edit.faces[face].centre_wedge == edit.faces[face - 1].centre_wedge) continue;
        const Anchor& anchor = anchor_of(edit.faces[face], fit, 0);
        const auto [a, b, c] = anchor.point.wedges;
        add({SampleKind::anchor,
             face,
             0,
             anchor.face,
             anchor.point,
             anchor.place,
             {1, 0, 0},
             std::min({reach_of(a), reach_of(b), reach_of(c)})});
    }
    for (uint32_t index = 0; index < edit.spokes.size(); index++) {
        const Edit::Spoke& spoke = edit.spokes[index];
        if (!edit.moves && !fit.stretches[index].is_new) continue;
        const std::span<const Crossing> path = loop_of(edit, fit, spoke.left)[spoke.side].path;
        for (const auto [corner, along] : path) {
            if (along == Crossing::at_wedge) continue;
            const uint32_t from = surface.corners[corner], to = surface.end_of(corner);
            const Vec3 place = glm::mix(surface.points[from], surface.points[to], double(along));
            add({spoke.is_border ? SampleKind::bend : SampleKind::crossing,
                 spoke.left,
                 index,
                 corner / 3,
                 {{from, to, to}, {1.0 - along, along, 0}},
                 place,
                 weights_on_side(fit.triangles[spoke.left], spoke.side, place),
                 std::min(reach_of(from), reach_of(to))});
        }
        if (gaps.worst > hopeless * limits.distance) return false;
    }
    for (uint32_t face = 0, next = 0; face < edit.faces.size(); face++) {
        for (; next < fit.inside_ends[face]; next++) {
            const uint32_t wedge = fit.inside[next];
            const Vec3& place = surface.points[wedge];
            add({SampleKind::inside,
                 face,
                 0,
                 sheet_.homes[wedge] / 3,
                 {{wedge, wedge, wedge}, {1, 0, 0}},
                 place,
                 nearest_weights(fit.triangles[face], place),
                 reach_of(wedge)});
        }
        if (gaps.worst > hopeless * limits.distance) return false;
    }
    fit.share = fit.distance_share = gaps.worst / limits.distance;
    fit.strain = gaps.strain;
    fit.errors = {gaps.worst};
    return true;
}

Blend Fitter::blend_of(const Edit& edit, const Fit& fit, const Fit::Sample& sample) const {
    const Edit::Face& face = edit.faces[sample.face];
    const size_t width = sheet_.channels.width();
    const auto old_row = [&](uint32_t corner) { return overlay_.row(face.wedges[corner]); };
    const double* centre = fit.keeps_anchors ? old_row(0) : fit.rows.data() + face.centre_wedge * width;
    return {fit.triangles[sample.face], {centre, old_row(1), old_row(2)}, sample.weights};
}

// How far the source's faces under it lean from its anchors' triangle, in degrees.
double Fitter::lean_of_flat_face(const Edit& edit, const Fit& fit, uint32_t face) const {
    const Vec3 normal = unit_or_zero(area_normal(anchor_triangle(edit.faces[face], fit)));
    double least = 1;
    const auto add = [&](uint32_t corner) {
        const Vec3& source = sheet_.face_normals[corner / 3];
        if (source != Vec3(0)) least = std::min(least, glm::dot(normal, source));
    };
    for (const Encloser::Side& side : loop_of(edit, fit, face)) {
        for (const Crossing& crossing : side.path) {
            if (crossing.along != Crossing::at_wedge) add(crossing.corner);
        }
    }
    for (size_t i = face ? fit.inside_ends[face - 1] : 0; i < fit.inside_ends[face]; i++)
        add(sheet_.homes[fit.inside[i]]);
    return glm::degrees(std::acos(std::max(least, -1.0)));
}

void Fitter::measure_attributes(const Edit& edit, Fit& fit) const {
    const VertexChannels& channels = sheet_.channels;
    fit.rows.resize(fit.anchors.size() * channels.width());
    for (size_t i = 0; i < fit.anchors.size() && !fit.keeps_anchors; i++)
        channels.settle(sheet_.blend(fit.anchors[i].point), &fit.rows[i * channels.width()]);

    for (Fit::Sample& sample : fit.samples) {
        const Edit::Face& face = edit.faces[sample.face];
        const auto measure = [&] {
            SurfaceErrors errors = channels.compare(sheet_.blend(sample.source), blend_of(edit, fit, sample),
                                                    !sheet_.is_flat[face.wedges[0]]);
            errors.distance /= sample.reach;
            return errors;
        };
        SurfaceErrors errors = measure();
        // A grid moves vertices along the surface, and their attributes with them. So the partner may be not the
        // nearest point, but the one that would be if they were at their anchors.
        if (errors.share_of(limits) > 1 && sample.kind != SampleKind::anchor) {
            const Triangle anchors = anchor_triangle(face, fit);
            sample.weights = sample.kind == SampleKind::inside
                                 ? nearest_weights(anchors, sample.place)
                                 : weights_on_side(anchors, edit.spokes[sample.owner].side, sample.place);
            errors = measure();
        }
        sample.distance = errors.distance;
        fit.errors.add(errors);
        fit.share = fit.errors.share_of(limits);
        if (fit.share > 1) return;
    }
    const bool changes_anchors = edit.gone != pk::none || !edit.moves || !fit.keeps_anchors;
    for (uint32_t face = 0; face < edit.faces.size() && changes_anchors; face++) {
        if (sheet_.is_flat[edit.faces[face].wedges[0]]) fit.errors.add({.normal = lean_of_flat_face(edit, fit, face)});
    }
    fit.share = fit.errors.share_of(limits);
}

// Small turns could add up to a flip. The paths of a face that encloses some points are known to wind the right way.
bool Fitter::faces_outward(const Edit& edit, const Fit& fit, uint32_t face) const {
    constexpr size_t few = 4;
    const Triangle anchors = anchor_triangle(edit.faces[face], fit);
    const size_t first = face ? fit.inside_ends[face - 1] : 0;
    Vec3 outward = area_normal(anchors);
    if (fit.inside_ends[face] - first < few) {
        const Vec3 middle = point_at(anchors, Vec3(1.0 / 3));
        SurfacePoint nearest;
        for (uint32_t corner = 0; corner < 3; corner++) {
            const SurfacePoint found =
                sheet_.surface.walk_towards(anchor_of(edit.faces[face], fit, corner).face, middle);
            if (found.squared_distance < nearest.squared_distance) nearest = found;
            if (glm::dot(fit.normals[face], sheet_.face_normals[nearest.face]) > 0.5) break;
        }
        outward = sheet_.face_normals[nearest.face];
    }
    const Vec3 old_normal = area_normal(overlay_.triangle(edit.faces[face].slot));
    const bool is_move = edit.gone == pk::none && edit.moves;
    return glm::dot(fit.normals[face], outward) >= 0 || (is_move && glm::dot(old_normal, outward) <= 0);
}

bool Fitter::confirm(const Edit& edit, Fit& fit) const {
    for (uint32_t face = 0; face < edit.faces.size(); face++) {
        if (!faces_outward(edit, fit, face)) fit.share = INFINITY;
    }
    for (size_t index = 0; index < fit.samples.size() && fit.share <= 1 && !sheet_.poses.empty(); index++) {
        Fit::Sample& sample = fit.samples[index];
        const double distance = sheet_.channels.compare_posed(sheet_.blend(sample.source), blend_of(edit, fit, sample),
                                                              sheet_.poses, limits.distance * sample.reach);
        sample.distance = std::max(sample.distance, distance / sample.reach);
        fit.errors.add({sample.distance});
        fit.share = fit.errors.share_of(limits);
    }
    return fit.share <= 1;
}

}  // namespace packer

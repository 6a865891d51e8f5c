#include "lib/remesh/simplify.h"

#include "lib/scene/vectors.h"

namespace packer {
namespace {

// The first, hasty pass leaves this much of the distance for the rest.
SurfaceErrors first_limits(SurfaceErrors limits) {
    limits.distance *= 0.6;
    return limits;
}

void shade_flat(Primitive& primitive, size_t vertex, const Vec3& normal) {
    for (Attribute& attribute : primitive.attributes) {
        const bool is_direction = attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent;
        if (!is_direction || attribute.target >= 0 || normal == Vec3(0)) continue;
        const Vec3 old = vec3_at(attribute, vertex);
        const Vec3 direction =
            attribute.semantic == Semantic::normal ? normal : unit_or_zero(old - normal * glm::dot(old, normal));
        for (int axis = 0; axis < 3; axis++) attribute.values[vertex * attribute.width + axis] = direction[axis];
    }
}

// A grid would tilt the faces of a plane against each other, so their anchors speak for them.
Vec3 flat_normal_of(const Overlay& overlay, uint32_t face) {
    Triangle triangle = overlay.triangle(face);
    for (uint32_t corner = 0; corner < 3; corner++) {
        const uint32_t point = overlay.point_at(face, corner);
        if (overlay.points[point].step > 0 || overlay.sheet.rules[point].fixed)
            triangle[corner] = overlay.anchors[overlay.faces[face].wedges[corner]].place;
    }
    return area_normal(triangle);
}

}  // namespace

bool simplify_onto_grid(Overlay& overlay, const SurfaceErrors& limits, double step, double finest_step, int effort) {
    Simplifier simplifier(overlay);
    simplifier.set_limits(first_limits(limits));
    simplifier.collapse(Care::hasty);
    if (overlay.sheet.channels.width() > 0) simplifier.collapse(Care::thorough);
    simplifier.set_limits(limits);
    if (!simplifier.snap(step, finest_step)) return false;
    simplifier.collapse(Care::thorough);
    constexpr std::array rounds_at_effort = {0, 0, 1, 1, 2, 2, 3, 4, 6, 8};
    const int rounds = rounds_at_effort.at(effort);
    for (int round = 0; round < rounds; round++) {
        simplifier.polish();
        simplifier.collapse(round > 0 ? Care::forceful : Care::thorough);
    }
    simplifier.snap_strays();
    return true;
}

bool remove_points(Overlay& overlay, const SurfaceErrors& limits, double step) {
    Simplifier simplifier(overlay);
    simplifier.set_limits(limits);
    simplifier.round_points(step);
    for (int round = 0; round < 2; round++) simplifier.collapse(Care::thorough);
    return overlay.errors.distance <= limits.distance;
}

void simplify_to_cage(Overlay& overlay, const SurfaceErrors& limits) {
    // Subdivision ripples over slim faces, and around points with few or many.
    constexpr double least_quality = 0.3, room_for_evening_out = 1.5;
    Simplifier simplifier(overlay);
    simplifier.set_least_quality(least_quality);
    simplifier.set_limits(first_limits(limits));
    simplifier.collapse(Care::hasty);
    simplifier.set_limits(limits);
    simplifier.collapse(Care::thorough);
    for (int round = 0; round < 2; round++) {
        simplifier.polish();
        simplifier.collapse(Care::thorough);
    }
    SurfaceErrors loose = limits;
    loose.distance *= room_for_evening_out;
    simplifier.set_limits(loose);
    simplifier.polish();
    for (int round = 0; round < 2; round++) simplifier.even_out();
}

bool Thinning::advance(size_t face_count) {
    constexpr size_t far_ratio = 3;  // of the faces to those that are wanted
    constexpr double quick_growth = 1.8, slow_growth = 1.25, biting_share = 0.97;
    if (is_spent_) return false;
    SurfaceErrors limits = limits_beside(distance_);
    limits.distance = distance_;
    simplifier_.set_limits(limits);
    const size_t before = overlay_.face_count;
    const bool is_last = distance_ == greatest_distance,
               is_far = before > far_ratio * face_count && distance_ < greatest_distance / 10;
    simplifier_.collapse(is_far ? Care::hasty : Care::thorough, is_far ? far_ratio * face_count : face_count);
    if (overlay_.face_count <= (is_far ? far_ratio : 1) * face_count) return true;

    const bool has_bitten = !is_far && double(overlay_.face_count) < biting_share * double(before);
    if (has_bitten || distance_ > greatest_distance / 10) simplifier_.polish();
    is_spent_ = is_last && !has_bitten;
    distance_ = std::min(greatest_distance, distance_ * (has_bitten ? slow_growth : quick_growth));
    return true;
}

std::vector<uint32_t> append_replica(const Overlay& overlay, size_t replica, Primitive& result) {
    const Sheet& sheet = overlay.sheet;
    const Replica& place = sheet.channels.place_of(replica);
    const bool reverses = (glm::determinant(Mat3(place.to_mesh)) < 0) != place.is_back;
    std::vector<uint32_t> points, vertices(sheet.homes.size(), pk::none);
    for (uint32_t face = 0; face < overlay.faces.size(); face++) {
        if (overlay.faces[face].is_gone) continue;
        for (const uint32_t corner : {0u, reverses ? 2u : 1u, reverses ? 1u : 2u}) {
            const uint32_t wedge = overlay.faces[face].wedges[corner];
            if (vertices[wedge] == pk::none || sheet.is_flat[wedge]) {
                vertices[wedge] = uint32_t(result.positions.size());
                points.push_back(overlay.point_of[wedge]);
                result.positions.push_back(transform_point(place.to_mesh, overlay.points[points.back()].position));
                sheet.channels.write(overlay.row(wedge), replica, result);
            }
            if (sheet.is_flat[wedge])
                shade_flat(result, vertices[wedge], unit_or_zero(place.facing(flat_normal_of(overlay, face))));
            result.indices.push_back(vertices[wedge]);
        }
        result.face_sizes.push_back(3);
    }
    return points;
}

}  // namespace packer

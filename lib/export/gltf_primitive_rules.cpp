#include <cmath>

#include "lib/base/notes.h"
#include "lib/export/gltf_rules.h"
#include "lib/export/writers.h"
#include "lib/scene/triangulate.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

void make_unit_length(Attribute& directions) {
    for (size_t vertex = 0; vertex < directions.values.size() / directions.width; vertex++) {
        Vec3 unit = unit_or_zero(vec3_at(directions, vertex));
        if (unit == Vec3(0)) unit = directions.semantic == Semantic::normal ? Vec3(0, 0, 1) : Vec3(1, 0, 0);
        double* row = &directions.values[vertex * directions.width];
        for (int axis = 0; axis < 3; axis++) row[axis] = unit[axis];
        if (directions.width == 4) row[3] = row[3] < 0 ? -1 : 1;
    }
}

void clamp_colors(Attribute& colors, Exported& exported) {
    constexpr double rounding = 1e-6;
    for (double& value : colors.values) {
        const double clamped = std::clamp(value, 0.0, 1.0);
        if (std::abs(clamped - value) > rounding) {
            note_once(exported.warnings, "vertex colours are clamped to 0..1, as glTF demands; OBJ and PLY keep them");
        }
        value = clamped;
    }
}

// Links come in fours. A joint has weight only once, an unused link names joint 0, and the weights sum to 1.
void conform_links(Attribute& joints, Attribute& weights) {
    const size_t count = joints.values.size() / joints.width, width = size_t(joints.width + 3) / 4 * 4;
    std::vector<double> new_joints(count * width), new_weights(count * width);
    for (size_t vertex = 0; vertex < count; vertex++) {
        double *joint = &new_joints[vertex * width], *weight = &new_weights[vertex * width];
        size_t used = 0;
        double sum = 0;
        for (size_t link = 0; link < joints.width; link++) {
            const double share = weights.row(vertex)[link];
            if (!(float(share) > 0)) continue;
            const size_t place = size_t(std::find(joint, joint + used, joints.row(vertex)[link]) - joint);
            used = std::max(used, place + 1);
            joint[place] = joints.row(vertex)[link];
            weight[place] += share;
            sum += share;
        }
        for (size_t link = 0; link < used; link++) weight[link] /= sum;
        if (used == 0) weight[0] = 1;
    }
    joints.values = std::move(new_joints);
    weights.values = std::move(new_weights);
    joints.width = weights.width = uint32_t(width);
}

// A target may only move what the primitive has, and must move something.
void conform_targets(Primitive& primitive, size_t target_count) {
    std::vector<Attribute> kept;
    std::vector<bool> moves(target_count);
    for (const Attribute& attribute : primitive.attributes) {
        const auto is_base = [&](const Attribute& other) {
            return other.target < 0 && other.semantic == attribute.semantic && other.set == attribute.set &&
                   other.name == attribute.name;
        };
        if (attribute.semantic != Semantic::position && std::ranges::none_of(primitive.attributes, is_base)) continue;
        if (attribute.target >= 0 && attribute.semantic == Semantic::position) moves.at(attribute.target) = true;
        kept.push_back(attribute);
    }
    for (size_t target = 0; target < target_count; target++) {
        if (moves[target]) continue;
        kept.push_back(constant_attribute(Semantic::position, {0, 0, 0}, primitive.positions.size()));
        kept.back().target = int(target);
    }
    primitive.attributes = std::move(kept);
}

// Sets are numbered from 0 without gaps.
void fill_missing_sets(Primitive& primitive, Semantic semantic, const std::vector<double>& neutral) {
    uint32_t last = 0;
    for (const Attribute& attribute : primitive.attributes) {
        if (attribute.semantic == semantic) last = std::max(last, attribute.set);
    }
    for (uint32_t set = 0; set < last; set++) {
        if (primitive.find(semantic, set)) continue;
        primitive.attributes.push_back(constant_attribute(semantic, neutral, primitive.positions.size()));
        primitive.attributes.back().set = set;
    }
}

}  // namespace

Attribute constant_attribute(Semantic semantic, const std::vector<double>& row, size_t vertex_count) {
    Attribute attribute{semantic, uint32_t(row.size())};
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        attribute.values.insert(attribute.values.end(), row.begin(), row.end());
    }
    return attribute;
}

void conform_primitive(Primitive& primitive, size_t target_count, Exported& exported) {
    if (std::ranges::max(primitive.face_sizes) > 3) {
        note_once(exported.not_stored, "polygons, which became triangles");
        primitive.indices = triangulate(primitive);
        primitive.face_sizes.assign(primitive.indices.size() / 3, 3);
    }
    if (target_count > 0) conform_targets(primitive, target_count);
    fill_missing_sets(primitive, Semantic::uv, {0, 0});
    fill_missing_sets(primitive, Semantic::color, {1, 1, 1});
    Attribute *joints = nullptr, *weights = nullptr;
    for (Attribute& attribute : primitive.attributes) {
        if (attribute.target >= 0) continue;
        if (attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent)
            make_unit_length(attribute);
        if (attribute.semantic == Semantic::color && attribute.set == 0) clamp_colors(attribute, exported);
        if (attribute.semantic == Semantic::joints) joints = &attribute;
        if (attribute.semantic == Semantic::weights) weights = &attribute;
    }
    if (joints && weights) conform_links(*joints, *weights);
}

}  // namespace packer

#include "lib/mesh/prepare/quantise.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <tuple>
#include <utility>

#include "formats/codec/attributes/restore.h"
#include "formats/codec/mixer.h"
#include "lib/base/too_fine.h"
#include "lib/mesh/prepare/color_steps.h"
#include "lib/mesh/prepare/quantise_skin.h"
#include "lib/scene/cache_points.h"
#include "lib/scene/vertex_colors.h"

namespace packer {
namespace {

constexpr double largest_integer = 2147483647;
constexpr double merged_share_of_error = 0.012;  // what is left still fits the lattice of the default error

double finite_or_zero(double value) { return std::isfinite(value) ? value : 0; }

// The first three values of a row.
Vec3 vector_at(const Attribute& attribute, size_t vertex) {
    Vec3 vector(0);
    for (uint32_t i = 0; i < std::min(attribute.width, 3u); i++)
        vector[int(i)] = finite_or_zero(attribute.row(vertex)[i]);
    return vector;
}

QuantisedAttribute shell_of(const Attribute& attribute, uint32_t width) {
    QuantisedAttribute result;
    result.semantic = attribute.semantic;
    result.set = attribute.set;
    result.target = attribute.target;
    result.width = width;
    return result;
}

// Rounds to multiples of 1 / divisor, unless one then comes back as a float that is more than `tolerance` away.
bool round_within(const Attribute& attribute, uint32_t divisor, double tolerance, QuantisedAttribute& result) {
    result.divisor = divisor;
    result.values.clear();
    for (const double value : attribute.values) {
        const double rounded = std::round(value * divisor);
        if (!(std::abs(rounded) <= largest_integer)) return false;
        result.values.push_back(int32_t(rounded));
        if (std::abs(pk::attributes::restore_value(result.values.back(), 1, divisor) - value) > tolerance) return false;
    }
    return true;
}

void keep_as_floats(const Attribute& attribute, QuantisedAttribute& result) {
    result.divisor = 0;
    result.values.clear();
    for (const double value : attribute.values) {
        result.values.push_back(pk::attributes::float_of_rank(std::bit_cast<int32_t>(float(value))));
    }
}

// Far from zero, floats add an error of their own, and the step is made finer to leave room for it.
QuantisedAttribute quantise_in_steps(const Attribute& attribute, uint32_t divisor) {
    constexpr double room_for_floats = 1.004;
    QuantisedAttribute result = shell_of(attribute, attribute.width);
    const double tolerance = 0.5 / divisor * room_for_floats;
    if (!round_within(attribute, divisor, tolerance, result) &&
        !round_within(attribute, 2 * divisor, tolerance, result)) {
        keep_as_floats(attribute, result);
    }
    return result;
}

QuantisedAttribute quantise_colors(const Attribute& colors, const AttributePrecision& precision) {
    const ColorSteps steps = choose_color_steps(colors, precision);
    QuantisedAttribute result = quantise_in_steps(steps.is_srgb ? colors_in_srgb(colors) : colors, steps.divisor);
    result.is_srgb = steps.is_srgb;
    return result;
}

// Nothing says what error a custom attribute can bear, so it gets none.
QuantisedAttribute quantise_custom(const Attribute& attribute) {
    if (attribute.width > pk::attributes::widest_row) throw Error("attribute " + attribute.name + " is too wide");
    QuantisedAttribute result = shell_of(attribute, attribute.width);
    result.name = attribute.name;
    const auto [lowest, highest] = std::ranges::minmax(attribute.values);
    const bool whole = std::ranges::all_of(attribute.values, [](double value) { return value == std::floor(value); });
    const bool fits = lowest < 0 ? lowest >= -largest_integer - 1 && highest <= largest_integer : highest <= UINT32_MAX;
    const bool floats = std::ranges::all_of(attribute.values, [](double value) { return value == float(value); });
    if (whole && fits && (attribute.integer || !floats)) {
        result.type = lowest < 0 ? PK_INT32 : PK_UINT32;
        for (const double value : attribute.values) result.values.push_back(int32_t(int64_t(value)));
        return result;
    }
    Attribute rounded = attribute;
    for (double& value : rounded.values) value = float(value);
    for (const uint32_t divisor : {1u, 127u, 255u, 1000u, 32767u, 65535u}) {
        if (round_within(rounded, divisor, 0, result)) return result;
    }
    keep_as_floats(attribute, result);
    return result;
}

// A vertex that a target does not move keeps an offset of zero.
QuantisedAttribute quantise_offsets(const Primitive& primitive, const Attribute& offsets, std::span<const Vec3> snapped,
                                    double step) {
    QuantisedAttribute result = shell_of(offsets, 3);
    result.step = float(step);
    for (size_t vertex = 0; vertex < snapped.size(); vertex++) {
        const Vec3 offset = vector_at(offsets, vertex);
        const Vec3 wanted = offset == Vec3(0) ? offset : primitive.positions[vertex] - snapped[vertex] + offset;
        for (int axis = 0; axis < 3; axis++) {
            const double steps = std::round(wanted[axis] / result.step);
            if (!(std::abs(steps) <= largest_integer)) {
                throw TooFine("morph target " + std::to_string(offsets.target) + " reaches too far for so fine a grid",
                              2);
            }
            result.values.push_back(int32_t(steps));
        }
    }
    return result;
}

// A morph target's row is the direction under it, not the offset; or zero where the target changes nothing.
QuantisedAttribute quantise_directions(const Primitive& primitive, const Attribute& attribute) {
    const bool handed = attribute.semantic == Semantic::tangent && attribute.target < 0;
    const Attribute* base = attribute.target < 0 ? nullptr : primitive.find(attribute.semantic);
    QuantisedAttribute result = shell_of(attribute, handed ? 4 : 3);
    result.divisor = direction_scale;
    for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
        Vec3 direction = vector_at(attribute, vertex);
        if (base && direction != Vec3(0)) direction += vector_at(*base, vertex);
        const double length = glm::length(direction);
        for (int axis = 0; axis < 3; axis++) {
            result.values.push_back(
                std::isnormal(length) ? int32_t(std::round(direction[axis] / length * direction_scale)) : 0);
        }
        if (handed) result.values.push_back(attribute.width > 3 && attribute.row(vertex)[3] < 0);
    }
    return result;
}

// For each vertex, the first with the same position, cache point and rows.
std::vector<uint32_t> find_equal_vertices(const Primitive& primitive, std::span<const Vec3> positions,
                                          std::span<const QuantisedAttribute> list) {
    const auto hash_of = [&](uint32_t vertex) {
        uint32_t hash = cache_point_of(primitive, vertex);
        for (int axis = 0; axis < 3; axis++) {
            const uint64_t bits = std::bit_cast<uint64_t>(positions[vertex][axis] + 0.0);  // -0 becomes 0
            hash = pk::hash(pk::hash(hash, uint32_t(bits >> 32)), uint32_t(bits));
        }
        for (const QuantisedAttribute& attribute : list) {
            for (const int32_t value : attribute.row(vertex)) hash = pk::hash(hash, uint32_t(value));
        }
        return hash;
    };
    const auto are_equal = [&](uint32_t a, uint32_t b) {
        return positions[a] == positions[b] && cache_point_of(primitive, a) == cache_point_of(primitive, b) &&
               std::ranges::all_of(list, [&](const QuantisedAttribute& attribute) {
                   return std::ranges::equal(attribute.row(a), attribute.row(b));
               });
    };
    std::vector<uint32_t> table(2 * positions.size(), pk::none), first_equal;
    for (uint32_t vertex = 0; vertex < positions.size(); vertex++) {
        size_t slot = uint64_t(hash_of(vertex)) * table.size() >> 32;
        while (table[slot] != pk::none && !are_equal(table[slot], vertex)) slot = (slot + 1) % table.size();
        if (table[slot] == pk::none) table[slot] = vertex;
        first_equal.push_back(table[slot]);
    }
    return first_equal;
}

// Gives one value to the directions at a point that differ by a small share of their error, as those of coplanar
// faces do after an exporter's rounding. Otherwise each would cost a seam.
void merge_close_directions(QuantisedAttribute& attribute, std::span<const uint32_t> first_at_point, double degrees) {
    constexpr int most_compared = 16;  // so that a crowded point takes no quadratic time
    const double reach = glm::radians(degrees) * direction_scale;
    std::vector<uint32_t> newest(first_at_point.size(), pk::none), older(first_at_point.size(), pk::none);
    for (uint32_t vertex = 0; vertex < first_at_point.size(); vertex++) {
        uint32_t& list = newest[first_at_point[vertex]];
        const Vec3 direction = attribute.vector(vertex);
        uint32_t other = list;
        for (int tried = 0; other != pk::none && glm::distance(attribute.vector(other), direction) > reach; tried++) {
            other = tried < most_compared ? older[other] : pk::none;
        }
        if (other == pk::none) {
            older[vertex] = std::exchange(list, vertex);
        } else {
            std::copy_n(attribute.row(other).begin(), 3, &attribute.values[size_t(vertex) * attribute.width]);
        }
    }
}

// Hard edges come first, as they tell where UV seams are. A tangent follows the normals and UVs that it is rebuilt
// from.
auto coding_rank(const QuantisedAttribute& attribute) {
    const int place = attribute.semantic == Semantic::tangent ? int(Semantic::uv) * 2 + 1 : int(attribute.semantic) * 2;
    return std::tuple(attribute.target, place, attribute.set);
}

Attribute restore_attribute(const QuantisedAttribute& quantised) {
    Attribute result{quantised.semantic, quantised.width,           {}, quantised.set, quantised.target,
                     quantised.name,     quantised.type != PK_FLOAT};
    for (size_t i = 0; i < quantised.values.size(); i++) {
        const int32_t value = quantised.values[i];
        if (quantised.is_direction() && i % quantised.width == 3) {
            result.values.push_back(value ? -1 : 1);
        } else if (quantised.type == PK_FLOAT) {
            const float restored = pk::attributes::restore_value(value, quantised.step, quantised.divisor);
            const bool is_level = quantised.is_srgb && i % quantised.width < 3;
            result.values.push_back(is_level ? pk::attributes::restore_srgb(restored) : restored);
        } else {
            result.values.push_back(quantised.type == PK_INT32 ? double(value) : double(uint32_t(value)));
        }
    }
    return result;
}

}  // namespace

QuantisedAttributes quantise_attributes(const Primitive& primitive, std::span<const Vec3> snapped, double morph_step,
                                        const AttributePrecision& precision) {
    QuantisedAttributes result;
    if (snapped.empty()) return result;
    const std::vector<uint32_t> first_at_point = find_equal_vertices(primitive, snapped, {});
    const double merged_within = precision.normal_error * merged_share_of_error;
    result.normal_error = precision.normal_error - merged_within;
    for (const Attribute& attribute : primitive.attributes) {
        switch (attribute.semantic) {
            case Semantic::position:
                result.list.push_back(quantise_offsets(primitive, attribute, snapped, morph_step));
                break;
            case Semantic::normal:
            case Semantic::tangent:
                result.list.push_back(quantise_directions(primitive, attribute));
                merge_close_directions(result.list.back(), first_at_point, merged_within);
                break;
            case Semantic::uv:
                result.list.push_back(quantise_in_steps(attribute, precision.uv_divisors[attribute.set > 0]));
                break;
            case Semantic::color: result.list.push_back(quantise_colors(attribute, precision)); break;
            case Semantic::joints: break;
            case Semantic::weights:
                if (const Attribute* joints = primitive.find(Semantic::joints)) {
                    quantise_skin(*joints, attribute, snapped.size(), precision.skin_bits, result.list);
                }
                break;
            case Semantic::custom: result.list.push_back(quantise_custom(attribute)); break;
        }
    }
    std::ranges::stable_sort(result.list, {}, coding_rank);
    result.first_equal = result.list.empty() ? first_at_point : find_equal_vertices(primitive, snapped, result.list);
    return result;
}

std::vector<Attribute> snapped_attributes(const QuantisedAttributes& attributes) {
    std::vector<Attribute> result;
    for (const QuantisedAttribute& quantised : attributes.list) {
        if (quantised.semantic == Semantic::weights) append_snapped_skin(*(&quantised - 1), quantised, result);
        if (quantised.semantic == Semantic::joints || quantised.semantic == Semantic::weights) continue;
        Attribute& attribute = result.emplace_back(restore_attribute(quantised));
        const Attribute& base = *std::ranges::find(result, quantised.semantic, &Attribute::semantic);
        if (!quantised.is_direction() || attribute.target < 0 || base.target >= 0) continue;
        for (size_t i = 0; i < attribute.values.size(); i++) {
            if (quantised.vector(i / 3) != Vec3(0)) attribute.values[i] -= base.row(i / 3)[i % 3];
        }
    }
    return result;
}

}  // namespace packer

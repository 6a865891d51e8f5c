#include "lib/mesh/tiny/directions.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "formats/codec/tiny/values.h"
#include "lib/base/error.h"

namespace packer::tiny {
namespace {

// The sum of a base and a row is normalised, so it may have any length between these. A longer one points more finely.
constexpr double least_length = 0.5, most_length = 2;

// In about bits.
double price_of_turn(const Vec3& from, const Vec3& to, double radians) {
    const double steps = glm::distance(from, to) / radians;
    return to == Vec3(0) || steps <= 1 ? 0 : 4 + 3 * std::log2(steps);
}

// Adds the rows that it accepts among a centre and its neighbours. Those are the same as it on `fixed_axis`, if any.
void add_choices(RowTarget& target, const glm::ivec3& centre, int fixed_axis = -1) {
    for (int index = 0; index < 27; index++) {
        const glm::ivec3 step(index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1);
        if (fixed_axis >= 0 && step[fixed_axis] != 0) continue;
        const glm::uvec3 row(centre + step);
        if (target.accepts(glm::value_ptr(row))) target.choices.push_back({row.x, row.y, row.z});
    }
}

}  // namespace

// Tuned on props, characters and textured models. No point is further than half of root 3 from a cubic lattice, so a
// sum with a length of 1.4 or more always has a row that is near enough.
uint32_t direction_divisor(double radians) {
    return uint32_t(std::ceil(pk::tiny::direction_error_in_steps / std::sin(radians)));
}

uint32_t choose_weighting(pk::tiny::FaceDirections faces, std::span<const Vec3> wanted, double radians) {
    constexpr double least_saving = 128;  // bits, for which it is worth a stage
    std::pair<double, uint32_t> best = {INFINITY, 0};
    for (faces.weighting = 0; faces.weighting < pk::attributes::from_neighbour; faces.weighting++) {
        std::vector<float> values(wanted.size() * faces.width());
        faces.fill(values.data());
        double price = 0, reversed_price = 0;
        for (size_t vertex = 0; vertex < wanted.size(); vertex++) {
            const Vec3 base = glm::make_vec3(&values[vertex * faces.width()]);
            price += price_of_turn(base, wanted[vertex], radians);
            reversed_price += price_of_turn(-base, wanted[vertex], radians);
        }
        if (faces.weighting == pk::tiny::plain_weighting) price -= least_saving;
        best = std::min({best, {price, faces.weighting}, {reversed_price, faces.weighting | pk::attributes::reversed}});
    }
    return best.second;
}

RowTarget direction_target(const Vec3& base, const Vec3& wanted, uint32_t divisor, double radians) {
    constexpr double float_noise = 1e-6, length_step = 0.125;
    const double chord = 2 * std::sin(radians / 2) - float_noise;
    RowTarget target;
    target.accepts = [=](const uint32_t* row) {
        const Vec3 sum = base + Vec3(int32_t(row[0]), int32_t(row[1]), int32_t(row[2])) / double(divisor);
        return glm::length(sum) > least_length && glm::distance(glm::normalize(sum), wanted) <= chord;
    };
    const auto row_at = [&](double length) {
        return glm::ivec3(glm::round((wanted * length - base) * double(divisor)));
    };
    for (double length = 1; target.choices.empty(); length += length_step) {
        if (length > most_length) throw Error("--normal-error is finer than 32-bit floats can hold");
        add_choices(target, row_at(length));
    }
    for (int axis = 0; axis < 3; axis++) {  // a length that leaves it nothing to add
        const double length = base[axis] / wanted[axis];
        if (length > least_length && length < most_length) add_choices(target, row_at(length), axis);
    }
    return target;
}

}  // namespace packer::tiny

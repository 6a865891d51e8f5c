#include "lib/mesh/prepare/instances/frames.h"

#include <algorithm>

#include "lib/mesh/prepare/instances/similarity.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

constexpr size_t most_sampled_faces = 4096;

// A face's normal or an edge, and how much it counts.
struct Direction {
    Vec3 unit;
    double weight;
};

std::vector<Direction> directions_of(const Piece& piece) {
    std::vector<Direction> directions;
    const auto add = [&](const Vec3& vector, double weight) {
        if (glm::length(vector) > 0) directions.push_back({glm::normalize(vector), weight});
    };
    for (size_t face = 0; face < piece.face_count(); face += piece.face_count() / most_sampled_faces + 1) {
        const auto point = [&](uint32_t i) { return piece.points[piece.vertices[piece.face_starts[face] + i]]; };
        const Vec3 normal = glm::cross(point(1) - point(0), point(2) - point(0));
        add(normal, 2 * std::sqrt(glm::length(normal)));
        for (uint32_t i = 0; i < 3; i++)
            add(point(i) - point((i + 1) % 3), glm::distance(point(i), point((i + 1) % 3)) / 3);
    }
    return directions;
}

// The weighted mean of the heaviest bundle of parallel directions.
std::optional<Vec3> commonest_direction(const std::vector<Direction>& directions) {
    constexpr double bundles_per_unit = 512;
    const auto upward = [](const Vec3& unit) { return glm::dot(unit, Vec3(0.31, 0.83, 0.47)) < 0 ? -unit : unit; };
    const Numbering bundles = number_distinct(
        directions.size(), [&](uint32_t i) { return glm::round(upward(directions[i].unit) * bundles_per_unit); });
    std::vector<Vec3> sums(bundles.count(), Vec3(0));
    for (size_t i = 0; i < directions.size(); i++)
        sums[bundles.numbers[i]] += upward(directions[i].unit) * directions[i].weight;
    if (sums.empty()) return std::nullopt;
    return glm::normalize(*std::ranges::max_element(sums, {}, [](const Vec3& sum) { return glm::length(sum); }));
}

}  // namespace

size_t distinct_coordinates(const Piece& piece, const Mat3& frame) {
    constexpr double same_within = 1.0 / 32;  // of a step
    size_t count = 0;
    std::vector<double> values(piece.points.size());
    for (int axis = 0; axis < 3; axis++) {
        std::ranges::transform(piece.points, values.begin(),
                               [&](const Vec3& point) { return glm::dot(point, frame[axis]); });
        std::ranges::sort(values);
        for (size_t i = 0; i < values.size(); i++)
            count += i == 0 || values[i] - values[i - 1] > same_within * piece.step;
    }
    return count;
}

std::optional<Mat3> natural_frame(const Piece& piece) {
    constexpr double square_within = 1e-3;
    std::vector<Direction> directions = directions_of(piece);
    const std::optional<Vec3> first = commonest_direction(directions);
    if (!first) return std::nullopt;
    std::erase_if(directions, [&](const Direction& direction) {
        return std::abs(glm::dot(direction.unit, *first)) > square_within;
    });
    const std::optional<Vec3> second = commonest_direction(directions);
    if (!second) return std::nullopt;
    const Vec3 third = glm::normalize(glm::cross(*first, *second));
    const Mat3 frame(*first, glm::cross(third, *first), third);
    return frame * glm::transpose(nearest_axis_swap(frame));
}

Vec3 middle_in_frame(const Piece& piece, const Mat3& frame) {
    Box box;
    for (const Vec3& point : piece.points) box.add(point * frame);
    return (box.low + box.high) / 2.0;
}

}  // namespace packer

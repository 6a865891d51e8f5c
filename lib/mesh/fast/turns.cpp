#include "lib/mesh/fast/turns.h"

#include <algorithm>
#include <array>
#include <vector>

namespace packer::fast {
namespace {

std::vector<Turn> list_axis_swaps(bool mirrors) {
    std::vector<Turn> swaps;
    constexpr int32_t count = 81;  // of the quaternions of -1, 0 and 1; the first half are the negatives of the second
    for (int32_t code = count / 2 + 1; code < count; code++) {
        const Quaternion turn = {{code / 27 - 1, code / 9 % 3 - 1, code / 3 % 3 - 1, code % 3 - 1}, mirrors};
        if (std::ranges::count(turn.components, 0) != 1) swaps.push_back({turn, Motion(turn)});
    }
    return swaps;
}

Mat3 frame_of(const Vec3& first, const Vec3& second) {
    const Vec3 normal = glm::cross(first, second);
    if (normal == Vec3(0)) return Mat3(1);
    const Vec3 along = glm::normalize(first - second), up = glm::normalize(normal);
    return {along, glm::cross(up, along), up};
}

}  // namespace

uint32_t precision_of(const Quaternion& turn) {
    uint32_t largest = 0, precision = 0;
    for (const int32_t component : turn.components) largest = std::max(largest, magnitude(component));
    while (largest > 1u << Quaternion::bits_of(precision)) precision++;
    return precision;
}

float bits_of(const Quaternion& turn) {
    constexpr float fixed_bits = 7;
    const auto stored = 4 - std::ranges::count(turn.components, 0);
    return fixed_bits + float(stored * (Quaternion::bits_of(precision_of(turn)) + 1));
}

std::span<const Turn> axis_swaps(bool mirrors) {
    static const std::array swaps = {list_axis_swaps(false), list_axis_swaps(true)};
    return swaps[mirrors];
}

Quat rotation_between(const Vec3& from_first, const Vec3& from_second, const Vec3& to_first, const Vec3& to_second) {
    return glm::quat_cast(frame_of(to_first, to_second) * glm::transpose(frame_of(from_first, from_second)));
}

// Kabsch, "A solution for the best rotation to relate two sets of vectors".
Quat best_rotation(const Mat3& products) {
    const SingularVectors vectors = singular_vectors(products);
    return glm::quat_cast(vectors.left * glm::transpose(vectors.right));
}

Turn round_turn(const Quat& rotation, bool mirrors, uint32_t precision) {
    const std::array exact = {rotation.w, rotation.x, rotation.y, rotation.z};
    double largest = 0;
    for (const double component : exact) largest = std::max(largest, std::abs(component));
    Quaternion turn = {{}, mirrors};
    for (size_t i = 0; i < exact.size(); i++)
        turn.components[i] = int32_t(std::lround(exact[i] / largest * (1 << Quaternion::bits_of(precision))));
    return {turn, Motion(turn)};
}

}  // namespace packer::fast

#include "view.h"

#include <cmath>
#include <numbers>

#include "world.h"

namespace {

constexpr double speed = 24;        // metres a second, on average
constexpr double leg_seconds = 3;   // between the knots of the flight's height
constexpr float clearance = 28;     // over the ground, which clears the trees
constexpr float half_height = 0.5;  // of the picture, at a distance of 1

// A small circle that rolls round a large one. Their periods have no common multiple, so the route never repeats. Yet
// it stays within 8 km of the origin, where floats are finer than a millimetre. Only time needs doubles.
glm::vec2 route(double seconds) {
    constexpr double large = 7000, small = 400;
    constexpr double start = 3.38;  // in a valley
    const double slow = start + seconds * speed / large, fast = slow * 5 * std::numbers::phi;
    return {large * std::sin(slow) + small * std::sin(fast), large * std::cos(slow) + small * std::cos(fast)};
}

// Above all the ground under the four legs that a knot bears on, and well above mountains, for the view.
float knot_height(const pk_recipe* ground, double knot) {
    float highest = -INFINITY;
    for (int step = -16; step <= 16; step++) {
        const glm::vec2 place = route((knot + step / 8.0) * leg_seconds);
        pk_terrain_vertex vertex;
        check(pk_sample_terrain(ground, place.x, place.y, &vertex));
        highest = glm::max(highest, vertex.position[1]);
    }
    return clearance + highest + glm::max(0.3f * highest, 0.0f);
}

// A cubic B-spline is never lower than the lowest of its four knots, so it stays over the ground.
glm::vec3 eye_at(const pk_recipe* ground, double seconds) {
    const double leg = std::floor(seconds / leg_seconds);
    const float gone = float(seconds / leg_seconds - leg), left = 1 - gone;
    const float weights[] = {left * left * left, 4 - 3 * gone * gone * (1 + left), 4 - 3 * left * left * (1 + gone),
                             gone * gone * gone};
    float height = 0;
    for (int knot = 0; knot < 4; knot++) height += weights[knot] / 6 * knot_height(ground, leg + knot - 1);
    const glm::vec2 place = route(seconds);
    return {place.x, height, place.y};
}

}  // namespace

bool View::sees(glm::vec3 center, float radius) const {
    const glm::vec3 seen = (center - eye) * axes;
    const glm::vec2 outside = (glm::abs(glm::vec2(seen)) + seen.z * spread) / glm::sqrt(1.0f + spread * spread);
    return outside.x < radius && outside.y < radius && glm::length(seen) < view_distance + radius;
}

View view_at(const pk_recipe* ground, double seconds, glm::ivec2 size) {
    const glm::vec2 heading = glm::normalize(route(seconds + 4) - route(seconds));
    const glm::vec3 back = glm::normalize(glm::vec3(-heading.x, 0.16f, -heading.y)), right = {-heading.y, 0, heading.x};
    const glm::vec2 spread = {half_height * float(size.x) / float(size.y), half_height};
    return {eye_at(ground, seconds), {right, glm::cross(back, right), back}, spread, size};
}

// The ticks of a ragdoll: what it may touch, its substeps, and whether it has come to rest.
#include "formats/extras/pose/ragdoll/substep.h"

namespace pk::ragdoll {
namespace {

constexpr float longest_frame = 0.25f;

// It is at rest when no point has strayed this far in a beat, or four times as far once it is wholly calm.
constexpr float stillness = 0.005f;
constexpr float calm_speed = 0.25f, calming_beats = 8;

// How far a solid's spheres may get in the coming tick, if it moves by `motion` a substep.
float stride_of(const Solid& solid, Float3 motion) {
    const Float3 swing = cross(solid.spin, solid.half);
    return substeps * square_root(2 * (dot(motion, motion) + dot(swing, swing))) + 0.005f;
}

void follow_with_origin(State& state) {
    const Float3 centre = state.solids[0].centre;
    if (dot(centre, centre) < 4) return;
    const Vector origin = state.in_game(centre);
    const Float3 shift = state.from_game(origin);  // as far as the origin really moves, after rounding
    state.origin = origin;
    for (Solid* solid = state.solids; solid < state.solids + state.solid_count; solid++) {
        solid->centre = solid->centre - shift;
        solid->waiting.centre = solid->waiting.centre - shift;
    }
}

// The plane that touches uneven ground under a sphere. One that is far above it needs no slope.
Plane ground_under(const State& state, const Vector& normal, Float3 centre, float radius, float stride) {
    const auto clearance = [&](const Vector& offset) {
        return height_above_ground(state.surroundings, normal, state.in_game(centre + float3_of(offset))) / state.size;
    };
    const float above = clearance({0, 0, 0});
    Vector gradient = normal;
    if (above < 3 * (radius + stride)) {
        const float step = most(radius / 2, 0.01f);
        const Vector across = perpendicular(normal), along = cross(normal, across);
        gradient =
            gradient +
            (across * (clearance(across * step) - above) + along * (clearance(along * step) - above)) * (1 / step);
    }
    if (!is_finite(gradient) || !is_finite({above, 0, 0})) return {float3_of(normal), -1e9f};  // a hole
    const Float3 slope = float3_of(unit(gradient));
    return {slope, dot(centre, slope) - above / length(gradient)};
}

// Returns how many spheres of each solid have a ground.
uint32_t find_grounds(State& state) {
    const pk_surroundings& around = state.surroundings;
    const Vector normal = unit(vector_at(around.normal));
    const Plane plane = {float3_of(normal), (around.level - dot(state.origin, normal)) / state.size};
    if (!has_direction(normal) || !is_finite({plane.level, 0, 0})) return 0;
    const uint32_t spheres = around.height ? 3 : 2;
    for (Solid* solid = state.solids; solid < state.solids + state.solid_count; solid++) {
        for (uint32_t sphere = 0; sphere < spheres; sphere++) {
            const Float3 centre = solid->centre + solid->half * sphere_places[sphere];
            solid->grounds[sphere] =
                around.height ? ground_under(state, normal, centre, solid->radius, stride_of(*solid, solid->motion))
                              : plane;
        }
    }
    return spheres;
}

void find_pairs(State& state) {
    float strides[PK_MAX_BONES], lengths[PK_MAX_BONES];
    state.pair_count = 0;
    for (uint32_t second = 0; second < state.solid_count; second++) {
        const Solid& b = state.solids[second];
        strides[second] = stride_of(b, b.motion - state.solids[0].motion);
        lengths[second] = float3::length(b.half);
        for (uint32_t first = 0; first < second; first++) {
            const Solid& a = state.solids[first];
            const float spacing = state.spacings[pair_index(first, second)];
            const float reach = spacing + strides[first] + strides[second],
                        around = reach + lengths[first] + lengths[second];
            if (spacing == 0 || dot(b.centre - a.centre, b.centre - a.centre) > around * around) continue;
            if (square_distance({a.centre, a.half}, {b.centre, b.half}) < reach * reach)
                state.pairs[state.pair_count++] = {uint8_t(first), uint8_t(second)};
        }
    }
}

// A body that lies and hardly moves is slowed more and more, which ends all rocking and creeping. One that slides down
// a slope or tips over soon moves too fast for that.
void calm_down(State& state, bool touches) {
    const float slow = calm_speed / ticks_per_beat;
    float mass = 0, energy = 0;
    for (const Solid* solid = state.solids; solid < state.solids + state.solid_count; solid++) {
        const Float3 moved = solid->centre - solid->before.centre;
        mass += 1 / solid->inverse_mass;
        energy += dot(moved, moved) / solid->inverse_mass;
    }
    const float change = touches && energy < mass * slow * slow ? 1 : -2;
    state.calm = within(state.calm + change / (calming_beats * ticks_per_beat), 0, 1);
}

bool has_stirred(const Solid& solid, float tolerance) {
    const Float3 moved = solid.centre - solid.waiting.centre;
    const Vector turned = (solid.rotation * conjugate(solid.waiting.rotation)).v;
    const float extent_square = 2 * (dot(solid.own_half, solid.own_half) + solid.radius * solid.radius);
    return dot(moved, moved) + 4 * dot(turned, turned) * extent_square > tolerance * tolerance;
}

void watch_for_rest(State& state) {
    Solid* const end = state.solids + state.solid_count;
    bool stirred = false;
    for (const Solid* solid = state.solids; solid < end; solid++)
        stirred |= has_stirred(*solid, stillness * (1 + 3 * state.calm * state.calm));
    state.still_ticks = stirred ? 0 : state.still_ticks + 1;
    state.at_rest = state.still_ticks >= ticks_per_beat;
    for (Solid* solid = state.solids; solid < end; solid++) {
        if (stirred) solid->waiting = *solid;
        if (state.at_rest) solid->before = *solid, solid->motion = solid->spin = Float3{};
    }
    if (state.at_rest) state.still_ticks = 0, state.calm = 0;
}

void tick(State& state) {
    follow_with_origin(state);
    for (uint32_t index = 0; index < state.solid_count; index++) state.solids[index].before = state.solids[index];
    const uint32_t spheres = find_grounds(state);
    find_pairs(state);
    const Vector pull =
        vector_at(state.surroundings.gravity) * (state.substep_seconds * state.substep_seconds / state.size);
    const Float3 gravity = is_finite(pull) ? at_most(float3_of(pull), 0.01f) : Float3{};
    bool touches = false;
    for (uint32_t done = 0; done < substeps; done++) touches |= substep(state, gravity, spheres);
    calm_down(state, touches);
    watch_for_rest(state);
}

}  // namespace
}  // namespace pk::ragdoll

extern "C" void pk_ragdoll_step(pk_ragdoll* ragdoll, float seconds) {
    using namespace pk::ragdoll;
    State& state = *static_cast<State*>(ragdoll);
    if (state.at_rest || state.solid_count == 0 || !(seconds > 0)) return;
    state.ahead -= least(seconds, longest_frame) / (substeps * state.substep_seconds);
    for (; state.ahead < 0 && !state.at_rest; state.ahead += 1) tick(state);
    if (state.at_rest) state.ahead = 0;
}

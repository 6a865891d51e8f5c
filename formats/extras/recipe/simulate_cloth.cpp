// Cloth and hair by Verlet integration with springs as constraints on positions, which cannot blow up: Jakobsen,
// "Advanced character physics". Many short substeps with one pass each keep them taut: Macklin et al., "Small steps in
// physics simulation". Each tick finds one plane for each particle, and its substeps collide with that alone.
#include "formats/extras/recipe/loaded.h"
#include "formats/extras/recipe/weave.h"

namespace pk::recipe {
namespace {

constexpr float substep_seconds = tick_seconds / substeps;
constexpr float longest_frame = 0.25f;

struct ClothState {
    Clock* clock;
    Carried* carried;
    Particle* particles;
    Ball* balls;
};

ClothState state_in(const void* memory, const Cloth& cloth) {
    Clock* clock = static_cast<Clock*>(const_cast<void*>(memory));
    Carried* carried = reinterpret_cast<Carried*>(clock + 1);
    Particle* particles = reinterpret_cast<Particle*>(carried + cloth.anchor_count);
    return {clock, carried, particles, reinterpret_cast<Ball*>(particles + cloth.particle_count)};
}

Vector posed(const Anchor& anchor, const float* matrices) {
    if (!matrices) return anchor.rest;
    Vector sum = {};
    for (uint32_t link = 0; link < link_count; link++) {
        sum = sum + map_point(affine_at(matrices + 16 * anchor.joints[link]), anchor.rest) * anchor.weights[link];
    }
    return sum;
}

// The point of an obstacle's surface that is nearest to a particle.
struct Touch {
    Contact contact;
    float distance;
};

Touch touch_edge(const Cloth& cloth, const Carried* carried, uint32_t a, uint32_t b, const Vector& point) {
    const float share = share_along(carried[a].position, carried[b].position, point);
    const Vector centre = lerp(carried[a].position, carried[b].position, share), normal = unit(point - centre);
    const float radius = cloth.anchors[a].radius + (cloth.anchors[b].radius - cloth.anchors[a].radius) * share;
    return {{normal, lerp(carried[a].motion, carried[b].motion, share), dot(normal, centre) + radius},
            dot(normal, point - centre) - radius};
}

// Only a point that is over or under a triangle can be on its inner side.
Touch touch(const Cloth& cloth, const Carried* carried, const Obstacle& obstacle, const Vector& point) {
    const uint32_t* anchors = obstacle.anchors;
    if (anchors[1] == anchors[2]) return touch_edge(cloth, carried, anchors[0], anchors[1], point);
    const Carried& first = carried[anchors[0]];
    const Vector normal =
        unit(cross(carried[anchors[1]].position - first.position, carried[anchors[2]].position - first.position));
    const float height = dot(normal, point - first.position);
    Touch nearest = {{normal, first.motion, dot(normal, first.position)}, height < 0 ? -height : height};
    bool over = true;
    for (uint32_t side = 0; side < 3; side++) {
        const uint32_t a = anchors[side], b = anchors[(side + 1) % 3];
        if (dot(cross(carried[b].position - carried[a].position, point - carried[a].position), normal) > 0) continue;
        const Touch edge = touch_edge(cloth, carried, a, b, point);
        if (over || edge.distance < nearest.distance) nearest = edge;
        over = false;
    }
    return nearest;
}

// It holds the obstacle for so many substeps.
Ball ball_around(const Cloth& cloth, const Carried* carried, const Obstacle& obstacle, float ahead) {
    Ball ball = {lerp(carried[obstacle.anchors[0]].position, carried[obstacle.anchors[2]].position, 0.5f), 0};
    for (const uint32_t anchor : obstacle.anchors) {
        const float reach = length(carried[anchor].position - ball.centre) + cloth.anchors[anchor].radius +
                            length(carried[anchor].motion) * ahead;
        ball.radius = most(ball.radius, reach);
    }
    return ball;
}

// The obstacle of the last tick is nearly always still the nearest. A search looks at the others that the particle may
// reach in the next `ahead` substeps.
void find_contact(const Cloth& cloth, const ClothState& state, Particle& particle, bool search, float ahead) {
    Touch nearest = touch(cloth, state.carried, cloth.obstacles[particle.obstacle], particle.position);
    if (search) {
        const float range = 2 * cloth.fabric.margin + length(particle.position - particle.previous) * ahead;
        for (uint32_t i = 0; i < cloth.obstacle_count; i++) {
            const Vector away = particle.position - state.balls[i].centre;
            const float reach = state.balls[i].radius + least(nearest.distance, range);
            if (dot(away, away) >= reach * reach || i == particle.obstacle) continue;
            const Touch other = touch(cloth, state.carried, cloth.obstacles[i], particle.position);
            if (other.distance < nearest.distance) nearest = other, particle.obstacle = i;
        }
    }
    // A particle that is far behind a face has gone round an open surface, not through it.
    const float depth = nearest.contact.level - dot(nearest.contact.normal, particle.position);
    particle.contact = depth > state.balls[particle.obstacle].radius ? Contact{} : nearest.contact;
    if (has_direction(particle.contact.normal)) particle.contact.level += cloth.fabric.margin;
}

void pull(const Spring& spring, Particle* particles) {
    Vector &a = particles[spring.ends[0]].position, &b = particles[spring.ends[1]].position;
    const Vector between = b - a;
    const float square = dot(between, between);
    const float excess = (square - spring.square) / (square + spring.square);  // near 1 - rest / length
    a = a + between * (excess * spring.shares[0]);
    b = b - between * (excess * spring.shares[1]);
}

// Neighbours in the list share particles. Taking them far apart lets the processor work on several at once.
void pull_springs(const Cloth& cloth, Particle* particles) {
    constexpr uint32_t stride = 13;
    for (uint32_t first = 0; first < stride; first++) {
        for (uint32_t i = first; i < cloth.spring_count; i += stride) pull(cloth.springs[i], particles);
    }
}

// Pushes the particle out without making it bounce, and brakes its slide by Coulomb's law.
void collide(Particle& particle, float friction, float substeps_left) {
    const Contact& contact = particle.contact;
    const float depth = contact.level - dot(contact.normal, particle.position + contact.motion * substeps_left);
    if (!(depth > 0)) return;
    const Vector slide = reject(particle.position - particle.previous - contact.motion, contact.normal);
    const float held = saturate(quotient(friction * depth, length(slide)));
    particle.position = particle.position + contact.normal * depth - slide * held;
    particle.previous = particle.position - contact.motion - slide * (1 - held);
}

void substep(const Cloth& cloth, const ClothState& state, const Vector& wind, float substeps_left) {
    const Vector fall = cloth.gravity * (substep_seconds * substep_seconds);
    const float drag = saturate(cloth.fabric.drag * substep_seconds);
    for (uint32_t i = 0; i < cloth.particle_count; i++) {
        Particle& particle = state.particles[i];
        const Vector motion =
            lerp(particle.position - particle.previous, (particle.wind + wind) * substep_seconds, drag);
        particle.previous = particle.position;
        particle.position = cloth.anchors[i].pinned
                                ? state.carried[i].position - state.carried[i].motion * substeps_left
                                : particle.position + motion + fall;
    }
    pull_springs(cloth, state.particles);
    for (uint32_t i = 0; i < cloth.particle_count; i++)
        collide(state.particles[i], cloth.fabric.friction, substeps_left);
}

// Advances to a share of the way through the frame.
void tick(const Loaded& loaded, const ClothState& state, float share, const Vector& wind) {
    const Cloth& cloth = *loaded.cloth;
    const uint32_t ticks = state.clock->ticks++, search_period = 1 + cloth.obstacle_count / obstacles_per_tick;
    const float ahead = real(search_period * substeps);
    for (Carried* carried = state.carried; carried < state.carried + cloth.anchor_count; carried++) {
        const Vector position = lerp(carried->frame_start, carried->frame_end, share);
        carried->motion = (position - carried->position) * (1.0f / substeps);
        carried->position = position;
    }
    for (uint32_t i = 0; i < cloth.obstacle_count; i++)
        state.balls[i] = ball_around(cloth, state.carried, cloth.obstacles[i], ahead);
    Inputs inputs = {};
    inputs.time = real(ticks) * tick_seconds;
    for (uint32_t i = 0; i < cloth.particle_count; i++) {
        Particle& particle = state.particles[i];
        if (cloth.anchors[i].pinned) continue;
        if ((ticks + i) % ticks_per_gust == 0) {
            inputs.position = float3_of(particle.position);
            particle.wind = vector_of(evaluate(loaded.ending->formulas[2], inputs).vector);
        }
        const bool its_turn = (ticks + i) % search_period == 0, had_turn = ticks >= search_period;
        if (cloth.obstacle_count && (its_turn || had_turn)) find_contact(cloth, state, particle, its_turn, ahead);
    }
    for (uint32_t left = substeps; left-- > 0;) substep(cloth, state, wind, real(left));
}

}  // namespace
}  // namespace pk::recipe

extern "C" pk_status pk_cloth_reset(const pk_recipe* recipe, void* state, const float* matrices) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::cloth>(recipe, PK_CLOTH);
    if (!loaded) return PK_BAD_ARGUMENT;
    const Cloth& cloth = *loaded->cloth;
    const ClothState parts = state_in(state, cloth);
    *parts.clock = {};
    for (uint32_t i = 0; i < cloth.anchor_count; i++) {
        const Vector position = posed(cloth.anchors[i], matrices);
        parts.carried[i] = {position, position, position, {}};
        if (i < cloth.particle_count) parts.particles[i] = {position, position};
    }
    return PK_OK;
}

extern "C" pk_status pk_cloth_step(const pk_recipe* recipe, void* state, const float* matrices, float seconds,
                                   const float* wind) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::cloth>(recipe, PK_CLOTH);
    if (!loaded || !(seconds >= 0)) return PK_BAD_ARGUMENT;
    const Cloth& cloth = *loaded->cloth;
    const ClothState parts = state_in(state, cloth);
    for (uint32_t i = 0; i < cloth.anchor_count; i++) {
        parts.carried[i].frame_start = parts.carried[i].frame_end;
        parts.carried[i].frame_end = posed(cloth.anchors[i], matrices);
    }
    if (seconds > longest_frame) seconds = longest_frame;
    float& behind = parts.clock->behind;
    for (behind += seconds; behind >= tick_seconds;) {
        behind -= tick_seconds;
        tick(*loaded, parts, saturate(1 - quotient(behind, seconds)), wind ? vector_at(wind) : Vector{});
    }
    return PK_OK;
}

extern "C" pk_status pk_cloth_vertices(const pk_recipe* recipe, const void* state, float* positions, float* normals) {
    using namespace pk::recipe;
    const Loaded* loaded = loaded_as<pk::RecipeStage::cloth>(recipe, PK_CLOTH);
    if (!loaded) return PK_BAD_ARGUMENT;
    const ClothState parts = state_in(state, *loaded->cloth);
    const float ahead = 1 + parts.clock->behind / substep_seconds;  // particles coast from the last tick to now
    for (uint32_t vertex = 0; vertex < loaded->vertex_count; vertex++) {
        const uint32_t source = loaded->vertices.sources[vertex];
        const Particle& particle = parts.particles[source];
        const bool pinned = loaded->cloth->anchors[source].pinned;
        const Vector position =
            pinned ? parts.carried[source].frame_end : lerp(particle.previous, particle.position, ahead);
        store(tame(float3_of(position)), positions + 3 * vertex);
    }
    if (normals) rebuild_normals(*loaded, positions, normals);
    return PK_OK;
}

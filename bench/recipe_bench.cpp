// The recipe operators on one core: subdivision beside OpenSubdiv, ambient occlusion beside Embree, cloth, terrain
// and particles.
#include <embree3/rtcore.h>
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "formats/extras/recipe/generate.h"
#include "formats/extras/recipe/occlusion.h"
#include "formats/extras/recipe/places.h"
#include "formats/extras/recipe/subdivide.h"
#include "lib/base/timing.h"
#include "lib/container/write.h"
#include "lib/decode/loaded_file.h"
#include "lib/recipe/compile.h"
#include "packer_world.h"
#include "tests/extras/pose/figure.h"
#include "tests/extras/recipe/opensubdiv.h"
#include "tests/extras/recipe/workbench.h"

namespace pk::recipe {
namespace {

using packer::best_seconds;

constexpr uint32_t ray_count = 64;

Shape subdivided(Memory& memory, Shape shape, int levels, bool flat) {
    for (int level = 0; level < levels; level++) subdivide(memory, shape, flat);
    return shape;
}

// 256 quads.
Shape torus(Workbench& bench, const Layout& layout) {
    std::vector<int32_t> profile;
    for (int point = 0; point <= 16; point++) {
        const float turns = float(point) / 16;
        profile.insert(profile.end(),
                       {int32_t(1000 + 500 * cosine_of_turns(turns)), int32_t(500 * sine_of_turns(turns))});
    }
    return revolve(bench.memory, layout, {profile.data(), 17, 3}, 16);
}

void time_subdivision(Workbench& bench) {
    constexpr int levels = 6;
    const Shape seed = torus(bench, {false, 0, false});
    const double ours = best_seconds([&] {
        const Temporary temporary(bench.memory);
        connect(bench.memory, seed);
        subdivided(bench.memory, seed, levels, false);
    });
    const double theirs = best_seconds([&] { PeerSubdivision<3>(seed, levels); });
    fmt::print("subdivision to {} quads: {:.0f} ms; OpenSubdiv {:.0f} ms; ratio {:.2f}\n",
               seed.face_count << 2 * levels, 1000 * ours, 1000 * theirs, ours / theirs);
}

RTCScene embree_scene(RTCDevice device, const Shape& shape) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_QUAD);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, shape.rows, 0,
                               shape.layout.width() * sizeof(float), shape.vertex_count);
    auto* indices = static_cast<uint32_t*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4,
                                                                   4 * sizeof(uint32_t), shape.face_count));
    for (uint32_t corner = 0; corner < shape.corner_count; corner++) indices[corner] = shape.from(corner);
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(device);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

// Builds its tree and casts the same pattern of rays, one at a time. Returns the mean share of them that are open.
double occlude_with_embree(RTCDevice device, Memory& memory, const Shape& shape) {
    std::vector<Vector> pattern;
    for (uint32_t ray = 0; ray < ray_count; ray++) {
        const float square = (real(ray) + 0.5f) / ray_count, turns = real(ray) / std::numbers::phi_v<float>;
        pattern.push_back({std::sqrt(square) * cosine_of_turns(turns), std::sqrt(square) * sine_of_turns(turns),
                           std::sqrt(1 - square)});
    }
    RTCScene scene = embree_scene(device, shape);
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    const VertexPlaces places(memory, shape);
    const float lift = diagonal_of(shape) / 8192;
    double open = 0;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        const Vector z = vector_of(places.normal(vertex)), x = perpendicular(z);
        const Vector from = vector_at(shape.row(vertex)) + z * lift;
        const Affine frame = {x, cross(z, x), z, from};
        for (const Vector& local : pattern) {
            const Vector to = map_direction(frame, local);
            RTCRay ray = {from.x, from.y, from.z, 0, to.x, to.y, to.z, 0, INFINITY, ~0u, 0, 0};
            rtcOccluded1(scene, &context, &ray);
            open += ray.tfar > 0;
        }
    }
    rtcReleaseScene(scene);
    return open / ray_count / shape.vertex_count;
}

void time_occlusion(Workbench& bench, const char* name, const Shape& shape) {
    const auto red = [&](uint32_t vertex) -> float& { return shape.row(vertex)[Layout::first_color]; };
    const double ours = best_seconds([&] {
        for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) red(vertex) = 1;
        occlude(bench.memory, shape, ray_count, 0);
    });
    double our_share = 0, their_share = 0;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++)
        our_share += red(vertex) / real(shape.vertex_count);
    RTCDevice device = rtcNewDevice("threads=1");
    const double theirs = best_seconds([&] { their_share = occlude_with_embree(device, bench.memory, shape); });
    rtcReleaseDevice(device);
    fmt::print(
        "occlusion of a {} of {} vertices: {:.0f} ms, {:.3f} open; Embree {:.0f} ms, {:.3f} open; ratio {:.2f}\n", name,
        shape.vertex_count, 1000 * ours, our_share, 1000 * theirs, their_share, ours / theirs);
}

void time_occlusions(Workbench& bench) {
    constexpr Layout colored = {true, 0, false};
    const Shape quad = bench.shape({{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}}, {{0, 1, 2, 3}}, colored);
    const Shape terrain = subdivided(bench.memory, quad, 8, true);
    for (uint32_t vertex = 0; vertex < terrain.vertex_count; vertex++) {
        terrain.row(vertex)[1] = 0.3f * fbm_at(terrain.position(vertex) * 2, 6);
    }
    time_occlusion(bench, "terrain", terrain);
    time_occlusion(bench, "torus", subdivided(bench.memory, torus(bench, colored), 3, false));
}

packer::LoadedFile loaded_recipe(std::string_view text) {
    const packer::CompiledRecipe compiled = packer::compile_recipe(packer::bytes_of(text), "bench.pkr");
    return write_pk(compiled.scene, compiled.items({}), {});
}

void time_cloth(const char* name, const char* collider) {
    constexpr int frames = 120;
    const std::string text = fmt::format(R"(
        skeleton rig {{ joint a at (0, -0.9, 0) {{ joint b at (0, -0.5, 0) {{ joint c at (0.3, -0.5, 0) mirrored {{
            joint d at (0.4, -0.5, 0.3) {{ joint e at (0.5, -0.5, 0.6) {{ joint f at (0.6, -0.6, 0.6) {{
            joint g at (0.7, -0.7, 0.3) {{ joint h at (0.7, -0.7, 0) {{ joint i at (0.7, -0.7, -0.4) }} }} }} }} }} }} }} }} }}
        piece body {{ box; subdivide 2; translate (0, -1.2, 0); scale 0.6; skin rig }}
        mesh sheet {{
            quad; scale 0.5; translate (0.5, 0, 0.5); row 31 by x; row 31 by z; weld 0.1
            scale 1 / 15.5; translate (-1, 0, -1); skin rig
            cloth pin p.z < -0.99 wind noised(p + t).yzw {}
        }})",
                                         collider);
    const packer::LoadedFile file = loaded_recipe(text);
    const pk_recipe* cloth = file.scene().items[0].recipe;
    std::vector<float> state(cloth->cloth_size / sizeof(float)), positions(3 * cloth->vertex_count), normals(positions);
    std::vector<float> matrices(16 * cloth->joint_count);
    for (uint32_t joint = 0; joint < cloth->joint_count; joint++) store(no_change, &matrices[16 * joint]);
    const double seconds = best_seconds([&] {
        pk_cloth_reset(cloth, state.data(), matrices.data());
        for (int frame = 0; frame < frames; frame++) {
            pk_cloth_step(cloth, state.data(), matrices.data(), 1.0f / 60, nullptr);
            pk_cloth_vertices(cloth, state.data(), positions.data(), normals.data());
        }
    });
    fmt::print("cloth of {} vertices, {}: {:.2f} ms, {:.1f}% of a 60 Hz frame\n", cloth->vertex_count, name,
               1000 * seconds / frames, 100 * 60 * seconds / frames);
}

void time_chunk(const char* name, const char* scatter) {
    const packer::LoadedFile file = loaded_recipe(fmt::format(R"(
        mesh tree {{ box }}
        terrain land {{
            height 90 * fbm(p / 300, 6)
            layer 0.2; layer 0.4 weight 9 * smoothstep(0.4, 0.7, slope)
            layer 0.6 weight -p.y; layer 0.9 weight 30 * smoothstep(30, 45, p.y)
            {}
        }})",
                                                              scatter));
    const pk_recipe* recipe = file.scene().items[1].recipe;
    std::vector<uint8_t> memory(pk_terrain_of(recipe)->chunk_size);
    const pk_chunk_place place = {3, -7, 2};
    pk_chunk chunk = {};
    const double seconds = best_seconds([&] { pk_make_chunk(recipe, &place, memory.data(), &chunk); });
    fmt::print("a chunk of six octaves and four layers, {}: {:.2f} ms\n", name, 1000 * seconds);
}

void time_particles() {
    const packer::LoadedFile file = loaded_recipe(R"(
        particles sparks {
            count 100000
            life 2
            let turn = tau * random(i)
            position age * (sin(turn), 3 + random((i, 1)), cos(turn)) - 2 * y * age * age
            size 0.1 - 0.04 * age
            color (mix((4, 2, 0.5), (1, 0.1, 0), age / 2), 1 - age / 2)
        })");
    const pk_recipe* recipe = file.scene().items[0].recipe;
    std::vector<pk_particle> points(pk_emitter_of(recipe).count);
    std::vector<pk_sprite_corner> corners(4 * points.size());
    const float right[3] = {1, 0, 0}, up[3] = {0, 1, 0};
    uint32_t living = 0;
    const double as_points = best_seconds([&] { living = pk_particle_points(recipe, 7.3f, PK_LOOP, points.data()); });
    const double as_sprites =
        best_seconds([&] { pk_particle_sprites(recipe, 7.3f, PK_LOOP, right, up, corners.data()); });
    fmt::print("{} particles: {:.2f} ms as points, {:.2f} ms as sprites\n", living, 1000 * as_points,
               1000 * as_sprites);
}

// The two seconds of a fall, in which it is pushed over, lands and slides.
void time_ragdoll() {
    constexpr int frames = 120;
    const packer::Figure figure({.tail_joints = 2});
    const pk_body body = figure.body();
    const pk_moment standing = {};
    const float chest[] = {0, 1.4f, 0}, impulse[] = {0.5f, 0, -2};
    std::vector<uint64_t> memory(PK_RAGDOLL_SIZE / sizeof(uint64_t));
    auto* ragdoll = reinterpret_cast<pk_ragdoll*>(memory.data());
    const double seconds = best_seconds([&] {
        pk_ragdoll_start(ragdoll, &body, nullptr, &standing, nullptr, 0);
        pk_ragdoll_push(ragdoll, chest, impulse);
        for (int frame = 0; frame < frames; frame++) {
            ragdoll->at_rest = 0;
            pk_ragdoll_step(ragdoll, 1.0f / 60);
        }
    });
    fmt::print("ragdoll of {} joints: {:.1f} us a step of 1/60 s\n", body.bone_count, 1e6 * seconds / frames);
}

}  // namespace
}  // namespace pk::recipe

// With an argument, only "subdivision", "occlusion", "terrain", "particles", "ragdoll" or "cloth".
int main(int count, char** words) try {
    using namespace pk::recipe;
    const auto wanted = [&](std::string_view name) { return count < 2 || words[1] == name; };
    Workbench bench(size_t{256} << 20);
    if (wanted("subdivision")) time_subdivision(bench);
    if (wanted("occlusion")) time_occlusions(bench);
    if (wanted("terrain")) {
        time_chunk("bare", "");
        time_chunk("with 655 places tried for trees",
                   "scatter tree density 0.01 * (slope < 0.3) scale 1 + random(copy)");
    }
    if (wanted("particles")) time_particles();
    if (wanted("ragdoll")) time_ragdoll();
    if (wanted("cloth")) {
        time_cloth("free", "");
        time_cloth("on 16 joints' spheres", "spheres body");
        time_cloth("on 192 triangles", "collide body");
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}

// The mesh codec's speed on one core, in processor time, for positions and faces at 12 bits.
//
//     mesh_bench FILE...             beside Draco and meshoptimizer + zstd, over all the files together
//     mesh_bench --scaling N...      the time and memory of packing a made-up scene of each N triangles
//     mesh_bench --remeshing N...    the same for one bumpy ring, with --remesh at 0.02%
//     mesh_bench --effort N FILE...  reading, packing and checking each file with its attributes, without its images
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <map>
#include <numbers>

#include "lib/base/parallel.h"
#include "lib/base/timing.h"
#include "lib/import/import.h"
#include "lib/pack/presets.h"
#include "lib/report/compare/methods.h"
#include "lib/scene/bounds.h"

namespace packer {
namespace {

constexpr int bench_bits = 12;

MeshOptions shape_only() { return {.bits = bench_bits, .keep = KeepSet::parse("position")}; }

struct Tally {
    double bytes = 0, encode_seconds = 0, decode_seconds = 0;
};

// Encoding includes the self-check, as it does for a user.
void add_ours(Tally& tally, const Scene& scene, Profile profile) {
    const double start = processor_seconds();
    const Bytes bytes = compress_mesh(scene, shape_only(), {profile}).bytes;
    tally.encode_seconds += processor_seconds() - start;
    tally.bytes += double(bytes.size());
    tally.decode_seconds += time_loading(bytes);
}

void add_baseline(Tally& tally, const CodedMesh& coded) {
    tally.bytes += double(coded.bytes);
    tally.encode_seconds += coded.encode_seconds;
    tally.decode_seconds += coded.decode_seconds;
}

void compare_speeds(std::span<char*> files) {
    std::map<std::string, Tally> tallies;
    double triangles = 0;
    for (const char* file : files) {
        const Scene scene = import_file(file).scene;
        const Primitive merged = merge_for_baselines(scene, shape_only().keep);
        const BaselinePrecision precision{longest_side(scene) / ((1 << bench_bits) - 1)};
        triangles += double(triangle_count(scene));
        if (has_draco()) add_baseline(tallies["Draco"], draco_mesh(merged, precision));
        add_baseline(tallies["meshoptimizer + zstd"], meshopt_mesh(merged, precision));
        add_ours(tallies["packer `fast`"], scene, Profile::fast);
        add_ours(tallies["packer `min`"], scene, Profile::min);
        add_ours(tallies["packer `raw`"], scene, Profile::raw);
    }
    const auto& [first_name, first] = *tallies.begin();
    const auto speed = [&](double seconds, double first_seconds) {
        if (seconds == 0) return std::string("|");
        return fmt::format("{:.3g} | {:.3g}", triangles / seconds / 1e6, first_seconds / seconds);
    };
    fmt::print("| | bytes | decodes, M triangles/s | x {0} | encodes, M triangles/s | x {0} |\n", first_name);
    fmt::print("|---|--:|--:|--:|--:|--:|\n");
    for (const auto& [name, tally] : tallies) {
        fmt::print("| {} | {} | {} | {} |\n", name, tally.bytes, speed(tally.decode_seconds, first.decode_seconds),
                   speed(tally.encode_seconds, first.encode_seconds));
    }
}

void measure_effort(int effort, std::span<char*> files) {
    size_t triangles = 0, bytes = 0;
    const double start = processor_seconds();
    for (const char* file : files) {
        const CompressedMesh packed =
            compress_mesh(import_file(file).scene, {.keep = KeepSet().without(Kept::images)}, {.effort = effort});
        triangles += packed.report.source_triangles;
        bytes += packed.bytes.size();
    }
    fmt::print("{} triangles in {} bytes, {:.0f} triangles a second\n", triangles, bytes,
               double(triangles) / (processor_seconds() - start));
}

// A bumpy ring of about so many triangles, mirrored in z, with irregular diagonals.
void add_ring(Primitive& mesh, size_t triangles, const Vec3& centre, double size, double phase) {
    constexpr double turn = 2 * std::numbers::pi;
    const uint32_t across = uint32_t(std::sqrt(double(triangles) / 6)), around = 3 * across;
    const uint32_t first = uint32_t(mesh.positions.size());
    const auto vertex = [&](uint32_t i, uint32_t j) { return first + i % around * across + j % across; };
    for (uint32_t i = 0; i < around; i++) {
        for (uint32_t j = 0; j < across; j++) {
            const double u = turn * i / around, v = turn * j / across;
            const double thickness = 0.25 + 0.04 * std::cos(9 * u) * std::sin(7 * v + phase),
                         radius = 0.7 + thickness * std::cos(v);
            mesh.positions.push_back(centre +
                                     size * Vec3(radius * std::cos(u), thickness * std::sin(v), radius * std::sin(u)));
            const uint32_t quad[] = {vertex(i, j), vertex(i, j + 1), vertex(i + 1, j + 1), vertex(i + 1, j)};
            const uint32_t start = (i * 2654435761u + j * j * 40503u) >> 9 & 1;
            for (const uint32_t corner : {0, 1, 2, 2, 3, 0}) mesh.indices.push_back(quad[(start + corner) % 4]);
        }
    }
}

// Half the triangles are in one ring, and half in small ones of which every other is a copy, so every search has work.
Scene scene_of_rings(size_t triangles) {
    constexpr size_t small_ring = 600, rings_per_row = 70;
    Scene scene{.meshes = {{"", {{}}}}};
    Primitive& mesh = scene.meshes[0].primitives[0];
    add_ring(mesh, triangles / 2, Vec3(0), 1, 0);
    for (size_t ring = 0; ring < triangles / 2 / small_ring; ring++) {
        const size_t row = ring / rings_per_row, form = ring / 2;
        const Vec3 place =
            Vec3(double(ring % rings_per_row), 0, double(row)) * (2.0 / rings_per_row) + Vec3(-1, 0.5, -1);
        add_ring(mesh, small_ring, place, 0.9 / rings_per_row, double(form));
    }
    mesh.face_sizes.assign(mesh.indices.size() / 3, 3);
    return scene;
}

// It is sheared, so that no mirror halves the work.
Scene scene_of_one_ring(size_t triangles) {
    Primitive mesh;
    add_ring(mesh, triangles, Vec3(0), 1, 0);
    for (Vec3& position : mesh.positions) position.y += 0.2 * position.z * position.x + 0.1 * position.z;
    mesh.face_sizes.assign(mesh.indices.size() / 3, 3);
    return {.meshes = {{"", {std::move(mesh)}}}};
}

void pack_rings(size_t wanted, bool remeshes) {
    Scene scene = remeshes ? scene_of_one_ring(wanted) : scene_of_rings(wanted);
    MeshOptions options{.keep = shape_only().keep, .remesh = remeshes};
    if (remeshes) options.error = Length::parse("0.02%");
    const double start = processor_seconds();
    const CompressedMesh packed = compress_mesh(std::move(scene), options, {});
    const double seconds = processor_seconds() - start;
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    const double peak = double(usage.ru_maxrss) * 1024;
    fmt::print("| {} | {:.1f} | {:.0f} | {:.0f} |\n", packed.report.source_triangles, seconds, peak / 1e6,
               peak / double(packed.report.source_triangles));
}

// Each size gets a process of its own, as the peak of memory cannot be reset.
int measure_scaling(std::span<char*> sizes, bool remeshes) {
    fmt::print("| triangles | seconds | peak MB | bytes for each triangle |\n|--:|--:|--:|--:|\n");
    for (const char* size : sizes) {
        std::fflush(stdout);
        if (fork() == 0) {
            with_jobs(1, [&] { pack_rings(std::stoul(size), remeshes); });
            return 0;
        }
        int status = 1;
        if (wait(&status) < 0 || status != 0) return 1;
    }
    return 0;
}

}  // namespace
}  // namespace packer

int main(int count, char** words) try {
    const std::span arguments(words + 1, words + count);
    if (arguments.empty())
        throw packer::Error("usage: mesh_bench [--effort N] FILE... or mesh_bench --scaling|--remeshing TRIANGLES...");
    const std::string_view first = arguments[0];
    if (first == "--scaling" || first == "--remeshing")
        return packer::measure_scaling(arguments.subspan(1), first == "--remeshing");
    packer::with_jobs(1, [&] {
        if (first != "--effort" || arguments.size() < 3) return packer::compare_speeds(arguments);
        packer::measure_effort(std::stoi(arguments[1]), arguments.subspan(2));
    });
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

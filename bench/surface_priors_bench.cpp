// Trains the weights that the `min` model of surfaces starts from, and prints formats/codec/surface/priors.h.
//
// Each round codes every file from the same start, then moves that start towards where the files' weights ended, the
// surer ones counting more. The first round starts from zero.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "formats/codec/surface/history.h"
#include "lib/import/import.h"
#include "lib/mesh/prepare/mirror_plane.h"
#include "lib/mesh/traversal/surface/search.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

using pk::surface::row_count, pk::surface::row_size, pk::surface::Weights;
using Priors = std::array<double, row_count * row_size>;

// The whole scene, welded, on a grid of 12 bits.
GridPolygons load_polygons(const Path& path) {
    GridPolygons polygons;
    std::vector<Vec3> places;
    std::map<std::array<double, 3>, uint32_t> numbers;
    for (const Placed& placed : place_in_world(import_file(path).scene)) {
        if (!placed.primitive.has_polygons()) continue;
        for (const uint32_t size : placed.primitive.face_sizes)
            polygons.face_starts.push_back(polygons.face_starts.back() + size);
        for (const uint32_t index : placed.primitive.indices) {
            const Vec3& place = placed.primitive.positions[index];
            const auto [entry, is_new] = numbers.try_emplace({place.x, place.y, place.z}, uint32_t(places.size()));
            if (is_new) places.push_back(place);
            polygons.vertices.push_back(entry->second);
        }
    }
    Vec3 low(INFINITY), high(-INFINITY);
    for (const Vec3& place : places) low = glm::min(low, place), high = glm::max(high, place);
    const double cell = std::max({high.x - low.x, high.y - low.y, high.z - low.z}) / 4095;
    if (!(cell > 0)) throw Error(path.string() + ": no surface to learn from");
    const Vec3 centre = find_mirror_planes(places, cell, Vec3(0));
    for (const Vec3& place : places) {
        const Vec3 point = glm::round((place - centre) / cell);
        polygons.points.push_back({int32_t(point.x), int32_t(point.y), int32_t(point.z)});
    }
    return polygons;
}

Route load_route(const Path& path) {
    const GridPolygons polygons = load_polygons(path);
    return search_route(polygons, {.effort = 7}).route;
}

// Returns the bytes that the routes took before the step.
double improve(Priors& priors, const std::vector<Route>& routes) {
    constexpr double overshoot = 1.7;  // as each file's weights go only part of their way
    std::vector<double> pulls(priors.size()), sureness(priors.size());
    double bits = 0;
    for (const Route& route : routes) {
        RangeWriter writer;
        writer.surface_history = writer.history<pk::SurfaceHistory>(1);
        pk::surface::Weight* weights = writer.surface_history->weights.rows;
        for (size_t i = 0; i < priors.size(); i++) weights[i].value = int32_t(priors[i] * Weights::prior_step);
        write_route(writer, route);
        bits += writer.bits();
        for (size_t i = 0; i < priors.size(); i++) {
            const double share = weights[i].variance ? 1 / (std::ldexp(weights[i].variance, -24) + 0.01) : 0;
            pulls[i] += share * (double(weights[i].value) / Weights::prior_step - priors[i]);
            sureness[i] += share;
        }
    }
    for (size_t i = 0; i < priors.size(); i++) {
        if (sureness[i] > 0) priors[i] = std::clamp(priors[i] + overshoot * pulls[i] / sureness[i], -127.0, 127.0);
    }
    return bits / 8;
}

void print_header(const Priors& priors) {
    fmt::print(
        "// The weights that the `min` model starts from: a line for each Row, in steps of Weights::prior_step.\n"
        "// Written by bench/surface_priors_bench.cpp.\n"
        "#pragma once\n\n#include <stdint.h>\n\nnamespace pk::surface {{\n\n"
        "// clang-format off\nconstexpr int8_t priors[] = {{\n");
    std::vector<long> steps;
    for (const double prior : priors) steps.push_back(std::lround(prior));
    for (size_t row = 0; row < row_count; row++) {
        fmt::print("    {},\n", fmt::join(std::span(steps).subspan(row * row_size, row_size), ", "));
    }
    fmt::print("}};\n// clang-format on\n\n}}  // namespace pk::surface\n");
}

}  // namespace
}  // namespace packer

int main(int count, char** arguments) try {
    if (count < 2) throw packer::Error("usage: surface_priors_bench MESH... > priors.h");
    std::vector<packer::Route> routes;
    for (int i = 1; i < count; i++) routes.push_back(packer::load_route(arguments[i]));
    constexpr int round_count = 20;
    packer::Priors priors = {};
    for (int round = 0; round < round_count; round++) {
        fmt::print(stderr, "round {}: {:.0f} bytes\n", round, packer::improve(priors, routes));
    }
    packer::print_header(priors);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}

// Trains the weights that the `min` model of meshes starts from, and prints formats/codec/priors.h.
//
// Each round codes every file from the same start, then moves that start towards where the files' weights ended, the
// surer ones counting more. The first round starts from zero.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/codec/attributes/flag_model.h"
#include "formats/codec/surface/history.h"
#include "lib/import/import.h"
#include "lib/mesh/plan_meshes.h"

namespace packer {
namespace {

using pk::attributes::FlagModel, pk::attributes::Rows, pk::surface::Sum, pk::surface::SurfaceWeights;

// One weight of a model, and the prior that it starts from.
struct Link {
    int16_t *value, *sureness;
    size_t prior;
    int32_t step;
};

// Of the surfaces' priors and then the attributes', as one list. Places that contexts borrow have none.
std::vector<Link> links_of(RangeWriter& writer) {
    std::vector<Link> links;
    size_t next = 0;
    const auto add_row = [&](auto& row, size_t own_count, int32_t step) {
        for (size_t i = 0; i < own_count; i++) links.push_back({row.values + i, row.sureness + i, next + i, step});
        next += std::size(row.values);
    };
    for (uint32_t row = 0; row < pk::surface::row_count; row++) {
        add_row(writer.surface_history->weights.rows[row],
                row < pk::surface::scale_rows ? Sum::first_context : pk::surface::row_size, SurfaceWeights::prior_step);
    }
    for (uint32_t semantic = 0; semantic <= PK_CUSTOM; semantic++) {
        next = sizeof pk::surface_priors + Rows::first_prior(semantic);
        Rows& rows = writer.attribute_history->rows[semantic];
        for (auto& row : rows.flags) add_row(row, FlagModel::first_context_lane, Rows::prior_step);
        for (auto& row : rows.values) add_row(row, pk::attributes::value_features, Rows::prior_step);
    }
    return links;
}

// The whole scene in world space, on a grid of 12 bits.
std::vector<Item> plan_file(const Path& path) {
    const MeshOptions options = {.bits = 12, .keep = KeepSet::parse("position,normal,uv0,color")};
    return plan_meshes(import_file(path).scene, options, {.effort = 3}).items;
}

// Returns the bytes that the files took before the step.
double improve(std::vector<double>& priors, const std::vector<std::vector<Item>>& files) {
    constexpr double overshoot = 1.5;  // as each file's weights go only part of their way
    constexpr double least_doubt = 0.05;
    std::vector<double> pulls(priors.size()), sureness(priors.size());
    double bits = 0;
    for (const std::vector<Item>& items : files) {
        pk::Stages stages;
        for (const Item& item : items) stages.add(item.stages);
        RangeWriter writer(stages);
        writer.surface_history = writer.history<pk::SurfaceHistory>(1);
        writer.attribute_history = writer.history<pk::AttributeHistory>(1);
        const std::vector<Link> links = links_of(writer);
        for (const Link& link : links) *link.value = int16_t(priors[link.prior] * link.step);
        for (const Item& item : items) item.write_min(writer);
        bits += writer.bits();
        for (const Link& link : links) {
            const double share = *link.sureness ? 1 / (1 - std::ldexp(*link.sureness, -15) + least_doubt) : 0;
            pulls[link.prior] += share * (double(*link.value) / link.step - priors[link.prior]);
            sureness[link.prior] += share;
        }
    }
    for (size_t i = 0; i < priors.size(); i++) {
        if (sureness[i] > 0) priors[i] = std::clamp(priors[i] + overshoot * pulls[i] / sureness[i], -127.0, 127.0);
    }
    return bits / 8;
}

void print_table(std::string_view comment, std::string_view name, std::span<const long> steps) {
    constexpr size_t line_size = 16;
    fmt::print("// {}\nconstexpr int8_t {}[] = {{\n", comment, name);
    for (size_t first = 0; first < steps.size(); first += line_size)
        fmt::print("    {},\n", fmt::join(steps.subspan(first, line_size), ", "));
    fmt::print("}};\n\n");
}

void print_header(const std::vector<double>& priors) {
    std::vector<long> steps(priors.size());
    std::ranges::transform(priors, steps.begin(), [](double prior) { return std::lround(prior); });
    fmt::print(
        "// The weights that the `min` model of meshes starts from. Written by bench/priors_bench.cpp.\n"
        "#pragma once\n\n#include <stdint.h>\n\nnamespace pk {{\n\n// clang-format off\n");
    print_table("A line for each surface::Row, in steps of SurfaceWeights::prior_step.", "surface_priors",
                std::span(steps).first(sizeof pk::surface_priors));
    print_table("An attributes::Rows for most semantics and one for directions, in steps of its prior_step.",
                "attribute_priors", std::span(steps).subspan(sizeof pk::surface_priors));
    fmt::print("// clang-format on\n\n}}  // namespace pk\n");
}

}  // namespace
}  // namespace packer

int main(int count, char** arguments) try {
    if (count < 2) throw packer::Error("usage: priors_bench MESH... > priors.h");
    std::vector<std::vector<packer::Item>> files;
    for (int i = 1; i < count; i++) files.push_back(packer::plan_file(arguments[i]));
    constexpr int round_count = 24;
    std::vector<double> priors(sizeof pk::surface_priors + sizeof pk::attribute_priors);
    for (int round = 0; round < round_count; round++) {
        fmt::print(stderr, "round {}: {:.0f} bytes\n", round, packer::improve(priors, files));
    }
    packer::print_header(priors);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}

// Trains the probabilities that the `fast` mesh codec starts from, and prints formats/codec/fast/priors.h.
//
// It codes every file with the priors that it was built with. A context's prior comes from its first outcomes in each
// batch, and its rate is the one that then codes them best. The encoder's choices follow the priors, so a second run,
// after a rebuild, gains a little more.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/container/recording.h"
#include "lib/import/import.h"
#include "lib/mesh/code_batch.h"
#include "lib/mesh/fast/fast_codec.h"
#include "lib/mesh/prepare/snapped_scene.h"

namespace packer {
namespace {

using namespace fast;

constexpr size_t counted_outcomes = 48, priced_outcomes = 400;

// For one context, its first outcomes in each batch that has any.
using Runs = std::vector<std::vector<uint8_t>>;

struct Evidence {
    std::vector<Runs> symbols{symbol::context_count}, bits{bit::context_count}, tables{table::context_count};

    void add(const std::vector<Event>& events) {
        for (std::vector<Runs>* all : {&symbols, &bits, &tables}) {
            for (Runs& runs : *all) {
                if (runs.empty() || !runs.back().empty()) runs.emplace_back();
            }
        }
        for (const Event& event : events) {
            if (event.kind == Event::only_raw) continue;
            const bool is_entry = event.kind >= Event::of_table;
            std::vector<uint8_t>& run = (event.kind == Event::of_symbol ? symbols
                                         : is_entry                     ? tables
                                                                        : bits)[event.context]
                                            .back();
            if (run.size() < priced_outcomes) run.push_back(is_entry ? (event.outcome + 1) / 2 : event.outcome);
        }
    }
};

Evidence evidence;

void watch_writers(CodedBatch& coded, const std::shared_ptr<const BatchPlan>& plan) {
    evidence.add(events_of(*plan));
    fast_codec.set_writers(coded, plan);
}

void code_file(const Path& path) {
    const Encoding encoding = {Profile::fast};
    const BatchCodec watched = {fast_codec.plan_surface, fast_codec.plan_attributes, watch_writers};
    const SnappedScene snapped = snap_scene(import_file(path).scene, {.bits = 12}, encoding.allowed);
    for (const SnappedFamily& own : snapped.families) {
        for (const Batch& batch : gather_batches(own.family, snapped.shapes, own.lattice, {}))
            code_faces(prepare_batch(batch, own.lattice, own.precision), watched, encoding);
    }
}

// The share of each outcome. A little is added for those that were never seen.
std::vector<double> shares_of(const Runs& runs, size_t outcome_count) {
    std::vector<double> shares(outcome_count, 0.5 / double(outcome_count));
    for (const std::vector<uint8_t>& run : runs) {
        for (size_t i = 0; i < std::min(run.size(), counted_outcomes); i++) shares[run[i]]++;
    }
    const double total = std::reduce(shares.begin(), shares.end());
    for (double& share : shares) share /= total;
    return shares;
}

// Of the codes below `count`, the one for which `bits_of(code, run)` sums to least. With few runs, the quickest but
// one.
template <class BitsOf>
uint8_t best_rate(const Runs& runs, uint8_t count, BitsOf bits_of) {
    constexpr size_t fewest_runs = 6;
    if (runs.size() < fewest_runs) return count - 2;
    std::vector<double> totals(count);
    for (uint8_t code = 0; code < count; code++) {
        for (const std::vector<uint8_t>& run : runs) totals[code] += bits_of(code, run);
    }
    return uint8_t(std::ranges::min_element(totals) - totals.begin());
}

std::array<uint8_t, symbol_count> starts_of(const Runs& runs) {
    const std::vector<double> shares = shares_of(runs, symbol_count);
    std::array<uint8_t, symbol_count> prior = {};
    double below = 0;
    for (size_t i = 1; i < symbol_count; i++) prior[i] = uint8_t(std::lround(255 * (below += shares[i - 1])));
    return prior;
}

std::array<uint8_t, symbol_count> symbol_prior(const Runs& runs) {
    std::array<uint8_t, symbol_count> prior = starts_of(runs);
    prior[0] = best_rate(runs, rate_count, [&](uint8_t code, const std::vector<uint8_t>& run) {
        Distribution distribution;
        prior[0] = code;
        distribution.start_from(prior.data());
        double bits = 0;
        for (const uint8_t outcome : run)
            bits -= std::log2(distribution.learn(distribution.share_of(outcome).start).width);
        return bits;
    });
    return prior;
}

uint8_t bit_prior(const Runs& runs) {
    const int level = int(shares_of(runs, 2)[1] * 256) & -int(rate_count);
    return level + best_rate(runs, rate_count, [&](uint8_t code, const std::vector<uint8_t>& run) {
               Chance chance;
               chance.start_from(level + code);
               double bits = 0;
               for (const uint8_t outcome : run) {
                   bits -= std::log2(chance.share_of(outcome).width);
                   chance.learn(outcome);
               }
               return bits;
           });
}

void print_header() {
    constexpr size_t bits_per_line = 20;
    fmt::print(
        "// What each context of the `fast` mesh codec starts from; see models.h. Written by "
        "bench/fast_priors_bench.cpp.\n"
        "#pragma once\n\n#include <stdint.h>\n\nnamespace pk::fast {{\n\n"
        "// clang-format off\nconstexpr uint8_t symbol_priors[][16] = {{\n");
    for (const Runs& runs : evidence.symbols) fmt::print("    {{{}}},\n", fmt::join(symbol_prior(runs), ", "));
    fmt::print("}};\n\nconstexpr uint8_t table_priors[][16] = {{\n");
    for (const Runs& runs : evidence.tables) fmt::print("    {{{}}},\n", fmt::join(starts_of(runs), ", "));
    fmt::print("}};\n\nconstexpr uint8_t bit_priors[] = {{");
    for (size_t context = 0; context < evidence.bits.size(); context++)
        fmt::print("{}{},", context % bits_per_line ? " " : "\n    ", bit_prior(evidence.bits[context]));
    fmt::print("\n}};\n// clang-format on\n\n}}  // namespace pk::fast\n");
}

}  // namespace
}  // namespace packer

int main(int count, char** arguments) try {
    if (count < 2) throw packer::Error("usage: fast_priors_bench MESH... > priors.h");
    for (int i = 1; i < count; i++) packer::code_file(arguments[i]);
    packer::print_header();
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}

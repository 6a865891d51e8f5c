#include "lib/pack/pack.h"

#include <fmt/format.h>

#include <map>

#include "lib/base/notes.h"
#include "lib/base/wording.h"
#include "lib/decode/byte_shares.h"
#include "lib/pack/budget.h"

namespace packer {
namespace {

// From what floats can still hold of the largest asset, to where nothing of it is left to see.
ErrorRange error_range(const Production& production) {
    constexpr double negligible = 1e-5, usual = 1e-3, coarsest = 0.25;
    double size = 0, heaviest = 1;
    for (const Asset& asset : production.assets) {
        if (asset.options.has_own_precision()) continue;
        size = std::max(size, longest_side(asset.scene) * asset.scene.unit.value_or(1));
        for (const auto* weights : {&asset.mesh_weights, &asset.clip_weights}) {
            for (const double weight : *weights) heaviest = std::max(heaviest, weight);
        }
    }
    if (size == 0) size = 1;
    return {negligible * size * heaviest, usual * size * heaviest, coarsest * size * heaviest};
}

[[noreturn]] void explain_overflow(const Bytes& least, const PackOptions& options) {
    constexpr size_t most_topics = 6;
    std::vector<std::string> fillers;
    size_t size = least.size();
    if (options.minimize_total) {
        size = total_size(least).sum();
        fillers.push_back("decoder " + with_commas(total_size(least).decoder));
    }
    for (const ByteShare& topic : inspect_pk(least).topics) {
        if (fillers.size() < most_topics && topic.bytes > 0)
            fillers.push_back(topic.kind + " " + with_commas(topic.bytes));
    }
    throw Error(
        fmt::format("nothing fits in {}: the least size is {}, filled by {}. --drop, --simplify, --prune, --clip or "
                    "coarser attributes make room",
                    counted(*options.budget, "byte"), counted(size, "byte"), fmt::join(fillers, ", ")));
}

class BudgetFitter {
public:
    BudgetFitter(ProductionEncoder& encoder, const PackOptions& options, const ErrorRange& range)
        : encoder_(encoder), options_(options), range_(range) {}

    // About the error that fits, from quick drafts. They are larger than the real file, so it errs on the coarse side.
    double rough_error(Encoding encoding) {
        constexpr double closeness = 0.1;
        constexpr int most_tries = 5;
        encoding.effort = 0;
        const auto size_at = [&](double error) { return counted_size(encoder_.draft(error, encoding)); };
        return search_budget(size_at, *options_.budget, range_, closeness, most_tries).error.value_or(range_.coarsest);
    }

    Encoded fit(const Encoding& encoding, double first_guess) {
        // Small files are quick to make, and their sizes are the noisiest.
        constexpr double closeness = 0.02;
        const int most_tries = *options_.budget < 16384 ? 40 : 12;
        std::map<double, Encoded> tried;
        const auto size_at = [&](double error) {
            if (!tried.contains(error)) {
                Encoded encoded = encoder_.encode(error, encoding);
                tried[error] = {std::move(encoded.bytes), std::move(encoded.assets), std::move(encoded.not_stored)};
            }
            return counted_size(tried[error].bytes);
        };
        const BudgetSearch found = search_budget(
            size_at, *options_.budget, {range_.negligible, first_guess, range_.coarsest}, closeness, most_tries);
        if (found.error) return tried[*found.error];
        explain_overflow(
            std::ranges::min_element(tried, {}, [&](const auto& entry) { return counted_size(entry.second.bytes); })
                ->second.bytes,
            options_);
    }

private:
    size_t counted_size(ByteView file) const { return options_.minimize_total ? total_size(file).sum() : file.size(); }

    ProductionEncoder& encoder_;
    const PackOptions& options_;
    ErrorRange range_;
};

// Stages are weighed on drafts, at an effort that tries them all.
Encoding choose_encoding(ProductionEncoder& encoder, std::optional<double> error, const Encoding& start) {
    constexpr int weighing_effort = 3;
    Encoding quick = start;
    quick.effort = std::min(start.effort, weighing_effort);
    Encoding chosen = minimize_total([&](const Encoding& encoding) { return encoder.draft(error, encoding); }, quick);
    chosen.effort = start.effort;
    return chosen;
}

// A file has room for one of each.
void note_lost_properties(const Production& production, PackNotes& notes) {
    for (const auto& [field, words] :
         {std::pair(&Scene::extras, "the scene's extras of "), {&Scene::gltf, "the copyright or asset extras of "}}) {
        std::string first;
        for (const Asset& asset : production.assets) {
            const std::string& own = asset.scene.*field;
            if (first.empty()) first = own;
            if (!own.empty() && own != first) notes.not_stored.push_back(words + asset.path.string());
        }
    }
}

}  // namespace

Packed pack(const std::vector<PackInput>& inputs, const PackOptions& options, PackNotes& notes) {
    const Production production = gather(inputs, options.encoding, notes);
    note_lost_properties(production, notes);
    ProductionEncoder encoder(production);
    BudgetFitter fitter(encoder, options, error_range(production));

    Packed packed{.encoding = options.encoding};
    std::optional<double> error;
    if (options.budget) error = fitter.rough_error(packed.encoding);
    if (options.minimize_total) packed.encoding = choose_encoding(encoder, error, packed.encoding);
    packed.file = error ? fitter.fit(packed.encoding, *error) : encoder.encode(std::nullopt, packed.encoding);
    if (options.minimize_total) packed.total = total_size(packed.file.bytes);
    add_notes(notes.not_stored, packed.file.not_stored);
    return packed;
}

}  // namespace packer

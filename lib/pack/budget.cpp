#include "lib/pack/budget.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "lib/anim/shell_limits.h"
#include "lib/base/wording.h"
#include "lib/decode/byte_shares.h"
#include "lib/pack/extents.h"
#include "lib/pack/minimize.h"

namespace packer {
namespace {

// From what nobody can see of the smallest mesh, to where all geometry and all motion have shrunk to a point.
ErrorRange error_range(const Production& production) {
    constexpr double negligible = 1e-5, usual = 1e-3, coarsest = 4;
    constexpr double least_share = 1e-3;  // of its scene: a smaller mesh counts as this large
    double smallest = INFINITY, largest = 0, farthest = 0, heaviest = 1, lightest = 1;
    for (const Asset& asset : production.assets) {
        if (!follows_budget(asset)) continue;
        const double unit = asset.scene.unit.value_or(1), size = clip_scene_size(asset.scene);
        const Extents extents = extents_of(asset.scene);
        smallest = std::min(smallest, size * unit);
        largest = std::max(largest, size * unit);
        for (const double side : extents.mesh_sizes) {
            if (side > 0) smallest = std::min(smallest, std::max(side, least_share * size) * unit);
        }
        for (const auto* distances : {&extents.mesh_distances, &extents.node_distances}) {
            for (const double distance : *distances) farthest = std::max(farthest, distance * unit);
        }
        for (const auto* weights : {&asset.mesh_weights, &asset.clip_weights}) {
            for (const double weight : *weights)
                heaviest = std::max(heaviest, weight), lightest = std::min(lightest, weight);
        }
    }
    if (largest == 0) return {1, 1, 1};
    return {negligible * smallest * lightest, usual * largest * heaviest,
            coarsest * std::max(largest, farthest) * heaviest};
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
    throw Error(fmt::format(
        "nothing fits in {}: the least size is {}, filled by {}. --remesh, --drop, --simplify, --prune, --clip or "
        "the options for images make room",
        counted(*options.budget, "byte"), counted(size, "byte"), fmt::join(fillers, ", ")));
}

}  // namespace

BudgetFitter::BudgetFitter(const Production& production, ProductionEncoder& encoder, const PackOptions& options)
    : production_(production), encoder_(encoder), options_(options), range_(error_range(production)) {}

size_t BudgetFitter::image_bytes() const {
    size_t bytes = 0;
    for (const Image& image : production_.shared.images) bytes += image.stored_size();
    return bytes;
}

size_t BudgetFitter::counted_size(ByteView file) const {
    return options_.minimize_total ? total_size(file).sum() : file.size();
}

size_t BudgetFitter::quick_size(double error, Encoding encoding) {
    encoding.effort = 0;
    return counted_size(encoder_.draft(error, encoding));
}

// The search sees only the bytes that the error can change, so that its closeness is a share of those.
std::optional<double> BudgetFitter::search(const std::function<size_t(double)>& size_at, size_t fixed_bytes,
                                           double first_guess, double closeness, int most_tries) const {
    constexpr size_t fewest_free_bytes = 200;  // a share of fewer would be lost in the noise of sizes
    const size_t budget = *options_.budget;
    const size_t unseen = std::min(fixed_bytes, budget - std::min(budget, fewest_free_bytes));
    const auto free_bytes_at = [&](double error) { return std::max(size_at(error), unseen + 1) - unseen; };
    return search_budget(free_bytes_at, budget - unseen, {range_.negligible, first_guess, range_.coarsest}, closeness,
                         most_tries)
        .error;
}

// The usual error of images goes with the usual one of geometry, and doubles where that grows fourfold. Images take
// long, so quick ones find about the error first.
ShrunkImages BudgetFitter::fit_images(ProductionImages& images, const Encoding& encoding) {
    constexpr double finest = 0.25, usual = ImageOptions::default_error, coarsest = 255, closeness = 0.05;
    constexpr int most_tries = 6;
    std::map<double, ShrunkImages> tried;
    const auto search_levels = [&](int effort, double first_guess) {
        const auto size_at = [&](double levels) {
            images.put(tried[levels] = images.code(levels, effort));
            const double error = range_.first_guess * std::pow(levels / usual, 2);
            return quick_size(std::clamp(error, range_.negligible, range_.coarsest), encoding);
        };
        return search_budget(size_at, *options_.budget, {finest, first_guess, coarsest}, closeness, most_tries).error;
    };
    double levels = search_levels(0, usual).value_or(coarsest);
    if (encoding.effort > 0) levels = search_levels(encoding.effort, levels).value_or(coarsest);
    return tried.at(levels);
}

double BudgetFitter::rough_error(Encoding encoding) {
    constexpr double closeness = 0.1;
    constexpr int most_tries = 5;
    const auto size_at = [&](double error) { return quick_size(error, encoding); };
    const size_t fixed_bytes = options_.minimize_total ? 0 : image_bytes();
    return search(size_at, fixed_bytes, range_.first_guess, closeness, most_tries).value_or(range_.coarsest);
}

Encoded BudgetFitter::fit(const Encoding& encoding, double first_guess) {
    // Small files are quick to make, and their sizes are the noisiest.
    constexpr double closeness = 0.02;
    const int most_tries = *options_.budget < image_bytes() + 16384 ? 40 : 12;
    std::map<double, Encoded> tried;
    const auto size_at = [&](double error) {
        if (!tried.contains(error)) {
            Encoded encoded = encoder_.encode(error, encoding);
            tried[error] = {std::move(encoded.bytes), std::move(encoded.assets), std::move(encoded.not_stored)};
        }
        return counted_size(tried[error].bytes);
    };
    const size_t fixed_bytes = quick_size(range_.coarsest, encoding);
    if (const auto error = search(size_at, fixed_bytes, first_guess, closeness, most_tries)) return tried[*error];

    // The least size is the least at these errors, whatever the budget, so a budget of that size is then met.
    const std::array last_resorts = {range_.coarsest / 64, range_.coarsest / 16, range_.coarsest / 4, range_.coarsest};
    for (const double error : last_resorts) {
        if (size_at(error) <= *options_.budget) return tried[error];
    }
    explain_overflow(tried[std::ranges::min(last_resorts, {}, size_at)].bytes, options_);
}

}  // namespace packer

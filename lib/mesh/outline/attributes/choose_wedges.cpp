#include "lib/mesh/outline/attributes/choose_wedges.h"

#include <algorithm>
#include <functional>

namespace packer {
namespace {

constexpr size_t farthest_lender = 6;     // layers back; a morph target finds those of the one before
constexpr uint32_t needless_share = 100;  // one needless wedge in so many costs less than seams do

}  // namespace

WedgeChooser::WedgeChooser(const pk::attributes::Corners& corners, std::span<const uint32_t> corner_sources)
    : corners_(corners),
      sources_(corner_sources),
      seamless_(wedges_between(nullptr, false)),
      seams_so_far_(corners.corner_count) {}

WedgeChoice WedgeChooser::choose(const Tied& tied, bool by_island) {
    WedgeChoice choice = cheapest(tied, by_island);
    std::ranges::transform(choice.seams, seams_so_far_, seams_so_far_.begin(), std::bit_or());
    chosen_.push_back(choice.wedges);
    return choice;
}

uint32_t WedgeChooser::vertex_source() {
    if (std::ranges::all_of(chosen_, [&](const Wedges& wedges) { return is_seamless(wedges); }))
        return pk::attributes::no_seams;
    const uint32_t end = wedges_between(seams_so_far_.data(), false).end;
    for (uint32_t back = 1; back <= chosen_.size(); back++) {
        const Wedges& wedges = chosen_[chosen_.size() - back];
        if (wedges.end == end && !is_seamless(wedges)) return pk::attributes::all_seams + back;
    }
    return pk::attributes::all_seams;
}

WedgeChoice WedgeChooser::cheapest(const Tied& tied, bool by_island) {
    if (tied.front()->semantic == Semantic::weights) return {pk::attributes::layer_before, chosen_.back()};
    const auto mark = memory_.mark();
    WedgeChoice own = {pk::attributes::no_seams, seamless_};
    if (corners_.twins && !are_constant_on(tied, seamless_)) {
        own.source = pk::attributes::own_seams;
        own.seams = seams_of(tied);
        own.wedges = wedges_between(own.seams.data(), by_island);
    }
    const auto serves = [&](const Wedges& wedges) {
        if (own.seams.empty()) return is_seamless(wedges);
        return wedges.end <= own.wedges.end + own.wedges.end / needless_share && are_constant_on(tied, wedges);
    };
    for (uint32_t back = 1; back <= std::min(chosen_.size(), farthest_lender); back++) {
        const Wedges& lent = chosen_[chosen_.size() - back];
        if (!serves(lent)) continue;
        memory_.release(mark);
        return {pk::attributes::all_seams + back, lent};
    }
    if (!own.seams.empty() && std::ranges::equal(own.seams, seams_so_far_, std::less_equal())) {
        const Wedges of_all = wedges_between(seams_so_far_.data(), by_island);
        if (serves(of_all)) return {pk::attributes::all_seams, of_all};
    }
    return own;
}

pk::attributes::Wedges WedgeChooser::wedges_between(const uint8_t* seams, bool by_island) {
    Wedges wedges = {};
    find_wedges(memory_, corners_, seams, by_island, wedges);
    return wedges;
}

std::vector<uint8_t> WedgeChooser::seams_of(const Tied& tied) const {
    std::vector<uint8_t> seams(corners_.corner_count);
    for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
        const uint32_t twin = corners_[corner].twin;
        if (twin == pk::none) continue;
        seams[corner] =
            !are_equal_at(tied, corner, corners_[twin].next) || !are_equal_at(tied, twin, corners_[corner].next);
    }
    return seams;
}

bool WedgeChooser::are_equal_at(const Tied& tied, uint32_t corner, uint32_t other) const {
    if (sources_[corner] == sources_[other]) return true;
    return std::ranges::all_of(tied, [&](const QuantisedAttribute* attribute) {
        return std::ranges::equal(attribute->row(sources_[corner]), attribute->row(sources_[other]));
    });
}

bool WedgeChooser::are_constant_on(const Tied& tied, const Wedges& wedges) const {
    for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
        if (!are_equal_at(tied, corner, wedges.firsts[wedges.of_corners[corner]])) return false;
    }
    return true;
}

}  // namespace packer

#include "lib/mesh/fast/source_finder.h"

#include <algorithm>
#include <cmath>

namespace packer::fast {
namespace {

// All are in bits, and tuned on the corpus's props, textured models and characters.
constexpr float exact_face_bits = 0.5f, close_face_bits = 1.5f;
constexpr float missed_point_bits = 1.5f, missed_cell_bits = 1.5f, loose_point_bits = 2;
constexpr float bits_to_start = 3, bits_when_lost = 7, bits_to_replace = 13;  // to say that a source follows
constexpr float least_saving = 4;
constexpr float good_saving = 30;  // beyond which no other motion is tried for a face
constexpr float usual_turn_bits = 15;

constexpr float trusted_share = 0.7f;    // of a forecast saving; later sources would have had some of it
constexpr float kept_loss_share = 0.3f;  // where an earlier source does better, it may still be the one that spreads
constexpr uint32_t most_ranks = 15;

Vec3 vector_of(Ints way) {
    Point point;
    store(way, point.axis);
    return {point.axis[0], point.axis[1], point.axis[2]};
}

uint32_t sum_of_sizes(Ints way) {
    Point point;
    store(way, point.axis);
    return sum_of_sizes(point);
}

}  // namespace

struct SourceFinder::Search {
    uint32_t face, first;
    float naming_bits;
    Ways ways;
    float best_saving = least_saving;
    std::optional<FoundSource> best;

    // The likeness that did best with a motion that was only roughly fitted.
    float rough_saving = 0;
    Likeness rough = {};
    Mat3 rough_products{0};

    float bits_to_name(const Likeness& likeness) const {
        return naming_bits + 2 + float(octave(first - likeness.edge));
    }
};

SourceFinder::SourceFinder(const Script& script, std::span<const float> own_bits, bool is_long,
                           const CraftedEffort& effort)
    : surface_(script.surface), shapes_(script.surface), is_long_(is_long), effort_(effort) {
    forecasts_.reserve(own_bits.size());
    for (const Move& move : script.moves) {
        if (move.step == border) continue;
        const float bits = own_bits[forecasts_.size()];
        forecasts_.push_back(
            {.own_bits = bits, .bits = bits, .fresh = move.fresh, .can_be_copy = move.step < other_face});
    }
}

std::optional<FoundSource> SourceFinder::find(uint32_t face, const Motions& motions, bool is_lost,
                                              bool starts_component) {
    constexpr float cheap_face_bits = 2;
    if (is_lost && forecasts_[face].own_bits < cheap_face_bits) return std::nullopt;
    lost_source_ = is_lost ? forecasts_[face].source : pk::none;
    const uint32_t first = surface_.face_starts[face];
    Search search = {face, first,
                     starts_component ? bits_to_start
                     : is_lost        ? bits_when_lost
                                      : bits_to_replace,
                     shapes_.ways_of({first, false})};
    shapes_.find_alike(face, effort_.most_candidates, alike_);
    for (const Likeness& likeness : alike_) try_exact_motions(search, likeness, motions);
    try_fitted_motion(search);
    return search.best;
}

void SourceFinder::take(uint32_t face, const FoundSource& found) {
    constexpr size_t most_forecast_faces = 4096;  // or each flaw in a large pattern would walk over all the rest
    source_count_++;
    saving(face, found.edge, found.motion, {.most_faces = most_forecast_faces, .is_taken = true});
}

void SourceFinder::try_exact_motions(Search& search, const Likeness& likeness, const Motions& motions) {
    const Ways theirs = shapes_.ways_of(likeness);
    const auto fits = [&](const Motion& motion) {
        const auto takes = [&](size_t i) {
            return all_within(search.ways[i] - motion.apply(theirs[i], is_long_), CraftedFront::tolerance);
        };
        return motion.mirrors() == likeness.mirrors && takes(0) && takes(1);
    };
    float most = 0;
    for (uint32_t rank = 0; rank < std::min(motions.count, most_ranks) && most < good_saving; rank++) {
        const Motion& motion = motions.slots[motions.by_rank[rank]];
        if (fits(motion))
            most = std::max(most, offer(search, likeness, {likeness.edge, motion, rank + 1},
                                        1 + 1.2f * std::log2(float(rank + 1))));
    }
    for (const Turn& swap : axis_swaps(likeness.mirrors)) {
        if (most < good_saving && fits(swap.motion))
            most = std::max(most, offer(search, likeness, {likeness.edge, swap.motion, 0, swap.quaternion},
                                        bits_of(swap.quaternion)));
    }
    if (most >= good_saving) return;

    const double sign = likeness.mirrors ? -1 : 1;
    const Quat rotation = rotation_between(sign * vector_of(theirs[0]), sign * vector_of(theirs[1]),
                                           vector_of(search.ways[0]), vector_of(search.ways[1]));
    Mat3 products(0);
    const Motion motion = round_turn(rotation, likeness.mirrors, Quaternion::precision_count - 1).motion;
    const float rough =
        saving(search.face, likeness.edge, motion, {effort_.most_followed, &products}) - search.bits_to_name(likeness);
    if (rough <= search.rough_saving) return;
    search.rough_saving = rough;
    search.rough = likeness;
    search.rough_products = products;
}

void SourceFinder::try_fitted_motion(Search& search) {
    if (search.rough_saving - usual_turn_bits <= search.best_saving) return;
    const Likeness& likeness = search.rough;
    Mat3 products(0);
    const Motion motion =
        round_turn(best_rotation(search.rough_products), likeness.mirrors, Quaternion::precision_count - 1).motion;
    saving(search.face, likeness.edge, motion, {effort_.most_followed, &products});
    const Quat rotation = best_rotation(search.rough_products + products);
    for (uint32_t precision = 1; precision < Quaternion::precision_count; precision++) {
        const Turn turn = round_turn(rotation, likeness.mirrors, precision);
        offer(search, likeness, {likeness.edge, turn.motion, 0, turn.quaternion}, bits_of(turn.quaternion));
    }
}

// Returns its saving, before what it costs.
float SourceFinder::offer(Search& search, const Likeness& likeness, const FoundSource& source, float motion_bits) {
    const float saved = saving(search.face, source.edge, source.motion, {effort_.most_followed});
    const float net = trusted_share * saved - search.bits_to_name(likeness) - motion_bits;
    if (net > search.best_saving) {
        search.best_saving = net;
        search.best = source;
    }
    return saved;
}

std::optional<float> SourceFinder::bits_as_copy(uint32_t face, const Likeness& likeness, const Motion& motion,
                                                Mat3* products) const {
    const uint32_t first = surface_.face_starts[face], place = shapes_.place_of(first),
                   other = shapes_.place_of(likeness.edge);
    if (other == Trail::in_polygon || place != (other < Trail::first_quad_place ? 0 : Trail::first_quad_place))
        return std::nullopt;
    const Forecast& forecast = forecasts_[face];
    const Ways ours = shapes_.ways_of({first, false}), theirs = shapes_.ways_of(likeness);
    const uint32_t count = place ? 3 : 2;
    float missed_bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Ints miss = ours[i] - motion.apply(theirs[i], is_long_);
        if (all_within(miss, 0)) continue;
        constexpr uint32_t cells_per_loose_cell = 32;
        const uint32_t slack = products ? sum_of_sizes(ours[i]) / cells_per_loose_cell : 0;
        if (!all_within(miss, CraftedFront::tolerance + int32_t(slack))) return std::nullopt;
        if (forecast.fresh >> (i + 1) & 1)
            missed_bits +=
                products ? loose_point_bits : missed_point_bits + missed_cell_bits * float(sum_of_sizes(miss));
    }
    for (uint32_t i = 0; i < count && products; i++)
        *products += glm::outerProduct(vector_of(ours[i]), (likeness.mirrors ? -1.0 : 1.0) * vector_of(theirs[i]));
    return !forecast.can_be_copy ? forecast.own_bits
                                 : exact_face_bits + (missed_bits > 0 ? close_face_bits + missed_bits : 0);
}

float SourceFinder::saving(uint32_t face, uint32_t edge, const Motion& motion, const Walk& walk) {
    float total = 0;
    visit_++;
    queue_.assign(1, {face, edge});
    for (size_t next = 0, count = 0; next < queue_.size() && count < walk.most_faces; next++) {
        const auto [own, source] = queue_[next];
        Forecast& forecast = forecasts_[own];
        if (forecast.visit == visit_) continue;
        const Likeness likeness = {source, motion.mirrors()};
        const std::optional<float> bits = bits_as_copy(own, likeness, motion, walk.products);
        if (!bits) continue;
        const float saved = (forecast.source == lost_source_ ? forecast.own_bits : forecast.bits) - *bits;
        total += saved > 0 ? saved : kept_loss_share * saved;
        forecast.visit = visit_;
        count++;
        if (walk.is_taken) {
            forecast.bits = *bits;
            forecast.source = source_count_;
        }
        spread(own, likeness);
    }
    return total;
}

// Queues the later faces that could inherit from this one: across their gate, or the edge ahead of it.
void SourceFinder::spread(uint32_t face, const Likeness& likeness) {
    const int8_t* const edges = shapes_.corners_of(likeness) + likeness.mirrors;
    const uint32_t first = surface_.face_starts[face], end = surface_.face_starts[face + 1];
    for (uint32_t corner = first + 1; corner < end; corner++) {
        const uint32_t twin = surface_.twins[corner],
                       image = surface_.twins[likeness.edge + uint32_t(edges[corner - first])];
        if (twin == pk::none || twin < corner || image == pk::none) continue;
        const uint32_t later = shapes_.face_of(twin);
        if (image >= surface_.face_starts[later] || shapes_.place_of(image) == Trail::in_polygon) continue;
        if (twin == surface_.face_starts[later]) {
            queue_.emplace_back(later, image);
        } else if (twin + 1 == surface_.face_starts[later + 1]) {
            queue_.emplace_back(later,
                                image + uint32_t(shapes_.corners_of({image, likeness.mirrors})[1 + likeness.mirrors]));
        }
    }
}

}  // namespace packer::fast

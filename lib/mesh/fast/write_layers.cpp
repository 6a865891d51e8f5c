#include "lib/mesh/fast/write_layers.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include "/tmp/f/knob.h"

#include "formats/codec/fast/seams.h"
#include "formats/codec/fast/value_rows.h"

namespace packer::fast {
namespace {

using pk::wrapping_difference;
using pk::attributes::Corners, pk::attributes::Layer;

// The cheapest way to say a row's steps, given the other changes.
uint32_t choose_steps(const Recording& out, const UsualDirections& model, const DirectionRow& row, const DirectionRow& usual, uint32_t change) {
    if (row.across == usual.across && row.along == usual.along) return 0;
    if (row.across == 0 && row.along == 0) return no_steps;
    if (usual.across == 0 && usual.along == 0) return own_steps;
    const auto bits = [&](uint32_t steps, int32_t across, int32_t along) {
        return out.symbol_bits(model.change_context(), change + steps) + out.signed_bits(model.across_context(steps), across, fine_bins) +
               out.signed_bits(model.along_context(steps, across), along, fine_bins);
    };
    return bits(nearby_steps, row.across - usual.across, row.along - usual.along) < bits(own_steps, row.across, row.along) ? nearby_steps : own_steps;
}

void write_direction_rows(Recording& out, const Corners& corners, const Layer& layer) {
    UsualDirections model(corners, layer);
    for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) {
        const int32_t* const values = layer.row(wedge);
        const DirectionRow row = {values[0], values[1], values[2], layer.width() > 3 ? values[3] : 0}, usual = model.start_wedge(wedge);
        uint32_t change = (row.axis != usual.axis) * other_axis + (row.handedness != usual.handedness) * other_hand;
        const uint32_t steps = choose_steps(out, model, row, usual, change);
        change += steps;
        if (!out.bit(model.usual_context(), change == 0)) out.symbol(model.change_context(), change);
        if (change & other_axis) out.number(model.axis_context(usual), uint32_t(row.axis));
        if (steps >= own_steps) {
            const int32_t across = row.across - (steps == own_steps ? 0 : usual.across);
            const int32_t along = row.along - (steps == own_steps ? 0 : usual.along);
            out.signed_number(model.across_context(steps), across, fine_bins);
            out.signed_number(model.along_context(steps, across), along, fine_bins);
            if (steps == own_steps) model.note_steps(across, along);
        }
        model.end_wedge(wedge, row, change == 0);
    }
}

class ValueWriter {
public:
    ValueWriter(Recording& out, const Corners& corners, const Layer& layer)
        : out_(out), recents_(recent_count), predictor_(corners, layer, recents_.data()), ages_(layer.width()) {}

    void write(uint32_t wedge) {
        predictor_.start_wedge(wedge);
        std::ranges::fill(ages_, std::nullopt);
        const uint32_t symbol = choose_way();
        out_.symbol(predictor_.way_context(), symbol);
        predictor_.choose(Way(symbol / 2));
        const auto write_one = [&](int32_t column, uint32_t context, int32_t residual) { write_value(column, context, residual); };
        predictor_.end_wedge(symbol, symbol & 1 ? for_each_residual(write_one) : 0);
    }

private:
    // Of a column's value among the recent ones, and of its step; 0 if it is not there, else 1 more.
    struct Ages {
        int32_t value, step;
    };

    struct ValueCode {
        std::optional<Named> named;
        float bits;
    };

    // Calls `use(column, context, residual)` for each column that is stored. Returns the sum of their sizes.
    template <class Use>
    uint32_t for_each_residual(Use use) {
        uint32_t miss = 0;
        for (int32_t column = 0, residual = 0; column < predictor_.width(); column++) {
            if (predictor_.implies(column)) continue;
            const uint32_t context = predictor_.residual_context(column, residual);
            residual = wrapping_difference(predictor_.row()[column], predictor_.predict(column, residual));
            use(column, context, residual);
            miss += magnitude(residual);
        }
        return miss;
    }

    // The symbol of the cheapest way.
    uint32_t choose_way() {
        const float geometry_toll = KNOB(GT, 0.2f);  // in bits, for the decoder's time
        const uint32_t context = predictor_.way_context();
        uint32_t best = 0;
        float least = INFINITY;
        for (uint32_t way = 0; way < uint32_t(Way::count); way++) {
            if (!predictor_.offers(Way(way))) continue;
            const float toll = Way(way) == Way::unfolded || Way(way) == Way::projected ? geometry_toll : 0;
            const float exact_bits = toll + out_.symbol_bits(context, 2 * way);
            float bits = toll + out_.symbol_bits(context, 2 * way + 1);
            if (std::min(exact_bits, bits) >= least) continue;
            predictor_.choose(Way(way));
            bool misses = false;
            for_each_residual([&](int32_t column, uint32_t own, int32_t residual) {
                misses |= residual != 0;
                if (bits < least) bits += cheapest_code(column, own, residual).bits;
            });
            if (!misses) bits = exact_bits;
            if (bits >= least) continue;
            least = bits;
            best = 2 * way + misses;
        }
        return best;
    }

    const Ages& ages_of(int32_t column) {
        std::optional<Ages>& ages = ages_[column];
        if (ages) return *ages;
        const Recent& recent = predictor_.recent(column);
        const auto age_in = [&](const int32_t* ring, int32_t wanted) {
            for (uint32_t age = 0; age < std::min(recent.count, Recent::capacity); age++) {
                if (ring[recent.place_of(age)] == wanted) return int32_t(age + 1);
            }
            return 0;
        };
        const int32_t value = predictor_.row()[column], step = wrapping_difference(value, predictor_.near_value(column));
        return ages.emplace(Ages{age_in(recent.values, value), pk::fast::with_sign(age_in(recent.steps, int32_t(magnitude(step))), step >> 31)});
    }

    ValueCode cheapest_code(int32_t column, uint32_t context, int32_t residual) {
        if (predictor_.is_skin()) return {std::nullopt, out_.signed_bits(context, residual)};
        ValueCode best = {std::nullopt, out_.signed_bits(context, residual, short_bins)};
        if (residual == 0) return best;
        const auto offer = [&](Named named, float more_bits) {
            const float bits = out_.symbol_bits(context, named) + more_bits;
            if (bits < best.bits) best = {named, bits};
        };
        const int32_t value = predictor_.row()[column];
        if (value == predictor_.near_value(column)) offer(as_near, 0);
        if (value == predictor_.matched_value(column)) offer(as_matched, 0);
        if (magnitude(residual) < 2) return best;
        const Ages& ages = ages_of(column);
        if (ages.value) offer(recent_value, out_.signed_bits(predictor_.age_context(recent_value, column), ages.value - 1) - float(ages.value > 1));
        if (ages.step) offer(recent_step, out_.signed_bits(predictor_.age_context(recent_step, column), ages.step));
        return best;
    }

    void write_value(int32_t column, uint32_t context, int32_t residual) {
        if (predictor_.is_skin()) return out_.signed_number(context, residual);
        if (column >= int32_t(recent_count)) ages_[column].reset();  // an earlier column may have added to its ring
        const std::optional<Named> named = cheapest_code(column, context, residual).named;
        if (named) {
            out_.symbol(context, *named);
        } else {
            out_.signed_number(context, residual, short_bins);
        }
        if (named == recent_value) out_.number(predictor_.age_context(*named, column), uint32_t(ages_of(column).value - 1));
        if (named == recent_step) out_.signed_number(predictor_.age_context(*named, column), ages_of(column).step);
        if (named ? predictor_.is_memorable(*named) : magnitude(residual) > 1)
            predictor_.recent(column).add(predictor_.row()[column], predictor_.near_value(column));
    }

    Recording& out_;
    std::vector<Recent> recents_;
    ValuePredictor<> predictor_;
    std::vector<std::optional<Ages>> ages_;  // for each column of the wedge, once they are needed
};

void write_value_rows(Recording& out, const Corners& corners, const Layer& layer) {
    ValueWriter writer(out, corners, layer);
    for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) writer.write(wedge);
}

}  // namespace

void LayerWriter::seams(const Corners& corners, const Layer& layer, const uint8_t* earlier) {
    std::vector<uint8_t> so_far(corners.corner_count), counts(corners.vertex_count);
    Layer decoded = layer;
    decoded.seams = so_far.data();
    SeamFinder finder(corners, decoded, earlier, counts.data());
    for (uint32_t face = 0; face < corners.face_count; face++) {
        finder.start_face(face);
        bool is_usual = true;
        for (uint32_t corner = finder.first; corner < finder.end; corner++)
            is_usual &= !finder.owns(corner) || finder.usual(corner) == (layer.seams[corner] != 0);
        finder.note_face(out.bit(finder.face_context(), is_usual));
        for (uint32_t corner = finder.first; corner < finder.end; corner++) {
            if (!finder.owns(corner)) continue;
            if (!is_usual) out.bit(finder.edge_context(corner), layer.seams[corner]);
            if (layer.seams[corner]) finder.mark(corner);
        }
    }
}

void LayerWriter::rows(const Corners& corners, const Layer& layer) {
    (layer.is_direction() ? write_direction_rows : write_value_rows)(out, corners, layer);
}

}  // namespace packer::fast

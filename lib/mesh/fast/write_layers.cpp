#include "lib/mesh/fast/write_layers.h"

#include "formats/codec/fast/direction_rows.h"
#include "formats/codec/fast/seams.h"
#include "lib/mesh/fast/write_values.h"

namespace packer::fast {
namespace {

using pk::attributes::Corners, pk::attributes::Layer;

// The cheapest way to say a row's steps, given the other changes.
uint32_t choose_steps(const Recording& out, const UsualDirections& model, const DirectionRow& row,
                      const DirectionRow& usual, uint32_t change) {
    if (row.across == usual.across && row.along == usual.along) return 0;
    if (row.across == 0 && row.along == 0) return no_steps;
    if (usual.across == 0 && usual.along == 0) return own_steps;
    const auto bits = [&](uint32_t steps, int32_t across, int32_t along) {
        return out.symbol_bits(model.change_context(), change + steps) +
               out.signed_bits(model.across_context(steps), across, fine_bins) +
               out.signed_bits(model.along_context(steps, across), along, fine_bins);
    };
    return bits(nearby_steps, row.across - usual.across, row.along - usual.along) <
                   bits(own_steps, row.across, row.along)
               ? nearby_steps
               : own_steps;
}

void write_direction_rows(Recording& out, const Corners& corners, const Layer& layer) {
    UsualDirections model(corners, layer);
    for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) {
        const int32_t* const values = layer.row(wedge);
        const DirectionRow row = {values[0], values[1], values[2], layer.width() > 3 ? values[3] : 0},
                           usual = model.start_wedge(wedge);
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

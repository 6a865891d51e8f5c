// A clip as it is kept for sampling. Each batch has a row of bits for each key, in which each curve takes as many bits
// as its range needs. So a pose reads two adjacent rows of each batch, and a constant takes no bits at all.
#pragma once

#include "formats/codec/clip/clip.h"
#include "formats/codec/clip/synthesis.h"

namespace pk::clips {

// A curve's value is (low + its bits in the row) * unit.
struct PackedCurve {
    static constexpr uint32_t width_bits = 5, width_mask = (1 << width_bits) - 1;
    static constexpr uint32_t widest = 25;  // so that it lies within four bytes

    uint16_t low_halves[2];
    uint16_t format;  // the unit's StepCode, then the width

    int32_t low() const { return int32_t(low_halves[0] | uint32_t(low_halves[1]) << 16); }
    uint32_t width() const { return format & width_mask; }
    float unit() const { return step_of(format >> width_bits); }
};

struct PackedBatch {
    static constexpr uint32_t overhang = 4;  // after the rows: a reader takes four bytes wherever a curve starts

    const float* times;  // null for every tick of the grid
    const uint32_t* nodes;
    const PackedCurve* curves;
    const uint8_t* rows;
    uint32_t row_size;
    uint32_t key_count;
    uint32_t track_count;
    uint8_t property;
    uint8_t interpolation;
};

struct LoadedClip {
    pk_clip clip;
    Grid grid;
    uint32_t batch_count;
    const PackedBatch* batches;
    const pk_scene* scene;

    static const LoadedClip& of(const pk_clip* clip) { return *reinterpret_cast<const LoadedClip*>(clip); }

    float key_time(const PackedBatch& batch, uint32_t key) const {
        return built<ClipStage::key_times> && batch.times ? batch.times[key] : grid.time(key);
    }

    // Of a batch that has tracks.
    uint32_t curves_per_track(const PackedBatch& batch) const {
        if (built<ClipStage::visibility> && batch.property == PK_VISIBILITY) return 1;
        return batch.property == PK_MORPH_WEIGHTS ? scene->nodes[batch.nodes[0]].weight_count : 3;
    }
};

template <class Coder>
PackedCurve pack_range(Coder& coder, const Curve& curve, uint32_t dropped_bits) {
    int32_t low = loaded_value(curve, 0, dropped_bits), high = low;
    if (curve.shape) {
        for (uint32_t frame = 1; frame < curve.frame_count; frame++) {
            const int32_t value = loaded_value(curve, frame, dropped_bits);
            if (value < low) low = value;
            if (value > high) high = value;
        }
    }
    uint32_t width = 0;
    for (uint32_t range = uint32_t(high) - uint32_t(low); range; range >>= 1) width++;
    coder.require(width <= PackedCurve::widest);
    const StepCode unit = curve.step - (step_bits - dropped_bits) * codes_per_octave;
    return {{uint16_t(low), uint16_t(low >> 16)}, uint16_t(unit << PackedCurve::width_bits | width)};
}

template <class Coder>
void pack_batch(Coder& coder, const Batch& batch, uint32_t dropped_bits, PackedBatch& packed) {
    const uint32_t curve_count = batch.track_count * batch.width, key_count = batch.timeline.key_count;
    PackedCurve* curves = coder.template keep<PackedCurve>(curve_count);
    uint32_t row_bits = 0;
    for (uint32_t i = 0; i < curve_count && !coder.failed(); i++) {
        curves[i] = pack_range(coder, batch.curves[i], dropped_bits);
        row_bits += curves[i].width();
    }
    const uint32_t row_size = (row_bits + 7) / 8;
    coder.require(curve_count < 1 << 26 && row_size < 0x7fffffff / key_count);
    uint8_t* rows = coder.template keep<uint8_t>(row_size * key_count + PackedBatch::overhang);
    if (coder.failed()) return;

    for (uint32_t i = 0, bit = 0; i < curve_count; bit += curves[i++].width()) {
        if (curves[i].width() == 0) continue;
        for (uint32_t key = 0; key < key_count; key++) {
            uint8_t* byte = rows + key * row_size + bit / 8;
            const int32_t value =
                wrapping_difference(loaded_value(batch.curves[i], key, dropped_bits), curves[i].low());
            for (uint32_t bits = uint32_t(value) << bit % 8; bits; bits >>= 8) *byte++ |= uint8_t(bits);
        }
    }
    packed = {batch.timeline.times,
              batch.nodes,
              curves,
              rows,
              row_size,
              key_count,
              batch.track_count,
              uint8_t(batch.property),
              uint8_t(batch.timeline.interpolation)};
}

// The loaded form of a decoded clip, in kept memory. The encoder calls this too, to play its own results.
template <class Coder>
const pk_clip* pack_clip(Coder& coder, const Clip& clip) {
    LoadedClip* loaded = coder.template keep<LoadedClip>(1);
    PackedBatch* batches = coder.template keep<PackedBatch>(clip.batch_count);
    if (coder.failed()) return nullptr;
    *loaded = {{clip.grid.start, clip.grid.end, 0}, clip.grid, clip.batch_count, batches, coder.scene};
    for (uint32_t index = 0; index < clip.batch_count && !coder.failed(); index++) {
        pack_batch(coder, clip.batches[index], clip.dropped_bits, batches[index]);
        loaded->clip.track_count += batches[index].track_count;
    }
    return &loaded->clip;
}

}  // namespace pk::clips

#include "formats/extras/cache/player.h"
#include "formats/runtime/lanes.h"

namespace pk::cache {
namespace {

void decode_next(FrameDecoder& frames) {
    const Settings& settings = frames.settings;
    const bool is_key = frames.next_frame % settings.segment_frames == 0;
    if (is_key) {
        const ByteSpan segment = frames.segments[frames.next_frame / settings.segment_frames];
        frames.reader = {frames.tables, segment.next, segment.end};
    }
    for (uint32_t mode = 0; mode < settings.mode_count; mode++)
        code_curve(frames.reader, settings, frames.modes[mode], is_key, frames.curves[mode], 0);
    if (settings.has_fields) code_frame_field(frames.reader, settings, frames.field, frames.miss_vectors, is_key);
    frames.next_frame++;
}

void write_offsets(const FrameDecoder& frames, float* offsets) {
    const Settings& settings = frames.settings;
    const float unit = settings.unit;  // 0 without fields
    const Past* const pasts = frames.field.pasts;
    for (size_t point = 0, count = settings.point_count; point < count; point++) {
        const Triple value = pasts[point].value;
        PK_UNROLLED for (size_t axis = 0; axis < 4; axis++) offsets[3 * point + axis] = unit * float(value.axis[axis]);
    }
    for (uint32_t mode = 0; mode < settings.mode_count; mode++)
        frames.mode_weights[mode] = frames.modes[mode].scale * float(frames.curves[mode].value);
    if (settings.mode_count) frames.mode_fields.add_to(offsets, frames.mode_weights, settings.point_count);
}

}  // namespace

void ModeFields::keep(uint32_t mode, const Field& field) const {
    for (size_t i = 0; i < 3 * size_t(field.point_count); i++) {
        const int32_t value = field.pasts[i / 3].value.axis[i % 3];
        values[(i / block * count + mode) * block + i % block] = float(value);
    }
}

void ModeFields::add_to(float* offsets, const float* weights, uint32_t point_count) const {
    using namespace clips;
    constexpr size_t width = block / lane_count;
    const float* next = values;
    for (float* const end = offsets + padded(point_count); offsets != end; offsets += block) {
        Lanes sums[width];
        PK_FULLY_UNROLLED for (size_t i = 0; i < width; i++) sums[i] = load_lanes(offsets + i * lane_count);
        for (uint32_t mode = 0; mode < count; mode++, next += block) {
            const Lanes weight = weights[mode];
            PK_FULLY_UNROLLED for (size_t i = 0; i < width; i++) sums[i] =
                sums[i] + weight * load_lanes(next + i * lane_count);
        }
        PK_FULLY_UNROLLED for (size_t i = 0; i < width; i++) store_lanes(sums[i], offsets + i * lane_count);
    }
}

const float* FrameDecoder::offsets_of(uint32_t frame) {
    if (held[frame % 2] == frame) return offsets[frame % 2];
    const uint32_t key = frame - frame % settings.segment_frames;
    if (next_frame > frame || next_frame < key) next_frame = key;
    while (next_frame <= frame) decode_next(*this);
    write_offsets(*this, offsets[frame % 2]);
    held[frame % 2] = frame;
    return offsets[frame % 2];
}

}  // namespace pk::cache

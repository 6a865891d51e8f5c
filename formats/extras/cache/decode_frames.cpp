#include "formats/extras/cache/player.h"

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
    if (settings.has_fields) code_frame_field(frames.reader, settings, frames.field, is_key);
    frames.next_frame++;
}

void write_offsets(const FrameDecoder& frames, float* offsets) {
    const Settings& settings = frames.settings;
    const float unit = settings.unit;  // 0 without fields
    for (size_t point = 0; point < settings.point_count; point++) {
        const Triple value = frames.field.pasts[point].value;
        PK_UNROLLED for (size_t axis = 0; axis < 3; axis++) offsets[3 * point + axis] = unit * float(value.axis[axis]);
    }
    for (uint32_t mode = 0; mode < settings.mode_count; mode++)
        frames.mode_weights[mode] = frames.modes[mode].scale * float(frames.curves[mode].value);
    add_modes(frames.mode_fields, frames.mode_weights, settings.point_count, offsets);
}

}  // namespace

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

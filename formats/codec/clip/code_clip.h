// The bitstream of a clip. Each function reads `given`, which a reader points at the result that it is filling in.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/clip/code_curve.h"

namespace pk::clips {

inline uint32_t bits_of(float value) { return PK_BIT_CAST(uint32_t, value); }
inline float float_of(uint32_t bits) { return PK_BIT_CAST(float, bits); }
inline bool is_time(float time) { return time > -1e30f && time < 1e30f; }

template <class Coder>
void code_grid(Coder& coder, const Grid& given, Grid& grid) {
    grid.start = float_of(code_setting(coder, Setting::start, bits_of(given.start)));
    grid.rate = float_of(code_setting(coder, Setting::rate, bits_of(given.rate)));
    grid.ticks = code_setting(coder, Setting::ticks, given.ticks);
    if (!coder.require(grid.ticks <= most_ticks && grid.rate > 0)) return;
    const uint32_t guess = bits_of(grid.start + float(int32_t(grid.ticks)) / grid.rate);
    grid.end = float_of(guess ^ code_setting(coder, Setting::end, bits_of(given.end) ^ guess));
    coder.require(is_time(grid.start) && is_time(grid.end) && grid.start <= grid.end &&
                  (grid.ticks == 0 || grid.time(grid.ticks - 1) <= grid.end));
}

// Each mark is predicted to be as far on as the one before was.
template <class Coder>
void code_key_times(Coder& coder, const Timeline& given, Timeline& timeline, const Grid& grid) {
    timeline.interpolation = code_setting(coder, Setting::interpolation, given.interpolation) ? PK_LINEAR : PK_STEP;
    timeline.key_count = code_setting(coder, Setting::key_count, given.key_count);
    if (!coder.require(timeline.key_count - 1 <= most_ticks)) return;
    float* times = coder.template keep<float>(timeline.key_count);
    timeline.times = times;
    uint32_t mark = 0, gap = 0;
    for (uint32_t key = 0; key < timeline.key_count && !coder.failed(); key++) {
        const uint32_t change = Coder::reads ? 0 : given.marks[key] - mark - gap;
        gap += uint32_t(unzigzag(code_setting(coder, Setting::mark, zigzag(int32_t(change)), log_of(gap) / 16)));
        mark += gap;
        times[key] = timeline.timing == Timing::some_ticks ? grid.time(mark) : float_of(mark);
        coder.require(is_time(times[key]) && (key == 0 || times[key] >= times[key - 1]));
    }
}

// `timeline` starts as that of the batch before. Returns whether it is a new one.
template <class Coder>
bool code_timeline(Coder& coder, const Timeline& given, Timeline& timeline, const Grid& grid) {
    if (!coder.template uses<ClipStage::key_times>()) return false;
    const uint32_t timing = code_setting(coder, Setting::timing, uint32_t(given.timing));
    if (!coder.require(timing < uint32_t(Timing::count)) || Timing(timing) == Timing::as_before) return false;
    timeline = {Timing(timing), PK_LINEAR, grid.ticks + 1, nullptr, nullptr};
    if (timeline.timing != Timing::every_tick) code_key_times(coder, given, timeline, grid);
    return true;
}

template <class Coder>
bool may_animate(Coder& coder, uint32_t property) {
    if (coder.template uses<ClipStage::visibility>() && property == PK_VISIBILITY) return true;
    return property <= (coder.template uses<ClipStage::morph_weights>() ? PK_MORPH_WEIGHTS : PK_SCALE);
}

// How many curves a track has. A reader checks its node against the scene.
template <class Coder>
uint32_t track_width(Coder& coder, const Batch& given, pk_property property, uint32_t node) {
    if constexpr (Coder::reads) {
        if (!coder.require(node < coder.scene->node_count)) return 0;
        if (built<ClipStage::visibility> && property == PK_VISIBILITY) return 1;
        const bool weights = built<ClipStage::morph_weights> && property == PK_MORPH_WEIGHTS;
        return weights ? coder.scene->nodes[node].weight_count : 3;
    } else {
        return given.width;
    }
}

template <class Coder>
void code_tracks(Coder& coder, const Batch& given, Batch& batch, CurveCoder<Coder>& curves, uint32_t curve_count) {
    constexpr Topic topics[] = {Topic::translation, Topic::rotation, Topic::scale, Topic::morph_weights,
                                Topic::visibility};
    batch.track_count = code_setting(coder, Setting::track_count, given.track_count, batch.property);
    uint32_t* nodes = coder.template keep<uint32_t>(batch.track_count);
    batch.nodes = nodes;
    batch.curves = curves.next_curve();
    for (uint32_t track = 0, next_node = 0; track < batch.track_count && !coder.failed(); track++) {
        const uint32_t gap =
            code_setting(coder, Setting::node, given.nodes[track] - next_node, next_node * 4 + batch.property);
        const uint32_t node = nodes[track] = next_node + gap;
        const uint32_t width = track_width(coder, given, batch.property, node);
        if (!coder.require(node >= next_node && width - 1 < curve_count - curves.count() &&
                           (!track || width == batch.width))) {
            return;
        }
        batch.width = width;
        next_node = node + 1;
        coder.account(Topic::joint, node);
        coder.account(topics[batch.property]);
        for (uint32_t component = 0; component < width && !coder.failed(); component++) {
            curves.code(curve_id(batch.property, node, component),
                        Coder::reads ? nullptr : &given.codes[track * width + component]);
            if constexpr (metered && Coder::reads)
                coder.note_step(topics[batch.property], node, step_of(batch.curves[track * width + component].step));
        }
    }
}

template <class Coder>
void start_history(Coder& coder) {
    if (coder.clip_history || !(Coder::modelled || coder.template uses<ClipStage::clip_links>())) return;
    coder.clip_history = coder.template history<ClipHistory>(1);
    if (Coder::modelled && !coder.failed()) {
        coder.clip_history->mixer.initialise(coder, uint32_t(Field::count) * sets_per_field);
        make_room(coder, 0);
    }
}

// Fills in `clip`. Its times and nodes are in kept memory, and the rest lasts as long as scratch memory does.
template <class Coder>
void code_clip(Coder& coder, const Clip& given, Clip& clip) {
    const bool remembers = coder.template uses<ClipStage::clip_links>();
    coder.account(Topic::header);
    start_history(coder);
    code_grid(coder, given.grid, clip.grid);
    clip.dropped_bits = code_setting(coder, Setting::dropped_bits, given.dropped_bits);
    if (remembers) clip.base = code_setting(coder, Setting::base, given.base);
    clip.batch_count = code_setting(coder, Setting::batch_count, given.batch_count);
    clip.curve_count = code_setting(coder, Setting::curve_count, given.curve_count);
    clip.batches = coder.template scratch<Batch>(clip.batch_count);
    Curve* curves =
        remembers ? coder.template history<Curve>(clip.curve_count) : coder.template scratch<Curve>(clip.curve_count);
    coder.require(clip.dropped_bits <= step_bits);

    CurveCoder<Coder> curve_coder(coder, curves, clip.base, clip.grid.rate);
    Timeline timeline = {Timing::every_tick, PK_LINEAR, clip.grid.ticks + 1, nullptr, nullptr};
    curve_coder.start_timeline(timeline.key_count);
    bool on_first_timeline = true;
    uint32_t offered = 0;  // to later clips: the curves of the first timeline
    for (uint32_t index = 0; index < clip.batch_count && !coder.failed(); index++) {
        const Batch& given_batch = given.batches[index];
        Batch& batch = clip.batches[index];
        const uint32_t property = code_setting(coder, Setting::property, given_batch.property, index);
        if (!coder.require(may_animate(coder, property))) return;
        batch.property = pk_property(property);
        if (code_timeline(coder, given_batch.timeline, timeline, clip.grid)) {
            curve_coder.start_timeline(timeline.key_count);
            on_first_timeline &= index == 0;
        }
        batch.timeline = timeline;
        code_tracks(coder, given_batch, batch, curve_coder, clip.curve_count);
        if (on_first_timeline) offered = curve_coder.count();
    }
    if (remembers && !coder.failed()) {
        ClipHistory& history = *coder.clip_history;
        history.past[history.clip_count++ & farthest_clip_back] = {curves, offered};
    }
}

}  // namespace pk::clips

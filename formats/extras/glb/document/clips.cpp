// Clips as glTF's animations.
#include "formats/extras/glb/document/accessors.h"

namespace pk::glb {
namespace {

// A track in working memory, with room for a key before and one after.
struct Keys {
    float *times, *values;
    uint32_t count, width;

    // It holds its first and last values outside its keys, so more keys of those change nothing.
    void extend(float start, float end) {
        if (start < times[0]) {
            *--times = start;
            values -= width;
            for (uint32_t i = 0; i < width; i++) values[i] = values[width + i];
            count++;
        }
        if (end > times[count - 1]) {
            times[count] = end;
            for (size_t at = size_t(count) * width; at < size_t(count + 1) * width; at++)
                values[at] = values[at - width];
            count++;
        }
    }
};

bool take_keys(Arena& work, uint32_t count, uint32_t width, Keys& keys) {
    float *times = work.take<float>(uint64_t(count) + 2), *values = work.take<float>((uint64_t(count) + 2) * width);
    if (times && values) keys = {times + 1, values + width, count, width};
    return times && values;
}

uint32_t add_switches(Document& document, const Keys& keys) {
    uint8_t* switches = take_bytes(document, keys.count);
    for (uint32_t key = 0; switches && key < keys.count; key++) switches[key] = keys.values[key] != 0;
    return add_accessor(document, switches, keys.count, {1, Component::uint8});
}

uint32_t add_values(Document& document, const Keys& keys, const pk_track& track) {
    if (track.property == PK_VISIBILITY) return add_switches(document, keys);
    const Place& place = document.places[track.node];
    const bool are_weights = track.property == PK_MORPH_WEIGHTS;
    const uint32_t width = are_weights ? document.shapes[place.shape].target_count() : keys.width;
    float* rows = document.buffer.take<float>(uint64_t(keys.count) * width, 0);
    for (size_t key = 0; rows && key < keys.count; key++) {
        float* row = rows + key * width;
        for (uint32_t i = 0; i < keys.width; i++) row[i] = keys.values[key * keys.width + i];
        if (track.property == PK_ROTATION) make_unit_rotation(row);
        for (uint32_t i = 0; track.property == PK_TRANSLATION && i < 3; i++)
            row[i] += place.source->fine_translation[i];
    }
    return are_weights ? add_accessor(document, rows, size_t(keys.count) * width, {})
                       : add_accessor(document, rows, keys.count, {width});
}

void add_keys(Document& document, Animation& animation, const pk_track& track, const Keys& keys) {
    float* times = document.buffer.take<float>(keys.count);
    for (uint32_t key = 0; times && key < keys.count; key++) times[key] = keys.times[key];
    const uint32_t input = add_key_times(document, times, keys.count, animation.item->clip->start);
    const bool is_switch = track.property == PK_VISIBILITY;
    document.places[track.node].is_switched |= is_switch;
    add_channel(document, animation,
                {nullptr, track.node, track.property, is_switch ? PK_STEP : track.interpolation, input,
                 add_values(document, keys, track)});
}

// Moves a track of morph weights to the node that has the mesh. False if it is to be left out.
bool aim_weights(Document& document, const Animation& animation, const Channel* last_baked, pk_track& track) {
    track.node = uint32_t(document.places[track.node].holder);
    const int32_t shape = document.places[track.node].shape;
    if (shape < 0 || track.width != document.shapes[shape].own_targets || track.width == 0) {
        document.note(PK_GLB_WEIGHTS_LEFT_OUT, animation.name);
        return false;
    }
    // Frames replace a mesh's own targets in the clips that play them.
    for (const Channel* baked = last_baked ? animation.first : nullptr; baked; baked = baked->next) {
        if (baked->node == track.node) return false;
        if (baked == last_baked) break;
    }
    return true;
}

bool spans(const pk_clip& clip, const Keys& keys) {
    return keys.times[0] <= clip.start && keys.times[keys.count - 1] >= clip.end;
}

// For a clip that moves nothing: a node's own rotation.
void add_resting_channel(Document& document, Animation& animation) {
    Arena work = document.work;
    Keys keys = {};
    if (!take_keys(work, 1, 4, keys)) return;
    keys.times[0] = animation.item->clip->start;
    for (uint32_t i = 0; i < 4; i++) keys.values[i] = document.places[0].rotation[i];
    keys.extend(keys.times[0], animation.item->clip->end);
    add_keys(document, animation, {0, PK_ROTATION, PK_LINEAR}, keys);
}

// glTF knows a clip's span only from its keys. So the last track is extended, unless an earlier one spans the clip.
void add_tracks_of(Document& document, Animation& animation) {
    const Source& source = document.source;
    const pk_clip& clip = *animation.item->clip;
    const Channel* last_baked = animation.last;
    if (clip.start < 0) document.note(PK_GLB_CLIP_DELAYED, animation.name);

    uint32_t count = 0;
    for (uint32_t index = 0; index < clip.track_count; index++) {
        pk_track track = source.describe_track(&clip, index);
        if (track.property != PK_MORPH_WEIGHTS || aim_weights(document, animation, last_baked, track))
            count = index + 1;
    }
    bool is_spanned = false;
    for (uint32_t index = 0; index < count; index++) {
        pk_track track = source.describe_track(&clip, index);
        if (track.property == PK_MORPH_WEIGHTS && !aim_weights(document, animation, last_baked, track)) continue;
        Arena work = document.work;
        Keys keys = {};
        if (!take_keys(work, track.key_count, track.width, keys)) return;
        source.read_keys(&clip, index, keys.times, keys.values);
        is_spanned |= spans(clip, keys);
        if (index + 1 == count && !is_spanned) keys.extend(clip.start, clip.end);
        add_keys(document, animation, track, keys);
    }
    if (count == 0) add_resting_channel(document, animation);
}

void write_target(JsonWriter& json, const Channel& channel) {
    static constexpr char paths[][12] = {"translation", "rotation", "scale", "weights", "pointer"};
    json.string("path", paths[channel.property]);
    if (channel.property != PK_VISIBILITY) return json.whole("node", channel.node);
    // No raw strings with an odd number of quotes: C must read past this in an embedded header.
    json.raw("extensions", "{\"KHR_animation_pointer\":{\"pointer\":\"/nodes/");
    json.put_digits(channel.node);
    json.put("/extensions/KHR_node_visibility/visible\"}}");
}

void write_animation(Document& document, const Animation& animation) {
    JsonWriter& json = document.json;
    write_name(document, animation.name, animation.item ? animation.item->extras : "");
    json.array("channels", [&] {
        uint32_t sampler = 0;
        for (const Channel* channel = animation.first; channel; channel = channel->next) {
            json.object([&] {
                json.whole("sampler", sampler++);
                json.object("target", [&] { write_target(json, *channel); });
            });
        }
    });
    json.array("samplers", [&] {
        for (const Channel* channel = animation.first; channel; channel = channel->next) {
            json.object([&] {
                json.whole("input", channel->input);
                json.whole("output", channel->output);
                if (channel->interpolation == PK_STEP) json.string("interpolation", "STEP");
            });
        }
    });
}

}  // namespace

void add_tracks(Document& document) {
    for (Animation& animation : Span(document.animations, document.animation_count)) {
        if (animation.item) add_tracks_of(document, animation);
    }
}

void write_animations(Document& document) {
    document.json.array("animations", [&] {
        for (const Animation& animation : Span(document.animations, document.animation_count)) {
            // That of a recipe whose mesh no node shows has no channel.
            if (animation.first) document.json.object([&] { write_animation(document, animation); });
        }
    });
}

}  // namespace pk::glb

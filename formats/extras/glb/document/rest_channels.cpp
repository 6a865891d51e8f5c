// A .pk file has no track for what a clip leaves at rest, but many engines keep the last value of what a clip does not
// move. So a clip gets a channel at rest for each property that its rivals move. Two clips are rivals if they move a
// property in common, or have a rival in common: others can play at once, and must not hold each other still.
#include "formats/extras/glb/document/accessors.h"

namespace pk::glb {
namespace {

constexpr uint32_t nobody = ~0u;

// One property of one node, which some clip moves.
struct Moved {
    uint32_t node;
    pk_property property;
    uint32_t mover;                // the first clip that does
    uint32_t last_user = nobody;   // the last clip that was seen to have a channel for it
    uint32_t rest_value = nobody;  // an accessor
    Moved* next = nullptr;         // among those of the same rivals
};

struct Rivals {
    uint32_t leader;  // a chain of these ends at one clip for them all
    Moved* moved;     // of that one
};

uint32_t add_rest_value(Document& document, const Moved& moved) {
    const Place& place = document.places[moved.node];
    if (moved.property == PK_VISIBILITY) {
        uint8_t* shown = take_bytes(document, 1);
        if (shown) *shown = !(place.source && place.source->hidden);
        return add_accessor(document, shown, 1, {1, Component::uint8});
    }
    if (moved.property == PK_MORPH_WEIGHTS) {
        const Shape& shape = document.shapes[place.shape];
        float* weights = document.buffer.take<float>(shape.own_targets, 0);
        for (uint32_t target = 0; weights && target < shape.own_targets; target++) {
            if (place.weights && target < place.weight_count) weights[target] = place.weights[target];
            if (!place.weights && shape.item) weights[target] = shape.item->targets[target].weight;
        }
        return add_accessor(document, weights, shape.own_targets, {});
    }
    const uint32_t width = moved.property == PK_ROTATION ? 4 : 3;
    float* row = document.buffer.take<float>(width);
    for (uint32_t i = 0; row && i < width; i++) {
        row[i] = moved.property == PK_ROTATION ? place.rotation[i]
                 : moved.property == PK_SCALE  ? place.scale[i]
                                               : float(place.translation[i]);
    }
    return add_accessor(document, row, 1, {width});
}

class RestFiller {
public:
    RestFiller(Document& document, uint64_t most_channels) : document_(document), channels_left_(most_channels) {
        by_property_ = document.tables.take<Moved*>(uint64_t(document.place_count) * property_count, nullptr);
        rivals_ = document.tables.take<Rivals>(document.animation_count);
    }

    void fill() {
        if (!by_property_ || !rivals_) return;
        const uint32_t count = document_.animation_count;
        for (uint32_t clip = 0; clip < count; clip++) join_rivals(clip);
        for (size_t index = size_t(document_.place_count) * property_count; index-- > 0;) {
            Moved* moved = by_property_[index];
            if (!moved) continue;
            Rivals& rivals = rivals_[leader_of(moved->mover)];
            moved->next = rivals.moved;
            rivals.moved = moved;
        }
        for (uint32_t clip = 0; clip < count; clip++) {
            if (document_.animations[clip].item) fill_clip(clip);
        }
    }

private:
    Moved*& moved_by(const Channel& channel) {
        return by_property_[size_t(channel.node) * property_count + channel.property];
    }

    bool has_tracks(uint32_t clip) const {
        const pk_item* item = document_.animations[clip].item;
        return item && item->clip->track_count > 0;
    }

    uint32_t leader_of(uint32_t clip) {
        while (rivals_[clip].leader != clip) clip = rivals_[clip].leader = rivals_[rivals_[clip].leader].leader;
        return clip;
    }

    // Frames are left alone: they are not the clip's own, and have no rest.
    bool shows_frames(const Channel& channel) const {
        return channel.property == PK_MORPH_WEIGHTS &&
               document_.shapes[document_.places[channel.node].shape].frames.count > 0;
    }

    void join_rivals(uint32_t clip) {
        rivals_[clip] = {clip, nullptr};
        if (!has_tracks(clip)) return;
        for (const Channel* channel = document_.animations[clip].first; channel; channel = channel->next) {
            if (shows_frames(*channel)) continue;
            Moved*& moved = moved_by(*channel);
            if (!moved) moved = document_.tables.take<Moved>(1, {channel->node, channel->property, clip});
            if (moved) rivals_[leader_of(clip)].leader = leader_of(moved->mover);
        }
    }

    // A clip that moves nothing is the rest pose, and so the rival of all.
    void fill_clip(uint32_t clip) {
        const Animation& animation = document_.animations[clip];
        for (const Channel* channel = animation.first; channel; channel = channel->next) {
            if (Moved* moved = moved_by(*channel)) moved->last_user = clip;
        }
        if (has_tracks(clip)) return hold_at_rest(clip, rivals_[leader_of(clip)].moved);
        for (uint32_t other = 0; other < document_.animation_count && channels_left_ > 0; other++)
            hold_at_rest(clip, rivals_[other].moved);
    }

    void hold_at_rest(uint32_t clip, Moved* first) {
        const float start = document_.animations[clip].item->clip->start;
        for (Moved* moved = first; moved && channels_left_ > 0; moved = moved->next) {
            if (moved->last_user == clip) continue;
            if (moved->rest_value == nobody) moved->rest_value = add_rest_value(document_, *moved);
            const uint32_t time = add_key_times(document_, document_.buffer.take<float>(1, start), 1, start);
            const pk_interpolation interpolation = moved->property == PK_VISIBILITY ? PK_STEP : PK_LINEAR;
            add_channel(document_, document_.animations[clip],
                        {nullptr, moved->node, moved->property, interpolation, time, moved->rest_value});
            channels_left_--;
        }
    }

    Document& document_;
    uint64_t channels_left_;
    Moved** by_property_;
    Rivals* rivals_;
};

}  // namespace

void add_rest_channels(Document& document, const Extent& extent) {
    static_assert(sizeof(Moved) <= sizeof(Channel) && sizeof(Rivals) <= sizeof(Channel), "see measure.cpp");
    if (extent.rest_channels > 0) RestFiller(document, extent.rest_channels).fill();
}

}  // namespace pk::glb

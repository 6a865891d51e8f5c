// A loaded clip's tracks as plain keys.
#include "formats/runtime/clip_rows.h"

namespace pk::clips {

struct TrackPlace {
    const PackedBatch* batch;
    uint32_t first_curve, curve_count;
    pk_track track;
};

inline TrackPlace find_track(const LoadedClip& clip, uint32_t index) {
    const PackedBatch* batch = clip.batches;
    while (index >= batch->track_count) index -= batch++->track_count;
    const uint32_t node = batch->nodes[index];
    const uint32_t curve_count = clip.curves_per_track(*batch);
    bool moves = false;
    for (uint32_t i = 0; i < curve_count; i++) moves |= batch->curves[index * curve_count + i].width() != 0;
    return {batch,
            index * curve_count,
            curve_count,
            {node, pk_property(batch->property), pk_interpolation(batch->interpolation), moves ? batch->key_count : 1,
             batch->property == PK_ROTATION ? 4 : curve_count}};
}

// From the curves' values to the property's, in place.
inline void add_rest(const pk_transform& rest, pk_property property, float* values) {
    if (property == PK_TRANSLATION) {
        for (uint32_t i = 0; i < 3; i++) values[i] += rest.translation[i];
    } else if (property == PK_ROTATION) {
        float turn[4] = {values[0], values[1], values[2]}, rotation[4];
        unproject(turn);
        multiply(rest.rotation, turn, rotation);
        for (uint32_t i = 0; i < 4; i++) values[i] = rotation[i];
    }
}

}  // namespace pk::clips

extern "C" pk_track pk_clip_track(const pk_clip* clip, uint32_t index) {
    return pk::clips::find_track(pk::clips::LoadedClip::of(clip), index).track;
}

extern "C" void pk_read_keys(const pk_clip* clip, uint32_t index, float* times, float* values) {
    using namespace pk::clips;
    const LoadedClip& loaded = LoadedClip::of(clip);
    const TrackPlace place = find_track(loaded, index);
    RowReader first_row(*place.batch, {0, 0, 0});
    for (uint32_t i = 0; i < place.first_curve; i++) first_row.skip();
    for (uint32_t key = 0; key < place.track.key_count; key++, values += place.track.width) {
        times[key] = loaded.key_time(*place.batch, key);
        RowReader reader = first_row;
        reader.advance(key * place.batch->row_size);
        for (uint32_t i = 0; i < place.curve_count; i++) reader.next(values[i], values[i]);
        add_rest(loaded.scene->nodes[place.track.node].rest, place.track.property, values);
    }
}

// `animate` as morph targets: one for each key while there are enough, or else a few that all the keys mix.
#include "formats/extras/glb/bake/key_finder.h"

namespace pk::glb {
namespace {

// The next frame in the buffer, after those of `frames`; null if there is no room or no allowance.
float* add_frame(Document& document, const pk_item& item, Flipbook& frames, float time, Allowance& allowance) {
    float* frame =
        allowance.spend(steps_per_frame(*item.recipe)) ? document.buffer.take<float>(frames.stride) : nullptr;
    if (!frame) return nullptr;
    if (!frames.positions) frames.positions = frame;
    pk_animate_vertices(item.recipe, time, frame, normals_in(frames, frame));
    subtract_rest(*item.mesh, frames, frame);
    return frame;
}

// Shapes at right angles to each other, by Gram and Schmidt's method: what those so far cannot make of a frame becomes
// the next. A wave needs two, however long it runs. They are in units of the error that each number may have.
class SharedShapes {
public:
    SharedShapes(Flipbook& frames, float tolerance) : frames_(frames), tolerance_(tolerance) {}

    // Finds the weights of the shapes that add up to a frame, and leaves in it what they miss. True if that is little.
    bool mix(float* frame, float* weights) const {
        for (size_t i = 0; i < frames_.stride; i++) frame[i] /= unit(i);
        for (float& weight : Span(weights, frames_.count)) weight = 0;
        take_out_shapes(frame, weights);
        if (is_little(frame)) return true;
        take_out_shapes(frame, weights);  // what floats left of them would skew the new one
        return is_little(frame);
    }

    // Keeps what `mix` left, which lies right after the shapes, as the next one. Returns its weight.
    float keep(float* rest) {
        const float length = square_root(float(dot(rest, rest)));
        for (float& value : Span(rest, frames_.stride)) value /= length;
        frames_.count++;
        return length;
    }

    // Turns a shape into offsets, for a weight of `peak`.
    void finish(uint32_t shape, float peak) const {
        for (size_t i = 0; i < frames_.stride; i++) frames_.positions[shape * frames_.stride + i] *= peak * unit(i);
    }

private:
    static constexpr float normal_tolerance = 0.02f;  // about a degree

    float unit(size_t place) const {
        return frames_.normals && place >= frames_.normals ? normal_tolerance : tolerance_;
    }

    double dot(const float* a, const float* b) const {
        double sum = 0;
        for (size_t i = 0; i < frames_.stride; i++) sum += double(a[i]) * b[i];
        return sum;
    }

    void take_out_shapes(float* frame, float* weights) const {
        for (uint32_t index = 0; index < frames_.count; index++) {
            const float* shape = frames_.positions + index * frames_.stride;
            const float weight = float(dot(frame, shape));
            for (size_t i = 0; i < frames_.stride; i++) frame[i] -= weight * shape[i];
            weights[index] += weight;
        }
    }

    bool is_little(const float* rest) const {
        for (const float value : Span(rest, frames_.stride)) {
            if (absolute(value) > 1) return false;
        }
        return true;
    }

    Flipbook& frames_;
    float tolerance_;
};

// The weights of each key in turn, of the shapes that there were by then.
struct Mixes {
    float* weights;
    uint8_t* widths;
};

// It ends the keys early where the targets, or the room for their weights, run out.
void mix_keys(Document& document, Shape& shape, SharedShapes& shapes, KeyTimes& keys, const Mixes& mixes,
              Allowance& allowance) {
    constexpr double steps_per_product = 0.25;
    const pk_recipe& recipe = *shape.item->recipe;
    Flipbook& frames = shape.frames;
    float* weights = mixes.weights;
    uint32_t key = 0;
    for (; key < keys.count && (key + 1) * uint64_t(shape.target_count() + 1) <= most_weights(recipe); key++) {
        allowance.spend(double(frames.count * frames.stride) * steps_per_product);
        float* frame = add_frame(document, *shape.item, frames, keys.times[key], allowance);
        if (!frame) break;
        const bool is_made = shapes.mix(frame, weights);
        if (is_made || frames.count == most_targets(recipe)) {
            document.buffer.go_back(frame);
            if (!is_made) break;
        } else {
            const float length = shapes.keep(frame);
            weights[frames.count - 1] = length;
        }
        mixes.widths[key] = uint8_t(frames.count);
        weights += frames.count;
    }
    keys.count = key;
}

// The shapes get the size that brings their weights within -1 to 1.
uint32_t add_mixed_keys(Document& document, Shape& shape, KeyTimes& keys, Arena work, Allowance& allowance) {
    const Mixes mixes = {work.take<float>(most_weights(*shape.item->recipe)), work.take<uint8_t>(keys.count)};
    if (!mixes.weights || !mixes.widths) return 0;
    Flipbook& frames = shape.frames;
    SharedShapes shapes(frames, keys.tolerance);
    mix_keys(document, shape, shapes, keys, mixes, allowance);
    if (frames.count == 0) {  // it never moves, but a channel needs a target
        frames.positions = document.buffer.take<float>(frames.stride, 0);
        frames.count = frames.positions != nullptr;
    }

    const size_t width = shape.target_count();
    float* rows = document.buffer.take<float>(uint64_t(keys.count) * width, 0);
    if (!rows) return 0;
    const float* weight = mixes.weights;
    for (size_t key = 0; key < keys.count; key++) {
        for (uint32_t target = 0; target < mixes.widths[key]; target++)
            rows[key * width + shape.own_targets + target] = *weight++;
    }
    for (uint32_t target = 0; target < frames.count; target++) {
        float *column = rows + shape.own_targets + target, peak = 1;
        for (size_t key = 0; key < keys.count; key++) peak = greatest(peak, absolute(column[key * width]));
        for (size_t key = 0; key < keys.count; key++) column[key * width] /= peak;
        shapes.finish(target, peak);
    }
    return add_accessor(document, rows, keys.count * width, {});
}

uint32_t add_frame_for_each_key(Document& document, Shape& shape, const KeyTimes& keys, Allowance& allowance) {
    for (const float time : Span(keys.times, keys.count)) {
        if (!add_frame(document, *shape.item, shape.frames, time, allowance)) return 0;
        shape.frames.count++;
    }
    return add_flips(document, keys.count, shape.target_count(), shape.own_targets);
}

}  // namespace

double least_animation_steps(const pk_recipe& animated) {
    const double frames = greatest(1.0, animated.duration * frame_rate);
    const double targets = frames <= most_targets(animated) ? frames : 1;
    return (frame_times(animated).steps * KeyFinder::looks_per_key + frames) * steps_per_frame(animated) +
           (frames + targets * 6 * animated.vertex_count) * steps_to_store;
}

void bake_animation(Document& document, Shape& shape, Allowance& allowance) {
    const pk_item& item = *shape.item;
    Arena work = document.work;
    KeyTimes keys = KeyFinder(*item.recipe, work, allowance).find();
    if (keys.count == 0) return;
    shape.frames = empty_flipbook(item);
    const uint32_t output = keys.count <= most_targets(*item.recipe)
                                ? add_frame_for_each_key(document, shape, keys, allowance)
                                : add_mixed_keys(document, shape, keys, work, allowance);
    if (!allowance.spend(double(shape.frames.count) * double(shape.frames.stride + keys.count) * steps_to_store))
        return;
    if (keys.count == 0) return document.fail(PK_TOO_LARGE);

    float* times = document.buffer.take<float>(keys.count);
    for (uint32_t key = 0; times && key < keys.count; key++) times[key] = keys.times[key];
    Animation& animation = add_animation(document, *item.name ? item.name : "animate");
    play_frames(document, animation, shape, add_key_times(document, times, keys.count, 0), output);

    const float end = keys.times[keys.count - 1];
    if (keys.too_fast) document.note(PK_GLB_MOTION_TOO_FAST, item.name);
    if (end < item.recipe->duration) document.note(PK_GLB_MOTION_CUT_SHORT, item.name, end);
}

}  // namespace pk::glb

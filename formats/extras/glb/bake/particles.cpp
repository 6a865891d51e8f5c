// An emitter as a clip, with a node for each particle. Its size is 0 from its death until it is back where it is born,
// so it leaves no streak on the way.
#include "formats/extras/glb/bake/particle_life.h"
#include "formats/extras/glb/bake/particle_meshes.h"

namespace pk::glb {
namespace {

bool is_unnamed_emitter(const pk_item& item) { return is_of_kind(&item, PK_PARTICLES) && !*item.name; }

// 0 unless a few whole cycles fill it.
uint32_t cycles_in(float length, const pk_item& emitter) {
    const float cycles = length / emitter.recipe->duration, whole = round_down(cycles + 0.5f);
    return whole <= most_repeats && absolute(cycles - whole) < 1e-5f * whole ? uint32_t(int32_t(whole)) : 0;
}

// A particle's lives in a clip, from its start to its end.
class ParticleTimeline {
public:
    ParticleTimeline(const ParticleLife& life, float length, uint32_t repeats, ParticleKey* keys)
        : life_(life), length_(length), keys_(keys) {
        for (int32_t cycle = -1; cycle < int32_t(repeats); cycle++)
            add_life((cycle + double(life.phase())) * length / int32_t(repeats));
        if (keys_[count_ - 1].time < length) add_unseen(keys_[count_ - 1], length);
    }

    uint32_t count() const { return count_; }
    Span<const ParticleKey> keys() const { return {keys_, count_}; }

private:
    void add(ParticleKey key, double time) {
        key.time = count_ ? greatest(float(time), keys_[count_ - 1].time) : 0;
        keys_[count_++] = key;
    }

    void add_unseen(ParticleKey key, double time) {
        key.lanes[ParticleKey::size_lane] = 0;
        add(key, time);
    }

    void add_life(double birth) {
        const ParticleKey &first = *life_.keys().begin(), &last = life_.keys().end()[-1];
        const double death = birth + last.time;
        if (death <= 0 || (birth >= length_ && count_ > 0)) return;
        if (birth > 0 && count_ == 0) add_unseen(first, 0);
        if (birth > 0) add_unseen(first, birth);
        if (birth < 0) add(life_.between_keys(float(-birth)), 0);
        for (const ParticleKey& key : life_.keys()) {
            if (birth + key.time >= 0 && birth + key.time <= length_) add(key, birth + key.time);
        }
        if (death > length_) add(life_.between_keys(float(length_ - birth)), length_);
        if (death < length_) add_unseen(last, death);
    }

    const ParticleLife& life_;
    const double length_;
    ParticleKey* keys_;
    uint32_t count_ = 0;
};

class EmitterBaker {
public:
    EmitterBaker(Document& document, const pk_item& item, const SharedClip& clip, Animation& animation)
        : document_(document),
          item_(item),
          animation_(animation),
          length_(clip.length_for(item)),
          repeats_(clip.repeats_of(item)),
          meshes_(document, item) {}

    void bake() {
        Arena work = document_.work;
        const uint32_t most = most_particle_keys(item_.recipe->duration, repeats_);
        ParticleKey *life_keys = work.take<ParticleKey>(most), *clip_keys = work.take<ParticleKey>(most);
        if (!life_keys || !clip_keys) return;
        Place& group = add_place(document_);
        group.name = *item_.name ? item_.name : "particles";

        const uint32_t count = pk_emitter_of(item_.recipe).count, kept = least(count, most_particles);
        if (kept < count) document_.note(PK_GLB_FEWER_PARTICLES, item_.name, recipe::real(kept));
        bool is_dimmed = false, is_too_fast = false;
        for (uint32_t number = 0; number < kept; number++) {
            const ParticleLife life(*item_.recipe, index_of(number, kept, count), repeats_, life_keys);
            if (!life.is_seen()) continue;
            is_dimmed |= life.is_dimmed();
            is_too_fast |= life.is_too_fast();
            add_particle(group.holder, life, ParticleTimeline(life, length_, repeats_, clip_keys));
        }
        if (is_dimmed) document_.note(PK_GLB_PARTICLES_DIMMED, item_.name);
        if (is_too_fast) document_.note(PK_GLB_PARTICLES_TOO_FAST, item_.name);
    }

private:
    // One at random from each even share, as a fixed stride would miss every other particle, or all the red ones.
    static uint32_t index_of(uint32_t number, uint32_t kept, uint32_t count) {
        const auto start_of = [&](uint32_t share) { return count / kept * share + count % kept * share / kept; };
        return start_of(number) + (hash(0, number) >> 8) % (start_of(number + 1) - start_of(number));
    }

    void add_particle(int32_t group, const ParticleLife& life, const ParticleTimeline& timeline) {
        const ParticleMesh* mesh = meshes_.nearest_to(life.mean_color());
        float* times = document_.buffer.take<float>(timeline.count());
        if (!mesh || !times) return;
        bool changes_color = false;
        for (const ParticleKey& key : timeline.keys()) {
            times[&key - timeline.keys().begin()] = key.time;
            if (key.color()[3] < 1) meshes_.let_alpha_count();
            for (uint32_t i = 0; i < 4; i++)
                changes_color |= absolute(key.color()[i] - mesh->color()[i]) > ParticleLife::color_tolerance;
        }
        const uint32_t input = add_key_times(document_, times, timeline.count(), 0);

        Place& place = add_place(document_);
        place.parent = group;
        place.shape = mesh->shape;
        place.is_made = true;
        const ParticleKey& first = *timeline.keys().begin();
        for (uint32_t i = 0; i < 3; i++) place.translation[i] = first.lanes[i], place.scale[i] = first.size();
        add_lanes(place, PK_TRANSLATION, input, timeline,
                  [](const ParticleKey& key, uint32_t i) { return key.lanes[i]; });
        add_lanes(place, PK_SCALE, input, timeline, [](const ParticleKey& key, uint32_t) { return key.size(); });
        if (!changes_color) return;
        meshes_.let_colors_change(*mesh);
        place.weight_count = ParticleBody::target_count;
        place.weights = add_lanes(place, PK_MORPH_WEIGHTS, input, timeline, [&](const ParticleKey& key, uint32_t i) {
            return key.color()[i] - mesh->color()[i];
        });
    }

    // A channel. Returns its rows, or null if there is no room.
    template <class Lane>
    const float* add_lanes(const Place& place, pk_property property, uint32_t input, const ParticleTimeline& timeline,
                           Lane lane_of) {
        const bool are_weights = property == PK_MORPH_WEIGHTS;
        const size_t width = are_weights ? ParticleBody::target_count : 3, count = timeline.count();
        float* rows = document_.buffer.take<float>(width * count);
        for (size_t at = 0; rows && at < width * count; at++)
            rows[at] = lane_of(timeline.keys().begin()[at / width], uint32_t(at % width));
        const uint32_t output =
            are_weights ? add_accessor(document_, rows, width * count, {}) : add_accessor(document_, rows, count, {3});
        add_channel(document_, animation_, {nullptr, uint32_t(place.holder), property, PK_LINEAR, input, output});
        return rows;
    }

    Document& document_;
    const pk_item& item_;
    Animation& animation_;
    const float length_;
    const uint32_t repeats_;
    ParticleMeshes meshes_;
};

double emitter_steps(const pk_recipe& emitter, uint32_t repeats) {
    constexpr double looks_per_step = 2, numbers_in_a_key = 11, steps_to_write_a_node = 4096;
    const double per_look =
        recipe::steps_per_place + recipe::steps_of(*static_cast<const recipe::Loaded&>(emitter).ending);
    return least(pk_emitter_of(&emitter).count, most_particles) *
           (life_steps(emitter.duration, repeats) * looks_per_step * per_look +
            most_particle_keys(emitter.duration, repeats) * numbers_in_a_key * steps_to_store + steps_to_write_a_node);
}

}  // namespace

SharedClip::SharedClip(const pk_scene& scene) {
    const Span items(scene.items, scene.item_count);
    float longest = 0;
    for (const pk_item& item : items) {
        if (is_unnamed_emitter(item)) longest = greatest(longest, item.recipe->duration);
    }
    for (uint32_t cycles = 1; cycles <= most_repeats && length_ == 0; cycles++) {
        const float length = length_ = recipe::real(cycles) * longest;
        for (const pk_item& item : items) {
            if (is_unnamed_emitter(item) && cycles_in(length, item) == 0) length_ = 0;
        }
    }
}

uint32_t SharedClip::repeats_of(const pk_item& emitter) const { return has(emitter) ? cycles_in(length_, emitter) : 1; }

void bake_emitters(Document& document, Allowance& allowance) {
    const Span items(document.scene.items, document.scene.item_count);
    const SharedClip clip(document.scene);
    for (const pk_item& item : items) {
        if (!is_of_kind(&item, PK_PARTICLES)) continue;
        if (!(item.recipe->duration < 1e30f)) return document.fail(PK_DAMAGED);
        if (!allowance.spend(emitter_steps(*item.recipe, clip.repeats_of(item)))) return;
    }
    Animation* shared = nullptr;
    for (const pk_item& item : items) {
        if (!is_of_kind(&item, PK_PARTICLES)) continue;
        Animation& animation =
            clip.has(item) && shared ? *shared : add_animation(document, *item.name ? item.name : "particles");
        if (clip.has(item)) shared = &animation;
        EmitterBaker(document, item, clip, animation).bake();
    }
}

}  // namespace pk::glb

#include "lib/recipe/bake/key_times.h"

#include <numbers>
#include <numeric>

#include "formats/extras/recipe/loaded.h"

namespace packer::baking {
namespace {

constexpr size_t most_keys = 1 << 20;
constexpr int most_halvings = 8;  // of a frame: 6,144 keys a second
constexpr int most_jumps = 16;    // in a frame; with more it is noise

// Where between two keys the mesh is looked at. They are irrational, so that no steady beat can hide from them.
constexpr double test_shares[] = {2 - std::numbers::phi, std::numbers::sqrt2 / 2};
constexpr double looks_per_key = 1 + std::size(test_shares);

// From 0 to 1, spread evenly for any run of indices.
double scattered(size_t index) { return std::fmod(double(index) * std::numbers::phi, 1); }

double frames_in(const pk_recipe& recipe) {
    return std::clamp(std::round(recipe.duration * frame_rate), 1.0, double(most_keys));
}

class KeyFinder {
public:
    KeyFinder(const pk_recipe& recipe, Allowance& allowance)
        : recipe_(recipe), allowance_(allowance), steps_per_look_(steps_per_frame(recipe)) {}

    KeyTimes find() {
        const double end = std::min<double>(recipe_.duration, most_keys / frame_rate);
        const std::vector<double> frames = sample_times(0, end, frame_rate, most_keys);
        keys_.tolerance = choose_tolerance();
        require_steps_for(frames);

        keys_.times = {0};
        Moment last = at(0);
        for (const double time : std::span(frames).subspan(1)) {
            if (keys_.times.size() >= most_keys) break;
            Moment next = at(time);
            add_frame_keys(last, next);
            last = std::move(next);
        }
        return keys_;
    }

private:
    struct Moment {
        double time;
        std::vector<float> positions;
    };

    Moment at(double time) {
        allowance_.spend(steps_per_look_);
        Moment moment = {time, std::vector<float>(size_t{3} * recipe_.vertex_count)};
        pk_animate_vertices(&recipe_, float(time), moment.positions.data(), nullptr);
        return moment;
    }

    // A share of the widest swing; but less for a mesh that also travels far, and no less than floats can tell.
    double choose_tolerance() {
        constexpr size_t looks = 32;
        constexpr double share_of_swing = 0.01, least_share_of_size = 1e-4, most_share_of_size = 0.01, noise = 1e-6;
        std::vector<Box> swings(recipe_.vertex_count);
        double size = 0, swing = 0, farthest = 0;
        for (size_t look = 0; look < looks; look++) {
            const std::vector<float> positions = at(scattered(look) * recipe_.duration).positions;
            Box shape;
            for (size_t vertex = 0; vertex < swings.size(); vertex++) {
                const Vec3 position(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]);
                shape.add(position);
                swings[vertex].add(position);
                swing = std::max(swing, swings[vertex].longest_side());
                farthest = std::max(farthest, glm::length(position));
            }
            size = std::max(size, shape.longest_side());
        }
        return std::max({std::clamp(share_of_swing * swing, least_share_of_size * size, most_share_of_size * size),
                         noise * farthest, double(std::numeric_limits<float>::min())});
    }

    // A few frames tell what all will cost, so that too much is refused at the start.
    void require_steps_for(const std::vector<double>& frames) {
        constexpr size_t trials = 8;
        const double count = double(frames.size() - 1);
        for (size_t trial = 1; trial <= trials; trial++) {
            const size_t frame = size_t(scattered(trial) * count);
            add_frame_keys(at(frames[frame]), at(frames[frame + 1]));
        }
        const double keys = std::min(double(keys_.times.size()) / trials * count, double(most_keys));
        allowance_.require((keys * looks_per_key + keys - count) * steps_per_look_);
    }

    void add_frame_keys(const Moment& from, const Moment& to) {
        const size_t before = keys_.times.size();
        jumps_ = 0;
        add_keys_between(from, to, most_halvings);
        if (jumps_ > most_jumps) {
            keys_.too_fast = true;
            keys_.times.resize(before);
        }
        keys_.times.push_back(to.time);
    }

    void add_keys_between(const Moment& from, const Moment& to, int halvings_left) {
        if (jumps_ > most_jumps || is_straight(from, to)) return;
        const float time = float(std::midpoint(from.time, to.time));
        if (halvings_left == 0 || time <= float(from.time) || time >= float(to.time)) {
            jumps_++;
            return;
        }
        const Moment middle = at(time);
        add_keys_between(from, middle, halvings_left - 1);
        keys_.times.push_back(middle.time);
        add_keys_between(middle, to, halvings_left - 1);
    }

    bool is_straight(const Moment& from, const Moment& to) {
        for (const double wanted : test_shares) {
            const Moment test = at(float(std::lerp(from.time, to.time, wanted)));
            const double share = to.time > from.time ? (test.time - from.time) / (to.time - from.time) : 0;
            for (size_t i = 0; i < test.positions.size(); i++) {
                const double on_line = from.positions[i] + (to.positions[i] - from.positions[i]) * share;
                if (std::abs(test.positions[i] - on_line) > keys_.tolerance) return false;
            }
        }
        return true;
    }

    const pk_recipe& recipe_;
    Allowance& allowance_;
    double steps_per_look_;
    KeyTimes keys_;
    int jumps_ = 0;
};

}  // namespace

double steps_per_frame(const pk_recipe& animated) {
    const auto& loaded = static_cast<const pk::recipe::Loaded&>(animated);
    double steps = animated.vertex_count * double(pk::recipe::steps_of(loaded.ending->formulas[0]));
    for (const pk_primitive& primitive : std::span(loaded.mesh->primitives, loaded.mesh->primitive_count))
        steps += primitive.index_count;
    return steps;
}

double least_steps_to_find_keys(const pk_recipe& animated) {
    return frames_in(animated) * looks_per_key * steps_per_frame(animated);
}

KeyTimes find_key_times(const pk_recipe& animated, Allowance& allowance) {
    return KeyFinder(animated, allowance).find();
}

}  // namespace packer::baking

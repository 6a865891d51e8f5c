#include "lib/compress/tracks.h"

#include <numbers>
#include <numeric>

namespace packer::compress {
namespace {

// When keys are dropped, rounding the others takes this share of the tolerance. Tuned on motion capture and game
// characters, as are the bits that a key's own time and a track's own timeline cost after gzip.
constexpr double rounding_share = 0.6, time_bits = 10, timeline_bits = 120;

// A value that holds for this many keys keeps the keys at both ends, and so stays still.
constexpr size_t least_hold = 5;

// Keys that may be stored, each as it decodes and as the filter takes it.
struct RoundedKeys {
    Rows decoded, codes;
    double step = 0;  // of floats
    bool are_quaternions = false;
};

Quat quaternion_in(std::span<const double> row) { return glm::normalize(Quat(row[3], row[0], row[1], row[2])); }

// The quaternion filter stores the three smallest components, in steps of 1 / (one * root 2).
void round_quaternion(std::span<const double> row, int one, RoundedKeys& keys) {
    const Quat turn = quaternion_in(row);
    const Vec4 given(turn.x, turn.y, turn.z, turn.w);
    int largest = 0;
    for (int i = 1; i < 4; i++) largest = std::abs(given[i]) > std::abs(given[largest]) ? i : largest;
    const double steps = one * std::numbers::sqrt2, unit = unit_of(Component::int16);
    Vec4 decoded(0);
    for (int i = 1; i < 4; i++) {
        const int component = (largest + i) % 4;
        keys.codes.values.push_back(std::round(given[component] * std::copysign(steps, given[largest])));
        decoded[component] = keys.codes.values.back() / steps;
    }
    keys.codes.values.push_back((one & ~3) | largest);
    decoded[largest] = std::sqrt(std::max(1 - glm::dot(decoded, decoded), 0.0));
    for (int i = 0; i < 4; i++) keys.decoded.values.push_back(std::round(decoded[i] * unit) / unit);
}

class TrackFitter {
public:
    TrackFitter(const Channel& channel, double tolerance)
        : channel_(channel),
          given_{channel.width(), channel.values},
          tolerance_(tolerance),
          turns_(channel.property == Property::rotation) {}

    // As coarsely as keeps each within `share` of the tolerance.
    RoundedKeys round(double share) const {
        constexpr int fewest_bits = 6, most_bits = 16;  // viewers do not all normalise a coarser quaternion
        const double limit = share * tolerance_;
        if (turns_) {
            const double likely_bits =
                std::clamp(std::ceil(std::log2(1.5 / limit)), 1.0 * fewest_bits, 1.0 * most_bits);
            for (int bits = int(likely_bits); bits <= most_bits; bits++) {
                RoundedKeys keys = {{4}, {4}, 0, true};
                for (size_t key = 0; key < given_.count(); key++)
                    round_quaternion(given_.row(key), (1 << (bits - 1)) - 1, keys);
                if (all_within(keys.decoded, limit)) return keys;
            }
        }
        for (double step = std::exp2(std::floor(std::log2((turns_ ? 0.5 : 2) * limit)));; step /= 2) {
            RoundedKeys keys = {rounded_rows(given_, step), given_, step};
            if (!all_within(keys.decoded, limit)) continue;
            for (double& code : keys.codes.values) code = std::round(code / step);
            return keys;
        }
    }

    // From each key, the next is as far on as the keys between allow.
    std::vector<size_t> fewest_keys(const Rows& decoded) const {
        std::vector<size_t> keys = {0};
        for (const size_t end : forced_keys()) {
            while (keys.back() < end) {
                const size_t from = keys.back();
                size_t good = from + 1, bad = end + 1;
                for (size_t leap = 1; good + 1 < bad; leap *= 2) {
                    const size_t trial = good + std::min(leap, (bad - good) / 2);
                    (spans(decoded, from, trial) ? good : bad) = trial;
                }
                keys.push_back(good);
            }
        }
        return keys;
    }

    // Roughly what the keys take after gzip.
    static double bits_of(const RoundedKeys& rounded, std::span<const size_t> keys) {
        double bits = 0;
        for (size_t i = 1; i < keys.size(); i++) {
            for (size_t column = 0; column < rounded.codes.width; column++)
                bits += 1.2 * std::log2(1 + 2 * std::abs(rounded.codes.row(keys[i])[column] -
                                                         rounded.codes.row(keys[i - 1])[column]));
        }
        return bits;
    }

    QuantisedTrack track(const RoundedKeys& rounded, std::span<const size_t> keys) const {
        QuantisedTrack track = {{channel_.node, channel_.property, channel_.interpolation}};
        Rows codes = {given_.width};
        for (const size_t key : keys) {
            track.decoded.times.push_back(channel_.times[key]);
            for (const double value : rounded.decoded.row(key)) track.decoded.values.push_back(value);
            for (const double code : rounded.codes.row(key)) codes.values.push_back(code);
        }
        if (rounded.are_quaternions) {
            track.values = plain_column(codes, Component::int16, true);
            track.values.filter = Filter::quaternion;
        } else {
            track.values = rounded_column({given_.width, track.decoded.values}, rounded.step);
        }
        return track;
    }

private:
    static double angle_between(const Quat& a, const Quat& b) {
        return 4 * std::asin(std::min(glm::length(glm::dot(a, b) < 0 ? a + b : a - b) / 2, 1.0));
    }

    // How far a key is from the blend of two rows.
    double miss(size_t key, std::span<const double> from, std::span<const double> to, double share) const {
        const std::span<const double> wanted = given_.row(key);
        if (turns_) {
            const Quat blend =
                share == 0 ? quaternion_in(from) : glm::slerp(quaternion_in(from), quaternion_in(to), share);
            return angle_between(glm::normalize(blend), quaternion_in(wanted));
        }
        double sum = 0, most = 0;
        for (size_t i = 0; i < wanted.size(); i++) {
            const double gap = std::abs(from[i] + (to[i] - from[i]) * share - wanted[i]);
            sum += gap * gap;
            most = std::max(most, gap);
        }
        return channel_.property == Property::translation ? std::sqrt(sum) : most;
    }

    bool all_within(const Rows& decoded, double limit) const {
        for (size_t key = 0; key < given_.count(); key++) {
            if (miss(key, decoded.row(key), decoded.row(key), 0) > limit) return false;
        }
        return true;
    }

    bool spans(const Rows& decoded, size_t from, size_t to) const {
        constexpr double widest_turn = 2;  // near half a turn, viewers may disagree on the way round
        const std::vector<double>& times = channel_.times;
        if (turns_ && angle_between(quaternion_in(decoded.row(from)), quaternion_in(decoded.row(to))) > widest_turn)
            return false;
        for (size_t key = from + 1; key < to; key++) {
            const double share = channel_.interpolation == Interpolation::step
                                     ? 0
                                     : (times[key] - times[from]) / (times[to] - times[from]);
            if (miss(key, decoded.row(from), decoded.row(to), share) > tolerance_) return false;
        }
        return true;
    }

    // The ends of holds, and the last key.
    std::vector<size_t> forced_keys() const {
        std::vector<size_t> keys;
        for (size_t first = 0, end = 1; end <= given_.count(); end++) {
            if (end < given_.count() && std::ranges::equal(given_.row(end), given_.row(first))) continue;
            if (end - first >= least_hold) keys.insert(keys.end(), {first, end - 1});
            first = end;
        }
        keys.push_back(given_.count() - 1);
        return keys;
    }

    const Channel& channel_;
    Rows given_;
    double tolerance_;
    bool turns_;
};

}  // namespace

QuantisedTrack quantise_track(const Channel& channel, double tolerance) {
    constexpr double constant_share = 0.25;  // one key costs little, and this leaves the error to those that move
    if (tolerance == 0) return {channel, plain_column({channel.width(), channel.values}, Component::float32)};
    const TrackFitter fitter(channel, tolerance);
    std::vector<size_t> all(channel.times.size());
    std::iota(all.begin(), all.end(), 0);
    if (all.size() == 1) return fitter.track(fitter.round(constant_share), all);

    const RoundedKeys coarse = fitter.round(1), fine = fitter.round(rounding_share);
    const std::vector<size_t> few = fitter.fewest_keys(fine.decoded);
    const double with_few = TrackFitter::bits_of(fine, few) + time_bits * double(few.size()) + timeline_bits;
    return with_few < TrackFitter::bits_of(coarse, all) ? fitter.track(fine, few) : fitter.track(coarse, all);
}

}  // namespace packer::compress

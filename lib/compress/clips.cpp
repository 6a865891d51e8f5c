#include "lib/compress/clips.h"

#include "lib/compress/glb_scene.h"
#include "lib/measure/clip_error.h"

namespace packer::compress {
namespace {

QuantisedClip quantise_tracks(const Clip& clip, const ClipSteps& steps, const ClipErrors& errors, double share,
                              double share_of_step) {
    QuantisedClip tracks;
    for (const Channel& channel : clip.channels) {
        double tolerance =
            channel.interpolation == Interpolation::cubic ? 0 : share_of_step * track_step(steps, channel);
        if (channel.property == Property::weights && track_step(steps, channel) > 0)
            tolerance = share * std::ranges::min(errors.limits.weight_errors[channel.node]);
        tracks.push_back(tolerance > 0 ? std::optional(quantise_track(channel, tolerance)) : std::nullopt);
    }
    return tracks;
}

// The weights of a key are one element for the codec, so that each is predicted by the same target's before.
Column as_scalars(Column weights) {
    constexpr size_t widest_stride = 256;
    weights.count *= weights.width;
    weights.width = 1;
    if (weights.stride > widest_stride) weights.stride = sizeof(float);
    return weights;
}

// A node's tracks from all clips lie together, near enough for gzip to find what they repeat.
Json sampler_json(const QuantisedTrack& track, BufferWriter& writer) {
    constexpr const char* kinds[] = {"translation", "rotation", "scale", "weights"};
    const Rows times = {1, track.decoded.times};
    const Property property = track.decoded.property;
    return {{"input", writer.add_other("times", with_bounds(plain_column(times, Component::float32), times))},
            {"output", writer.add_other(kinds[int(property)],
                                        property == Property::weights ? as_scalars(track.values) : track.values,
                                        track.decoded.node)}};
}

}  // namespace

QuantisedClip quantise_clip(const Scene& scene, size_t clip, const ClipSteps& steps, const ClipErrors& errors,
                            double share) {
    constexpr int trials = 7;
    constexpr double near_enough = 0.93, largest_share_of_step = 2;
    const Clip& given = scene.clips[clip];
    QuantisedClip best = quantise_tracks(given, steps, errors, share, 0);
    if (steps.empty()) return best;
    double good = 0, bad = largest_share_of_step * share, trial = share / 2;
    for (int tried = 0; tried < trials && good < near_enough * bad; tried++) {
        QuantisedClip tracks = quantise_tracks(given, steps, errors, share, trial);
        Clip played = given;
        for (size_t i = 0; i < tracks.size(); i++) {
            if (const std::optional<QuantisedTrack>& track = tracks[i]) played.channels[i] = track->decoded;
        }
        const double reached = measure_clip(scene, clip, play(scene, played), errors.limits).share;
        if (reached <= share) best = std::move(tracks);
        (reached <= share ? good : bad) = trial;
        trial = good > 0 ? std::sqrt(good * bad) : trial * std::clamp(0.9 * share / reached, 1.0 / 16, 0.7);
    }
    return best;
}

void write_clip(const QuantisedClip& clip, const Glb& source, Json& json, BufferWriter& writer) {
    Json samplers;
    auto next = clip.begin();
    for (Json& channel : json["channels"]) {
        const Json& given = json["samplers"][channel["sampler"].get<size_t>()];
        const std::optional<QuantisedTrack> none, &track = property_of(channel) ? *next++ : none;
        Json sampler = track ? sampler_json(*track, writer)
                             : Json{{"input", writer.copy_accessor(source, given.at("input"))},
                                    {"output", writer.copy_accessor(source, given.at("output"))}};
        if (given.value("interpolation", "LINEAR") != "LINEAR") sampler["interpolation"] = given["interpolation"];
        channel["sampler"] = samplers.size();
        samplers.push_back(std::move(sampler));
    }
    json["samplers"] = std::move(samplers);
}

}  // namespace packer::compress

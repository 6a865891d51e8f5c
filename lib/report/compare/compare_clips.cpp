#include "lib/anim/select.h"
#include "lib/pack/presets.h"
#include "lib/report/compare/methods.h"
#include "lib/scene/bounds.h"

namespace packer {
namespace {

AnimOptions coarsened_clip_options(AnimOptions options, double coarseness) {
    options.error.value *= coarseness;
    options.weight_error *= coarseness;
    for (NamedLength& joint : options.joints) joint.length.value *= coarseness;
    return options;
}

// `player_of` takes the index of a clip.
template <class PlayerOf>
Deviation measure_all_clips(const Scene& scene, const ClipLimits& limits, PlayerOf player_of,
                            Illustrations* illustrations) {
    ClipError error;
    for (size_t index = 0; index < scene.clips.size(); index++) {
        ClipTrace trace{scene.clips[index].name};
        error.add(measure_clip(scene, index, player_of(index), limits, illustrations ? &trace.errors : nullptr));
        if (illustrations) illustrations->clips.push_back(std::move(trace));
    }
    return {error.worst, error.mean};
}

}  // namespace

std::optional<Comparison> compare_clips(Scene scene, const CompareOptions& options) {
    const auto is_of_cache = [&](const Channel& channel) {
        return channel.property == Property::vertices || (options.as_cache && channel.property == Property::weights);
    };
    const auto has_joints = [&](const Clip& clip) { return !std::ranges::all_of(clip.channels, is_of_cache); };
    if (std::ranges::none_of(scene.clips, has_joints)) return std::nullopt;
    std::erase_if(scene.clips, [](const Clip& clip) { return clip.channels.empty(); });
    scene.clips = select_clips(scene.clips, options.anim);
    std::erase_if(scene.clips, std::not_fn(has_joints));
    if (scene.clips.empty()) return std::nullopt;
    for (Clip& clip : scene.clips) std::erase_if(clip.channels, is_of_cache);
    AnimOptions asked = options.anim;
    asked.error = asked.error_or_default();
    asked.clips.clear();
    asked.ranges.clear();
    asked.keep = asked.keep.without(Kept::extras);

    Comparison comparison{.subject = Subject::clips,
                          .unit = scene.unit,
                          .count = scene.clips.size(),
                          .counted_noun = "clip",
                          .raw_bytes = raw_clips(scene, {}).bytes,
                          .error_asked = asked.error.resolve(longest_side(scene), scene.unit)};
    run_methods(comparison, options, [&](const Method& method, double coarseness, Illustrations* illustrations) {
        const AnimOptions precision = coarsened_clip_options(asked, coarseness);
        const ClipLimits limits = shell_limits(scene, precision);
        if (!method.profile) {
            const CodedClips coded = method.code_clips(scene, limits);
            const auto player_of = [&](size_t clip) { return play(scene, coded.decoded[clip]); };
            return Trial{method.name, coded.bytes, measure_all_clips(scene, limits, player_of, nullptr),
                         coded.decode_seconds};
        }
        const Bytes bytes = compress_anim(scene, precision, {*method.profile, options.effort}).bytes;
        const LoadedFile file(bytes);
        const auto player_of = [&](size_t clip) { return play(file.scene(), *file.scene().items[clip].clip); };
        if (illustrations) illustrations->tree = inspect_pk(bytes).tree;
        return Trial{method.name, bytes.size(), measure_all_clips(scene, limits, player_of, illustrations),
                     time_loading(bytes)};
    });
    return comparison;
}

}  // namespace packer

// Clips in a game: their memory, and the time to encode, load and sample them, on one core.
//
//     anim_bench FILE [METRES_PER_UNIT [EFFORT]]   a file's clips at 1 mm and a shell of 3 cm
//     anim_bench                                   how encoding scales with frames and joints
#include <fmt/core.h>
#include <lzma.h>
#include <zstd.h>

#include <algorithm>
#include <random>

#include "lib/base/parallel.h"
#include "lib/base/timing.h"
#include "lib/import/import.h"
#include "lib/pack/presets.h"
#include "lib/scene/sampling.h"

namespace packer {
namespace {

AnimOptions game_options() {
    AnimOptions options;
    options.error = Length::parse("1mm");
    options.shell = Length::parse("3cm");
    return options;
}

// The keys of every channel that changes.
std::vector<float> as_floats(const Scene& scene) {
    std::vector<float> floats;
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            const auto second_key = channel.values.begin() + ptrdiff_t(channel.width());
            const bool changes = !std::equal(second_key, channel.values.end(), channel.values.begin());
            floats.insert(floats.end(), channel.values.begin(), changes ? channel.values.end() : second_key);
        }
    }
    return floats;
}

double xz_seconds(const std::vector<float>& floats) {
    const size_t size = floats.size() * sizeof(float);
    Bytes packed(lzma_stream_buffer_bound(size)), unpacked(size);
    size_t packed_size = 0;
    if (lzma_easy_buffer_encode(LZMA_PRESET_DEFAULT, LZMA_CHECK_CRC64, nullptr,
                                reinterpret_cast<const uint8_t*>(floats.data()), size, packed.data(), &packed_size,
                                packed.size()) != LZMA_OK) {
        throw Error("xz failed to compress");
    }
    return best_seconds([&] {
        uint64_t memory_limit = UINT64_MAX;
        size_t read = 0, written = 0;
        if (lzma_stream_buffer_decode(&memory_limit, 0, nullptr, packed.data(), &read, packed_size, unpacked.data(),
                                      &written, size) != LZMA_OK) {
            throw Error("xz failed to decompress");
        }
    });
}

// A clip as plain frames of its animated nodes, sampled by a lerp and a normalisation.
struct PlainClip {
    float start = 0, rate = 0;
    size_t last_frame = 0, joint_count = 0;
    std::vector<pk_transform> frames;

    PlainClip(const Scene& scene, const Clip& clip) : start(float(clip.start())) {
        std::vector<bool> animated(scene.nodes.size());
        for (const Channel& channel : clip.channels) {
            last_frame = std::max(last_frame, channel.times.size() - 1);
            animated[channel.node] = true;
        }
        joint_count = size_t(std::count(animated.begin(), animated.end(), true));
        rate = last_frame ? float(double(last_frame) / (clip.end() - start)) : 1;
        for (size_t frame = 0; frame <= last_frame; frame++) {
            const std::vector<Transform> pose = sample_pose(scene.nodes, clip, start + double(frame) / rate);
            for (size_t node = 0; node < pose.size(); node++) {
                const auto& [t, q, s] = pose[node];
                if (!animated[node]) continue;
                frames.push_back({{float(q.x), float(q.y), float(q.z), float(q.w)},
                                  {float(t.x), float(t.y), float(t.z)},
                                  {float(s.x), float(s.y), float(s.z)}});
            }
        }
    }

    [[gnu::noinline]] void sample(float time, pk_transform* pose) const {
        const float place = std::clamp((time - start) * rate, 0.0f, float(last_frame)),
                    share = place - float(int(place));
        const pk_transform* from = &frames[size_t(place) * joint_count];
        const pk_transform* to = size_t(place) < last_frame ? from + joint_count : from;
        for (size_t joint = 0; joint < joint_count; joint++, from++, to++, pose++) {
            float dot = 0, square = 0, rotation[4];
            for (int i = 0; i < 4; i++) dot += from->rotation[i] * to->rotation[i];
            for (int i = 0; i < 4; i++) {
                rotation[i] = from->rotation[i] * (1 - share) + to->rotation[i] * std::copysign(share, dot);
                square += rotation[i] * rotation[i];
            }
            const float factor = 1 / std::sqrt(square);
            for (int i = 0; i < 4; i++) pose->rotation[i] = rotation[i] * factor;
            for (int i = 0; i < 3; i++) {
                pose->translation[i] = from->translation[i] + (to->translation[i] - from->translation[i]) * share;
                pose->scale[i] = from->scale[i] + (to->scale[i] - from->scale[i]) * share;
            }
        }
    }
};

struct Request {
    size_t clip;
    float time;
};

// Each clip in turn at 60 Hz, or the same in a random order.
std::vector<Request> requests_for(const Scene& scene, bool shuffled) {
    std::vector<Request> requests;
    for (size_t clip = 0; clip < scene.clips.size(); clip++) {
        const double start = scene.clips[clip].start(), duration = scene.clips[clip].end() - start;
        for (int frame = 0; frame / 60.0 <= duration; frame++)
            requests.push_back({clip, float(start + (frame + 0.3) / 60)});
    }
    if (shuffled) std::ranges::shuffle(requests, std::mt19937(1));
    return requests;
}

void report_sampling(const Scene& source, const pk_scene& loaded) {
    std::vector<PlainClip> plain;
    for (const Clip& clip : source.clips) plain.emplace_back(source, clip);
    std::vector<pk_transform> pose(loaded.node_count);
    for (const bool shuffled : {false, true}) {
        const std::vector<Request> requests = requests_for(source, shuffled);
        const auto nanoseconds = [&](const auto& sample) {
            return best_seconds([&] { std::ranges::for_each(requests, sample); }) * 1e9 / double(requests.size());
        };
        const double ours = nanoseconds([&](Request request) {
            pk_sample(loaded.items[request.clip].clip, request.time, PK_CLAMP, pose.data(), nullptr);
        });
        const double theirs =
            nanoseconds([&](Request request) { plain[request.clip].sample(request.time, pose.data()); });
        fmt::print("  a pose, {}: {:.0f} ns, {:.2f} of plain frames' {:.0f} ns\n", shuffled ? "at random" : "playing",
                   ours, ours / theirs, theirs);
    }
}

void report_profile(const Scene& source, const Encoding& encoding, double xz) {
    const double start = processor_seconds();
    const Bytes bytes = compress_anim(source, game_options(), encoding).bytes;
    fmt::print("{}: {} bytes, encoded in {:.2f} s\n", encoding.profile == Profile::min ? "min" : "fast", bytes.size(),
               processor_seconds() - start);

    pk_file file;
    const pk_scene* scene = nullptr;
    if (pk_open(&file, bytes.data(), bytes.size(), ZSTD_decompress) != PK_OK) throw Error("the file does not open");
    Bytes block(file.need.kept + file.need.scratch);
    const pk_memory memory = {block.data(), block.size(), nullptr, 0};
    const double seconds = best_seconds([&] {
        if (pk_load(&file, &memory, &scene) != PK_OK) throw Error("the file does not load");
    });
    fmt::print("  keeps {} bytes; loads in {:.2f} ms, {:.2f} of xz's time\n", file.need.kept, seconds * 1e3,
               seconds / xz);
    report_sampling(source, *scene);
}

void report_file(const Path& path, std::optional<double> unit, int effort) {
    const Scene source = import_file(path, {.unit = unit}).scene;
    const std::vector<float> floats = as_floats(source);
    const double xz = xz_seconds(floats);
    fmt::print("floats: {} bytes, which xz decodes in {:.2f} ms\n", floats.size() * sizeof(float), xz * 1e3);
    for (const Profile profile : {Profile::min, Profile::fast}) report_profile(source, {profile, effort}, xz);
}

// A chain of 3 m that ripples at 120 Hz.
Scene rippling_chain(int joint_count, int frame_count) {
    Scene scene = {.clips = {{}}, .unit = 1};
    for (int joint = 0; joint < joint_count; joint++) {
        scene.nodes.push_back({.parent = joint - 1, .rest = {{0, 3.0 / joint_count, 0}}});
        Channel& channel = scene.clips[0].channels.emplace_back(Channel{joint, Property::rotation});
        for (int frame = 0; frame < frame_count; frame++) {
            const double time = channel.times.emplace_back(frame / 120.0), phase = 1.7 * joint;
            const Quat q(
                0.2 * Vec3(std::sin(3 * time + phase), std::sin(1.3 * time - phase), std::cos(7.1 * time + 2 * phase)));
            channel.values.insert(channel.values.end(), {q.x, q.y, q.z, q.w});
        }
    }
    return scene;
}

void report_scaling() {
    for (const auto& [joints, frames] : {std::pair{20, 2000}, {20, 20000}, {50, 200}, {500, 200}}) {
        const Scene scene = rippling_chain(joints, frames);
        const double start = processor_seconds();
        const size_t size = compress_anim(scene, game_options(), {}).bytes.size();
        const double seconds = processor_seconds() - start;
        fmt::print("{} joints, {} frames: {} bytes in {:.2f} s, {:.1f} us for each joint and frame\n", joints, frames,
                   size, seconds, seconds * 1e6 / joints / frames);
    }
}

}  // namespace
}  // namespace packer

int main(int count, char** words) try {
    using namespace packer;
    with_jobs(1, [&] {
        if (count < 2) return report_scaling();
        report_file(words[1], count > 2 ? std::optional(std::stod(words[2])) : std::nullopt,
                    count > 3 ? std::stoi(words[3]) : Encoding::default_effort);
    });
} catch (const std::exception& error) {
    fmt::print(stderr, "anim_bench: {}\n", error.what());
    return 1;
}

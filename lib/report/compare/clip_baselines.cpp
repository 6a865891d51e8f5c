#include "lib/report/compare/clip_baselines.h"

#include <meshoptimizer.h>

#include <cmath>
#include <cstring>
#include <map>

#include "lib/measure/clip_error.h"
#include "lib/report/compare/byte_codecs.h"

namespace packer {
namespace {

constexpr int fewest_key_bits = 4, most_key_bits = 24;

// What a decoder is told of a channel.
struct KeyLayout {
    size_t width = 0, rows = 0;
    bool unit_quaternions = false;
    int bits = most_key_bits;
    double size = 1;  // a change this large moves things about as far as a change of 1 in a quaternion
};

// `decode` takes one channel's bytes, and fills `values`.
struct KeyCodec {
    Bytes (*encode)(const std::vector<float>& values, const KeyLayout& layout);
    void (*decode)(ByteView bytes, const KeyLayout& layout, std::vector<float>& values);
    bool is_lossy;
};

uint8_t* writable_bytes(std::vector<float>& values) { return reinterpret_cast<uint8_t*>(values.data()); }

constexpr KeyCodec float_keys = {[](const std::vector<float>& values, const KeyLayout&) {
                                     const ByteView bytes = bytes_of_array(values);
                                     return Bytes(bytes.begin(), bytes.end());
                                 },
                                 [](ByteView bytes, const KeyLayout&, std::vector<float>& values) {
                                     std::memcpy(values.data(), bytes.data(), bytes.size());
                                 },
                                 false};

double key_step(const KeyLayout& layout) { return std::ldexp(layout.size, 1 - layout.bits); }

Bytes encode_key_deltas(const std::vector<float>& values, const KeyLayout& layout) {
    std::vector<uint32_t> steps;
    steps.reserve(values.size());
    for (const float value : values) steps.push_back(uint32_t(std::llround(value / key_step(layout))));
    Bytes bytes;
    append_deltas(steps, layout.width, bytes);
    return bytes;
}

void decode_key_deltas(ByteView bytes, const KeyLayout& layout, std::vector<float>& values) {
    std::vector<uint32_t> steps(values.size());
    take_deltas(bytes, layout.width, steps);
    const double step = key_step(layout);
    for (size_t at = 0; at < steps.size(); at++) values[at] = float(int32_t(steps[at]) * step);
}

bool fits_quaternion_filter(const KeyLayout& layout) { return layout.unit_quaternions && layout.bits <= 16; }

// The vertex codec takes rows of at most 256 bytes.
size_t float_row_bytes(const KeyLayout& layout) { return sizeof(float) * (layout.width <= 64 ? layout.width : 1); }

Bytes encode_filtered_keys(const std::vector<float>& values, const KeyLayout& layout) {
    if (fits_quaternion_filter(layout)) {
        std::vector<int16_t> filtered(values.size());
        meshopt_encodeFilterQuat(filtered.data(), layout.rows, 4 * sizeof(int16_t), layout.bits, values.data());
        return meshopt_encode(bytes_of_array(filtered), 4 * sizeof(int16_t));
    }
    std::vector<uint32_t> filtered(values.size());
    const size_t stride = float_row_bytes(layout);
    meshopt_encodeFilterExp(filtered.data(), values.size() * sizeof(float) / stride, stride, layout.bits,
                            values.data());
    return meshopt_encode(bytes_of_array(filtered), stride);
}

void decode_filtered_keys(ByteView bytes, const KeyLayout& layout, std::vector<float>& values) {
    if (fits_quaternion_filter(layout)) {
        std::vector<int16_t> filtered(values.size());
        meshopt_decode(bytes, 4 * sizeof(int16_t),
                       {reinterpret_cast<uint8_t*>(filtered.data()), filtered.size() * sizeof(int16_t)});
        meshopt_decodeFilterQuat(filtered.data(), layout.rows, 4 * sizeof(int16_t));
        for (size_t at = 0; at < values.size(); at++) values[at] = float(filtered[at]) / INT16_MAX;
        return;
    }
    meshopt_decode(bytes, float_row_bytes(layout), {writable_bytes(values), values.size() * sizeof(float)});
    meshopt_decodeFilterExp(values.data(), values.size(), sizeof(float));
}

struct CodedChannel {
    KeyLayout layout;
    Bytes bytes;
    std::vector<float> times, values;  // as decoded
};

// The skeleton's size in the units of a node's translation.
double translation_size(const Scene& scene, const std::vector<Mat4>& world, int node) {
    Box box;
    for (const Mat4& matrix : world) box.add(Vec3(matrix[3]));
    const int parent = scene.nodes[node].parent;
    const double size = box.longest_side() / (parent < 0 ? 1 : largest_stretch(Mat3(world[parent])));
    return std::isnormal(size) ? size : 1;
}

CodedChannel code_channel(const Channel& channel, double size, int bits, const KeyCodec& codec) {
    const size_t width = channel.width(), stride = width * channel.rows_per_key();
    const bool unit_quaternions = channel.property == Property::rotation && channel.rows_per_key() == 1;
    CodedChannel coded{{width, channel.values.size() / width, unit_quaternions, bits, size},
                       {},
                       {channel.times.begin(), channel.times.end()},
                       {channel.values.begin(), channel.values.end()}};
    const std::vector<float> source = coded.values;
    coded.bytes = codec.encode(source, coded.layout);
    codec.decode(coded.bytes, coded.layout, coded.values);
    const bool is_constant = channel.rows_per_key() == 1 && std::equal(coded.values.begin() + ptrdiff_t(stride),
                                                                       coded.values.end(), coded.values.begin());
    if (codec.is_lossy && is_constant) {
        coded.layout.rows = 1;
        coded.times.resize(1);
        coded.values.resize(stride);
        coded.bytes = codec.encode({source.begin(), source.begin() + ptrdiff_t(stride)}, coded.layout);
    }
    return coded;
}

Clip clip_from(Clip clip, std::span<const CodedChannel> channels) {
    for (size_t index = 0; index < channels.size(); index++) {
        clip.channels[index].times.assign(channels[index].times.begin(), channels[index].times.end());
        clip.channels[index].values.assign(channels[index].values.begin(), channels[index].values.end());
    }
    return clip;
}

// Bisects for the fewest bits that keep the clip within its limits.
std::vector<CodedChannel> code_clip(const Scene& scene, size_t index, const ClipLimits& limits, const KeyCodec& codec) {
    const Clip& clip = scene.clips[index];
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    const auto code_with = [&](int bits) {
        std::vector<CodedChannel> channels;
        for (const Channel& channel : clip.channels) {
            const double size =
                channel.property == Property::translation ? translation_size(scene, world, channel.node) : 1;
            channels.push_back(code_channel(channel, size, bits, codec));
        }
        return channels;
    };
    int low = codec.is_lossy ? fewest_key_bits : most_key_bits, high = most_key_bits;
    while (low < high) {
        const int bits = (low + high) / 2;
        const Clip decoded = clip_from(clip, code_with(bits));
        if (measure_clip(scene, index, play(scene, decoded), limits).share <= 1) {
            high = bits;
        } else {
            low = bits + 1;
        }
    }
    return code_with(high);
}

// The file holds each distinct list of times once, and then each channel's bytes.
CodedClips code_clips(const Scene& scene, const ClipLimits& limits, const KeyCodec& codec, bool through_zstd) {
    std::vector<CodedChannel> channels;
    for (size_t index = 0; index < scene.clips.size(); index++) {
        std::ranges::move(code_clip(scene, index, limits, codec), std::back_inserter(channels));
    }
    Bytes plain;
    std::map<std::vector<float>, size_t> time_offsets;
    for (const CodedChannel& channel : channels) {
        if (time_offsets.try_emplace(channel.times, plain.size()).second) append(plain, bytes_of_array(channel.times));
    }
    const size_t first_value = plain.size();
    for (const CodedChannel& channel : channels) append(plain, channel.bytes);
    const Bytes file = through_zstd ? zstd_compress(plain) : plain;

    const auto decode = [&] {
        if (through_zstd) zstd_decompress(file, plain);
        ByteView rest = ByteView(plain).subspan(first_value);
        for (CodedChannel& channel : channels)
            codec.decode(take_front(rest, channel.bytes.size()), channel.layout, channel.values);
    };
    CodedClips coded{file.size(), time_decoding(decode)};
    for (CodedChannel& channel : channels) {
        ByteView times = ByteView(plain).subspan(time_offsets.at(channel.times));
        channel.times = take_array<float>(times, channel.times.size());
    }
    std::span<const CodedChannel> rest = channels;
    for (const Clip& clip : scene.clips) {
        coded.decoded.push_back(clip_from(clip, rest.first(clip.channels.size())));
        rest = rest.subspan(clip.channels.size());
    }
    return coded;
}

}  // namespace

CodedClips raw_clips(const Scene& scene, const ClipLimits& limits) {
    return code_clips(scene, limits, float_keys, false);
}

CodedClips zstd_clips(const Scene& scene, const ClipLimits& limits) {
    return code_clips(scene, limits, float_keys, true);
}

CodedClips delta_clips(const Scene& scene, const ClipLimits& limits) {
    return code_clips(scene, limits, {encode_key_deltas, decode_key_deltas, true}, true);
}

CodedClips meshopt_clips(const Scene& scene, const ClipLimits& limits) {
    return code_clips(scene, limits, {encode_filtered_keys, decode_filtered_keys, true}, true);
}

}  // namespace packer

#include "lib/report/compare/cache_baselines.h"

#include <optional>

#include "lib/base/error.h"
#include "lib/report/compare/byte_codecs.h"

namespace packer {
namespace {

// Three for each point of each frame. They wrap round, so differences lose nothing.
using FrameIntegers = std::vector<uint32_t>;

FrameIntegers round_frames(const PointFrames& frames, double cell) {
    FrameIntegers values;
    values.reserve(3 * frames.places.size());
    for (const Vec3& place : frames.places) {
        const Vec3 steps = glm::round((place - frames.places.front()) / cell);
        if (!(glm::length(steps) < INT32_MAX)) throw Error("its grid would need more than 32 bits");
        for (int axis = 0; axis < 3; axis++) values.push_back(uint32_t(int32_t(steps[axis])));
    }
    return values;
}

std::vector<Vec3> places_on_grid(const FrameIntegers& values, const Vec3& origin, double cell) {
    std::vector<Vec3> places;
    places.reserve(values.size() / 3);
    for (size_t at = 0; at < values.size(); at += 3)
        places.push_back(origin + cell * Vec3(int32_t(values[at]), int32_t(values[at + 1]), int32_t(values[at + 2])));
    return places;
}

void subtract_earlier(FrameIntegers& values, size_t distance) {
    for (size_t at = values.size(); at > distance; at--) values[at - 1] -= values[at - 1 - distance];
}

void add_earlier(FrameIntegers& values, size_t distance) {
    for (size_t at = distance; at < values.size(); at++) values[at] += values[at - distance];
}

// From the differences in time to the bytes that zstd gets, and back. `row` is the number of values in a frame.
struct FrameLayout {
    Bytes (*write)(FrameIntegers values, size_t row);
    void (*read)(ByteView bytes, size_t row, FrameIntegers& values);
};

// append_deltas takes a difference in time itself, so that one is undone first. It lays out each point's path in turn.
constexpr FrameLayout planes_by_path = {[](FrameIntegers values, size_t row) {
                                            Bytes bytes;
                                            add_earlier(values, row);
                                            append_deltas(values, row, bytes);
                                            return bytes;
                                        },
                                        [](ByteView bytes, size_t row, FrameIntegers& values) {
                                            take_deltas(bytes, row, values);
                                            subtract_earlier(values, row);
                                        }};

constexpr FrameLayout planes_along_points = {
    [](FrameIntegers values, size_t) {
        Bytes bytes;
        append_deltas(values, 3, bytes);
        return bytes;
    },
    [](ByteView bytes, size_t, FrameIntegers& values) { take_deltas(bytes, 3, values); }};

constexpr size_t frame_point_bytes = 3 * sizeof(uint32_t);

// The codec takes differences byte by byte, so small values are kept from straddling a carry.
constexpr uint32_t middle_of_bytes = 0x80808080;

constexpr FrameLayout meshopt_rows = {
    [](FrameIntegers values, size_t) {
        for (uint32_t& value : values) value += middle_of_bytes;
        return meshopt_encode(bytes_of_array(values), frame_point_bytes);
    },
    [](ByteView bytes, size_t, FrameIntegers& values) {
        meshopt_decode(bytes, frame_point_bytes,
                       {reinterpret_cast<uint8_t*>(values.data()), values.size() * sizeof(uint32_t)});
        for (uint32_t& value : values) value -= middle_of_bytes;
    }};

CodedFrames least_of_layouts(const PointFrames& frames, double cell, std::initializer_list<FrameLayout> layouts) {
    struct Tried {
        FrameLayout layout;
        int order;  // of the differences in time
        size_t plain_size;
        Bytes packed;
    };
    const size_t row = 3 * frames.point_count;
    FrameIntegers values = round_frames(frames, cell);
    std::optional<Tried> least;
    for (int order = 1; order <= 2; order++) {
        subtract_earlier(values, row);
        for (const FrameLayout& layout : layouts) {
            const Bytes plain = layout.write(values, row);
            Bytes packed = zstd_compress(plain);
            if (!least || packed.size() < least->packed.size())
                least = {layout, order, plain.size(), std::move(packed)};
        }
    }
    const Tried& best = least.value();
    Bytes plain(best.plain_size);
    const double seconds = time_decoding([&] {
        zstd_decompress(best.packed, plain);
        best.layout.read(plain, row, values);
        for (int order = 0; order < best.order; order++) add_earlier(values, row);
    });
    return {best.packed.size(), seconds, places_on_grid(values, frames.places.front(), cell)};
}

}  // namespace

CodedFrames raw_frames(const PointFrames& frames, double /*cell*/) {
    const std::vector<glm::vec3> floats(frames.places.begin(), frames.places.end());
    std::vector<glm::vec3> copy(floats.size());
    const double seconds = time_decoding([&] { std::ranges::copy(floats, copy.begin()); });
    return {bytes_of_array(floats).size(), seconds, {copy.begin(), copy.end()}};
}

CodedFrames zstd_frames(const PointFrames& frames, double /*cell*/) {
    const std::vector<glm::vec3> floats(frames.places.begin(), frames.places.end());
    const Bytes packed = zstd_compress(bytes_of_array(floats));
    Bytes plain(bytes_of_array(floats).size());
    const double seconds = time_decoding([&] { zstd_decompress(packed, plain); });
    ByteView rest = plain;
    const std::vector<glm::vec3> decoded = take_array<glm::vec3>(rest, floats.size());
    return {packed.size(), seconds, {decoded.begin(), decoded.end()}};
}

CodedFrames delta_frames(const PointFrames& frames, double cell) {
    return least_of_layouts(frames, cell, {planes_by_path, planes_along_points});
}

CodedFrames meshopt_frames(const PointFrames& frames, double cell) {
    return least_of_layouts(frames, cell, {meshopt_rows});
}

}  // namespace packer

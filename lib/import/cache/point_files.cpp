// PC2 and MDD: a short header, and then three floats for each vertex of each frame.
//
//   PC2, little-endian: "POINTCACHE2\0", version, vertices, first frame (float), frames between samples (float),
//   samples MDD, big-endian:    frames, vertices, and each frame's time in seconds (float)
#include <fmt/format.h>

#include <cmath>

#include "lib/base/error.h"
#include "lib/base/progress.h"
#include "lib/base/text.h"
#include "lib/import/cache/frames.h"
#include "lib/import/common/input_limits.h"
#include "lib/import/common/scalars.h"

namespace packer::caches {
namespace {

constexpr size_t point_size = 3 * sizeof(float);

struct Counts {
    int32_t frames, vertices;
    std::endian order;

    double frame_size() const { return double(vertices) * point_size; }
    double data_size() const { return frames * frame_size(); }
};

void check_counts(const Counts& counts) {
    if (counts.frames == 0) throw Error("its header says that it has no frames");
    if (counts.vertices == 0) throw Error("its header says that it has no vertices");
    if (counts.frames < 0 || counts.vertices < 0 || !limits::keys.allows(counts.frames) ||
        !limits::vertices.allows(counts.vertices)) {
        throw Error(fmt::format("its header says {} frames of {} vertices: it is damaged, or of another format",
                                counts.frames, counts.vertices));
    }
}

void check_length(ByteView data, const Counts& counts) {
    const auto size = double(data.size());
    if (size < counts.data_size()) {
        throw Error(fmt::format("it is cut short in frame {} of {}, which have {} each",
                                with_commas(size_t(size / counts.frame_size()) + 1), with_commas(counts.frames),
                                counted(counts.vertices, "vertex", "vertices")));
    }
    if (size > counts.data_size()) {
        throw Error(fmt::format("it goes on for {} after frame {}, which its header says is the last",
                                counted(size_t(size - counts.data_size()), "byte"), with_commas(counts.frames)));
    }
}

std::vector<std::vector<Vec3>> read_points(ByteView data, const Counts& counts) {
    check_length(data, counts);
    Progress progress("reading frames", counts.frames);
    std::vector<std::vector<Vec3>> frames(counts.frames);
    const uint8_t* next = data.data();
    for (size_t frame = 0; frame < frames.size(); frame++) {
        frames[frame].resize(counts.vertices);
        for (size_t vertex = 0; vertex < frames[frame].size(); vertex++) {
            for (int axis = 0; axis < 3; axis++, next += sizeof(float)) {
                const double value = frames[frame][vertex][axis] = load_bytes<float>(next, counts.order);
                if (limits::magnitude.allows(std::abs(value))) continue;
                throw Error(fmt::format("frame {} of {}: vertex {} has the coordinate {:g}, which is no place",
                                        with_commas(frame + 1), with_commas(frames.size()), with_commas(vertex + 1),
                                        value));
            }
        }
        progress.advance();
    }
    return frames;
}

std::vector<double> even_times(size_t count, double frames_apart, double rate) {
    std::vector<double> times(count);
    for (size_t sample = 0; sample < count; sample++) times[sample] = double(sample) * frames_apart / rate;
    return times;
}

double pc2_spacing(float stated, const Path& path, Source& source) {
    constexpr double widest_usual = 10;
    if (!(stated > 0) || !std::isfinite(stated)) {
        source.warn(path, fmt::format("its header puts {:g} frames between samples, which is read as 1", stated));
        return 1;
    }
    if (stated > widest_usual) {
        source.warn(path,
                    fmt::format("its header puts {:g} frames between samples. If its writer meant samples a second, "
                                "give --fps {:g}",
                                stated, double(stated) * stated));
    }
    return as_typed(stated);
}

// An MDD file has no mark, so only its length tells of a writer that forgot to swap the bytes.
Counts mdd_counts(ByteView bytes) {
    const auto counts_in = [&](std::endian order) {
        return Counts{load_bytes<int32_t>(bytes.data(), order), load_bytes<int32_t>(&bytes[4], order), order};
    };
    const auto misfit = [&](const Counts& counts) {
        if (counts.frames < 0 || counts.vertices < 0) return double(INFINITY);
        return std::abs(8 + 4.0 * counts.frames + counts.data_size() - double(bytes.size()));
    };
    const Counts big = counts_in(std::endian::big), little = counts_in(std::endian::little);
    return misfit(little) < misfit(big) && misfit(little) <= double(bytes.size()) ? little : big;
}

// The rate, in few digits, of times that only rounding keeps from being even.
std::optional<double> even_rate(std::span<const double> times) {
    const double span = times.back() - times.front(), rate = double(times.size() - 1) / span;
    const double slack =
        4 * std::numeric_limits<float>::epsilon() * std::max(std::abs(times.front()), std::abs(times.back()));
    for (const double candidate : {std::round(rate), std::round(rate * 1000) / 1000, rate}) {
        size_t frame = 0;
        const auto is_on_time = [&](double time) {
            return std::abs(time - times.front() - double(frame++) / candidate) <= slack;
        };
        if (candidate > 0 && std::ranges::all_of(times, is_on_time)) return candidate;
    }
    return std::nullopt;
}

// Players that go by the frame never read the table, so writers get away with anything in it.
std::vector<double> mdd_times(std::vector<double> times, const Path& path, Source& source) {
    if (times.size() == 1) return {0};
    const auto at_given_rate = [&](const char* why) {
        return even_times(times.size(), 1, frame_rate(path, why, source));
    };
    const bool rises =
        std::ranges::all_of(times, [](double time) { return limits::magnitude.allows(std::abs(time)); }) &&
        std::ranges::adjacent_find(times, std::greater_equal()) == times.end();
    if (source.options().fps || !rises) return at_given_rate("the times of its frames do not rise");
    const std::optional<double> rate = even_rate(times);
    if (rate == 1) return at_given_rate("its times are frame numbers, not seconds");
    if (rate) return even_times(times.size(), 1, *rate);
    const double start = times.front();
    for (double& time : times) time -= start;
    return times;
}

}  // namespace

Frames read_pc2(ByteView bytes, const Path& path, Source& source) {
    constexpr size_t header_size = 32;
    if (!text_of(bytes).starts_with("POINTCACHE2"))
        throw Error("it does not begin with \"POINTCACHE2\", so it is not a PC2 file");
    if (bytes.size() < header_size) throw Error("it is cut short in its header, before frame 1");
    if (const auto version = load_bytes<int32_t>(&bytes[12]); version != 1)
        throw Error(fmt::format("it is version {} of PC2, and only version 1 is known", version));
    const Counts counts{load_bytes<int32_t>(&bytes[28]), load_bytes<int32_t>(&bytes[16]), std::endian::little};
    check_counts(counts);

    Frames frames{path, to_utf8(path.stem().string())};
    frames.positions = read_points(bytes.subspan(header_size), counts);
    const double spacing = pc2_spacing(load_bytes<float>(&bytes[24]), path, source);
    frames.times = even_times(counts.frames, spacing, frame_rate(path, "PC2 states no frame rate", source));
    return frames;
}

Frames read_mdd(ByteView bytes, const Path& path, Source& source) {
    constexpr size_t header_size = 8;
    if (bytes.size() < header_size) throw Error("it is cut short in its header, before frame 1");
    const Counts counts = mdd_counts(bytes);
    check_counts(counts);
    const ByteView table = bytes.subspan(header_size);
    if (table.size() / sizeof(float) < size_t(counts.frames)) {
        throw Error("it is cut short in the times of its " + counted(counts.frames, "frame") + ", before frame 1");
    }
    std::vector<double> times(counts.frames);
    for (size_t frame = 0; frame < times.size(); frame++)
        times[frame] = load_bytes<float>(&table[frame * sizeof(float)], counts.order);

    ByteView data = table.subspan(times.size() * sizeof(float));
    if (double(data.size()) == counts.data_size() + counts.frame_size()) {
        source.warn(path,
                    "it has one frame more than its header says. The first is left out, as the rest frame that older "
                    "versions of Blender add");
        data = data.subspan(size_t(counts.frame_size()));
    }
    Frames frames{path, to_utf8(path.stem().string())};
    frames.positions = read_points(data, counts);
    frames.times = mdd_times(std::move(times), path, source);
    return frames;
}

}  // namespace packer::caches

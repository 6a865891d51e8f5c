// A cache with a file for each frame. The first is the measure of the others.
#include <fmt/format.h>

#include <algorithm>

#include "lib/base/error.h"
#include "lib/base/parallel.h"
#include "lib/base/progress.h"
#include "lib/base/text.h"
#include "lib/import/cache/frame_file.h"
#include "lib/import/cache/sequence.h"
#include "lib/import/common/input_limits.h"

namespace packer::caches {
namespace {

struct NumberedFrame {
    int64_t number;
    Path path;
    std::vector<Vec3> positions;
    bool has_other_faces = false, has_more_data = false;
};

// Each has a source of its own, as they are read in parallel.
FrameFile read_frame(NumberedFrame& frame) {
    Source source(frame.path, {});
    Bytes bytes = source.read(frame.path);
    if (bytes.empty()) throw Error(fmt::format("frame {} is empty", frame.number));
    FrameFile file = (extension_of(frame.path) == ".obj" ? read_obj_frame : read_ply_frame)(std::move(bytes), source);
    frame.has_more_data = !source.finish({}).warnings.empty();
    return file;
}

class FirstFrame {
public:
    explicit FirstFrame(NumberedFrame& frame)
        : number_(frame.number),
          file_(about_file(frame.path, [&] { return read_frame(frame); })),
          sorted_(file_.wiring) {
        sorted_.sort();
        frame.positions = file_.positions;
    }

    const Wiring& wiring() const { return sorted_; }

    void read_another(NumberedFrame& frame) const {
        FrameFile file = read_frame(frame);
        check_counts_of(file, frame.number);
        frame.positions = std::move(file.positions);
        if (file.wiring.edges == file_.wiring.edges) return;
        file.wiring.sort();
        const Agreement agreement = compare_wiring(sorted_, file.wiring);
        frame.has_other_faces = agreement == Agreement::other_faces || sorted_.edges.empty();
        if (agreement != Agreement::other_order) return;
        throw Error(
            fmt::format("frame {} has other faces than frame {}: a cache needs the same vertices in the same order",
                        frame.number, number_));
    }

private:
    void check_counts_of(const FrameFile& file, int64_t number) const {
        if (file.positions.size() != file_.positions.size()) {
            throw Error(fmt::format("frame {} has {}, but frame {} has {}", number,
                                    counted(file.positions.size(), "vertex", "vertices"), number_,
                                    with_commas(file_.positions.size())));
        }
        if (file.ends_in_vertex && !file_.ends_in_vertex)
            throw Error(fmt::format("frame {} is cut short in its last vertex", number));
        const size_t triangles = file.wiring.triangles;
        if (triangles == 0 || sorted_.triangles == 0 || triangles == sorted_.triangles) return;
        throw Error(fmt::format(
            "the faces of frame {} make {}, but those of frame {} make {}: one is cut short, or another mesh", number,
            counted(triangles, "triangle"), number_, with_commas(sorted_.triangles)));
    }

    int64_t number_;
    FrameFile file_;
    Wiring sorted_;
};

void warn_of_gaps(std::span<const NumberedFrame> frames, const Path& path, Source& source) {
    const auto has_gap = [](const NumberedFrame& a, const NumberedFrame& b) { return b.number != a.number + 1; };
    const auto gap = std::ranges::adjacent_find(frames, has_gap);
    if (gap == frames.end()) return;
    const size_t missing = size_t(frames.back().number - frames.front().number) + 1 - frames.size();
    source.warn(path,
                fmt::format("its numbers skip {}, first {}; the clip keeps their time, and moves straight across them",
                            counted(missing, "frame"), gap->number + 1));
}

void warn_of_oddities(std::span<const NumberedFrame> frames, Source& source) {
    const auto warn_of = [&](bool NumberedFrame::*oddity, const char* words) {
        const size_t count = std::ranges::count(frames, true, oddity);
        if (count == 0) return;
        source.warn(std::ranges::find(frames, true, oddity)->path,
                    words + (count > 1 ? " (and so in " + counted(count - 1, "more frame") + ")" : ""));
    };
    warn_of(&NumberedFrame::has_other_faces,
            "some of its faces are not those of the first frame; only its positions are read");
    warn_of(&NumberedFrame::has_more_data, "there is more data than the header's counts take");
}

}  // namespace

Frames read_numbered_frames(const Path& path, Source& source) {
    const Sequence sequence = find_sequence(path);
    std::vector<NumberedFrame> frames;
    for (const auto& [number, file] : sequence.files) {
        source.list_as_read(file);
        frames.push_back({number, file});
    }
    source.list_as_read(sequence.folder.empty() ? "." : sequence.folder);  // a frame that is added changes the clip

    Progress progress("reading frames", frames.size());
    const FirstFrame first(frames.front());
    if (!limits::decoded_size.allows(double(sizeof(Vec3) * frames.front().positions.size()) * double(frames.size())))
        throw Error(limits::decoded_size.cause());
    parallel_for(frames.size(), [&](size_t index) {
        if (index > 0) about_file(frames[index].path, [&] { first.read_another(frames[index]); });
        progress.advance();
    });
    warn_of_gaps(frames, path, source);
    warn_of_oddities(frames, source);

    Frames result{.first_file = frames.front().path, .name = sequence.name, .wiring = first.wiring()};
    const double rate = frame_rate(path, "numbered frames state no frame rate", source);
    for (NumberedFrame& frame : frames) {
        result.times.push_back(double(frame.number - frames.front().number) / rate);
        result.positions.push_back(std::move(frame.positions));
    }
    return result;
}

}  // namespace packer::caches

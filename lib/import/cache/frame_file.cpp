#include "lib/import/cache/frame_file.h"

#include <charconv>
#include <cmath>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/common/scanner.h"
#include "lib/import/ply_columns.h"

namespace packer::caches {
namespace {

// Corners are only compared, never followed, so they need not be in range.
void read_obj_corners(Scanner& scanner, size_t vertices_so_far, std::vector<uint32_t>& corners) {
    corners.clear();
    for (std::string_view word = scanner.word(); !word.empty(); word = scanner.word()) {
        int32_t index = 0;
        if (std::from_chars(word.data() + word.starts_with('+'), word.data() + word.size(), index).ec != std::errc())
            scanner.fail(in_quotes(word) + " is not an index");
        corners.push_back(uint32_t(index < 0 ? int64_t(vertices_so_far) + index : index - 1));
        if (word.find('#') != std::string_view::npos) break;
    }
}

void check_places(const std::vector<Vec3>& positions) {
    if (positions.empty()) throw Error("it has no vertices");
    for (size_t vertex = 0; vertex < positions.size(); vertex++) {
        for (int axis = 0; axis < 3; axis++) {
            if (limits::magnitude.allows(std::abs(positions[vertex][axis]))) continue;
            throw Error("vertex " + with_commas(vertex + 1) + " has a coordinate that is NaN, infinite or too large");
        }
    }
}

void add_ply_faces(PlyTable& table, Wiring& wiring) {
    const std::optional<PlyColumn> lists = take_column(table, {"vertex_indices", "vertex_index"}, true);
    if (!lists) return;
    std::vector<uint32_t> corners;
    auto next = lists->values.begin();
    for (const uint32_t size : lists->lengths) {
        corners.resize(size);
        for (uint32_t& corner : corners) {
            if (!limits::vertices.allows(*next) || *next < 0) throw Error("a vertex index is out of range");
            corner = uint32_t(*next++);
        }
        wiring.add_face(corners);
    }
}

}  // namespace

FrameFile read_obj_frame(Bytes bytes, Source& source) {
    const std::string text = decode_text(std::move(bytes));
    FrameFile frame;
    std::vector<uint32_t> corners;
    for (Scanner scanner(text, source.path()); scanner.next_line();) {
        const std::string keyword = lower_case(scanner.word());
        if (keyword == "v") {
            const Vec3 position{scanner.number(), scanner.number(), scanner.number()};
            frame.positions.push_back(position);
            scanner.check(limits::vertices, double(frame.positions.size()));
            frame.ends_in_vertex = scanner.bytes_left() == 0;
        } else if (keyword == "f" || keyword == "fo") {
            read_obj_corners(scanner, frame.positions.size(), corners);
            frame.wiring.add_face(corners);
        } else {
            scanner.rest_of_line();
        }
    }
    check_places(frame.positions);
    return frame;
}

FrameFile read_ply_frame(Bytes bytes, Source& source) {
    FrameFile frame;
    for (PlyTable& table : read_ply_tables(std::move(bytes), source).tables) {
        if (table.name == "vertex" && table.rows > 0 && frame.positions.empty())
            frame.positions = take_positions(table);
        if (table.name == "face") add_ply_faces(table, frame.wiring);
    }
    check_places(frame.positions);
    return frame;
}

}  // namespace packer::caches

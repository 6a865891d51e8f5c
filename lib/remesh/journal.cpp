#include "lib/remesh/journal.h"

namespace packer {
namespace {

template <class Entry>
void note_first(std::vector<std::pair<uint32_t, Entry>>& entries, uint32_t index, const Entry& entry) {
    if (std::ranges::count(entries, index, &std::pair<uint32_t, Entry>::first) == 0) entries.emplace_back(index, entry);
}

}  // namespace

void Journal::note(const Edit& edit) {
    for (const uint32_t face : edit.old_faces) {
        note_first(faces_, face, overlay_.faces[face]);
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t point = overlay_.point_at(face, corner), path = overlay_.faces[face].paths[corner] / 2;
            note_first(points_, point, overlay_.points[point]);
            note_first(paths_, path, overlay_.paths[path]);
        }
    }
    const size_t width = overlay_.sheet.channels.width();
    for (const uint32_t wedge : edit.centre_wedges) {
        const double* row = overlay_.row(wedge);
        note_first(wedges_, wedge, {overlay_.point_of[wedge], overlay_.anchors[wedge], {row, row + width}});
    }
}

double Journal::worst_distance() const {
    double worst = 0;
    for (const auto& [index, old] : faces_) {
        const Overlay::Face& face = overlay_.faces[index];
        if (face.is_gone) continue;
        worst = std::max(worst, face.gaps.worst);
        for (uint32_t corner = 0; corner < 3; corner++) {
            worst = std::max({worst, overlay_.paths[face.paths[corner] / 2].gaps.worst,
                              overlay_.points[overlay_.point_at(index, corner)].gaps.worst});
        }
    }
    return worst;
}

void Journal::keep() { overlay_.errors.distance = std::max(errors_.distance, worst_distance()); }

void Journal::undo() {
    for (auto& [index, point] : points_) overlay_.points[index] = std::move(point);
    for (auto& [index, face] : faces_) overlay_.faces[index] = std::move(face);
    for (auto& [index, path] : paths_) overlay_.paths[index] = std::move(path);
    for (const auto& [index, wedge] : wedges_) {
        overlay_.point_of[index] = wedge.point;
        overlay_.anchors[index] = wedge.anchor;
        std::ranges::copy(wedge.row, overlay_.rows.data() + index * wedge.row.size());
    }
    overlay_.face_count = face_count_;
    overlay_.errors = errors_;
}

}  // namespace packer

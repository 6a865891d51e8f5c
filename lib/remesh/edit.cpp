#include "lib/remesh/edit.h"

namespace packer {

void Edit::start(uint32_t point, bool may_move) {
    centre = point;
    gone = pk::none;
    moves = may_move;
    old_faces.clear();
    faces.clear();
}

void Edit::add_turned(const Overlay& overlay, uint32_t face, uint32_t corner) {
    const Overlay::Face& old = overlay.faces[face];
    const uint32_t second = (corner + 1) % 3, third = (corner + 2) % 3;
    old_faces.push_back(face);
    faces.push_back({face,
                     {old.wedges[corner], old.wedges[second], old.wedges[third]},
                     {old.paths[corner], old.paths[second], old.paths[third]},
                     {overlay.is_border(old.paths[corner]), overlay.is_border(old.paths[third])}});
}

void Edit::link_spokes(const Overlay& overlay) {
    if (overlay.sheet.kinds[centre] != PointKind::inner)
        std::ranges::sort(faces, {}, [](const Face& face) { return std::pair(face.wedges[0], face.slot); });
    spokes.clear();
    centre_wedges.clear();
    for (uint32_t first = 0, end = 0; first < faces.size(); first = end) {
        centre_wedges.push_back(faces[first].wedges[0]);
        for (; end < faces.size() && faces[end].wedges[0] == centre_wedges.back(); end++) {
            faces[end].centre_wedge = uint32_t(centre_wedges.size() - 1);
            faces[end].spokes[0] = uint32_t(spokes.size());
            spokes.push_back({.left = end, .side = 0, .old_path = faces[end].paths[0]});
        }
        for (uint32_t index = first; index < end; index++) {
            Face& face = faces[index];
            uint32_t left = face.borders[1] ? end : first;
            while (left < end && (faces[left].wedges[1] != face.wedges[2] || faces[left].borders[0])) left++;
            face.spokes[1] = left < end ? faces[left].spokes[0] : uint32_t(spokes.size());
            if (left < end) {
                spokes[face.spokes[1]].right = index;
            } else {
                spokes.push_back({.left = index, .side = 2, .old_path = face.paths[2]});
            }
        }
    }
    for (Spoke& spoke : spokes) {
        const bool was_border = spoke.old_path != pk::none && overlay.is_border(spoke.old_path);
        spoke.is_border = spoke.right == pk::none && (moves || was_border || spoke.old_path == pk::none);
        if (spoke.is_border != was_border) spoke.old_path = pk::none;
    }
}

bool Edit::plan_move(const Overlay& overlay, uint32_t point) {
    if (overlay.points[point].faces.empty() || overlay.sheet.rules[point].fixed) return false;
    start(point, true);
    for (const uint32_t face : overlay.points[point].faces) add_turned(overlay, face, overlay.corner_of(face, point));
    link_spokes(overlay);
    return true;
}

// The link condition: the ends of the edge have no neighbour in common but the tips of its faces.
bool Edit::keeps_topology(const Overlay& overlay) {
    const Sheet& sheet = overlay.sheet;
    overlay.list_neighbours(gone, neighbours_);
    size_t tips = 0;
    for (const uint32_t neighbour : neighbours_) {
        if (neighbour == centre) continue;
        const bool is_tip =
            std::ranges::any_of(removed_, [&](uint32_t face) { return overlay.corner_of(face, neighbour) < 3; });
        tips += is_tip;
        if (is_tip) continue;
        if (overlay.are_joined(neighbour, centre)) return false;
        // An edge in a mirror plane would meet its own image.
        if (sheet.rules[neighbour].planes & sheet.rules[centre].planes & ~sheet.rules[gone].planes) return false;
    }
    const bool is_tetrahedron = tips == 2 && neighbours_.size() == 3 && overlay.points[centre].faces.size() == 3 &&
                                sheet.kinds[centre] == PointKind::inner;
    return tips == removed_.size() && !is_tetrahedron;
}

// Gives a face of the point that goes the centre's wedge, and the paths that the centre already has to its others.
// Where two corners meet, a wedge that is not at their edge goes to the centre as it is. False if it is at that edge
// twice.
bool Edit::redirect(const Overlay& overlay, Face& face) const {
    const uint32_t lost = face.wedges[0];
    std::optional<uint32_t> found;
    for (const uint32_t removed : removed_) {
        const Overlay::Face& old = overlay.faces[removed];
        if (old.wedges[overlay.corner_of(removed, gone)] != lost) continue;
        const uint32_t corner = overlay.corner_of(removed, centre), after = (corner + 1) % 3, before = (corner + 2) % 3;
        if (found.value_or(old.wedges[corner]) != old.wedges[corner]) return false;
        if (!found) face.paths[0] = face.paths[2] = pk::none;
        found = face.wedges[0] = old.wedges[corner];
        if (old.wedges[after] == face.wedges[1] && !face.borders[0])
            face.borders[0] = overlay.is_border(face.paths[0] = old.paths[corner]);
        if (old.wedges[before] == face.wedges[2] && !face.borders[1])
            face.borders[1] = overlay.is_border(face.paths[2] = old.paths[before]);
    }
    return true;
}

bool Edit::may_go(const Overlay& overlay, uint32_t from, uint32_t into) const {
    const Sheet& sheet = overlay.sheet;
    if (sheet.rules[from].fixed || (moves && sheet.rules[into].fixed) ||
        sheet.rules[from].planes & ~sheet.rules[into].planes)
        return false;
    if (sheet.kinds[from] != PointKind::corner) return true;

    // Its wedges keep their values, and must not part from the centre's in any pose.
    const auto row_of = [&](uint32_t point) {
        const uint32_t face = overlay.points[point].faces.front();
        return overlay.row(overlay.faces[face].wedges[overlay.corner_of(face, point)]);
    };
    return moves && sheet.kinds[into] == PointKind::corner && sheet.channels.move_alike(row_of(from), row_of(into));
}

bool Edit::plan_collapse(const Overlay& overlay, uint32_t from, uint32_t into, bool may_move) {
    start(into, may_move);
    if (!may_go(overlay, from, into)) return false;
    gone = from;
    removed_.clear();
    for (const uint32_t face : overlay.points[from].faces) {
        const uint32_t corner = overlay.corner_of(face, from), other = overlay.corner_of(face, into);
        if (other == 3) {
            add_turned(overlay, face, corner);
            continue;
        }
        const PathUse edge = overlay.faces[face].paths[other == (corner + 1) % 3 ? corner : other];
        if (overlay.is_border(edge) == (overlay.sheet.kinds[from] == PointKind::inner)) return false;
        removed_.push_back(face);
    }
    if (removed_.empty() || !keeps_topology(overlay)) return false;
    for (Face& face : faces) {
        if (!redirect(overlay, face)) return false;
    }
    if (moves) {
        for (const uint32_t face : overlay.points[into].faces) {
            if (overlay.corner_of(face, from) == 3) add_turned(overlay, face, overlay.corner_of(face, into));
        }
    }
    link_spokes(overlay);
    old_faces.insert(old_faces.end(), removed_.begin(), removed_.end());
    return std::ranges::all_of(removed_, [&](uint32_t face) {
        return std::ranges::count(centre_wedges, overlay.faces[face].wedges[overlay.corner_of(face, into)]) > 0;
    });
}

//          tip                tip
//         /   \              / | \                the edge from `a` to `b` is the face's `side`
//        a-----b     =>     a  |  b
//         \   /              \ | /
//        across              across
bool Edit::plan_flip(const Overlay& overlay, uint32_t face, uint32_t side) {
    const Overlay::Face& old = overlay.faces[face];
    if (overlay.is_border(old.paths[side])) return false;
    const uint32_t a = overlay.point_at(face, side), b = overlay.point_at(face, side + 1);
    const uint32_t end = overlay.points[a].faces.size() < overlay.points[b].faces.size() ? a : b;
    const uint32_t other = *std::ranges::find_if(overlay.points[end].faces, [&](uint32_t each) {
        return std::ranges::count(overlay.faces[each].paths, old.paths[side] ^ 1) > 0;
    });
    const uint32_t tip = overlay.point_at(face, side + 2), corner = overlay.corner_of(other, a);
    const uint32_t across = overlay.point_at(other, corner + 1);
    if (tip == across || overlay.are_joined(tip, across) ||
        overlay.sheet.rules[tip].planes & overlay.sheet.rules[across].planes)
        return false;

    const Overlay::Face& beyond = overlay.faces[other];
    const uint32_t next = (side + 1) % 3, last = (side + 2) % 3, far = beyond.wedges[(corner + 1) % 3];
    start(tip, false);
    old_faces = {face, other};
    faces.push_back({face,
                     {old.wedges[last], old.wedges[side], far},
                     {old.paths[last], beyond.paths[corner], pk::none},
                     {true, false}});
    faces.push_back({other,
                     {old.wedges[last], far, old.wedges[next]},
                     {pk::none, beyond.paths[(corner + 1) % 3], old.paths[next]},
                     {false, true}});
    link_spokes(overlay);
    return true;
}

}  // namespace packer

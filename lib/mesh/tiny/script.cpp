#include "lib/mesh/tiny/script.h"

#include <algorithm>
#include <deque>
#include <map>

#include "lib/scene/numbering.h"

namespace packer::tiny {
namespace {

using pk::MeshStage;
using pk::tiny::Front;

constexpr size_t header_numbers = 2, copy_numbers = 3 + 2 * pk::tiny::lane_count, reverses_number = 2;

bool fits_table(std::span<const Place> places, uint32_t size) {
    std::vector<bool> taken(size + Front::most_probes);
    for (const Place& place : places) {
        size_t slot = place.hash() % size;
        while (slot < taken.size() && taken[slot]) slot++;
        if (slot == taken.size()) return false;
        taken[slot] = true;
    }
    return std::search_n(taken.begin(), taken.end(), Front::most_probes, true) == taken.end();
}

// The size of the decoder's hash table, in which no run of points is too long to probe.
uint32_t choose_table_size(std::span<const Place> places) {
    constexpr uint32_t most_sizes = 24;
    for (uint32_t tried = 0, size = 2 * uint32_t(places.size()); tried < most_sizes; tried++, size += size / 8 + 1) {
        if (fits_table(places, size | 1)) return size | 1;
    }
    throw Error("`raw` cannot hold a mesh in which so many points have one hash; use another profile");
}

// A source for the walk that finds each answer in the faces, and notes it.
class Guide {
public:
    Guide(const PlacedFaces& faces, std::span<const Run> runs, Script& script)
        : faces_(faces),
          mesh_(faces.mesh),
          runs_(runs),
          script_(script),
          is_done_(mesh_.face_count()),
          pending_{mesh_.corner_count(), choose_table_size(faces.places)} {}

    uint32_t outline() {
        if (pending_.empty()) plan_start();
        script_.outline.push_back(pending_.front());
        pending_.pop_front();
        return script_.outline.back();
    }

    uint32_t size(const Front& front) {
        if (!left_ && !runs_.empty() && !runs_.front().copy.distance) start_run();
        const uint32_t first =
            front.gate ? corner_across(corners_[size_t(front.gate - front.edges)]) : first_unspelled();
        if (first != pk::none) {
            add_face(first);
            left_--;
        }
        return script_.sizes.emplace_back(first == pk::none ? 0 : mesh_.degree(first));
    }

    Place corner(const Front& front, uint32_t known) {
        return script_.corners.emplace_back(faces_.place(corners_[front.surface.corner_count + known]));
    }

    uint32_t diagonal(const Front& front) {
        const uint32_t first = corners_[front.surface.corner_count], face = mesh_.faces[first];
        if (mesh_.diagonals[face]) script_.stages.add(MeshStage::quads);
        return script_.diagonals.emplace_back(mesh_.diagonals[face] ? 1 + (first - faces_.first(face)) % 2 : 0);
    }

    std::vector<uint32_t> source_corners() const {
        std::vector<uint32_t> sources = corners_;
        for (uint32_t& corner : sources) corner = mesh_.source(corner);
        return sources;
    }

private:
    uint64_t key_of(uint32_t from, uint32_t to) const {
        return directed_edge_key(faces_.points[from], faces_.points[to]);
    }

    void start_run() {
        spelled_ = runs_.front().faces;
        left_ = spelled_.size();
        runs_ = runs_.subspan(1);
        for (const uint32_t face : spelled_) {
            for (uint32_t edge = faces_.first(face); edge < faces_.first(face + 1); edge++)
                edges_.emplace(key_of(edge, mesh_.next(edge)), edge);
        }
    }

    uint32_t first_unspelled() {
        while (is_done_[spelled_.front()]) spelled_ = spelled_.subspan(1);
        return faces_.first(spelled_.front());
    }

    // The edge of a face in this run that runs against `gate`.
    uint32_t corner_across(uint32_t gate) {
        const uint64_t key = key_of(mesh_.next(gate), gate);
        for (auto edge = edges_.lower_bound(key); edge != edges_.end() && edge->first == key;
             edge = edges_.erase(edge)) {
            if (!is_done_[mesh_.faces[edge->second]]) return edge->second;
        }
        return pk::none;
    }

    void add_face(uint32_t first) {
        is_done_[mesh_.faces[first]] = true;
        face_starts_.push_back(corners_.size());
        for (uint32_t corner = first, left = mesh_.degree(first); left > 0; left--, corner = mesh_.next(corner))
            corners_.push_back(corner);
    }

    // No gate is left.
    void plan_start() {
        if (left_ || !runs_.front().copy.distance) return pending_.push_back(0);
        const Run& run = runs_.front();
        runs_ = runs_.subspan(1);
        const Copy& copy = run.copy;
        script_.stages.add(MeshStage::patches);
        if (copy.reverses) script_.stages.add(MeshStage::mirrors);
        pending_ = {uint32_t(run.faces.size()), copy.distance, copy.reverses};
        for (const auto& [pick, shift] : copy.lanes)
            pending_.insert(pending_.end(), {pick, pk::zigzag(int32_t(shift))});
        for (size_t left = run.faces.size(); left > 0; left--) {
            const uint32_t first = corners_[face_starts_[face_starts_.size() - copy.distance]];
            const uint32_t image = run.images.at(mesh_.faces[first]);
            add_face(faces_.copied_corner(copy, copy.reverses ? mesh_.previous(first) : first, image).value());
        }
    }

    const PlacedFaces& faces_;
    const HalfEdges& mesh_;
    std::span<const Run> runs_;  // yet to start
    Script& script_;
    std::vector<bool> is_done_;
    std::deque<uint32_t> pending_;  // of the outline

    std::span<const uint32_t> spelled_;  // the run that is being spelled out
    size_t left_ = 0;
    std::multimap<uint64_t, uint32_t> edges_;

    std::vector<uint32_t> corners_;  // of the mesh, in the order of the walk
    std::vector<size_t> face_starts_;
};

}  // namespace

Script write_script(const PlacedFaces& faces, std::span<const Run> runs) {
    Script script = {.memory = std::make_unique<Writer>(pk::all_stages)};
    Guide guide(faces, runs, script);
    script.surface = pk::tiny::Walk(*script.memory, guide).run();
    script.source_corners = guide.source_corners();
    return script;
}

Prompter::Prompter(const Script& script, const pk::Stages& file_stages)
    : script_(script), outline_(script.outline.begin(), script.outline.begin() + header_numbers) {
    if (!file_stages.has(MeshStage::patches)) return;
    for (auto start = script.outline.begin() + header_numbers; start != script.outline.end();) {
        const size_t count = *start ? copy_numbers : 1;
        for (size_t i = 0; i < count; i++, start++) {
            if (i != reverses_number || file_stages.has(MeshStage::mirrors)) outline_.push_back(*start);
        }
    }
}

}  // namespace packer::tiny

#include "lib/mesh/tiny/script.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "formats/codec/tiny/results.h"
#include "lib/scene/numbering.h"

namespace packer::tiny {
namespace {

using pk::MeshStage;
using pk::tiny::Front;

// These keep the search for starts in proportion.
constexpr size_t most_searched_pieces = 64, most_searched_faces = 2048;
constexpr double most_noise = 32;  // bits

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
    Guide(const PlacedFaces& faces, std::span<const Run> runs, std::span<const uint32_t> seeds, Script& script)
        : faces_(faces),
          mesh_(faces.mesh),
          runs_(runs),
          seeds_(seeds),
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
        if (!left_ && !runs_.empty() && !runs_.front().distance) start_run();
        const uint32_t first =
            front.gate ? corner_across(corners_[front.number_of(front.gate)]) : choose_start(front.last->place);
        if (first != pk::none) {
            add_face(first);
            left_--;
        }
        return script_.sizes.emplace_back(first == pk::none ? 0 : mesh_.degree(first));
    }

    Place corner(const Front& front, uint32_t known) {
        return script_.corners.emplace_back(faces_.place(corners_[front.number_of(front.face) + known]));
    }

    uint32_t diagonal(const Front& front) {
        const uint32_t first = corners_[front.number_of(front.face)], face = mesh_.faces[first];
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

    // The corner at which a new piece of the run starts: that which is cheapest to reach and to leave. A seed adds
    // noise to those prices.
    uint32_t choose_start(const Place& last) {
        while (is_done_[spelled_.front()]) spelled_ = spelled_.subspan(1);
        const size_t piece = script_.piece_count++;
        const uint32_t seed = piece < seeds_.size() ? seeds_[piece] : 0;
        const size_t face_count = piece < most_searched_pieces ? std::min(spelled_.size(), most_searched_faces) : 1;
        std::pair<double, uint32_t> best = {INFINITY, 0};
        for (const uint32_t face : spelled_.first(face_count)) {
            if (is_done_[face]) continue;
            for (uint32_t corner = faces_.first(face); corner < faces_.first(face + 1); corner++) {
                const Place &first = faces_.place(corner), &second = faces_.place(mesh_.next(corner));
                const double noise = seed ? double(hash_into(seed, corner) >> 8 & 255) / 256 * most_noise : 0;
                best =
                    std::min(best, {price_of_offsets(last, first) + price_of_offsets(first, second) + noise, corner});
            }
        }
        return best.second;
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
        if (left_ || !runs_.front().distance) return pending_.push_back(0);
        const Run& run = runs_.front();
        runs_ = runs_.subspan(1);
        Copy copy = run.copy;
        copy.numbers[Copy::distance] = uint32_t(corners_.size() - face_starts_[face_starts_.size() - run.distance]);
        script_.stages.add(MeshStage::patches);
        if (copy.reverses()) script_.stages.add(MeshStage::mirrors);
        pending_ = {uint32_t(run.faces.size())};
        pending_.insert(pending_.end(), std::begin(copy.numbers), std::end(copy.numbers));
        for (size_t left = run.faces.size(); left > 0; left--) {
            const uint32_t first = corners_[face_starts_[face_starts_.size() - run.distance]];
            const uint32_t image = run.images.at(mesh_.faces[first]);
            add_face(faces_.copied_corner(copy, first, image).value());
        }
    }

    const PlacedFaces& faces_;
    const HalfEdges& mesh_;
    std::span<const Run> runs_;  // yet to start
    std::span<const uint32_t> seeds_;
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

Script write_script(const PlacedFaces& faces, std::span<const Run> runs, std::span<const uint32_t> seeds) {
    Script script = {.memory = std::make_unique<Writer>(pk::all_stages)};
    Writer walk_memory(pk::all_stages);
    Guide guide(faces, runs, seeds, script);
    script.surface = pk::tiny::list_surface(*script.memory, pk::tiny::Walk(walk_memory, guide).run());
    script.source_corners = guide.source_corners();
    return script;
}

double price_of_offsets(const Place& from, const Place& to) {
    constexpr double price_of_offset = 1, price_of_doubling = 1.5;
    double price = 0;
    for (uint32_t lane = 0; lane < pk::tiny::lane_count; lane++) {
        const double offset = int32_t(to.lanes[lane] - from.lanes[lane]);
        if (offset != 0) price += price_of_offset + price_of_doubling * std::log2(std::abs(offset) + 1);
    }
    return price;
}

}  // namespace packer::tiny

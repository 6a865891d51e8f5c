#include "lib/mesh/tiny/runs.h"

#include <algorithm>
#include <array>
#include <map>
#include <queue>
#include <utility>

#include "lib/scene/numbering.h"

namespace packer::tiny {
namespace {

struct FacePair {
    uint32_t face, image;
};
using FacePairs = std::vector<FacePair>;

class RunPlanner {
public:
    RunPlanner(const PlacedFaces& faces, const Symmetries& symmetries, const CopyPrices& prices)
        : faces_(faces),
          symmetries_(symmetries),
          prices_(prices),
          owners_(faces.mesh.face_count()),
          slots_(owners_.size(), pk::none) {}

    std::vector<Run> plan() {
        std::vector<uint32_t> all(owners_.size());
        std::iota(all.begin(), all.end(), 0);
        std::vector<std::array<double, 3>> centres(all.size());
        for (uint32_t corner = 0; corner < faces_.mesh.corner_count(); corner++) {
            for (size_t axis = 0; axis < 3; axis++)
                centres[faces_.mesh.faces[corner]][axis] += faces_.mesh.point(corner).axis[axis];
        }
        for (const uint32_t face : all) {
            for (double& value : centres[face]) value /= faces_.size(face);
        }
        // So that the part is all on one side of a mirror.
        std::ranges::stable_sort(all, {}, [&](uint32_t face) { return centres[face]; });
        divide(all);
        return std::move(runs_);
    }

private:
    // Takes the motion that is worth most, again and again. One is seldom worth more after others have taken faces, so
    // only the leader is weighed anew. What is left of the whole surface may still be a copy of one run.
    void divide(std::vector<uint32_t> faces) {
        const uint32_t owner = ++owner_count_;
        for (const uint32_t face : faces) owners_[face] = owner;
        std::map<uint32_t, FacePairs> by_motion = pairs_into(faces, owner);
        std::priority_queue<std::pair<int64_t, uint32_t>> leaders;
        for (const auto& [motion, pairs] : by_motion) leaders.emplace(CopyPrices::face * pairs.size(), ~motion);
        while (!leaders.empty() && leaders.top().first > prices_.copy) {
            const uint32_t motion = ~leaders.top().second;
            leaders.pop();
            FacePairs pairs = disjoint_pairs(by_motion[motion], owner);
            const int64_t worth = keep_worthy(pairs);
            if (worth > prices_.copy && (leaders.empty() || worth >= leaders.top().first)) take(pairs, motion, owner);
            leaders.emplace(worth, ~motion);
        }
        for (size_t index = 0, start = 0; owner == 1 && index < runs_.size(); start += runs_[index++].faces.size()) {
            const Run& run = runs_[index];
            if (!run.distance && CopyPrices::face * std::ssize(run.faces) > prices_.copy + prices_.patch)
                add_whole_copies(std::vector(run.faces), start, owner);
        }
        std::erase_if(faces, [&](uint32_t face) { return owners_[face] != owner; });
        std::ranges::sort(faces);
        face_count_ += faces.size();
        if (!faces.empty()) runs_.push_back({std::move(faces)});
    }

    std::map<uint32_t, FacePairs> pairs_into(std::span<const uint32_t> faces, uint32_t owner) const {
        std::map<uint32_t, FacePairs> by_motion;
        for (const uint32_t face : faces) {
            for (const auto& [motion, image] : symmetries_.images[face]) {
                if (owners_[image] == owner) by_motion[motion].push_back({face, image});
            }
        }
        return by_motion;
    }

    // Those of the owner's in which no face comes twice.
    FacePairs disjoint_pairs(const FacePairs& pairs, uint32_t owner) {
        FacePairs kept;
        for (const FacePair& pair : pairs) {
            if (owners_[pair.face] != owner || owners_[pair.image] != owner) continue;
            owners_[pair.face] = owners_[pair.image] = 0;
            kept.push_back(pair);
        }
        for (const FacePair& pair : kept) owners_[pair.face] = owners_[pair.image] = owner;
        return kept;
    }

    // Keeps the patches that are worth their outline, and returns their worth.
    int64_t keep_worthy(FacePairs& pairs) {
        for (uint32_t slot = 0; slot < pairs.size(); slot++) slots_[pairs[slot].face] = slot;
        DisjointSets patches(pairs.size());
        std::vector<int64_t> worths(pairs.size(), CopyPrices::face);
        for (uint32_t slot = 0; slot < pairs.size(); slot++) {
            const uint32_t face = pairs[slot].face;
            for (const uint32_t twin : std::span(faces_.mesh.twins).subspan(faces_.first(face), faces_.size(face))) {
                const uint32_t neighbour = twin == pk::none ? pk::none : slots_[faces_.mesh.faces[twin]];
                if (neighbour == pk::none) {
                    worths[slot] -= prices_.edge;
                } else {
                    patches.join(slot, neighbour);
                }
            }
        }
        for (uint32_t slot = 0; slot < pairs.size(); slot++) {
            slots_[pairs[slot].face] = pk::none;
            const uint32_t patch = patches.find(slot);
            worths[patch] += patch == slot ? -prices_.patch : std::exchange(worths[slot], 0);
        }
        FacePairs kept;
        int64_t total = 0;
        for (uint32_t slot = 0; slot < pairs.size(); slot++) {
            if (worths[patches.find(slot)] <= 0) continue;
            kept.push_back(pairs[slot]);
            total += worths[slot];
        }
        pairs = std::move(kept);
        return total;
    }

    // The part, its copy, and any other whole copies of it.
    void take(const FacePairs& pairs, uint32_t motion, uint32_t owner) {
        std::vector<uint32_t> part;
        for (const FacePair& pair : pairs) {
            part.push_back(pair.face);
            owners_[pair.image] = 0;
        }
        const size_t start = face_count_;
        divide(part);
        add_copy(pairs, motion, start);
        add_whole_copies(part, start, owner);
    }

    // Of the faces that are in the runs from `start` on, as far as the owner has them.
    void add_whole_copies(std::span<const uint32_t> part, size_t start, uint32_t owner) {
        for (const auto& [other, all] : pairs_into(part, owner)) {
            FacePairs whole;
            for (const FacePair& pair : all) {
                if (owners_[pair.image] != owner || (!whole.empty() && whole.back().face == pair.face)) continue;
                owners_[pair.image] = 0;
                whole.push_back(pair);
            }
            if (whole.size() == part.size()) {
                add_copy(whole, other, start);
            } else {
                for (const FacePair& pair : whole) owners_[pair.image] = owner;
            }
        }
    }

    void add_copy(const FacePairs& pairs, uint32_t motion, size_t start) {
        Run& run = runs_.emplace_back(Run{.copy = symmetries_.motions[motion]});
        run.distance = uint32_t(face_count_ - start);
        face_count_ += pairs.size();
        for (const FacePair& pair : pairs) {
            run.faces.push_back(pair.image);
            run.images[pair.face] = pair.image;
        }
    }

    const PlacedFaces& faces_;
    const Symmetries& symmetries_;
    CopyPrices prices_;
    std::vector<uint32_t> owners_;  // for each face, the call of `divide` that may still take it
    std::vector<uint32_t> slots_;   // for each face, its place among the pairs that are being weighed
    uint32_t owner_count_ = 0;
    std::vector<Run> runs_;
    size_t face_count_ = 0;  // in them
};

}  // namespace

std::vector<Run> plan_runs(const PlacedFaces& faces, const Symmetries& symmetries, const CopyPrices& prices) {
    return RunPlanner(faces, symmetries, prices).plan();
}

std::vector<Run> plan_one_run(const PlacedFaces& faces) {
    std::vector<uint32_t> all(faces.mesh.face_count());
    std::iota(all.begin(), all.end(), 0);
    return {{std::move(all)}};
}

}  // namespace packer::tiny

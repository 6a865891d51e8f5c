// Like faces vote for the motion between them, as in Mitra, Guibas and Pauly, "Partial and approximate symmetry
// detection for 3D geometry".
#include "lib/mesh/tiny/symmetries.h"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>

#include "lib/scene/numbering.h"

namespace packer::tiny {
namespace {

// Beyond these, only some faces vote, and the winners are then tried on every face.
constexpr size_t most_voters = 8192, most_partners = 48, most_tries = 1 << 20, fewest_winners = 8;

using Sum = std::array<int64_t, 3>;

// The 48 ways to swap and negate the axes, or the 24 that do not mirror.
std::vector<Copy> list_turns(bool may_mirror) {
    std::vector<Copy> turns;
    std::array<uint32_t, 3> axes = {0, 1, 2};
    do {
        for (uint32_t signs = 0; signs < 8; signs++) {
            Copy turn = {};
            turn.numbers[Copy::reversal] = ((axes[0] + 1) % 3 != axes[1]) ^ std::popcount(signs) % 2;
            for (uint32_t axis = 0; axis < 3; axis++)
                turn.numbers[Copy::first_pick + axis] = (axes[axis] ^ axis) + (signs >> axis & 1) * Copy::negated;
            if (may_mirror || !turn.reverses()) turns.push_back(turn);
        }
    } while (std::ranges::next_permutation(axes).found);
    return turns;
}

// Of a face after a motion. `shape` does not depend on where it is, nor on which corner is its first.
struct Outline {
    uint64_t shape = 0;
    Sum sum = {};

    uint64_t key() const {
        uint64_t hash = shape;
        for (const int64_t value : sum) hash = hash_into(hash, uint64_t(value));
        return hash;
    }
};

Outline outline_of(const PlacedFaces& faces, uint32_t face, const Copy& motion) {
    Outline outline;
    const uint32_t first = faces.first(face), end = first + faces.size(face);
    Place previous = motion.move(faces.place(end - 1));
    for (uint32_t corner = first; corner < end; corner++) {
        const Place place = motion.move(faces.place(corner));
        uint64_t side = 1;
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t step = place.lanes[axis] - previous.lanes[axis];
            side = hash_into(side, motion.reverses() ? 0 - step : step);
            outline.sum[axis] += int32_t(place.lanes[axis]);
        }
        outline.shape += side;
        previous = place;
    }
    return outline;
}

struct Vote {
    std::array<int32_t, 4> motion;  // its turn and its shift
    uint32_t face, image;

    auto operator<=>(const Vote&) const = default;
};

class SymmetryFinder {
public:
    SymmetryFinder(const PlacedFaces& faces, uint32_t fewest, bool may_mirror)
        : faces_(faces), fewest_(fewest), turns_(list_turns(may_mirror)) {
        for (uint32_t face = 0; face < faces.mesh.face_count(); face++)
            outlines_.push_back(outline_of(faces, face, {}));
        found_.images.resize(outlines_.size());
    }

    Symmetries find() {
        const std::vector<Vote> votes = collect_votes();
        std::vector<std::span<const Vote>> tallies;
        for (size_t start = 0, end = 0; start < votes.size(); start = end) {
            while (end < votes.size() && votes[end].motion == votes[start].motion) end++;
            if (end - start >= fewest_) tallies.push_back(std::span(votes).subspan(start, end - start));
        }
        std::ranges::stable_sort(tallies, std::greater(), [](const auto& tally) { return tally.size(); });
        const size_t winners = is_sample_ ? std::max(most_tries / outlines_.size(), fewest_winners) : 0;
        for (uint32_t face = 0; winners && face < outlines_.size(); face++)
            face_at_.emplace(outlines_[face].key(), face);
        for (const std::span<const Vote> tally : tallies) {
            const Copy& motion = found_.motions.emplace_back(motion_of(tally.front()));
            if (found_.motions.size() <= winners) {
                try_every_face(motion);
            } else {
                for (const Vote& vote : tally) add_image(vote.face, vote.image);
            }
        }
        return std::move(found_);
    }

private:
    std::vector<Vote> collect_votes() {
        std::unordered_map<uint64_t, std::vector<uint32_t>> alike;
        for (uint32_t face = 0; face < outlines_.size(); face++) alike[outlines_[face].shape].push_back(face);
        std::vector<Vote> votes;
        const size_t stride = outlines_.size() / most_voters + 1;
        is_sample_ = stride > 1;
        for (uint32_t face = 0; face < outlines_.size(); face += uint32_t(stride)) {
            for (size_t turn = 0; turn < turns_.size(); turn++) {
                const Outline turned = outline_of(faces_, face, turns_[turn]);
                if (const auto partners = alike.find(turned.shape); partners != alike.end())
                    add_votes(votes, face, int32_t(turn), turned.sum, partners->second);
            }
        }
        std::ranges::sort(votes);
        return votes;
    }

    void add_votes(std::vector<Vote>& votes, uint32_t face, int32_t turn, const Sum& sum,
                   std::span<const uint32_t> partners) {
        const size_t stride = (partners.size() - 1) / most_partners + 1;
        is_sample_ |= stride > 1;
        for (size_t index = hash_into(1, face) % stride; index < partners.size(); index += stride) {
            Vote vote = {{turn}, face, partners[index]};
            for (size_t axis = 0; axis < 3; axis++)
                vote.motion[axis + 1] = int32_t((outlines_[vote.image].sum[axis] - sum[axis]) / faces_.size(face));
            if (vote.image != face) votes.push_back(vote);
        }
    }

    Copy motion_of(const Vote& vote) const {
        Copy motion = turns_[size_t(vote.motion[0])];
        for (size_t axis = 0; axis < 3; axis++)
            motion.numbers[Copy::first_shift + axis] = pk::zigzag(vote.motion[axis + 1]);
        return motion;
    }

    void try_every_face(const Copy& motion) {
        for (uint32_t face = 0; face < outlines_.size(); face++) {
            const auto image = face_at_.find(outline_of(faces_, face, motion).key());
            if (image != face_at_.end() && image->second != face) add_image(face, image->second);
        }
    }

    // Under the latest motion, if it really is one.
    void add_image(uint32_t face, uint32_t image) {
        if (faces_.copied_corner(found_.motions.back(), faces_.first(face), image))
            found_.images[face].push_back({uint32_t(found_.motions.size() - 1), image});
    }

    const PlacedFaces& faces_;
    uint32_t fewest_;
    std::vector<Copy> turns_;
    std::vector<Outline> outlines_;
    std::unordered_map<uint64_t, uint32_t> face_at_;
    bool is_sample_ = false;
    Symmetries found_;
};

}  // namespace

Symmetries find_symmetries(const PlacedFaces& faces, uint32_t fewest, bool may_mirror) {
    return SymmetryFinder(faces, fewest, may_mirror).find();
}

}  // namespace packer::tiny

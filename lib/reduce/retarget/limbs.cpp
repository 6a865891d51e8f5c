#include "lib/reduce/retarget/limbs.h"

#include <cmath>
#include <functional>

namespace packer::retargeting {
namespace {

// Two branches of one node that could be each other's mirror images.
struct LimbPair {
    int fork = -1;
    std::array<Limb, 2> limbs;
    std::array<int, 2> branches{}, tips{};
    double length = 0;
};

class ShapeReader {
public:
    ShapeReader(const Skeleton& skeleton, int top, const Pose& pose)
        : skeleton_(skeleton), top_(top), pose_(pose), reach_(pose.size()), next_(pose.size(), -1) {
        find_longest_ways();
    }

    // Wings, tails of hair and chains of controls come in pairs too, so the longest that make a body are taken.
    std::optional<Limbs> read() const {
        constexpr size_t most_tried = 8;
        std::vector<LimbPair> pairs = limb_pairs();
        std::ranges::stable_sort(pairs, std::greater{}, &LimbPair::length);
        pairs.resize(std::min(pairs.size(), most_tried));
        for (size_t second = 1; second < pairs.size(); second++) {
            for (size_t first = 0; first < second; first++) {
                if (make_a_body(pairs[first], pairs[second])) return with_sides(pairs[first], pairs[second]);
                if (make_a_body(pairs[second], pairs[first])) return with_sides(pairs[second], pairs[first]);
            }
        }
        return std::nullopt;
    }

private:
    Vec3 between(int from, int to) const { return pose_[to].position - pose_[from].position; }
    double span(int from, int to) const { return glm::length(between(from, to)); }
    Vec3 middle(const LimbPair& pair, int Limb::*joint) const {
        return (pose_[pair.limbs[0].*joint].position + pose_[pair.limbs[1].*joint].position) / 2.0;
    }

    // In a skin, only what moves vertices counts, and the ends of those bones.
    void find_longest_ways() {
        const std::vector<bool>& weighted = skeleton_.weighted;
        const int first = std::max(top_, 0), end = skeleton_.end_of(top_);
        const bool has_skin =
            std::find(weighted.begin() + first, weighted.begin() + end, true) != weighted.begin() + end;
        for (int node = end; node-- > first;) {
            const int parent = skeleton_.parent(node);
            if (parent < 0 || (has_skin && !weighted[node] && !weighted[parent] && next_[node] < 0)) continue;
            const double reach = reach_[node] + span(parent, node);
            if (reach < reach_[parent]) continue;
            reach_[parent] = reach;
            next_[parent] = node;
        }
    }

    std::vector<int> chain_from(int node) const {
        std::vector<int> chain;
        for (; node >= 0; node = next_[node]) chain.push_back(node);
        return chain;
    }

    // The two longest bones in a row. Both may be halved by a twist joint.
    std::pair<Limb, double> limb_in(const std::vector<int>& chain) const {
        const auto is_halved = [&](size_t at) {
            const double a = span(chain[at], chain[at + 1]), b = span(chain[at + 1], chain[at + 2]);
            return std::abs(a - b) < 0.2 * (a + b) && span(chain[at], chain[at + 2]) > 0.999 * (a + b);
        };
        std::pair<Limb, double> best{{}, 0};
        for (const size_t step : {1u, 2u}) {
            for (size_t at = 0; at + 2 * step < chain.size(); at++) {
                if (step == 2 && !(is_halved(at) && is_halved(at + 2))) continue;
                const Limb limb{chain[at], chain[at + step], chain[at + 2 * step]};
                const double size = std::sqrt(span(limb.upper, limb.lower) * span(limb.lower, limb.end));
                if (size > best.second) best = {limb, size};
            }
        }
        return best;
    }

    std::optional<LimbPair> pair_of(int fork, int first, int second) const {
        constexpr double alike = 0.85;  // the two sides of a captured actor differ by up to a tenth
        constexpr double least_gap = 0.15;
        std::vector<int> a = chain_from(first), b = chain_from(second);

        // A bone that starts on the body's middle line is a clavicle, however long.
        if (a.size() > 3 && b.size() > 3 && span(first, second) < least_gap * span(a[0], a[1])) {
            a.erase(a.begin());
            b.erase(b.begin());
        }
        const auto [limb_a, size_a] = limb_in(a);
        const auto [limb_b, size_b] = limb_in(b);
        const auto are_alike = [](double x, double y) { return std::min(x, y) > alike * std::max(x, y); };
        if (!are_alike(size_a, size_b) || !are_alike(reach_[first], reach_[second])) return std::nullopt;
        return LimbPair{fork, {limb_a, limb_b}, {first, second}, {a.back(), b.back()}, size_a + size_b};
    }

    std::vector<LimbPair> limb_pairs() const {
        constexpr size_t most_branches = 16;
        std::vector<LimbPair> pairs;
        for (int fork = top_; fork < skeleton_.end_of(top_); fork++) {
            std::vector<int> branches = skeleton_.children(fork);
            std::ranges::stable_sort(branches, std::greater{}, [&](int branch) { return reach_[branch]; });
            branches.resize(std::min(branches.size(), most_branches));
            for (size_t second = 1; second < branches.size(); second++) {
                for (size_t first = 0; first < second; first++) {
                    if (const auto pair = pair_of(fork, branches[first], branches[second])) pairs.push_back(*pair);
                }
            }
        }
        return pairs;
    }

    // Arms that are raised could pass for legs, but for the tree, which starts at the hips.
    bool make_a_body(const LimbPair& arms, const LimbPair& legs) const {
        for (const int side : {0, 1}) {
            if (skeleton_.holds(legs.branches[side], arms.fork) || skeleton_.holds(arms.branches[side], legs.fork))
                return false;
        }
        if (skeleton_.holds(arms.fork, legs.fork)) return false;
        return stands_upright(middle(legs, &Limb::end), middle(legs, &Limb::upper), middle(arms, &Limb::upper));
    }

    // The front is where toes point and knees bend, or else glTF's.
    Limbs with_sides(const LimbPair& arms, const LimbPair& legs) const {
        constexpr double tie_breaker = 0.01;
        const Vec3 hips = middle(legs, &Limb::upper), ankles = middle(legs, &Limb::end);
        Vec3 front = middle(legs, &Limb::lower) - (hips + ankles) / 2.0 + tie_breaker * legs.length * forward;
        for (const int side : {0, 1}) front += between(legs.limbs[side].end, legs.tips[side]);
        const Vec3 left = glm::cross(hips - ankles, front);
        const auto left_first = [&](const std::array<Limb, 2>& limbs) {
            return glm::dot(between(limbs[1].upper, limbs[0].upper), left) > 0 ? limbs : std::array{limbs[1], limbs[0]};
        };
        return {left_first(arms.limbs), left_first(legs.limbs)};
    }

    const Skeleton& skeleton_;
    int top_;
    const Pose& pose_;
    std::vector<double> reach_;  // the length of the longest way down from each node
    std::vector<int> next_;      // on that way
};

}  // namespace

bool stands_upright(const Vec3& ankles, const Vec3& hips, const Vec3& shoulders) {
    constexpr double most_bend = glm::radians(50.0);
    return angle_between(shoulders - hips, hips - ankles) < most_bend;
}

std::optional<Limbs> limbs_by_shape(const Skeleton& skeleton, int top, const Pose& pose) {
    return ShapeReader(skeleton, top, pose).read();
}

}  // namespace packer::retargeting

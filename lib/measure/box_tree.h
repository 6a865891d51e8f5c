#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "lib/scene/math.h"

namespace packer {

// A bounding volume hierarchy, split at the median, for finding what is near a point.
class BoxTree {
public:
    explicit BoxTree(const std::vector<Box>& boxes) : order_(boxes.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        if (!boxes.empty()) build(boxes, 0, uint32_t(boxes.size()));
    }

    // For the same boxes after they have moved.
    void refit(const std::vector<Box>& boxes) {
        for (size_t index = branches_.size(); index-- > 0;) {
            Branch& branch = branches_[index];
            branch.box = {};
            const auto add = [&](const Box& box) { branch.box.add(box.low), branch.box.add(box.high); };
            if (branch.second != 0) add(branches_[index + 1].box), add(branches_[branch.second].box);
            for (uint32_t at = branch.begin; at < branch.end && branch.second == 0; at++) add(boxes[order_[at]]);
        }
    }

    // Calls `visit(index)` for at least those boxes that are nearer to `point` than the root of `reach_squared`, near
    // ones first. `visit` may lower `reach_squared`.
    template <class Visit>
    void search(const Vec3& point, const double& reach_squared, Visit visit) const {
        search_by([&](uint32_t branch) { return distance_squared(branch, point); }, reach_squared, visit);
    }

    // The same for a caller that has closer bounds than boxes: nothing in a branch is nearer than the root of
    // `least_squared(branch)`.
    template <class Bound, class Visit>
    void search_by(Bound least_squared, const double& reach_squared, Visit visit) const {
        if (!branches_.empty()) descend(0, least_squared, reach_squared, visit);
    }

    size_t branch_count() const { return branches_.size(); }
    std::span<const uint32_t> indices_in(size_t branch) const {
        return std::span(order_).subspan(branches_[branch].begin, branches_[branch].end - branches_[branch].begin);
    }
    double distance_squared(uint32_t branch, const Vec3& point) const {
        const Box& box = branches_[branch].box;
        const Vec3 gap = point - glm::clamp(point, box.low, box.high);
        return glm::dot(gap, gap);
    }

    // Calls `visit(index)` for at least those boxes that overlap `box`, until it returns false.
    template <class Visit>
    void overlapping(const Box& box, Visit visit) const {
        if (!branches_.empty()) visit_overlapping(0, box, visit);
    }

private:
    static constexpr uint32_t leaf_size = 4;

    struct Branch {
        Box box;
        uint32_t begin = 0, end = 0;  // in order_
        uint32_t second = 0;          // the first child follows its parent; 0 for a leaf
    };

    void build(const std::vector<Box>& boxes, uint32_t begin, uint32_t end) {
        const auto centre = [&](uint32_t index) { return boxes[index].low + boxes[index].high; };
        Box box, centres;
        for (uint32_t at = begin; at < end; at++) {
            box.add(boxes[order_[at]].low);
            box.add(boxes[order_[at]].high);
            centres.add(centre(order_[at]));
        }
        const size_t self = branches_.size();
        branches_.push_back({box, begin, end});
        if (end - begin <= leaf_size) return;
        const Vec3 size = centres.size();
        const int axis = size.x == centres.longest_side() ? 0 : size.y >= size.z ? 1 : 2;
        const uint32_t middle = std::midpoint(begin, end);
        std::nth_element(order_.begin() + begin, order_.begin() + middle, order_.begin() + end,
                         [&](uint32_t a, uint32_t b) { return centre(a)[axis] < centre(b)[axis]; });
        build(boxes, begin, middle);
        branches_[self].second = uint32_t(branches_.size());
        build(boxes, middle, end);
    }

    template <class Bound, class Visit>
    void descend(uint32_t index, Bound& least_squared, const double& reach_squared, Visit& visit) const {
        const Branch& branch = branches_[index];
        if (branch.second == 0) {
            for (uint32_t at = branch.begin; at < branch.end; at++) visit(order_[at]);
            return;
        }
        std::pair near(least_squared(index + 1), index + 1);
        std::pair far(least_squared(branch.second), branch.second);
        if (far < near) std::swap(near, far);
        if (near.first < reach_squared) descend(near.second, least_squared, reach_squared, visit);
        if (far.first < reach_squared) descend(far.second, least_squared, reach_squared, visit);
    }

    template <class Visit>
    bool visit_overlapping(uint32_t index, const Box& box, Visit& visit) const {
        const Branch& branch = branches_[index];
        if (glm::any(glm::lessThan(branch.box.high, box.low)) || glm::any(glm::lessThan(box.high, branch.box.low)))
            return true;
        if (branch.second == 0) return std::all_of(order_.begin() + branch.begin, order_.begin() + branch.end, visit);
        return visit_overlapping(index + 1, box, visit) && visit_overlapping(branch.second, box, visit);
    }

    std::vector<uint32_t> order_;
    std::vector<Branch> branches_;
};

}  // namespace packer

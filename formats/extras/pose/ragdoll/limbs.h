// Which joints of a limb are its shoulder, elbow and wrist, and how far each kind of joint turns.
#pragma once

#include "formats/extras/pose/ragdoll/anatomy.h"

namespace pk::ragdoll {

// Parts; a short limb lacks the last, or the last two.
struct Limb {
    int32_t upper, middle, end;
};

// Among collarbones, twist joints and fingers, picks the three joints that best divide a limb as a person's is.
class LimbFinder {
public:
    LimbFinder(const Anatomy& anatomy, int32_t start) : anatomy_(anatomy), is_leg_(anatomy.is_leg(start)) {
        for (int32_t part = start; part != none && count_ < longest_line; part = anatomy.parts[part].next) {
            parts_[count_] = part;
            places_[count_++] = anatomy.parts[part].place();
        }
        places_[count_] = anatomy.end_of(start);
        for (uint32_t i = 0; i < count_; i++) ways_[i + 1] = ways_[i] + distance(places_[i], places_[i + 1]);
        middle_ = lerp(places_[0], anatomy.parts[anatomy.parts[start].twin].place(), 0.5f);
    }

    Limb find() const {
        Limb best = {parts_[0], none, none};
        float least_cost = 0.3f;
        for (uint32_t upper = 0; upper < count_; upper++) {
            for (uint32_t middle = upper + 1; middle < count_; middle++) {
                for (uint32_t end = middle + 1; end <= count_; end++) {
                    const float its_cost = cost(upper, middle, end);
                    if (!(its_cost < least_cost)) continue;
                    least_cost = its_cost - 1e-4f;  // of joints in one place, the first carries the others
                    best = {parts_[upper], parts_[middle], end < count_ ? parts_[end] : none};
                }
            }
        }
        return best;
    }

    // To the side of the body that the limb is on.
    Vector outward() const {
        return anatomy_.side * (dot(places_[count_ / 2] + places_[0] - middle_ * 2, anatomy_.side) < 0 ? -1.0f : 1.0f);
    }

private:
    static constexpr uint32_t longest_line = 24;

    // The weights were tuned on glTF's sample figures and on Mixamo, KayKit and CMU skeletons.
    float cost(uint32_t upper, uint32_t middle, uint32_t end) const {
        const float whole = ways_[count_] - ways_[upper];
        const auto miss = [&](uint32_t from, uint32_t to, float usual_share) {
            const float way = ways_[to] - ways_[from], off = way / whole - usual_share;
            const float hidden_bend = to < count_ || from == middle ? way - distance(places_[from], places_[to]) : 0;
            return off * off + 3 * hidden_bend / whole;
        };
        const float lead = ways_[upper] / ways_[count_];
        const bool is_central =
            magnitude(dot(places_[upper] - middle_, anatomy_.side)) < middle_width / 2 * anatomy_.size;
        const float lower =
            end < count_ ? miss(middle, end, 0.37f) + miss(end, count_, 0.23f) : miss(middle, end, 0.6f) + 0.05f;
        const float knee = is_leg_ ? height(middle) - 0.52f : 0, hip = is_leg_ ? height(upper) - 1 : 0;
        return miss(upper, middle, 0.4f) + lower + 3 * knee * knee + hip * hip + 0.2f * lead * lead +
               (is_central ? 0.08f : 0);
    }

    // From 0 on the floor to 1 at the limb's start.
    float height(uint32_t joint) const {
        const auto above_floor = [&](uint32_t which) { return dot(places_[which], anatomy_.up) - anatomy_.floor; };
        return above_floor(joint) / most(above_floor(0), shortest_limb * anatomy_.size);
    }

    const Anatomy& anatomy_;
    bool is_leg_;
    int32_t parts_[longest_line] = {};
    Vector places_[longest_line + 1], middle_;
    float ways_[longest_line + 1] = {};  // from the start
    uint32_t count_ = 0;
};

// Half of each range, in degrees.
struct Freedom {
    float bend, spread, twist;
};
constexpr Freedom spine_freedom = {16, 10, 10}, neck_freedom = {30, 22, 30};
constexpr Freedom hip_freedom = {55, 28, 25}, shoulder_freedom = {70, 70, 40};
constexpr Freedom hinge_freedom = {63, 2, 8}, ankle_freedom = {28, 12, 12};
constexpr float straightest_hinge = 6 * degree;  // so that a character that stands still buckles

inline void set_range(float* range, float middle, float half_degrees) {
    range[0] = middle - half_degrees * degree, range[1] = middle + half_degrees * degree;
}

inline void set_joint(pk_bone& bone, const Vector& along, const Vector& toward, const Freedom& freedom) {
    store(along, bone.along);
    store(unit_or(reject(toward, along), perpendicular(along)), bone.toward);
    set_range(bone.bend, 0, freedom.bend);
    set_range(bone.spread, 0, freedom.spread);
    set_range(bone.twist, 0, freedom.twist);
}

// Centres a hip or a shoulder on a direction, as far as that keeps the rest pose within its limits.
inline void centre_joint(pk_bone& bone, const Vector& centre, const Freedom& freedom) {
    const Vector along = vector_at(bone.along), toward = vector_at(bone.toward), aside = reject(centre, along);
    const Vector swing = unit(aside) * least(arctangent(length(aside), dot(centre, along)), freedom.bend * degree);
    const float most_spread = freedom.spread * degree;
    set_range(bone.bend, dot(swing, toward), freedom.bend);
    set_range(bone.spread, within(dot(swing, cross(along, toward)), -most_spread, most_spread), freedom.spread);
}

// A knee or an elbow folds the way that it is clearly bent at rest, and otherwise to `usual`.
inline void set_hinge(pk_bone& bone, const Vector& upper, const Vector& lower, const Vector& usual) {
    const Vector bent = reject(lower, upper);
    const bool is_bent = dot(lower, upper) < cosine(25 * degree);
    const Vector fold = unit_or(is_bent ? bent : reject(usual, upper), perpendicular(upper));
    set_joint(bone, lower, cross(cross(upper, fold), lower), hinge_freedom);
    const float at_rest = arctangent(dot(lower, fold), dot(lower, upper));
    set_range(bone.bend, straightest_hinge + hinge_freedom.bend * degree - at_rest, hinge_freedom.bend);
}

}  // namespace pk::ragdoll

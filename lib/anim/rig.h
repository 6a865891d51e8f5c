// A clip's hierarchy cut down to the nodes that have tracks, at the keys of its main timeline.
//
// A key at which a node has shrunk away still shapes what is seen on the way to its neighbours. So there the node is
// *swollen* to the size that it has midway, in the source and in the file alike.
#pragma once

#include "lib/anim/draft.h"
#include "lib/anim/motion.h"

namespace packer::anim {

// Something as the source has it, and as the file will.
template <class T>
struct TrueAndStored {
    T truth, stored;
};

// A node with tracks, and all the nodes that hang on it without any. A morph weight is a body too: one that has no
// parent, and moves along x.
struct Body {
    int node = -1;
    int parent = -1;
    size_t end = 0;                  // of its subtree
    TrueAndStored<Affine> mounting;  // the nodes between its parent and its own
    std::vector<size_t> curves;
    size_t first_probe = 0, end_probe = 0;
    std::vector<Vec3> swellings;  // none, or what is added to its scale at each frame

    Vec3 swelling(size_t frame) const { return swellings.empty() ? Vec3(0) : swellings[frame]; }
};

// A probe in its body's space.
struct BodyProbe {
    TrueAndStored<Vec3> origin, arm;  // its node's origin, and its position from there
    Probe probe;
    double largest_stretch = 1;
};

// Where a probe is at one frame.
struct ProbePlace {
    Vec3 truth;  // in world space
    Vec3 local;  // in its stored body's space
};

class Rig {
public:
    Rig(const Job& job, size_t clip, const Draft& draft);

    size_t frame_count() const { return times_.size(); }
    const std::vector<Body>& bodies() const { return bodies_; }
    const std::vector<BodyProbe>& probes() const { return probes_; }
    size_t body_of(size_t curve) const { return curves_[curve].body; }

    // A curve's decoded values, in its property's units: one for each frame, or just one. They start as the wanted
    // ones.
    std::vector<double>& values(size_t curve) { return curves_[curve].values; }

    // Takes the values of a track that is not on the main timeline from its finished curves.
    void resample(const TrackPlan& track);

    // Brings `stored_world` up to date with the values, for these bodies. Those before them must be.
    void pose(size_t first_body, size_t end_body);

    const Affine& true_world(size_t body, size_t frame) const { return world_[frame * bodies_.size() + body].truth; }
    const Affine& stored_world(size_t body, size_t frame) const { return world_[frame * bodies_.size() + body].stored; }
    // Whether a curve of this body, or of one above it, changes between the frame before and this one.
    bool is_stirred(size_t body, size_t frame) const { return stirred_[frame * bodies_.size() + body]; }

    // A frame at which a body has not shrunk away, if there is one.
    size_t fullest_frame(size_t body) const;

    ProbePlace place(size_t body, size_t probe, size_t frame) const;

    // For each of a body's curves, how one step of it moves the points under the body. It must have been posed.
    std::vector<Affine> velocities_of(size_t body, size_t frame) const;

private:
    struct RigCurve {
        size_t body = 0;
        Property property = Property::translation;
        int component = 0;
        std::vector<double> values;

        double at(size_t frame) const { return values[values.size() > 1 ? frame : 0]; }
    };

    void add_bodies(const Job& job, size_t clip);
    void add_weight_bodies(const Job& job, size_t clip);
    void find_swellings(const Clip& clip);
    void find_truth(const Job& job, size_t clip);
    void find_stirred();
    Posture stored_posture(const Body& body, size_t frame) const;

    const ClipPlan& plan_;
    const std::vector<Node>& stored_nodes_;
    const std::vector<float>& times_;
    std::vector<RigCurve> curves_;
    std::vector<Body> bodies_;
    std::vector<BodyProbe> probes_;
    std::vector<TrueAndStored<Affine>> world_;  // by frame, then by body
    std::vector<bool> stirred_;                 // the same
};

// What the runtime will have at each key of a finished curve, in its property's units; just one value if it is still.
std::vector<double> decoded_values(const CurvePlan& curve, uint32_t dropped_bits);

}  // namespace packer::anim

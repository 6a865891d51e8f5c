// What edits have replaced, so that they can be taken back.
#pragma once

#include "lib/remesh/edit.h"

namespace packer {

class Journal {
public:
    explicit Journal(Overlay& overlay) : overlay_(overlay), face_count_(overlay.face_count), errors_(overlay.errors) {}

    // Call it before the edit is applied.
    void note(const Edit& edit);

    // The greatest distance that is now left wherever the edits were, as a share of the reach.
    double worst_distance() const;

    // Keeps the edits, and forgets the distances that they had on the way.
    void keep();
    void undo();

private:
    struct Wedge {
        uint32_t point;
        Anchor anchor;
        std::vector<double> row;
    };
    template <class Entry>
    using Entries = std::vector<std::pair<uint32_t, Entry>>;

    Overlay& overlay_;
    size_t face_count_;
    SurfaceErrors errors_;
    Entries<Overlay::Point> points_;
    Entries<Overlay::Face> faces_;
    Entries<Overlay::Path> paths_;
    Entries<Wedge> wedges_;
};

}  // namespace packer

// All of a vertex's attributes as one row of numbers that can be blended and compared.
#pragma once

#include "lib/remesh/errors.h"
#include "lib/remesh/poses.h"
#include "lib/scene/triangle.h"

namespace packer {

// One place where a primitive has a sheet: as it is, or as a copy or mirror image. One simplification serves them all.
struct Replica {
    Mat4 to_mesh{1};                 // from the sheet's space. It does not shear, and may mirror
    std::vector<uint32_t> vertices;  // the primitive's, at each of the sheet's corners
    bool is_back = false;            // whether its faces are turned over

    Vec3 facing(const Vec3& normal) const { return Mat3(to_mesh) * (is_back ? -normal : normal); }
};

// A point of a triangle.
struct Blend {
    Triangle points;
    std::array<const double*, 3> rows;
    Vec3 weights;

    double value(size_t i) const { return rows[0][i] * weights[0] + rows[1][i] * weights[1] + rows[2][i] * weights[2]; }
    Vec3 vector(size_t first) const { return {value(first), value(first + 1), value(first + 2)}; }
};

class VertexChannels {
public:
    // The primitive must outlive it.
    VertexChannels(const Primitive& primitive, std::span<const Replica> replicas);

    size_t width() const { return width_; }
    const Replica& place_of(size_t replica) const { return places_[replica]; }

    void read(std::span<const Replica> replicas, uint32_t corner, double* row) const;

    // Adds a vertex's attributes to `result`, which has those of the primitive.
    void write(const double* row, size_t replica, Primitive& result) const;

    // Makes a blend a row that a vertex can have.
    void settle(const Blend& blend, double* row) const;

    // Whether all but their normals and tangents are equal.
    bool are_alike(const double* a, const double* b) const;

    // Whether their skin weights and morph offsets are.
    bool move_alike(const double* a, const double* b) const;

    // The most that their normals or tangents differ, in degrees.
    double turn_between(const double* a, const double* b) const;

    // The distance is in the sheet's units, under each morph target alone.
    SurfaceErrors compare(const Blend& source, const Blend& result, bool with_directions) const;

    // As Poses::longest gives it, in the sheet's units.
    double compare_posed(const Blend& source, const Blend& result, const Poses& poses, double enough) const;

private:
    enum class Kind { offset, direction, turn, label, uv, color, number, links };

    struct Channel {
        Kind kind;
        uint32_t attribute, replica;
        uint32_t first, width;         // in a row
        uint32_t first_column = 0;     // in the attribute
        double scale = 1;              // of a custom attribute's errors
        std::vector<uint32_t> joints;  // of links: each has a weight in the row

        bool is_equal(const double* a, const double* b) const;
    };

    void add_channels(uint32_t index, uint32_t replica, const Replica& place);
    void write_links(const Channel& channel, const double* row, Primitive& result) const;
    void keep_heaviest_links(const Channel& channel, double* row) const;
    PosedGap gap_between(const Blend& source, const Blend& result, uint32_t replica) const;

    const Primitive& primitive_;
    std::vector<Replica> places_;  // without their vertices
    std::vector<Channel> channels_;
    std::vector<size_t> first_channels_;  // for each replica, and the end
    size_t width_ = 0;
};

}  // namespace packer

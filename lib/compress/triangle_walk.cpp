#include "lib/compress/triangle_walk.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace packer::compress {
namespace {

constexpr uint32_t no_corner = UINT32_MAX;

// The codec names a triangle by one of its last edges, and a vertex by its place among the last ones.
constexpr size_t recent_edges = 15, recent_vertices = 13;

// What a choice is taken to cost, tuned on scans, props and textured models. Doubling the age of an edge, or the open
// triangles at a vertex, costs more than its own bits: it leaves holes, which are dear to come back to.
constexpr double edge_age_bits = 30, openness_bits = 12, start_openness_bits = 2;
constexpr double far_vertex_bits = 10, closing_bonus = 10, changed_byte_bits = 1.5;

// A new piece starts at one of the next triangles as given, or at the position of one of the last corners.
constexpr size_t next_triangles = 64, last_corners = 12, corners_per_position = 16;

uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
uint32_t previous_corner(uint32_t corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }

// For each corner, one whose edge runs the other way.
std::vector<uint32_t> twin_corners(std::span<const uint32_t> indices) {
    const auto edge = [](uint64_t from, uint64_t to) { return from << 32 | to; };
    std::unordered_map<uint64_t, uint32_t> corners(indices.size());
    for (uint32_t corner = 0; corner < indices.size(); corner++)
        corners.try_emplace(edge(indices[corner], indices[next_corner(corner)]), corner);
    std::vector<uint32_t> twins;
    for (uint32_t corner = 0; corner < indices.size(); corner++) {
        const auto twin = corners.find(edge(indices[next_corner(corner)], indices[corner]));
        twins.push_back(twin == corners.end() ? no_corner : twin->second);
    }
    return twins;
}

class TriangleWalk {
public:
    TriangleWalk(std::span<const uint32_t> indices, const VertexBytes& stored, std::span<const Vec3> positions)
        : indices_(indices),
          stored_(stored),
          twins_(twin_corners(indices)),
          is_done_(indices.size() / 3),
          vertices_(positions.size()),
          last_(indices.front()) {
        for (int byte = 0; byte < 256; byte++)
            byte_bits_[byte] = byte == 0 ? 0 : changed_byte_bits + std::log2(2 * std::abs(int8_t(byte)));
        std::map<std::array<double, 3>, uint32_t> places;
        for (uint32_t corner = 0; corner < indices.size(); corner++) {
            const Vec3& at = positions[indices[corner]];
            Vertex& vertex = vertices_[indices[corner]];
            if (vertex.open++ == 0)
                vertex.place = places.try_emplace({at.x, at.y, at.z}, uint32_t(places.size())).first->second;
            corners_at_.resize(places.size());
            corners_at_[vertex.place].push_back(corner);
        }
    }

    std::vector<uint32_t> walk() {
        while (order_.size() < indices_.size()) {
            Choice choice = best_neighbour();
            if (choice.corner == no_corner) choice = best_start();
            emit(choice.corner);
        }
        std::vector<uint32_t> indices;
        for (const uint32_t corner : order_) indices.push_back(indices_[corner]);
        return indices;
    }

private:
    struct Vertex {
        uint32_t open = 0;    // its triangles that are still to come
        uint32_t place = 0;   // shared with those at the same position
        uint32_t pushed = 0;  // when it last entered the codec's list of recent vertices; 0 if it has not been used
        uint32_t number = 0;  // in the order of first use
    };
    struct Choice {
        double bits = INFINITY;
        uint32_t corner = no_corner;  // the triangle's first

        void consider(double other_bits, uint32_t other) {
            if (other_bits < bits) bits = other_bits, corner = other;
        }
    };

    double difference_bits(uint32_t from, uint32_t to) const {
        const uint8_t *a = stored_.bytes.data() + from * stored_.width, *b = stored_.bytes.data() + to * stored_.width;
        double bits = 0;
        for (size_t i = 0; i < stored_.width; i++) bits += byte_bits_[uint8_t(b[i] - a[i])];
        return bits;
    }

    bool is_recent(const Vertex& vertex) const { return pushes_ - vertex.pushed < recent_vertices; }

    // Beside what is usual for a new vertex, since each is paid for sooner or later.
    double corner_bits(uint32_t corner, uint32_t& last) const {
        const Vertex& vertex = vertices_[indices_[corner]];
        if (vertex.pushed)
            return (is_recent(vertex) || vertex.number + 1 == far_ || vertex.number == far_ + 1 ? 0 : far_vertex_bits) -
                   closing_bonus;
        return difference_bits(std::exchange(last, indices_[corner]), indices_[corner]) - usual_bits_;
    }

    double openness(uint32_t corner) const {
        double sum = 0;
        for (const uint32_t own : {corner, next_corner(corner), previous_corner(corner)})
            sum += std::log2(vertices_[indices_[own]].open);
        return sum;
    }

    Choice best_neighbour() const {
        Choice best;
        for (size_t age = 0; age < std::min(edges_.size(), recent_edges); age++) {
            const uint32_t corner = edges_[edges_.size() - 1 - age];
            if (corner == no_corner || is_done_[corner / 3]) continue;
            uint32_t last = last_;
            best.consider(edge_age_bits * std::log2(1 + age) + openness_bits * openness(corner) +
                              corner_bits(previous_corner(corner), last),
                          corner);
        }
        return best;
    }

    Choice best_start() {
        Choice best;
        const auto consider = [&](uint32_t corner) {
            if (is_done_[corner / 3]) return;
            uint32_t last = last_;
            double bits = start_openness_bits * openness(corner);
            for (const uint32_t own : {corner, next_corner(corner), previous_corner(corner)})
                bits += corner_bits(own, last);
            best.consider(bits, corner);
        };
        while (is_done_[first_open_]) first_open_++;
        for (size_t corner = 3 * first_open_; corner < std::min(indices_.size(), 3 * (first_open_ + next_triangles));
             corner++)
            consider(corner);
        for (size_t back = 1; back <= std::min(order_.size(), last_corners); back++) {
            const std::vector<uint32_t>& corners = corners_at_[vertices_[indices_[order_[order_.size() - back]]].place];
            for (size_t i = 0; i < std::min(corners.size(), corners_per_position); i++) {
                for (const uint32_t own : {corners[i], next_corner(corners[i]), previous_corner(corners[i])})
                    consider(own);
            }
        }
        return best;
    }

    void emit(uint32_t first) {
        const bool follows =
            std::find(edges_.end() - std::min(edges_.size(), recent_edges), edges_.end(), first) != edges_.end();
        is_done_[first / 3] = true;
        for (const uint32_t corner : {first, next_corner(first), previous_corner(first)}) {
            Vertex& vertex = vertices_[indices_[corner]];
            order_.push_back(corner);
            vertex.open--;
            if (!vertex.pushed) {
                usual_bits_ += (difference_bits(last_, indices_[corner]) - usual_bits_) / 16;
                last_ = indices_[corner];
                vertex.number = count_++;
                vertex.pushed = ++pushes_;
            } else if (!is_recent(vertex) && (!follows || corner == previous_corner(first))) {
                far_ = vertex.number;
                vertex.pushed = ++pushes_;
            }
            if (!follows || corner != first) edges_.push_back(twins_[corner]);
        }
    }

    std::span<const uint32_t> indices_;
    const VertexBytes& stored_;
    std::vector<uint32_t> twins_;
    std::vector<bool> is_done_;
    std::vector<Vertex> vertices_;
    std::vector<std::vector<uint32_t>> corners_at_;  // by place
    std::array<double, 256> byte_bits_{};            // by difference
    std::vector<uint32_t> order_;                    // of corners
    std::vector<uint32_t> edges_;                    // as the codec lists them, each as the corner across it
    uint32_t last_;                                  // the newest vertex
    uint32_t far_ = 0;  // the number of the last that was not recent; its neighbours are cheap
    uint32_t pushes_ = 0, count_ = 0;
    size_t first_open_ = 0;
    double usual_bits_ = 0;  // of a new vertex, lately
};

}  // namespace

std::vector<uint32_t> walk_triangles(std::span<const uint32_t> indices, const VertexBytes& stored,
                                     std::span<const Vec3> positions) {
    return TriangleWalk(indices, stored, positions).walk();
}

}  // namespace packer::compress

#include "lib/mesh/prepare/instances/instancing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>

#include "formats/codec/mesh/placements.h"
#include "lib/mesh/prepare/instances/congruence.h"
#include "lib/mesh/prepare/instances/frames.h"
#include "lib/mesh/prepare/instances/lookalikes.h"

namespace packer {
namespace {

// A motion is first tried at this precision in steps, which adds 3% to the mean error, and then at finer ones.
constexpr double coarsest_slack = 1.0 / 8;
constexpr uint32_t fewest_fraction_bits = 5;

// These keep the search linear.
constexpr size_t most_originals = 6, most_frames = 8;
constexpr uint32_t companion_window = 96;  // how far apart in the source's order pieces with one motion can be

// What the surface codec spends on a piece that it has seen before, and what an equal coordinate saves it, in bits.
// Tuned on the corpus's props and an assembly of engine parts.
struct Prices {
    double per_piece, per_point, per_turned_point, per_scaled_point, per_coordinate;
};
constexpr Prices modelled_prices = {40, 1.5, 4, 10, 8}, stream_prices = {40, 8, 20, 20, 2};
constexpr double bits_per_target = 5;

// A piece this large, whose node placed little of the batch, is centred in its frame even if no coordinate then
// repeats. That brings its mirror planes onto the grid, and lays its near twins over it.
constexpr size_t fewest_centred_points = 300;
constexpr double largest_centred_share = 1.0 / 3;

class InstanceSearch {
public:
    InstanceSearch(Instancing& result, std::span<const uint32_t> corner_keys, const Prices& prices)
        : result_(result),
          pieces_(result.pieces),
          corner_keys_(corner_keys),
          prices_(prices),
          fraction_(std::ldexp(1, int(result.fraction_bits))),
          settled_(pieces_.size()),
          group_of_(pieces_.size()) {}

    void run() {
        for (const Piece& piece : pieces_)
            nodes_[piece.traits.transform].share += double(piece.points.size()) / double(result_.coded.size());
        const std::vector<std::vector<uint32_t>> groups = group_lookalikes(pieces_);
        for (uint32_t group = 0; group < groups.size(); group++) {
            for (const uint32_t piece : groups[group]) group_of_[piece] = group;
            code_in_best_frame(groups[group].front());
        }
        for (const std::vector<uint32_t>& group : groups) {
            std::vector<uint32_t> originals = {group.front()};
            for (const uint32_t piece : group) {
                if (settled_[piece] || copy_from_any(originals, piece)) continue;
                code_in_best_frame(piece);
                if (originals.size() == most_originals) originals.erase(originals.begin() + 1);
                originals.push_back(piece);
            }
        }
        for (Frame& frame : frames_) result_.actions.push_back(std::move(frame.action));
        for (Instancing::Action& action : copies_) result_.actions.push_back(std::move(action));
    }

private:
    struct Frame {
        Similarity exact;  // from where its pieces are coded to where they belong
        Instancing::Action action;
    };
    // The pieces that one transform of the source placed.
    struct NodeGroup {
        double share = 0;  // of the batch's points
        std::optional<size_t> frame;
    };
    struct Copy {
        uint32_t original, piece;
        Congruence match;
    };

    // Moves `points`, which are in the piece's order, and says whether each is then within reach.
    bool lands(const pk::GridTransform& motion, std::vector<pk::GridPoint>& points, const Piece& piece) const {
        pk::move_points(motion, points.data(), uint32_t(points.size()));
        for (size_t i = 0; i < points.size(); i++) {
            if (glm::distance(vector_of(points[i]) / fraction_, piece.points[i]) > piece.reach) return false;
        }
        return true;
    }

    void store(std::vector<pk::GridPoint>& batch_points, const Piece& piece, const std::vector<pk::GridPoint>& points) {
        for (size_t i = 0; i < points.size(); i++) batch_points[piece.batch_points[i]] = points[i];
    }

    bool move_with(Frame& frame, uint32_t index) {
        const Piece& piece = pieces_[index];
        std::vector<pk::GridPoint> coded, placed;
        for (const Vec3& point : piece.points) {
            const Vec3 rounded =
                glm::round((point - frame.exact.shift) * frame.exact.axes / double(piece.step)) * double(piece.step);
            coded.push_back(grid_point_of(rounded));
            placed.push_back(grid_point_of(rounded * fraction_));
        }
        if (!lands(frame.action.motion, placed, piece)) return false;
        store(result_.coded, piece, coded);
        store(result_.placed, piece, placed);
        frame.action.targets.push_back({index, index});
        return true;
    }

    bool move_with_new_frame(const Mat3& axes, uint32_t index, double saving) {
        const Piece& piece = pieces_[index];
        Frame frame{{axes, 1, axes * middle_in_frame(piece, axes)}};
        for (double slack = coarsest_slack * piece.step; 2 * slack * fraction_ >= 1; slack /= 2) {
            frame.action.motion = round_motion(frame.exact, Vec3(0), piece.radius, slack, result_.fraction_bits);
            if (motion_bits(frame.action.motion) + bits_per_target > saving) return false;
            if (!move_with(frame, index)) continue;
            frames_.push_back(std::move(frame));
            return true;
        }
        return false;
    }

    // Settles a piece that is no copy: where it is, in the frame of a recent piece, or in one of its own.
    void code_in_best_frame(uint32_t index) {
        const Piece& piece = pieces_[index];
        settled_[index] = true;
        const double as_it_is = double(distinct_coordinates(piece, Mat3(1)));
        const auto saving_in = [&](const Mat3& axes) {
            return (as_it_is - double(distinct_coordinates(piece, axes))) * prices_.per_coordinate;
        };

        Mat3 axes = piece.traits.frame * glm::transpose(nearest_axis_swap(piece.traits.frame));
        double saving = axes == Mat3(1) ? 0 : saving_in(axes);
        if (const std::optional<Mat3> natural = natural_frame(piece)) {
            if (const double own = saving_in(*natural); own > saving) std::tie(axes, saving) = std::pair(*natural, own);
        }
        constexpr double good_enough = 0.75;
        const auto joins = [&](Frame& frame) {
            return saving_in(frame.exact.axes) >= good_enough * saving && move_with(frame, index);
        };

        NodeGroup& node = nodes_[piece.traits.transform];
        if (node.frame && joins(frames_[*node.frame])) return;
        if (!node.frame && nodes_.size() > 1 && node.share <= largest_centred_share &&
            piece.points.size() >= fewest_centred_points) {
            const double any_price = std::numeric_limits<double>::infinity();
            if (move_with_new_frame(saving > 0 ? axes : Mat3(1), index, any_price)) node.frame = frames_.size() - 1;
            return;
        }
        if (saving <= bits_per_target) return;
        const auto oldest = frames_.rbegin() + std::ptrdiff_t(std::min(frames_.size(), most_frames));
        if (std::none_of(frames_.rbegin(), oldest, joins)) move_with_new_frame(axes, index, saving);
    }

    bool copy_from_any(const std::vector<uint32_t>& originals, uint32_t piece) {
        const CopyMatcher matcher(pieces_[piece], corner_keys_);
        for (const uint32_t original : originals) {
            std::optional<Congruence> match = matcher.find_match(pieces_[original]);
            if (!match || match->motion.scale > 1) continue;
            std::vector<Copy> copies = {{original, piece, std::move(*match)}};
            add_companions(copies);
            if (copy_together(copies)) return true;
            copies.resize(1);
            if (copy_together(copies)) return true;
        }
        return false;
    }

    // The unsettled pieces around the first copy that its motion also makes, from the settled ones around its original.
    void add_companions(std::vector<Copy>& copies) const {
        const Similarity motion = copies.front().match.motion;
        const auto around = [&](uint32_t index) {
            return std::pair(index - std::min(index, companion_window),
                             std::min(uint32_t(pieces_.size()), index + companion_window));
        };
        const auto [first_original, end_original] = around(copies.front().original);
        const auto [first_piece, end_piece] = around(copies.front().piece);
        std::vector<bool> taken(end_piece - first_piece);
        taken[copies.front().piece - first_piece] = true;
        for (uint32_t original = first_original; original < end_original; original++) {
            if (!settled_[original]) continue;
            const Vec3 centre = motion(pieces_[original].centre);
            for (uint32_t piece = first_piece; piece < end_piece; piece++) {
                if (group_of_[piece] != group_of_[original] || settled_[piece] || taken[piece - first_piece]) continue;
                if (glm::distance(centre, pieces_[piece].centre) > congruence_tolerance * pieces_[piece].step) continue;
                std::optional<Congruence> match =
                    CopyMatcher(pieces_[piece], corner_keys_).match_under(pieces_[original], motion);
                if (!match) continue;
                copies.push_back({original, piece, std::move(*match)});
                taken[piece - first_piece] = true;
                break;
            }
        }
    }

    // Where a copy's points end under `motion`; nothing if one is out of reach.
    std::optional<std::vector<pk::GridPoint>> land_copy(const Copy& copy, const pk::GridTransform& motion) const {
        std::vector<pk::GridPoint> points(copy.match.points.size());
        for (size_t i = 0; i < points.size(); i++)
            points[copy.match.points[i]] = result_.placed[pieces_[copy.original].batch_points[i]];
        if (!lands(motion, points, pieces_[copy.piece])) return std::nullopt;
        return points;
    }

    double saving_of(const std::vector<Copy>& copies, const pk::GridTransform& motion) const {
        const double per_point = motion.shrink      ? prices_.per_scaled_point
                                 : motion.turn_bits ? prices_.per_turned_point
                                                    : prices_.per_point;
        double saving = -motion_bits(motion);
        for (const Copy& copy : copies)
            saving += prices_.per_piece + per_point * double(pieces_[copy.piece].points.size()) - bits_per_target;
        return saving;
    }

    // Uses the coarsest motion under which all of them land, if that pays.
    bool copy_together(const std::vector<Copy>& copies) {
        const Piece& first = pieces_[copies.front().original];
        double radius = 0;
        for (const Copy& copy : copies)
            radius = std::max(
                radius, glm::distance(pieces_[copy.original].centre, first.centre) + pieces_[copy.original].radius);
        for (double slack = coarsest_slack * pieces_[copies.front().piece].step; 2 * slack * fraction_ >= 1;
             slack /= 2) {
            const pk::GridTransform motion =
                round_motion(copies.front().match.motion, first.centre, radius, slack, result_.fraction_bits);
            if (saving_of(copies, motion) <= 0) return false;
            if (!std::ranges::all_of(copies, [&](const Copy& copy) { return land_copy(copy, motion).has_value(); }))
                continue;
            Instancing::Action& action = copies_.emplace_back(Instancing::Action{true, motion});
            for (const Copy& copy : copies) {
                const Piece& piece = pieces_[copy.piece];
                store(result_.placed, piece, *land_copy(copy, motion));
                Instancing::Target& target = action.targets.emplace_back(Instancing::Target{copy.piece, copy.original});
                for (const uint32_t corner : copy.match.corners) target.corners.push_back(piece.batch_corners[corner]);
                settled_[copy.piece] = true;
            }
            return true;
        }
        return false;
    }

    Instancing& result_;
    const std::vector<Piece>& pieces_;
    std::span<const uint32_t> corner_keys_;
    Prices prices_;
    double fraction_;  // of the placed points, in a cell
    std::vector<bool> settled_;
    std::vector<uint32_t> group_of_;
    std::map<uint32_t, NodeGroup> nodes_;
    std::vector<Frame> frames_;
    std::vector<Instancing::Action> copies_;
};

// As many as leave room for a motion's arithmetic.
int fraction_bits_for(const Batch& batch) {
    constexpr int room_bits = 26;
    uint32_t largest = 1;
    for (const LatticePoint& point : batch.points) {
        for (const int32_t value : point.rounded.axis)
            largest = std::max({largest, uint32_t(std::abs(value)), point.step});
    }
    return std::min(int(pk::Placements::most_fraction_bits), room_bits - int(std::bit_width(largest)));
}

}  // namespace

Instancing find_instances(const Batch& batch, std::span<const uint32_t> corner_keys, Profile profile) {
    const int fraction_bits = fraction_bits_for(batch);
    if (fraction_bits < int(fewest_fraction_bits)) return {};
    Instancing result{find_pieces(batch), uint32_t(fraction_bits)};
    for (const LatticePoint& point : batch.points) result.coded.push_back(point.rounded);
    result.placed = result.coded;
    pk::scale_points(result.placed.data(), uint32_t(result.placed.size()), 1u << fraction_bits);
    InstanceSearch(result, corner_keys, profile == Profile::min ? modelled_prices : stream_prices).run();
    return result.actions.empty() ? Instancing{} : std::move(result);
}

}  // namespace packer

#include "lib/mesh/prepare/instances/instancing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>

#include "formats/codec/mesh/placements.h"
#include "lib/mesh/prepare/instances/congruence.h"
#include "lib/mesh/prepare/instances/frames.h"
#include "lib/mesh/prepare/instances/landing.h"
#include "lib/mesh/prepare/instances/lookalikes.h"

namespace packer {
namespace {

// A motion is first tried at this precision in steps, which adds 3% to the mean error, and then at finer ones.
constexpr double coarsest_slack = 1.0 / 8;

// These keep the search linear.
constexpr size_t most_originals = 6, most_frames = 8;
constexpr uint32_t companion_window = 96;  // how far apart in the source's order pieces with one motion can be

// What the surface codec spends on a piece that it has seen before, and what an equal coordinate saves it, in bits.
// Tuned on the corpus's props and an assembly of engine parts.
struct Prices {
    double per_piece, per_point, per_turned_point, per_scaled_point, per_coordinate, per_mirrored_size;
    bool copies_patches;  // whether it is cheap to code a piece's points again, under other faces
};
constexpr Prices modelled_prices = {40, 1.5, 4, 10, 8, 4, true}, stream_prices = {40, 8, 20, 20, 2, 0, false};
constexpr double bits_per_stray_point = 12;  // of a piece that is laid over another
constexpr double bits_per_target = 5;

// A piece this large, which with its node's others is little of the batch, is centred in its frame even if no
// coordinate then repeats. That brings its mirror planes onto the grid, and lays its near twins over it.
constexpr size_t fewest_centred_points = 300;
constexpr double largest_centred_share = 1.0 / 3;

// A smaller one is centred if that is seen to give it mirror planes, worth so many bits.
constexpr size_t fewest_mirrored_points = 100;
constexpr double least_gain_of_centring = 60;

// Whether a frame has so many fewer values that the piece was made in it. A scan has some less in one frame by chance.
bool is_beyond_chance(size_t count, size_t before) {
    constexpr size_t most_without_chance = 3000;
    constexpr double telling_share = 0.8;
    return before <= most_without_chance || double(count) < telling_share * double(before);
}

class InstanceSearch {
public:
    InstanceSearch(Instancing& result, const Batch& batch, std::span<const uint32_t> corner_keys, const Prices& prices)
        : result_(result),
          batch_(batch),
          pieces_(result.pieces),
          corner_keys_(corner_keys),
          prices_(prices),
          fraction_(std::ldexp(1, int(result.fraction_bits))),
          settled_(pieces_.size()),
          group_of_(pieces_.size()),
          frame_of_(pieces_.size()) {}

    void run() {
        for (const Piece& piece : pieces_) nodes_[piece.traits.transform].share += share_of(piece);
        const std::vector<std::vector<uint32_t>> groups = group_lookalikes(pieces_);
        for (uint32_t group = 0; group < groups.size(); group++) {
            for (const uint32_t piece : groups[group]) group_of_[piece] = group;
            code_in_best_frame(groups[group].front());
        }
        for (const std::vector<uint32_t>& group : groups) {
            std::vector<uint32_t> originals = {group.front()};
            for (const uint32_t piece : group) {
                if (settled_[piece] || settle_like_any(originals, piece)) continue;
                if (originals.size() == most_originals) originals.erase(originals.begin() + 1);
                originals.push_back(piece);
            }
        }
        for (Frame& frame : frames_) result_.actions.push_back(std::move(frame.action));
        for (Instancing::Action& action : overlays_) result_.actions.push_back(std::move(action));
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

    double share_of(const Piece& piece) const { return double(piece.points.size()) / double(result_.coded.size()); }

    Landing landing_of(uint32_t piece) const { return {batch_, pieces_[piece], result_.fraction_bits}; }

    void store(GridPoints& batch_points, const Piece& piece, const GridPoints& points) {
        for (size_t i = 0; i < points.size(); i++) batch_points[piece.batch_points[i]] = points[i];
    }

    // Has a piece coded at `coded` and moved by the frame, if that leaves it within reach.
    bool move_from(const GridPoints& coded, Frame& frame, uint32_t index) {
        const Piece& piece = pieces_[index];
        const std::optional<GridPoints> placed = landing_of(index).of_coded(coded, frame.action.motion);
        if (!placed) return false;
        store(result_.coded, piece, coded);
        store(result_.placed, piece, *placed);
        frame.action.targets.push_back({index, index});
        frame_of_[index] = frame.exact;
        return true;
    }

    bool move_with(Frame& frame, uint32_t index) {
        return move_from(landing_of(index).rounded_in(frame.exact), frame, index);
    }

    bool move_with_new_frame(const FrameFit& fit, uint32_t index, double saving) {
        const Piece& piece = pieces_[index];
        Frame frame{{fit.axes, 1, fit.axes * fit.centre}};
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
        const FrameFit as_it_is = fit_frame(piece, Mat3(1));
        const auto saving_in = [&](const FrameFit& fit) {
            return (double(as_it_is.coordinates) - double(fit.coordinates)) * prices_.per_coordinate;
        };

        const Mat3 of_node = piece.traits.frame * glm::transpose(nearest_axis_swap(piece.traits.frame));
        const auto better = [](const FrameFit& a, const FrameFit& b) { return b.coordinates < a.coordinates ? b : a; };
        FrameFit best = as_it_is;
        if (of_node != Mat3(1)) best = better(best, fit_frame(piece, of_node));
        const std::optional<FrameFit> natural = natural_frame(piece);
        if (natural && is_beyond_chance(natural->coordinates, as_it_is.coordinates)) best = better(best, *natural);
        const double saving = saving_in(best);
        constexpr double good_enough = 0.75;
        const auto joins = [&](Frame& frame) {
            return saving_in(fit_frame(piece, frame.exact.axes)) >= good_enough * saving && move_with(frame, index);
        };

        NodeGroup& node = nodes_[piece.traits.transform];
        if (node.frame && joins(frames_[*node.frame])) return;
        const bool is_baked = nodes_.size() == 1;
        const double share = is_baked ? share_of(piece) : node.share;
        if (!node.frame && share <= largest_centred_share && piece.points.size() >= fewest_centred_points) {
            const double any_price = std::numeric_limits<double>::infinity();
            if (move_with_new_frame(best, index, any_price) && !is_baked) node.frame = frames_.size() - 1;
            return;
        }
        const double centring = (double(best.sizes) - double(best.centred_sizes)) * prices_.per_mirrored_size;
        if (piece.points.size() >= fewest_mirrored_points && centring > least_gain_of_centring &&
            is_beyond_chance(best.centred_sizes, best.sizes) && move_with_new_frame(best, index, saving + centring))
            return;
        if (saving <= bits_per_target) return;
        const auto oldest = frames_.rbegin() + std::ptrdiff_t(std::min(frames_.size(), most_frames));
        if (std::none_of(frames_.rbegin(), oldest, joins)) move_with_new_frame(best, index, saving);
    }

    // Settles a piece as a copy, or else over an original with the same points, or else on its own. True for a copy.
    bool settle_like_any(const std::vector<uint32_t>& originals, uint32_t piece) {
        const CopyMatcher matcher(pieces_[piece], corner_keys_);
        std::optional<Copy> near_copy;
        for (const uint32_t original : originals) {
            std::optional<Congruence> match = matcher.find_match(pieces_[original]);
            if (!match || match->motion.scale > 1) continue;
            std::vector<Copy> copies = {{original, piece, std::move(*match)}};
            if (!near_copy) near_copy = copies.front();
            if (!copies.front().match.keeps_faces()) continue;
            add_companions(copies);
            if (copy_together(copies)) return true;
            copies.resize(1);
            if (copy_together(copies)) return true;
        }
        if (!near_copy || !prices_.copies_patches || !lay_over(*near_copy)) code_in_best_frame(piece);
        return false;
    }

    // A piece that has other faces or seams than its original, or too much noise, is coded on the original's points and
    // moved from there. The surface codec then finds them again, and spends bits only on what differs.
    bool lay_over(const Copy& copy) {
        const Piece &piece = pieces_[copy.piece], &original = pieces_[copy.original];
        // A move does not turn faces over, so a mirrored piece is coded as the original's mirror image.
        Similarity flip;
        if (copy.match.motion.mirrors()) flip.axes[0][0] = -1;
        Frame frame{copy.match.motion.after(frame_of_[copy.original]).after(flip)};
        GridPoints theirs(piece.points.size());
        for (size_t i = 0; i < theirs.size(); i++)
            theirs[copy.match.points[i]] = grid_point_of(flip(vector_of(result_.coded[original.batch_points[i]])));

        const Landing landing = landing_of(copy.piece);
        GridPoints best;
        double best_saving = 0;
        for (double slack = coarsest_slack * piece.step; 2 * slack * fraction_ >= 1; slack /= 2) {
            const pk::GridTransform motion =
                round_motion(frame.exact, frame.exact.undo(piece.centre), piece.radius / frame.exact.scale, slack,
                             result_.fraction_bits);
            GridPoints coded = theirs;
            const size_t strays = landing.round_strays(coded, frame.exact, motion);
            const double saving = bits_per_point(motion) * double(coded.size()) -
                                  bits_per_stray_point * double(strays) - motion_bits(motion) - bits_per_target;
            if (saving > best_saving && landing.of_coded(coded, motion))
                std::tie(best, best_saving, frame.action.motion) = std::tuple(std::move(coded), saving, motion);
            if (strays == 0) break;
        }
        if (best.empty() || !move_from(best, frame, copy.piece)) return false;
        overlays_.push_back(std::move(frame.action));
        return settled_[copy.piece] = true;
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
                if (!match || !match->keeps_faces()) continue;
                copies.push_back({original, piece, std::move(*match)});
                taken[piece - first_piece] = true;
                break;
            }
        }
    }

    // Where a copy's points end under `motion`; nothing if one is out of reach.
    std::optional<GridPoints> land_copy(const Copy& copy, const pk::GridTransform& motion) const {
        GridPoints points(copy.match.points.size());
        for (size_t i = 0; i < points.size(); i++)
            points[copy.match.points[i]] = result_.placed[pieces_[copy.original].batch_points[i]];
        return landing_of(copy.piece).of_placed(std::move(points), motion);
    }

    double bits_per_point(const pk::GridTransform& motion) const {
        return motion.shrink      ? prices_.per_scaled_point
               : motion.turn_bits ? prices_.per_turned_point
                                  : prices_.per_point;
    }

    double saving_of(const std::vector<Copy>& copies, const pk::GridTransform& motion) const {
        const double per_point = bits_per_point(motion);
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
    const Batch& batch_;
    const std::vector<Piece>& pieces_;
    std::span<const uint32_t> corner_keys_;
    Prices prices_;
    double fraction_;  // of the placed points, in a cell
    std::vector<bool> settled_;
    std::vector<uint32_t> group_of_;
    std::vector<Similarity> frame_of_;  // for each piece that is no copy, from where it is coded to where it belongs
    std::map<uint32_t, NodeGroup> nodes_;
    std::vector<Frame> frames_;
    std::vector<Instancing::Action> overlays_, copies_;
};

// As many as leave room for a motion's arithmetic. Without any, pieces on coarse steps can still be placed.
uint32_t fraction_bits_for(const Batch& batch) {
    constexpr int room_bits = 26;
    uint32_t largest = 1;
    for (const LatticePoint& point : batch.points) {
        for (const int32_t value : point.rounded.axis)
            largest = std::max({largest, uint32_t(std::abs(value)), point.step});
    }
    return uint32_t(std::clamp(room_bits - int(std::bit_width(largest)), 0, int(pk::Placements::most_fraction_bits)));
}

}  // namespace

Instancing find_instances(const Batch& batch, std::span<const uint32_t> corner_keys, Profile profile) {
    const uint32_t fraction_bits = fraction_bits_for(batch);
    Instancing result{find_pieces(batch), fraction_bits};
    for (const LatticePoint& point : batch.points) result.coded.push_back(point.rounded);
    result.placed = result.coded;
    pk::scale_points(result.placed.data(), uint32_t(result.placed.size()), 1u << fraction_bits);
    InstanceSearch(result, batch, corner_keys, profile == Profile::min ? modelled_prices : stream_prices).run();
    return result.actions.empty() ? Instancing{} : std::move(result);
}

}  // namespace packer

// The best bind position and weights for each point, while the joints move as they do.
#pragma once

#include "lib/reduce/bones/point_system.h"
#include "lib/reduce/bones/target.h"

namespace packer::bones {

struct LinkRules {
    size_t most = 4;   // of one point
    double price = 0;  // what each link after the first must save of a point's cost

    // The price of a point's joints disagreeing on where it is: of the variance of their places for it. At 1 the fit is
    // a clustering into rigid parts. At 0 nothing keeps the bind pose in one piece, or a joint near its points.
    double tension = 0;

    // The price of a point's joints turning a radian away from the surface; see TurnPrior.
    double turn_price = 0;
};

using SkinRules = std::vector<LinkRules>;  // for each point

// Adds the joints of a binding to a list that holds each once.
void add_joints_of(const Binding& binding, std::vector<uint32_t>& joints);

// The joints that a point may link to: its own, its neighbours', and those that share a point with its heaviest.
// The last matter: a knee may follow the foot a little, and without that link the search settles on a shin of two
// joints.
class Candidates {
public:
    explicit Candidates(const Skinning& skinning);

    // `neighbours` are points of the skinning.
    std::vector<uint32_t> of(const Binding& binding, std::span<const uint32_t> neighbours) const;

private:
    const std::vector<Binding>& bindings_;
    std::vector<std::vector<uint32_t>> partners_;  // for each joint
};

// The binding to a single joint that misses least.
Binding best_rigid_binding(const std::vector<Track>& tracks, std::span<const Vec3> path,
                           std::optional<uint32_t> banned = {});

// Improves a binding, whose joints must be among the candidates. Returns its cost, with the price of its links.
double fit_point(const std::vector<Track>& tracks, const TrackProducts& products, std::span<const double> frame_weights,
                 std::span<const Vec3> path, std::span<const uint32_t> candidates, const LinkRules& rules,
                 Binding& binding);

// The same for all points. Returns the sum of their weighted costs.
double fit_points(const Target& target, const SkinRules& rules, Skinning& skinning);

}  // namespace packer::bones

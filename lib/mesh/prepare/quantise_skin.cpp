#include "lib/mesh/prepare/quantise_skin.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "formats/codec/attributes/restore.h"
#include "lib/base/error.h"

namespace packer {
namespace {

struct Link {
    int32_t joint;
    double weight;
    int32_t share = 0;
};

// Shares out `total` by the largest remainders, so that each weight is within a step and they sum to exactly 1.
std::vector<Link> round_links(std::span<const double> joints, std::span<const double> weights, int32_t total) {
    std::vector<Link> links;
    double sum = 0;
    for (size_t i = 0; i < std::min(joints.size(), weights.size()); i++) {
        if (!(weights[i] > 0 && std::isfinite(weights[i]))) continue;
        if (!(joints[i] >= 0 && joints[i] < INT32_MAX)) throw Error("a vertex has a joint that does not exist");
        const auto same = std::ranges::find(links, int32_t(joints[i]), &Link::joint);
        (same == links.end() ? links.emplace_back(Link{int32_t(joints[i]), 0}) : *same).weight += weights[i];
        sum += weights[i];
    }
    if (links.empty()) return {{0, 1, total}};
    int32_t left = total;
    for (Link& link : links) {
        link.weight *= total / sum;
        link.share = int32_t(link.weight);
        left -= link.share;
    }
    std::ranges::sort(links, {}, [](const Link& link) { return std::pair(link.share - link.weight, link.joint); });
    for (int32_t i = 0; i < left; i++) links[size_t(i) % links.size()].share++;
    std::erase_if(links, [](const Link& link) { return link.share == 0; });
    std::ranges::sort(links, std::greater(), &Link::joint);
    return links;
}

}  // namespace

void quantise_skin(const Attribute& joints, const Attribute& weights, size_t vertex_count, int bits,
                   std::vector<QuantisedAttribute>& list) {
    const int32_t total = (1 << std::min(bits, 20)) - 1;
    std::vector<std::vector<Link>> vertices(vertex_count);
    uint32_t most = 1;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        vertices[vertex] = round_links(joints.row(vertex), weights.row(vertex), total);
        most = std::max(most, uint32_t(vertices[vertex].size()));
    }
    if (most > pk::attributes::widest_row) throw Error("a vertex has more than 1,024 joints");
    QuantisedAttribute rounded_joints = {.semantic = Semantic::joints, .type = PK_UINT32, .width = most};
    QuantisedAttribute shares = {.semantic = Semantic::weights, .width = most, .divisor = uint32_t(total)};
    for (std::vector<Link>& links : vertices) {
        links.resize(most, {-1, 0});
        for (const Link& link : links) {
            rounded_joints.values.push_back(link.joint + 1);
            shares.values.push_back(link.share);
        }
    }
    list.push_back(std::move(rounded_joints));
    list.push_back(std::move(shares));
}

void append_snapped_skin(const QuantisedAttribute& joint_rows, const QuantisedAttribute& shares,
                         std::vector<Attribute>& attributes) {
    const uint32_t links = shares.width;
    std::vector<uint32_t> joints(shares.values.size());
    std::vector<float> weights(joints.size());
    for (size_t i = 0; i < joints.size(); i += links) {
        pk::attributes::restore_links(&joint_rows.values[i], &shares.values[i], links, shares.divisor, &joints[i],
                                      &weights[i]);
    }
    attributes.push_back({Semantic::joints, links, {joints.begin(), joints.end()}, 0, -1, "", true});
    attributes.push_back({Semantic::weights, links, {weights.begin(), weights.end()}});
}

}  // namespace packer

#include "lib/compress/vertex_order.h"

#include <meshoptimizer.h>

#include <numeric>

namespace packer::compress {
namespace {

// For each vertex, the first that is equal to it.
std::vector<uint32_t> first_equals(std::span<const Rows> attributes) {
    const auto is_less = [&](uint32_t a, uint32_t b) {
        for (const Rows& rows : attributes) {
            const auto [ours, theirs] = std::ranges::mismatch(rows.row(a), rows.row(b));
            if (ours != rows.row(a).end()) return *ours < *theirs;
        }
        return false;
    };
    std::vector<uint32_t> sorted(attributes.front().count()), firsts(sorted.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::stable_sort(sorted, is_less);
    for (size_t i = 0; i < sorted.size(); i++)
        firsts[sorted[i]] = i > 0 && !is_less(sorted[i - 1], sorted[i]) ? firsts[sorted[i - 1]] : sorted[i];
    return firsts;
}

VertexOrder in_order_of_use(std::vector<uint32_t> indices, std::span<const uint32_t> firsts) {
    VertexOrder order = {std::move(indices), {}, std::vector(firsts.size(), VertexOrder::unused)};
    for (uint32_t& index : order.indices) {
        if (order.places[index] == VertexOrder::unused) {
            order.places[index] = uint32_t(order.sources.size());
            order.sources.push_back(index);
        }
        index = order.places[index];
    }
    for (size_t vertex = 0; vertex < firsts.size(); vertex++) order.places[vertex] = order.places[firsts[vertex]];
    return order;
}

}  // namespace

Rows VertexOrder::apply(const Rows& rows) const {
    Rows result = {rows.width};
    result.values.reserve(sources.size() * rows.width);
    for (const uint32_t source : sources)
        result.values.insert(result.values.end(), rows.row(source).begin(), rows.row(source).end());
    return result;
}

VertexOrder given_order(const Primitive& primitive) {
    std::vector<uint32_t> same(primitive.positions.size());
    std::iota(same.begin(), same.end(), 0);
    return {primitive.indices, same, same};
}

std::vector<VertexOrder> triangle_orders(const Primitive& primitive, std::span<const Rows> attributes,
                                         const VertexBytes& stored) {
    const std::vector<uint32_t> firsts = first_equals(attributes);
    std::vector<uint32_t> welded, strips(primitive.indices.size());
    for (const uint32_t index : primitive.indices) welded.push_back(firsts[index]);
    meshopt_optimizeVertexCacheStrip(strips.data(), welded.data(), welded.size(), firsts.size());
    return {in_order_of_use(std::move(strips), firsts), in_order_of_use(welded, firsts),
            in_order_of_use(walk_triangles(welded, stored, primitive.positions), firsts)};
}

}  // namespace packer::compress

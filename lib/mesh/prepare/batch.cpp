#include "lib/mesh/prepare/batch.h"

#include <algorithm>

#include "lib/scene/cache_points.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// Beyond this a batch takes no more primitives, so that they are planned in parallel.
constexpr size_t most_shared_corners = 750'000;

// The attribute that pk::split_primitive looks for.
Attribute primitive_numbers(std::vector<double> values) {
    return {.width = 1, .values = std::move(values), .integer = true};
}

// `point_of_vertex` gets the family's points, for now.
void append_member(Batch& batch, const Member& member) {
    const Primitive& source = *member.primitive;
    Primitive& whole = batch.whole;
    if (batch.sources.empty()) whole.attributes = without_vertices(source).attributes;
    batch.sources.push_back({uint32_t(whole.positions.size()), member.traits});
    std::vector<uint32_t> renumbered(source.positions.size());
    for (size_t vertex = 0; vertex < source.positions.size(); vertex++) {
        if (member.point_of_vertex[vertex] == pk::none) continue;
        renumbered[vertex] = uint32_t(whole.positions.size());
        append_vertex(source, vertex, whole);
        batch.point_of_vertex.push_back(member.point_of_vertex[vertex]);
    }
    for (const uint32_t vertex : source.indices) whole.indices.push_back(renumbered[vertex]);
    whole.face_sizes.insert(whole.face_sizes.end(), source.face_sizes.begin(), source.face_sizes.end());
}

// Takes the groups of one shape from `next` on, and the members that they stand for.
Batch take_batch(std::span<const PrimitiveGroup>& groups, const Member*& next, const Batching& batching) {
    const Primitive& first = *next->primitive;
    Batch batch{next->shape, 0, batching.keeps_order || !first.has_polygons(), batching.keeps_order};
    std::vector<double> numbers;
    const auto has_room_for = [&](const Primitive& primitive) {
        return batching.shares_surfaces && !batch.is_list && same_layout(first, primitive) &&
               batch.whole.indices.size() + primitive.indices.size() <= most_shared_corners;
    };
    do {
        for (size_t i = 0; i < groups.front().size(); i++) append_member(batch, *next++);
        numbers.resize(batch.whole.positions.size(), batch.primitive_count++);
        groups = groups.subspan(1);
    } while (!groups.empty() && has_room_for(*next->primitive));
    if (batch.primitive_count > 1) batch.whole.attributes.push_back(primitive_numbers(std::move(numbers)));
    return batch;
}

// Gives each batch its own copies of the family's points, and a cache one for each of its points that may part.
void share_out_points(std::vector<Batch>& batches, const Lattice& lattice) {
    std::vector<uint32_t> users(lattice.points.size());
    for (Batch& batch : batches) {
        Numbering own = number_distinct(batch.point_of_vertex.size(), [&](uint32_t vertex) {
            return uint64_t{cache_point_of(batch.whole, vertex)} << 32 | batch.point_of_vertex[vertex];
        });
        for (uint32_t& point : own.firsts) users[point = batch.point_of_vertex[point]]++;
        batch.point_of_vertex = std::move(own.numbers);
        batch.family_points = std::move(own.firsts);
    }
    for (Batch& batch : batches) {
        batch.take_points(lattice);
        for (const uint32_t point : batch.family_points) batch.pinned.push_back(users[point] > 1);
    }
}

}  // namespace

void Batch::take_points(const Lattice& lattice) {
    points.resize(family_points.size());
    std::ranges::transform(family_points, points.begin(), [&](uint32_t point) { return lattice.points[point]; });
}

size_t Batch::source_of(uint32_t vertex) const {
    return size_t(std::ranges::upper_bound(sources, vertex, {}, &Source::first_vertex) - sources.begin()) - 1;
}

bool may_leave_grid(const Batch& batch, const Lattice& lattice) {
    return !lattice.is_binding && !has_morph_offsets(batch.whole);
}

std::vector<Batch> gather_batches(const Family& family, const Shapes& shapes, const Lattice& lattice,
                                  const Batching& batching) {
    std::vector<Batch> batches;
    for (const Member* next = family.members.data(); next != family.members.data() + family.members.size();) {
        std::span<const PrimitiveGroup> groups = shapes.list[next->shape].groups;
        while (!groups.empty()) batches.push_back(take_batch(groups, next, batching));
    }
    share_out_points(batches, lattice);
    return batches;
}

}  // namespace packer

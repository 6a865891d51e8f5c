#include "lib/mesh/code_batch.h"

#include "lib/container/write.h"
#include "lib/mesh/fast/fast_codec.h"
#include "lib/mesh/subdivide/find_cage.h"
#include "lib/mesh/tiny/tiny_codec.h"
#include "lib/mesh/traversal/traversal.h"

namespace packer {
namespace {

// Then it is all but sure to be smaller than the plain faces.
bool is_nearly_exact(const Subdivision& subdivision, const Batch& batch) {
    constexpr size_t points_per_detail = 10;
    return subdivision.details.back().size() * points_per_detail < batch.points.size();
}

const BatchCodec& codec_of(const Encoding& encoding) {
    switch (encoding.profile) {
        case Profile::raw: return tiny_codec;
        case Profile::fast: return fast_codec;
        default: return traversal_codec;
    }
}

}  // namespace

PreparedBatch prepare_batch(const Batch& batch, const Lattice& lattice, const AttributePrecision& precision) {
    std::vector<Vec3> snapped;
    snapped.reserve(batch.point_of_vertex.size());
    for (const uint32_t point : batch.point_of_vertex)
        snapped.push_back(lattice.position_of(batch.points[point].rounded));
    return {batch, lattice, quantise_attributes(batch.whole, snapped, lattice.grid.cell(), precision)};
}

CodedBatch code_batch(const Batch& batch, const Lattice& lattice, const AttributePrecision& precision,
                      const Encoding& encoding) {
    const PreparedBatch prepared = prepare_batch(batch, lattice, precision);
    // Subdividing takes several times as long as `fast` needs to read the faces.
    const bool may_subdivide = encoding.profile != Profile::fast && encoding.allowed.has(pk::MeshStage::subdivision) &&
                               may_leave_grid(batch, lattice);
    const std::optional<Subdivision> subdivision =
        may_subdivide ? find_cage(batch, prepared.attributes.first_equal) : std::nullopt;
    std::optional<CodedBatch> subdivided =
        subdivision ? code_cage(prepared, *subdivision, codec_of(encoding), encoding) : std::nullopt;
    if (subdivided && encoding.effort <= 1 && is_nearly_exact(*subdivision, batch)) return std::move(*subdivided);
    CodedBatch plain = code_faces(prepared, codec_of(encoding), encoding);
    const auto price = [&](const CodedBatch& coded) { return price_of({lattice.grid, {coded}}, encoding); };
    return subdivided && price(*subdivided).is_below(price(plain)) ? std::move(*subdivided) : std::move(plain);
}

std::optional<CodedBatch> code_subdivided(const Batch& batch, const Subdivision& subdivision, const Lattice& lattice,
                                          const AttributePrecision& precision, const Encoding& encoding) {
    return code_cage(prepare_batch(batch, lattice, precision), subdivision, codec_of(encoding), encoding);
}

Price price_of(std::span<const std::shared_ptr<ShapePlan>> plans, const Encoding& encoding) {
    std::vector<Item> items;
    items.reserve(plans.size());
    for (const auto& plan : plans) items.push_back(make_mesh_item({}, {PrimitiveLabel{}}, plan));
    for (Item& item : items) item.stages.remove(pk::MeshStage::modelled_meshes);  // it is too slow to compare by
    const size_t stored = draft_pk({}, items, encoding).size();
    if (encoding.profile != Profile::raw) return {stored, stored};
    Encoding with_zstd = encoding;
    with_zstd.profile = Profile::fast;
    with_zstd.allowed.remove(pk::SceneStage::blocks);
    return {stored, draft_pk({}, items, with_zstd).size()};
}

Price price_of(const ShapePlan& plan, const Encoding& encoding) {
    return price_of(std::array{std::make_shared<ShapePlan>(plan)}, encoding);
}

}  // namespace packer

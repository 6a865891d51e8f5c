// A mesh is its labels, its grid and its batches. A batch is one or more primitives with the same attributes: its
// parts, each a surface on a grid of its own; the placements of their components; a subdivision; and the attributes of
// the result. lib/mesh/mesh_item.cpp and outline/batch_plan.h write them.
#include "formats/codec/mesh/labels.h"
#include "formats/codec/mesh/list.h"
#include "formats/codec/mesh/placements.h"
#include "formats/codec/mesh/split.h"
#include "formats/codec/subdivision/subdivision.h"
#include "formats/runtime/items.h"
#include "formats/runtime/mesh_codecs.h"

namespace pk {
namespace {

template <class Coder, class Codec>
Surface read_mesh_parts(Coder& coder, Codec& codec, bool is_list) {
    if (!coder.template uses<MeshStage::parts>()) return is_list ? code_list(coder, Surface{}) : codec.surface();

    const uint32_t count = is_list ? 1 : code_mesh_count<MeshStage::parts>(coder, MeshField::part_count, 0);
    SurfacePart* parts = coder.template scratch<SurfacePart>(count);
    for (uint32_t i = 0; i < count && !coder.failed(); i++) {
        coder.account(Topic::header);
        parts[i].cells = code_mesh_count<MeshStage::parts>(coder, MeshField::part_cells, 0);
        parts[i].surface = is_list ? code_list(coder, Surface{}) : codec.surface();
        if constexpr (metered) coder.note_step(Topic::positions, parts[i].surface.vertex_count, parts[i].cells);
    }
    return coder.failed() ? Surface{} : join_parts(coder, parts, count);
}

template <class Coder, class Codec>
void read_mesh_batch(Coder& coder, Codec& codec, const MeshGrid& grid, uint32_t target_count, pk_primitive* primitives,
                     uint32_t count) {
    const bool is_list = coder.template uses<MeshStage::lists>() && code_mesh_field(coder, MeshField::is_list, 0);
    Surface surface = read_mesh_parts(coder, codec, is_list);
    double unit = grid.cell();
    Placements placements = {};
    subdivision::Header header = {};
    if (coder.template uses<MeshStage::instances>() && !is_list) {
        coder.account(Topic::positions);
        placements = code_placements(coder, Placements{});
        if (placements.count && !coder.failed()) {
            surface = place_components(coder, surface, placements);
            unit *= double(power_of_two(-int32_t(placements.fraction_bits)));
        }
    }
    if (coder.template uses<MeshStage::subdivision>() && !is_list) {
        coder.account(Topic::positions);
        header = subdivision::code_header(coder, {});
        if (header.levels && !coder.failed()) {
            surface = subdivision::read_subdivision(coder, surface, header);
            unit *= double(power_of_two(-int32_t(header.fraction_bits)));
        }
    }
    if (coder.failed()) return;

    const Vertices vertices = codec.vertices(surface, float(unit), target_count);
    fill_positions(coder, vertices, surface, grid, unit);
    if constexpr (metered) coder.note_batch({placements, surface, vertices, grid.cell(), is_list, header.levels != 0});
    if (coder.failed()) return;
    const bool shared = built<MeshStage::shared_surfaces> && count > 1;
    pk_primitive several = {};
    pk_primitive& whole = shared ? several : *primitives;
    whole.attributes = vertices.attributes;
    whole.attribute_count = vertices.attribute_count;
    whole.vertex_count = vertices.count;
    fill_faces(coder, whole, surface, vertices.of_corners);
    if (shared && !coder.failed()) split_primitive(coder, whole, vertices.attributes, primitives, count);
}

// The primitives keep their own labels, and share the arrays of `earlier`.
template <class Coder>
void repeat_mesh(Coder& coder, const pk_mesh& earlier, uint32_t target_count, pk_mesh& mesh, pk_primitive* primitives) {
    if (!coder.require(earlier.primitive_count == mesh.primitive_count)) return;
    for (uint32_t axis = 0; axis < 3; axis++) mesh.origin[axis] = earlier.origin[axis];
    for (pk_primitive* primitive = primitives; primitive != primitives + mesh.primitive_count; primitive++) {
        const pk_primitive labels = *primitive;
        *primitive = earlier.primitives[primitive - primitives];
        primitive->material = labels.material;
        primitive->group = labels.group;
        primitive->extras = labels.extras;
        for (uint32_t i = 0; i < primitive->attribute_count; i++) {
            coder.require(uint32_t(primitive->attributes[i].target + 1) <= target_count);
        }
    }
}

}  // namespace

template <class Coder>
void load_mesh(Coder& coder, pk_item& item) {
    coder.account(Topic::header);
    const uint32_t count = code_mesh_count<MeshStage::primitives>(coder, MeshField::primitive_count, 0);
    pk_mesh* mesh = coder.template keep<pk_mesh>(1);
    pk_primitive* primitives = coder.template keep<pk_primitive>(count);
    if (coder.failed()) return;
    item.mesh = mesh;
    mesh->primitives = primitives;
    mesh->primitive_count = count;
    code_primitive_labels(coder, primitives, count);
    if (coder.template uses<MeshStage::repeats>()) {
        const pk_mesh* earlier = static_cast<const pk_mesh*>(code_repeat(coder, mesh));
        if (earlier) return repeat_mesh(coder, *earlier, item.target_count, *mesh, primitives);
    }

    MeshGrid grid = {};
    code_mesh_grid(coder, grid);
    if constexpr (built<MeshStage::far_meshes>) {
        for (uint32_t axis = 0; axis < 3; axis++) mesh->origin[axis] = grid.origin[axis];
    }
    for (uint32_t done = 0, batch = 0; done < count && !coder.failed(); batch++) {
        coder.account(Topic::part, batch);
        coder.account(Topic::header);
        const uint32_t size = code_mesh_count<MeshStage::shared_surfaces>(coder, MeshField::batch_size, 0);
        if (!coder.require(size <= count - done)) return;
        const auto mark = coder.mark();
        if constexpr (tiny::fills_directly) {
            tiny::fill_primitive(coder, TinyReader<Coder>{coder}.walk(), grid, primitives[done]);
        } else {
            with_mesh_codec(coder, [&](auto codec) {
                read_mesh_batch(coder, codec, grid, item.target_count, primitives + done, size);
            });
        }
        coder.release(mark);
        done += size;
    }
}

PK_INSTANTIATE_LOADER(load_mesh);

}  // namespace pk

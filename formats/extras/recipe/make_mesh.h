// From a finished shape to a pk_mesh: a primitive for each material, and a vertex for each fan of corners that agree.
#pragma once

#include "formats/extras/recipe/loaded.h"
#include "formats/extras/recipe/skin.h"

namespace pk::recipe {

class MeshMaker {
public:
    // Without a `normals` command the mesh has none.
    MeshMaker(Memory& memory, const Shape& shape, const Command* normals, Loaded& loaded)
        : memory_(memory),
          shape_(shape),
          loaded_(loaded),
          smooth_(memory, shape.corner_count),
          equal_(memory, shape.corner_count),
          numbers_(memory.scratch<Numbers>(shape.corner_count)),
          has_normals_(built<RecipeStage::normals> && normals),
          least_cosine_(has_normals_ ? -cosine_of_turns(real(normals->numbers[0]) / 360) - cosine_slack : -2) {}

    void make(uint32_t material_count) {
        Vector* face_normals = memory_.scratch<Vector>(shape_.face_count);
        Size* sizes = memory_.scratch<Size>(material_count + 1);  // the first is for faces without a material
        uint32_t primitive_count = 0;
        for (uint32_t index = 0; index < shape_.face_count && !memory_.failed(); index++) {
            const Face& face = shape_.faces[index];
            const bool like_first = (face.size == 2) == (shape_.faces[0].size == 2);
            if (!memory_.require(uint32_t(face.material) + 1 <= material_count && like_first)) return;
            Size& size = sizes[face.material + 1];
            primitive_count += size.faces == 0;
            size = {size.faces + 1, size.corners + face.size,
                    size.faces == 0 || size.each == face.size ? face.size : 0};
            if (has_normals_) face_normals[index] = unit(area_normal(shape_, index));
        }
        pk_mesh* mesh = memory_.keep<pk_mesh>(1);
        pk_primitive* primitives = memory_.keep<pk_primitive>(primitive_count);
        if (memory_.failed()) return;
        reserve_vertices(unite_corners(face_normals));
        mesh->primitives = primitives;
        for (uint32_t i = 0; i <= material_count; i++) {
            if (sizes[i].faces) make_primitive(int32_t(i) - 1, sizes[i], primitives[mesh->primitive_count++]);
        }
        loaded_.mesh = mesh;
        loaded_.joint_count = shape_.layout.joint_count();
        if (has_normals_ && !memory_.failed()) rebuild_normals(loaded_, out().positions, out().normals);
    }

private:
    static constexpr float cosine_slack = 1e-5f;  // so that rounding does not decide about an edge at the very angle
    static constexpr uint32_t max_attributes = 6;

    struct Size {
        uint32_t faces, corners;
        uint32_t each;  // corners of a face, or 0 if they differ
    };
    struct Numbers {
        uint32_t equal, smooth;  // 1 + the mesh's first vertex in the sets that this corner leads
    };

    Vertices& out() const { return loaded_.vertices; }
    bool skinned() const { return built<RecipeStage::skinning> && shape_.layout.joint_count(); }

    // Corners on both sides of an edge share a normal unless it is a crease, and a vertex if all else is equal too.
    // Returns how many vertices that makes.
    uint32_t unite_corners(const Vector* face_normals) const {
        for (uint32_t corner = 0; corner < shape_.corner_count; corner++) {
            if (shape_.on_border(corner)) continue;
            const uint32_t other = shape_.next(shape_.corners[corner].twin);
            const uint32_t face = shape_.corners[corner].face, other_face = shape_.corners[other].face;
            if (dot(face_normals[face], face_normals[other_face]) < least_cosine_) continue;
            smooth_.unite(corner, other);
            const Uv uv = shape_.uv(corner), other_uv = shape_.uv(other);
            const bool same_material = shape_.faces[face].material == shape_.faces[other_face].material;
            if (same_material && uv.u == other_uv.u && uv.v == other_uv.v) equal_.unite(corner, other);
        }
        uint32_t count = 0;
        for (uint32_t corner = 0; corner < shape_.corner_count; corner++) count += equal_.leader(corner) == corner;
        return count;
    }

    void reserve_vertices(uint32_t count) const {
        const auto floats = [&](bool wanted, uint32_t width) {
            return wanted ? memory_.keep<float>(count * width) : nullptr;
        };
        out().positions = floats(true, 3);
        out().normals = floats(has_normals_, 3);
        out().uvs = floats(shape_.layout.textured, 2);
        out().colors = floats(shape_.layout.colored(), 3);
        out().weights = floats(skinned(), link_count);
        out().joints = skinned() ? memory_.keep<uint32_t>(count * link_count) : nullptr;
        const bool moves = loaded_.kind != PK_STILL_MESH;
        out().sources = moves ? memory_.keep<uint32_t>(2 * count) : memory_.scratch<uint32_t>(2 * count);
        if (!memory_.failed()) out().leaders = out().sources + count;
    }

    uint32_t vertex_of(uint32_t corner) const {
        uint32_t &number = numbers_[equal_.leader(corner)].equal, &leader = numbers_[smooth_.leader(corner)].smooth;
        if (number) return number - 1;
        const uint32_t vertex = loaded_.vertex_count++, source = shape_.from(corner);
        number = vertex + 1;
        if (!leader) leader = number;
        out().sources[vertex] = source;
        out().leaders[vertex] = leader - 1;
        store(shape_.position(source), out().positions + 3 * vertex);
        if (out().uvs) out().uvs[2 * vertex] = shape_.uvs[corner].u, out().uvs[2 * vertex + 1] = shape_.uvs[corner].v;
        if (out().colors) {
            for (uint32_t i = 0; i < 3; i++)
                out().colors[3 * vertex + i] = saturate(shape_.row(source)[Layout::first_color + i]);
        }
        if (skinned()) {
            strongest_links(shape_, source, out().joints + link_count * vertex, out().weights + link_count * vertex);
        }
        return vertex;
    }

    void make_primitive(int32_t material, const Size& size, pk_primitive& primitive) const {
        uint32_t* indices = memory_.keep<uint32_t>(size.corners);
        uint32_t* face_sizes = size.each ? nullptr : memory_.keep<uint32_t>(size.faces);
        pk_attribute* attributes = memory_.keep<pk_attribute>(max_attributes);
        if (memory_.failed()) return;
        primitive.attributes = attributes;
        primitive.indices = indices;
        primitive.face_sizes = face_sizes;
        primitive.group = primitive.extras = "";
        primitive.face_size = size.each;
        primitive.material = material;
        const uint32_t first = loaded_.vertex_count;
        for (const Face* face = shape_.faces; face < shape_.faces + shape_.face_count; face++) {
            if (face->material != material) continue;
            if (face_sizes) face_sizes[primitive.face_count] = face->size;
            primitive.face_count++;
            for (uint32_t i = 0; i < face->size; i++)
                indices[primitive.index_count++] = vertex_of(face->first + i) - first;
        }
        primitive.vertex_count = loaded_.vertex_count - first;
        const auto add = [&](pk_semantic semantic, const void* values, uint32_t width) {
            if (!values) return;
            const uint8_t* start = static_cast<const uint8_t*>(values) + sizeof(float) * first * width;
            const pk_type type = semantic == PK_JOINTS ? PK_UINT32 : PK_FLOAT;
            attributes[primitive.attribute_count++] = {start, "", semantic, type, width, 0, -1};
        };
        add(PK_POSITION, out().positions, 3);
        add(PK_NORMAL, out().normals, 3);
        add(PK_UV, out().uvs, 2);
        add(PK_COLOR, out().colors, 3);
        add(PK_JOINTS, out().joints, link_count);
        add(PK_WEIGHTS, out().weights, link_count);
    }

    Memory& memory_;
    const Shape& shape_;
    Loaded& loaded_;
    Sets smooth_, equal_;
    Numbers* numbers_;
    bool has_normals_;
    float least_cosine_;  // between the normals of faces that meet smoothly
};

}  // namespace pk::recipe

// From a finished shape to a pk_mesh: a primitive for each material, and a vertex for each fan of corners that agree.
#pragma once

#include "formats/extras/recipe/loaded.h"
#include "formats/extras/recipe/skin.h"

namespace pk::recipe {

// The last `normals` command. Without one the mesh has none.
struct Shading {
    bool wanted;
    uint32_t sharpness;  // 180 - the degrees at which an edge is a crease

    bool has_normals() const { return built<RecipeStage::normals> && (wanted || !may_meet<Case::no_normals>); }
    bool has_creases() const { return may_meet<Case::creases> && has_normals() && sharpness != 0; }
};

// Corners on both sides of an edge share a normal unless it is a crease, and a vertex if all else is equal too. Each
// such set of corners is known by a number.
class Fans {
public:
    Fans(Memory& memory, const Shape& shape, const Shading& shading)
        : shape_(shape),
          smooth_(splits ? Sets(memory, shape.corner_count) : Sets()),
          equal_(splits ? Sets(memory, shape.corner_count) : Sets()) {
        if (splits) unite_corners(memory, shading);
    }

    uint32_t number_limit() const { return splits ? shape_.corner_count : shape_.vertex_count; }
    uint32_t smooth(uint32_t corner) const { return smooth_.leader(corner); }
    uint32_t equal(uint32_t corner) const { return splits ? equal_.leader(corner) : shape_.from(corner); }

    uint32_t vertex_count() const {
        if (!splits) return shape_.vertex_count;
        uint32_t count = 0;
        for (uint32_t corner = 0; corner < shape_.corner_count; corner++) count += equal(corner) == corner;
        return count;
    }

private:
    static constexpr bool splits = may_meet<Case::split_vertices>;

    void unite_corners(Memory& memory, const Shading& shading) const {
        constexpr float slack = 1e-5f;  // so that rounding does not decide about an edge at the very angle
        const bool creased = shading.has_creases();
        const float least_cosine = creased ? -cosine_of_turns(real(shading.sharpness) / 360) - slack : 0;
        float* normals = creased ? memory.scratch<float>(3 * shape_.face_count) : nullptr;
        if (!creased) leave_room_for_old_decoders(memory, 3 * sizeof(float) * shape_.face_count);
        if (memory.failed()) return;
        for (uint32_t face = 0; creased && face < shape_.face_count; face++) {
            store(unit(shape_.area_normal(shape_.faces[face])), normals + 3 * face);
        }
        for (uint32_t corner = 0; corner < shape_.corner_count; corner++) {
            if (shape_.on_border(corner)) continue;
            const uint32_t other = shape_.next(shape_.corners[corner].twin);
            const uint32_t face = shape_.corners[corner].face, other_face = shape_.corners[other].face;
            if (creased && dot(float3_at(normals + 3 * face), float3_at(normals + 3 * other_face)) < least_cosine)
                continue;
            smooth_.unite(corner, other);
            if (may_meet<Case::mixed_faces> && shape_.faces[face].material != shape_.faces[other_face].material)
                continue;
            const Uv uv = shape_.uv(corner), other_uv = shape_.uv(other);
            if (uv.u == other_uv.u && uv.v == other_uv.v) equal_.unite(corner, other);
        }
    }

    const Shape& shape_;
    Sets smooth_, equal_;
};

class MeshMaker {
public:
    MeshMaker(Memory& memory, const Shape& shape, const Shading& shading, Loaded& loaded)
        : memory_(memory),
          shape_(shape),
          loaded_(loaded),
          fans_(memory, shape, shading),
          numbers_(memory.scratch<Numbers>(fans_.number_limit())),
          has_normals_(shading.has_normals()) {}

    void make() {
        pk_mesh* mesh = memory_.keep<pk_mesh>(1);
        attributes_ = memory_.keep<pk_attribute>(max_attributes);
        if (memory_.failed()) return;
        reserve_vertices(fans_.vertex_count());
        if (takes_shape_normals && has_normals_) places_ = gather_places(memory_, shape_);
        if constexpr (mixed) {
            make_primitives(*mesh, memory_.scene->material_count);
        } else {
            pk_primitive* primitive = memory_.keep<pk_primitive>(1);
            const Face& face = shape_.faces[0];
            make_primitive(face.material, {shape_.face_count, shape_.corner_count, face.size}, *primitive);
            mesh->primitives = primitive;
            mesh->primitive_count = 1;
        }
        loaded_.mesh = mesh;
        loaded_.vertex_count = vertex_count_;
        if (may_move || has_strewn_meshes || !takes_shape_normals) loaded_.vertices = out_;
        if (skinned()) loaded_.joint_count = shape_.layout.joint_count();
        if (!takes_shape_normals && has_normals_ && !memory_.failed())
            rebuild_normals(loaded_, out_.positions, out_.normals);
    }

private:
    static constexpr uint32_t max_attributes = 6;
    static constexpr bool mixed = may_meet<Case::mixed_faces>, splits = may_meet<Case::split_vertices>;
    static constexpr bool may_move = built<RecipeStage::vertex_animation> || built<RecipeStage::cloth>;
    static constexpr bool traces_vertices = splits || built<RecipeStage::cloth>;

    // Then rebuild_normals would add up the same faces in the same order, and its code is not needed. The places
    // fit in the memory that the fans would have had, unless few vertices are shared.
    static constexpr bool takes_shape_normals = !mixed && !traces_vertices && !may_move && !may_meet<Case::loose_faces>;

    struct Size {
        uint32_t faces, corners;
        uint32_t each;  // corners of a face, or 0 if they differ
    };
    struct Numbers {
        uint32_t equal, smooth;  // 1 + the mesh's first vertex in the fans of this number
    };

    bool skinned() const { return shape_.layout.joint_count() != 0; }

    // Describes an array of four-byte values, and reserves it.
    static void* reserve_attribute(Memory& memory, pk_attribute& attribute, pk_semantic semantic, uint32_t width,
                                   uint32_t count) {
        void* values = memory.keep<uint32_t>(width * count);
        attribute.values = values;
        attribute.name = "";
        attribute.semantic = semantic;
        attribute.width = width;
        attribute.target = -1;
        return values;
    }

    void reserve_vertices(uint32_t count) {
        out_.positions = next_attribute<float>(PK_POSITION, 3, count);
        if (has_normals_) out_.normals = next_attribute<float>(PK_NORMAL, 3, count);
        if (shape_.layout.textured()) out_.uvs = next_attribute<float>(PK_UV, 2, count);
        if (shape_.layout.colored()) out_.colors = next_attribute<float>(PK_COLOR, 3, count);
        if (skinned()) {
            attributes_[attribute_count_].type = PK_UINT32;
            out_.joints = next_attribute<uint32_t>(PK_JOINTS, link_count, count);
            out_.weights = next_attribute<float>(PK_WEIGHTS, link_count, count);
        }
        if (may_move && shape_.layout.numbered() && loaded_.kind == PK_ANIMATED_MESH)
            loaded_.copies = copies_ = memory_.keep<float>(count);
        if (!traces_vertices) return;
        const bool moves = may_move && loaded_.kind != PK_STILL_MESH;
        out_.sources = moves ? memory_.keep<uint32_t>(2 * count) : memory_.scratch<uint32_t>(2 * count);
        if (!memory_.failed()) out_.leaders = out_.sources + count;
    }

    template <class T>
    PK_RESOLVED T* next_attribute(pk_semantic semantic, uint32_t width, uint32_t count) {
        return static_cast<T*>(reserve_attribute(memory_, attributes_[attribute_count_++], semantic, width, count));
    }

    uint32_t vertex_of(uint32_t corner) {
        uint32_t& number = numbers_[fans_.equal(corner)].equal;
        if (!number) {
            number = ++vertex_count_;
            fill_vertex(number - 1, corner);
        }
        return number - 1;
    }

    void fill_vertex(uint32_t vertex, uint32_t corner) const {
        const uint32_t source = shape_.from(corner);
        if (traces_vertices) out_.sources[vertex] = source;
        if (has_numbered_copies && copies_) copies_[vertex] = shape_.copy(source);
        if (splits) {
            uint32_t& leader = numbers_[fans_.smooth(corner)].smooth;
            if (!leader) leader = vertex + 1;
            out_.leaders[vertex] = leader - 1;
        }
        store(shape_.position(source), out_.positions + 3 * vertex);
        if (takes_shape_normals && has_normals_) store(normal_from(places_[source].normal), out_.normals + 3 * vertex);
        if (shape_.layout.colored()) {
            store(most(least(each(1), float3_at(shape_.color(source))), each(0)), out_.colors + 3 * vertex);
        }
        if (shape_.layout.textured()) {
            out_.uvs[2 * vertex] = shape_.uvs[corner].u;
            out_.uvs[2 * vertex + 1] = shape_.uvs[corner].v;
        }
        if (skinned()) {
            strongest_links(shape_, source, out_.joints + link_count * vertex, out_.weights + link_count * vertex);
        }
    }

    void make_primitives(pk_mesh& mesh, uint32_t material_count) {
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
        }
        pk_primitive* primitives = memory_.keep<pk_primitive>(primitive_count);
        mesh.primitives = primitives;
        for (uint32_t i = 0; i <= material_count && !memory_.failed(); i++) {
            if (sizes[i].faces) make_primitive(int32_t(i) - 1, sizes[i], primitives[mesh.primitive_count++]);
        }
    }

    void make_primitive(int32_t material, const Size& size, pk_primitive& primitive) {
        const uint32_t first = vertex_count_;
        uint32_t* indices = memory_.keep<uint32_t>(size.corners);
        uint32_t* face_sizes = mixed && !size.each ? memory_.keep<uint32_t>(size.faces) : nullptr;
        primitive.attributes = first ? attributes_from(first) : attributes_;
        if (memory_.failed()) return;
        primitive.indices = indices;
        if (face_sizes) primitive.face_sizes = face_sizes;
        primitive.group = primitive.extras = "";
        primitive.attribute_count = attribute_count_;
        primitive.index_count = size.corners;
        primitive.face_count = size.faces;
        primitive.face_size = size.each;
        primitive.material = material;
        for (uint32_t corner = 0; corner < shape_.corner_count;) {
            const Face& face = shape_.faces[shape_.corners[corner].face];
            if (mixed && face.material != material) {
                corner += face.size;
                continue;
            }
            if (face_sizes && corner == face.first) *face_sizes++ = face.size;
            *indices++ = vertex_of(corner++) - first;
        }
        primitive.vertex_count = vertex_count_ - first;
    }

    const pk_attribute* attributes_from(uint32_t first_vertex) const {
        pk_attribute* attributes = memory_.keep<pk_attribute>(max_attributes);
        for (uint32_t i = 0; i < attribute_count_ && !memory_.failed(); i++) {
            attributes[i] = attributes_[i];
            attributes[i].values =
                static_cast<const uint32_t*>(attributes[i].values) + first_vertex * attributes[i].width;
        }
        return attributes;
    }

    Memory& memory_;
    const Shape& shape_;
    Loaded& loaded_;
    Fans fans_;
    Numbers* numbers_;
    bool has_normals_;
    const VertexPlace* places_ = nullptr;
    Vertices out_ = {};
    float* copies_ = nullptr;
    pk_attribute* attributes_ = nullptr;  // of all the vertices, and so of the first primitive
    uint32_t attribute_count_ = 0, vertex_count_ = 0;
};

}  // namespace pk::recipe

// A GLB while it is being written, and the steps that write it.
//
//     plan      the meshes, nodes and clips that glTF needs for the scene
//     bake      motion that glTF lacks, as frames in the buffer; terrain, copies and particles, as meshes and nodes
//     write     each list in turn, as text. Accessors, textures and the like gather on the side, and follow at the end
#pragma once

#include "formats/codec/stages.h"
#include "formats/extras/glb/document/lists.h"
#include "formats/extras/glb/document/source.h"
#include "formats/extras/glb/json/reader.h"
#include "formats/extras/glb/json/writer.h"

namespace pk::glb {

constexpr bool worlds_built =
    built<RecipeStage::copies> || built<RecipeStage::terrains> || built<RecipeStage::particles>;

// Frames in the buffer, which become morph targets after a mesh's own. Each has offsets from the mesh at rest: three
// floats for each vertex of each primitive in turn.
struct Flipbook {
    float* positions;        // of the first frame
    size_t normals, stride;  // floats from there to its normals, and to the next frame
    uint32_t count;
    bool is_named;
};

// The material of a primitive in one of the scene's variants.
struct Variant {
    Variant* next;
    uint32_t variant, material;
};

// A mesh of the glTF.
struct Shape {
    const pk_item* item;  // null for a placeholder, which only has morph targets
    uint32_t own_targets;
    double anchor[3];    // what its positions are relative to
    bool needs_joints;   // a node skins it, so all its primitives must have weights
    bool is_posed;       // its frames have the skin in them, so none may
    Variant** variants;  // null, or a chain for each primitive
    Flipbook frames;

    uint32_t target_count() const { return own_targets + frames.count; }
};

// A node of the glTF.
struct Place {
    const char* name = "";
    const pk_node* source = nullptr;
    const float* weights = nullptr;  // those of `weight_count` morph targets, if it has its own
    uint32_t weight_count = 0;
    double translation[3] = {};
    float rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    int32_t parent = -1, first_child = -1, next_sibling = -1;
    int32_t shape = -1, skin = -1;
    int32_t holder = -1;       // the node that has its mesh: itself, or a child at the mesh's anchor
    float field_of_view = 0;   // of a recipe's camera
    bool is_switched = false;  // a clip shows and hides it
    bool is_made = false;      // it is a copy or a particle, whose numbers are only floats
    int32_t instances = -1;    // the accessor of its instances' translations; rotations and scales are the next two
};

constexpr uint32_t property_count = PK_VISIBILITY + 1;

// A channel whose keys are in the buffer.
struct Channel {
    Channel* next;
    uint32_t node;
    pk_property property;
    pk_interpolation interpolation;
    uint32_t input, output;  // accessors
};

struct Animation {
    const char* name;
    const pk_item* item;  // null for one of a recipe
    Channel *first, *last;
};

struct ImagePlan {
    int32_t index = -1;  // in the glTF
    pk_image_format format = PK_NO_FILE;
    uint32_t view = 0;  // of one that baking has made
};

struct MaterialPlan {
    uint32_t uv_sets;     // how many a primitive needs to use it as it is
    bool wants_tangents;  // it has no normal map, but an extension that needs tangents
    bool gets_flat_map;
};

// A copy of a material without the maps that read UV sets from `uv_sets` on.
struct Fitting {
    uint32_t material, uv_sets;
};

// What a scene may need at the most.
struct Extent {
    uint64_t json, aside, buffer, tables, work;  // bytes
    uint64_t shapes, places, animations, notes, rest_channels;
    uint64_t made_materials, made_images;
};
Extent measure(const Source& source);

struct Document {
    const Source& source;
    const pk_scene& scene;
    JsonWriter json;
    JsonWriter aside;  // the text of the entries of `lists`
    Arena buffer;      // glTF's
    Arena tables;      // what lasts until the end
    Arena work;        // each step works in a copy
    Lists lists{tables};
    uint8_t* buffer_start = buffer.mark();
    Json properties = parse_json(scene.gltf);
    pk_status status = PK_OK;

    Shape* shapes = nullptr;
    Place* places = nullptr;
    Animation* animations = nullptr;
    uint32_t shape_count = 0, place_count = 0, animation_count = 0;
    int32_t first_root = -1;
    int32_t flat_map = -1;  // among the glTF's images
    int32_t* shape_of_item = nullptr;
    Animation** animation_of_item = nullptr;
    ImagePlan* images = nullptr;
    MaterialPlan* materials = nullptr;

    // Those that baking makes are numbered after the scene's own.
    pk_material* made_materials = nullptr;
    uint32_t made_material_count = 0, made_image_count = 0;

    pk_glb_note* notes = nullptr;
    uint32_t note_count = 0, most_notes = 0;

    uint32_t material_count() const { return scene.material_count + (worlds_built ? made_material_count : 0); }
    const pk_material& material(uint32_t index) const {
        return worlds_built && index >= scene.material_count ? made_materials[index - scene.material_count]
                                                             : scene.materials[index];
    }

    void fail(pk_status why) {
        if (status == PK_OK) status = why;
    }

    // It is left out if it repeats one of the last few.
    void note(pk_glb_change change, const char* name, float amount = 0);

    // Adds the object whose members `write` writes to `aside`, and returns its index.
    template <class Write>
    uint32_t add(List list, const Write& write) {
        return lists.add(list, set_aside(write)).value;
    }
    template <class Write>
    uint32_t add_once(List list, const Write& write) {
        return lists.add_once(list, set_aside(write)).value;
    }

private:
    template <class Write>
    Text set_aside(const Write& write) {
        const char* start = aside.mark();
        aside.put('{');
        write();
        aside.put('}');
        return aside.is_full() ? text_of("{}") : Text{start, aside.mark()};
    }
};

// plan.cpp
bool plan_scene(Document& document, const Extent& extent);
Place& add_place(Document& document);
void link_places(Document& document);

// images.cpp, materials.cpp
void add_images(Document& document);
uint32_t add_flat_normal_map(Document& document);
void plan_materials(Document& document);
uint32_t material_for(Document& document, uint32_t material, const pk_primitive& primitive);
void write_materials(Document& document);

// Writes a reference to a texture of a material's extensions, unless that is left out.
void write_extension_texture(Document& document, const Member& reference, const Fitting& fitting);

// meshes.cpp, nodes.cpp, clips.cpp
void write_meshes(Document& document);
void write_nodes(Document& document);
void write_skins(Document& document);
void make_unit_rotation(float* rotation);
void add_tracks(Document& document);
void write_animations(Document& document);

// rest_channels.cpp
void add_rest_channels(Document& document, const Extent& extent);

// carry.cpp: copies JSON that the scene carries, and gives the indices in it their meaning in the glTF. Nothing is
// written for an empty value. With a `fitting`, the member is one of that material's extensions.
void carry(Document& document, const Member& member, const Fitting* fitting = nullptr);
void carry(Document& document, const char* key, Json value);
void carry_members(Document& document, Json object);
void carry_list(Document& document, const char* key, List list);
void write_extensions(Document& document, const char* json_start);

// A name and extras, where there are any.
void write_name(Document& document, const char* name, const char* extras);

// The "extras" and "extensions" of an object, as they are.
void copy_own_parts(JsonWriter& json, Json carried);

}  // namespace pk::glb

// The one model that every importer fills and every encoder and exporter reads. Conventions are glTF's: v points down,
// front faces wind counter-clockwise, and an index of -1 means none. Strings are UTF-8. Fields named `extras` and
// `gltf` hold compact JSON, or nothing; gltf_extensions.h says what the indices in the latter mean.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/base/bytes.h"
#include "lib/scene/math.h"

namespace packer {

// In the order of pk_semantic.
enum class Semantic { position, normal, tangent, uv, color, joints, weights, custom };

struct Attribute {
    Semantic semantic = Semantic::custom;
    uint32_t width = 0;          // joints and weights have one attribute each, as wide as the most links of a vertex
    std::vector<double> values;  // `width` for each vertex
    uint32_t set = 0;            // 1 for the second UVs or colours, and so on
    int target = -1;             // the morph target whose offsets these are; a target may lack any attribute
    std::string name;            // of a custom attribute
    bool integer = false;        // the source's type is an integer that is not normalised

    std::span<const double> row(size_t vertex) const { return {values.data() + vertex * width, width}; }
    bool operator==(const Attribute&) const = default;
};

// Faces with one material and one set of attributes. They are all points, all line segments, or all polygons.
struct Primitive {
    std::vector<Vec3> positions;
    std::vector<Attribute> attributes;  // all the others, and the position offsets of morph targets
    std::vector<uint32_t> indices;      // the corners of each face in turn
    std::vector<uint32_t> face_sizes;   // 1 for a point, 2 for a segment
    int material = -1;
    std::string group;  // the OBJ group
    std::string extras;
    std::vector<int> variants;  // its material in each of the scene's first variants; -1 where it keeps `material`

    // Empty, or for each vertex its point in the mesh's geometry caches. Vertices of different points may part.
    std::vector<uint32_t> cache_points;

    const Attribute* find(Semantic semantic, uint32_t set = 0, int target = -1) const;
    bool has_polygons() const { return !face_sizes.empty() && face_sizes.front() >= 3; }
    bool operator==(const Primitive&) const = default;
};

struct MorphTarget {
    std::string name;
    double weight = 0;

    bool operator==(const MorphTarget&) const = default;
};

// What makes a mesh a level of detail.
struct LevelLink {
    int finer = -1;    // the level before it, which is an earlier mesh
    double error = 0;  // how far its surface may be from the full mesh's, in its own units

    bool operator==(const LevelLink&) const = default;
};

struct Mesh {
    std::string name;
    std::vector<Primitive> primitives;
    std::vector<MorphTarget> targets;
    std::string extras;
    LevelLink level;

    bool operator==(const Mesh&) const = default;
};

struct Node {
    std::string name;
    int parent = -1;
    Transform rest;
    std::optional<Mat4> matrix;  // only for shear; it replaces `rest`, and the node is not animated
    int mesh = -1;
    int skin = -1;
    std::vector<double> weights;  // morph weights that replace the mesh's own; with no mesh, the only ones
    bool visible = true;          // false hides it and all below it, unless a clip says otherwise
    std::string extras;
    std::string gltf;  // {"camera": {...}, "light": {...}, "extensions": {...}}, with the objects written out

    Mat4 local_matrix() const { return matrix ? *matrix : to_matrix(rest); }
};

struct Skin {
    std::string name;
    std::vector<int> joints;
    std::vector<Mat4> inverse_binds;  // one for each joint; identities where the source has none
    int skeleton = -1;
    std::string extras;

    bool operator==(const Skin&) const = default;
};

// What --images made of an image.
struct ImageFacts {
    int width = 0, height = 0;
    double error = 0;       // in levels of 255
    double used_share = 0;  // of its texels
};

struct Image {
    std::string name;
    Bytes data;                 // the image file as it is; its first bytes tell its type
    std::string uri;            // where the file was missing, or is stored apart: a path, not percent-encoded
    int item = -1;              // the recipe that draws it instead
    bool stored_apart = false;  // a .pk file has only its `uri`
    ImageFacts facts;
    std::string origin;  // for messages, the file that it was read from

    size_t stored_size() const { return stored_apart ? 0 : data.size(); }
};

// In the order of pk_slot.
enum class Slot { base_color, metallic_roughness, normal, occlusion, emissive, extension };

struct Texture {
    static constexpr uint32_t repeat = 10497, clamp_to_edge = 33071, mirrored_repeat = 33648, nearest = 9728;

    Slot slot = Slot::base_color;
    int image = -1;
    uint32_t uv_set = 0;
    uint32_t wrap_s = repeat, wrap_t = repeat;
    uint32_t mag_filter = 0, min_filter = 0;
    double strength = 1;  // `scale` of a normal map, `strength` of an occlusion map

    // The `extensions` of the reference to it, such as KHR_texture_transform. Beside them are the reference's "extras",
    // and the extras and extensions of glTF's "texture", "sampler" and "image".
    std::string gltf;

    bool operator==(const Texture&) const = default;
};

enum class AlphaMode { opaque, mask, blend };

struct Material {
    std::string name;
    Vec4 base_color{1};
    Vec3 emissive{0};
    double metallic = 1, roughness = 1, alpha_cutoff = 0.5;
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool double_sided = false;
    std::vector<Texture> textures;
    std::string extras;
    std::string gltf;  // its `extensions`, and beside them the extras and extensions of its "pbrMetallicRoughness"

    bool operator==(const Material&) const = default;
};

// In the order of pk_property. A channel of `visibility` replaces Node::visible: it has steps, and one 0 or 1 a key.
// One of `vertices` is a geometry cache, and no track in a file: a key has x, y and z for each of the cache points of
// the node's mesh. They replace its positions and morph targets, before any skin. Its keys are never cubic.
enum class Property { translation, rotation, scale, weights, visibility, vertices };
enum class Interpolation { step, linear, cubic };

struct Channel {
    int node = 0;
    Property property = Property::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;   // seconds: at least one, never decreasing
    std::vector<double> values;  // a row for each key; for cubic keys three: in-tangent, value, out-tangent

    bool moves_node() const { return property <= Property::scale; }
    size_t rows_per_key() const { return interpolation == Interpolation::cubic ? 3 : 1; }
    size_t width() const { return values.size() / times.size() / rows_per_key(); }  // rotations are x, y, z, w
};

struct Clip {
    std::string name;
    std::vector<Channel> channels;  // at most one for each node and property
    std::string extras;

    double start() const;
    double end() const;
};

// One of several files that were packed together.
struct SceneInput {
    std::string name;
    std::vector<uint32_t> items;  // of the .pk file
};

struct Scene {
    std::string name;
    std::vector<Node> nodes;  // depth first, siblings in order. With none, each mesh shows once, untransformed
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;
    std::vector<Material> materials;
    std::vector<Image> images;
    std::vector<Clip> clips;
    std::optional<double> unit;  // in metres, where it is known
    std::string extras;
    std::string gltf;                // {"copyright": "...", "extras": of the whole file, "assetExtras": of its `asset`}
    std::vector<SceneInput> inputs;  // only in a .pk file

    std::vector<std::string> variants;             // the names of the sets of materials that a viewer may switch to
    std::vector<std::string> required_extensions;  // those of glTF without which a viewer must refuse the scene
};

// A mesh as one node shows it.
struct Instance {
    int node = -1;
    int mesh = 0;
    Mat4 world{1};  // identity for a skinned mesh, which its joints place: see Stance
};

// Each node's matrix in world space at rest.
std::vector<Mat4> world_matrices(const std::vector<Node>& nodes);

// For each node, whether it and all above it are visible at rest.
std::vector<bool> shown_at_rest(const std::vector<Node>& nodes);

// Those of hidden nodes too.
std::vector<Instance> instances_of(const Scene& scene);

// Polygons count as the triangles that they would split into.
size_t triangle_count(const Primitive& primitive);
size_t triangle_count(const Mesh& mesh);
size_t triangle_count(const Scene& scene);

// How many morph weights a node has: its own, or its mesh's.
size_t weight_count(const Scene& scene, const Node& node);

}  // namespace packer

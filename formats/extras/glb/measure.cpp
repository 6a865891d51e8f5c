// Upper bounds on all that writing a GLB takes, from the counts of a scene alone.
#include "formats/extras/cache/directory.h"
#include "formats/extras/glb/bake/key_finder.h"
#include "formats/extras/glb/document/attributes.h"
#include "formats/extras/glb/document/image_source.h"
#include "formats/extras/glb/document/png.h"
#include "packer_cache.h"

namespace pk::glb {
namespace {

// Bytes of JSON, beyond names and extras.
constexpr uint64_t file_text = 2048, accessor_text = 200, bounds_text = 130, node_text = 560, mesh_text = 200;
constexpr uint64_t material_text = 700, reference_text = 160, texture_text = 260, channel_text = 220, number_text = 20;
constexpr uint64_t escaped_byte = 6;

// Past this nothing fits, and no sum of such counts wraps around.
constexpr uint64_t beyond_memory = uint64_t(1) << 40;

uint64_t product(uint64_t a, uint64_t b) {
    const auto bits = [](uint64_t number) {
        uint32_t count = 0;
        for (; number > 0; number >>= 1) count++;
        return count;
    };
    return a == 0 || b == 0 ? 0 : bits(a) + bits(b) > 42 ? beyond_memory : a * b;
}

uint64_t length_of(const char* text) { return text ? text_of(text).size() : 0; }

class Surveyor {
public:
    explicit Surveyor(const Source& source) : source_(source), scene_(source.scene) {}

    Extent survey() {
        extent_.json = file_text;
        add_table<Entry*>(Lists::bucket_count);
        add_table<Entry>(2 * link_count + 16);  // the extensions that we name ourselves
        add_name(scene_.name, scene_.extras);
        add_carried(scene_.gltf);
        for (const pk_item& item : items()) add_item(item);
        add_nodes();
        for (const pk_skin& skin : Span(scene_.skins, scene_.skin_count)) add_skin(skin);
        for (uint32_t image = 0; image < scene_.image_count; image++) add_image(image);
        if constexpr (built<SceneStage::caches>) add_caches();
        for (const pk_item& item : items()) {
            if (item.clip) add_clip(*item.clip);
        }
        if (!source_.options.sparse_clips) add_rest_channels();
        add_materials();
        add_plan();
        return extent_;
    }

private:
    Span<const pk_item> items() const { return {scene_.items, scene_.item_count}; }

    static void add(uint64_t& total, uint64_t more) { total = least(total + more, beyond_memory); }
    void add_text(uint64_t size) { add(extent_.json, size); }
    void add_aside(uint64_t size) { add(extent_.aside, size), add_text(size); }
    void add_bytes(uint64_t size) { add(extent_.buffer, size + 3); }
    void add_work(uint64_t size) { extent_.work = greatest(extent_.work, size + 64); }
    template <class T>
    void add_table(uint64_t count) {
        add(extent_.tables, product(count, sizeof(T[1]) + 8));
    }

    void add_name(const char* name, const char* extras) {
        add_text(escaped_byte * (length_of(name) + length_of(extras)) + 32);
    }

    // The name of an extension is written up to three times, and it or a linked object takes at least four bytes.
    void add_carried(const char* json, uint64_t times = 1) {
        add_text(product(4 * length_of(json), times));
        add_table<Entry>(product((length_of(json) + 3) / 4, times));
    }

    void add_accessors(uint64_t count, uint64_t bounded) {
        add_aside(product(count, accessor_text) + product(bounded, bounds_text));
        add_text(product(count, 2 * number_text));
        add_table<Entry>(2 * count);
    }

    void add_array(uint64_t vertices, uint64_t width, const char* name = "") {
        add_accessors((width + 3) / 4, 0);
        add_text(product((width + 3) / 4, escaped_byte * length_of(name)));
        add_bytes(product(4 * vertices, width));
    }

    void add_primitive(const pk_primitive& primitive, uint32_t targets) {
        const uint64_t vertices = primitive.vertex_count, corners = uint64_t(3) * primitive.index_count;
        add_name(primitive.group, primitive.extras);
        add_text(mesh_text + product(targets, 2 * number_text));
        uint32_t links = 4;
        for (const pk_attribute& attribute : Span(primitive.attributes, primitive.attribute_count)) {
            if (attribute.semantic == PK_JOINTS) links = greatest(links, link_width(attribute.width));
            if (attribute.target < 0 && (attribute.semantic == PK_JOINTS || attribute.semantic == PK_WEIGHTS)) continue;
            add_array(vertices, attribute.width, attribute.name);
            if (attribute.semantic == PK_POSITION) add_aside(bounds_text);
            extent_.notes += attribute.type != PK_FLOAT;
            add_work(product(4 * vertices, attribute.width) + 4 * (uint64_t(targets) + primitive.attribute_count));
        }
        if (scene_.skin_count > 0 || pk_find_attribute(&primitive, PK_JOINTS, 0, -1))
            add_array(vertices, 2 * uint64_t(links));
        if (targets > 0) add_array(vertices, 3), add_aside(bounds_text);
        add_missing_sets(primitive, PK_UV);
        add_missing_sets(primitive, PK_COLOR);
        most_uv_sets_ = greatest(most_uv_sets_, set_count(primitive, PK_UV));

        add_accessors(1, 0);
        add_bytes(4 * (primitive.face_size == 0 || primitive.face_size > 3 ? corners : primitive.index_count));
        add_work(greatest(product(8 * vertices, links), 4 * (corners + primitive.index_count)));
        add_table<Fitting>(1), add_table<Entry>(1), add_table<Variant*>(1);
        extent_.notes += 2;
    }

    void add_missing_sets(const pk_primitive& primitive, pk_semantic semantic) {
        uint64_t missing = set_count(primitive, semantic);
        for (const pk_attribute& attribute : Span(primitive.attributes, primitive.attribute_count)) {
            if (missing > 0 && attribute.semantic == semantic && attribute.target < 0) missing--;
        }
        add_accessors(missing, 0);
        add_bytes(product(missing, uint64_t(12) * primitive.vertex_count));
    }

    void add_mesh(const pk_item& item) {
        extent_.shapes++;
        add_text(mesh_text);
        for (const pk_morph_target& target : Span(item.targets, item.target_count)) add_name(target.name, "");
        for (const pk_primitive& primitive : Span(item.mesh->primitives, item.mesh->primitive_count))
            add_primitive(primitive, item.target_count);
    }

    // As morph targets of a mesh.
    void add_frames(const pk_mesh& mesh, uint64_t count) {
        for (const pk_primitive& primitive : Span(mesh.primitives, mesh.primitive_count)) {
            add_accessors(2 * count, count);
            add_bytes(product(count, uint64_t(24) * primitive.vertex_count));
        }
        add_text(product(count, 2 * number_text));
        most_frames_ = greatest(most_frames_, count);
    }

    void add_channels(uint64_t count) {
        add_text(product(count, channel_text));
        add_table<Channel>(count);
    }

    // The keys of `count` channels, with `numbers` times and values in all. Sparse weights count as two accessors.
    void add_keys(uint64_t count, uint64_t numbers) {
        add_accessors(2 * count, count);
        add_table<Entry>(count);
        add_bytes(product(4, numbers + count));
    }

    void add_recipe(const pk_item& item) {
        const pk_recipe& recipe = *item.recipe;
        const uint64_t targets = most_targets(recipe), width = targets + item.target_count;
        extent_.animations++;
        extent_.notes += most_recipe_targets;
        add_name(item.name, "");
        if (recipe.kind == PK_CAMERA_PATH) {
            extent_.places++;
            add_aside(texture_text), add_table<Entry>(1);
            add_keys(2, uint64_t(8) * camera_times(recipe).count());
            add_channels(2);
            add_work(4 * 7 * 2);
        } else if (recipe.kind == PK_ANIMATED_MESH && item.mesh) {
            const uint64_t keys = most_key_times(recipe);
            add_frames(*item.mesh, targets + 1);
            add_keys(2, keys + most_weights(recipe) + product(targets, width));
            add_work(5 * keys + 4 * greatest<uint64_t>(most_weights(recipe),
                                                       uint64_t(3) * KeyFinder::moment_count * recipe.vertex_count));
            most_takes_ = greatest<uint64_t>(most_takes_, 1);
        } else if (recipe.kind == PK_CLOTH && item.mesh) {
            add_frames(*item.mesh, targets);
            add_keys(targets, product(targets, width + 3));
            uint32_t joints = greatest(recipe.joint_count, 1u);
            for (const pk_skin& skin : Span(scene_.skins, scene_.skin_count))
                joints = greatest(joints, skin.joint_count);
            add_work(recipe.cloth_size + uint64_t(64) * joints +
                     uint64_t(64 + sizeof(pk_transform)) * scene_.node_count);
            most_takes_ = greatest(most_takes_, least<uint64_t>(targets / 2, scene_.item_count));
        }
    }

    void add_item(const pk_item& item) {
        add_name(item.name, item.extras);
        if (item.mesh) add_mesh(item);
        if (item.recipe) add_recipe(item);
        if (!item.mesh || scene_.node_count > 0) return;
        extent_.places++;
        add_name(item.name, "");
        if (item.recipe) add_channels(most_takes_);
    }

    void add_nodes() {
        extent_.places += 1 + uint64_t(scene_.node_count);
        for (const pk_node& node : Span(scene_.nodes, scene_.node_count)) {
            add_name(node.name, node.extras);
            add_carried(node.gltf);
            const pk_item* item = node.item >= 0 ? &scene_.items[node.item] : nullptr;
            const double* origin = item && item->mesh ? item->mesh->origin : nullptr;
            extent_.places += (node.matrix != nullptr) + (origin != nullptr);
            if (item && item->recipe) add_channels(most_takes_);
            if (node.weight_count == 0) continue;
            // Its weights, and a placeholder for them.
            extent_.shapes++;
            add_text(2 * mesh_text +
                     product(4 * number_text, uint64_t(node.weight_count) + (item ? item->target_count : 0)));
            add_accessors(3, 2), add_bytes(96), add_work(4 * (uint64_t(node.weight_count) + 1));
            weighted_nodes_++;
        }
    }

    void add_skin(const pk_skin& skin) {
        add_name(skin.name, skin.extras);
        add_text(mesh_text + number_text * skin.joint_count);
        add_array(skin.joint_count, 16);
    }

    void add_image(uint32_t index) {
        const ImageSource image = source_of_image(source_, index);
        add_aside(texture_text + escaped_byte * (length_of(scene_.images[index].name) + length_of(image.uri)));
        add_table<Entry>(2), add_table<ImagePlan>(1), add_table<Json>(1);
        extent_.notes++;
        if (image.width == 0) return add_bytes(image.size);
        add_bytes(image.pixel_count() >> 29 ? beyond_memory : PngWriter::size_for(image.width, image.height));
        add_work(4 * image.pixel_count());
    }

    void add_cache(uint32_t index) {
        cache::HeaderReader reader(cache::bytes_of_cache(source_.file, scene_, index));
        cache::Counts counts = {};
        cache::Settings settings = {};
        const pk_need player = pk_player_need(&source_.file, &scene_, index);
        add_work(uint64_t(player.kept) + player.scratch +
                 4 * (uint64_t(scene_.item_count) + 2 * uint64_t(scene_.node_count)));
        cache::code_counts(reader, counts);
        if (counts.frames == 0 || player.kept == 0) return;
        cache::code_settings(reader, settings);
        cache::read_nodes(reader, scene_, counts.nodes, [&](uint32_t node, const pk_mesh& mesh) {
            const pk_item& item = scene_.items[scene_.nodes[node].item];
            add_name(item.name, item.extras);
            add_mesh(item);  // other nodes may show it
            add_frames(mesh, counts.frames);
            const uint64_t dense = product(counts.frames, uint64_t(counts.frames) + item.target_count);
            add_keys(2 * uint64_t(counts.takes),
                     uint64_t(3) * counts.frames + least(dense, product(counts.takes, most_dense_flips)));
            add_channels(counts.takes);
            mesh_copies_++;
        });
    }

    // A file with more caches than nodes is damaged, and the writer stops there.
    void add_caches() {
        const uint8_t* played = source_.options.played_caches;
        add_work(4 * (uint64_t(scene_.item_count) + 2 * uint64_t(scene_.node_count)));
        for (uint32_t index = least(pk_cache_count(&source_.file, &scene_), scene_.node_count); index-- > 0;) {
            if (!played || !played[index]) add_cache(index);
        }
    }

    void add_clip(const pk_clip& clip) {
        extent_.animations++;
        extent_.notes += 3;
        add_text(mesh_text);
        add_keys(1, 5 * 3), add_channels(1), add_work(4 * 5 * 3);  // if it moves nothing
        for (uint32_t index = 0; index < clip.track_count; index++) {
            const pk_track track = source_.describe_track(&clip, index);
            const uint64_t keys = uint64_t(track.key_count) + 2, row = uint64_t(track.width) + 1;
            add_keys(1, product(keys, row + (track.property == PK_MORPH_WEIGHTS ? most_frames_ : 0)));
            add_channels(1);
            add_work(product(4 * keys, row));
        }
    }

    // Their number is limited, or the need would grow with the square of the clips in a scene of many that move apart.
    void add_rest_channels() {
        constexpr uint64_t channels_per_track = 16, free_channels = 4096;
        uint64_t clips = 0, tracks = 0;
        for (const pk_item& item : items()) {
            if (item.clip) clips++, tracks += item.clip->track_count;
        }
        if (clips < 2) return;
        // A clip whose tracks are all left out still has a channel.
        const uint64_t properties = product(extent_.places, property_count), moved = least(tracks + 1, properties);
        extent_.rest_channels = least(product(clips, moved), channels_per_track * tracks + free_channels);
        add_channels(extent_.rest_channels);
        add_keys(clips, clips), add_accessors(moved, 0), add_bytes(16 * moved);
        for (const pk_node& node : Span(scene_.nodes, scene_.node_count)) add_bytes(uint64_t(4) * node.weight_count);
        add_table<void*>(properties), add_table<Channel>(moved + extent_.animations);
    }

    // Any object in its extensions may refer to any of its textures.
    void add_material(const pk_material& material, uint64_t copies) {
        uint64_t references = material.texture_count + uint64_t(1), longest = 0;
        for (const char* at = material.gltf; *at; at++) references += *at == '{';
        for (const pk_texture& texture : Span(material.textures, material.texture_count))
            longest = greatest(longest, length_of(texture.gltf));
        const uint64_t written = product(references, copies);
        add_text(
            product(material_text + escaped_byte * (length_of(material.name) + length_of(material.extras)), copies));
        add_carried(material.gltf, copies);
        add_text(product(written, reference_text + 4 * longest));
        add_aside(product(written, texture_text + 2 * longest));
        add_table<Entry>(product(written, 2 + longest / 4));
    }

    void add_materials() {
        for (const pk_material& material : Span(scene_.materials, scene_.material_count))
            add_material(material, uint64_t(most_uv_sets_) + 2);
        add_aside(2 * texture_text), add_table<Entry>(2), add_bytes(PngWriter::size_for(1, 1));  // the flat normal map

        const uint64_t rows = product(parse_json(scene_.gltf)["variants"].size() / 7, 1 + mesh_copies_);
        add_text(product(rows, reference_text));
        add_table<Variant>(rows), add_table<Fitting>(rows), add_table<Entry>(rows);
    }

    void add_plan() {
        add_text(product(extent_.places, node_text) + product(weighted_nodes_, product(most_frames_, number_text)));
        add_table<Shape>(extent_.shapes), add_table<Place>(extent_.places), add_table<Animation>(extent_.animations);
        add_table<Animation*>(scene_.item_count), add_table<bool>(scene_.item_count);
        add_table<MaterialPlan>(scene_.material_count);
    }

    const Source& source_;
    const pk_scene& scene_;
    Extent extent_ = {};
    uint64_t most_frames_ = 0, most_takes_ = 0;  // of any one mesh
    uint64_t weighted_nodes_ = 0, mesh_copies_ = 0;
    uint32_t most_uv_sets_ = 0;
};

}  // namespace

Extent measure(const Source& source) { return Surveyor(source).survey(); }

}  // namespace pk::glb

// Upper bounds on all that writing a GLB takes, from the counts of a scene alone.
#include "formats/extras/cache/directory.h"
#include "formats/extras/glb/bake/key_finder.h"
#include "formats/extras/glb/document/image_source.h"
#include "formats/extras/glb/document/png.h"
#include "formats/extras/glb/tally.h"
#include "packer_cache.h"

namespace pk::glb {
namespace {

class Surveyor : Tally {
public:
    explicit Surveyor(const Source& source) : Tally(source) {}

    Extent survey() {
        extent_.json = file_text;
        add_table<Entry*>(Lists::bucket_count);
        add_table<Entry>(2 * link_count + 16);  // the extensions that we name ourselves
        add_name(scene_.name, scene_.extras);
        add_carried(scene_.gltf);
        for (const pk_item& item : items()) add_item(item);
        add_nodes();
        if constexpr (worlds_built) add_worlds();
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
        add_bytes(image.pixel_count() >> 29 ? beyond_memory : PngWriter<>::size_for(image.width, image.height));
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

    void add_materials() {
        for (const pk_material& material : Span(scene_.materials, scene_.material_count))
            add_material(material, uint64_t(most_uv_sets_) + 2);
        add_aside(2 * texture_text), add_table<Entry>(2),
            add_bytes(PngWriter<>::size_for(1, 1));  // the flat normal map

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

    uint64_t most_frames_ = 0;  // of any one mesh
    uint64_t weighted_nodes_ = 0, mesh_copies_ = 0;
};

}  // namespace

Extent measure(const Source& source) { return Surveyor(source).survey(); }

}  // namespace pk::glb

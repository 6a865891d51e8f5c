// Does with a damaged file all that a program might, so that sanitizers see any fault. Only the runtime is needed.
#pragma once

#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formats/codec/container.h"
#include "formats/extras/glb/json/reader.h"
#include "formats/runtime/reader.h"
#include "packer_cache.h"
#include "packer_glb.h"
#include "packer_world.h"

namespace packer {

inline void must(bool promise, const char* what) {
    if (promise) return;
    std::fprintf(stderr, "the runtime broke a promise: %s\n", what);
    std::abort();
}

template <class T>
void read_all(const T* values, size_t count) {
    const std::vector<T> copy(values, values + count);
    must(count == 0 || std::memcmp(copy.data(), values, count * sizeof(T)) == 0, "arrays can be read");
}

inline void read_string(const char* text) { read_all(text, std::strlen(text)); }

inline bool is_index(int32_t index, uint32_t count) { return index == -1 || uint32_t(index) < count; }

inline void use_primitive(const pk_scene& scene, const pk_item& item, const pk_primitive& primitive) {
    size_t corners = size_t(primitive.face_size) * primitive.face_count;
    if (primitive.face_size == 0) {
        for (uint32_t face = 0; face < primitive.face_count; face++) corners += primitive.face_sizes[face];
    }
    must(corners == primitive.index_count, "faces use all indices");
    for (const uint32_t index : std::span(primitive.indices, corners))
        must(index < primitive.vertex_count, "indices are in range");
    must(is_index(primitive.material, scene.material_count), "materials exist");
    must(primitive.attribute_count > 0 && primitive.attributes[0].semantic == PK_POSITION &&
             primitive.attributes[0].width == 3,
         "positions come first");
    read_string(primitive.group), read_string(primitive.extras);
    for (const pk_attribute& attribute : std::span(primitive.attributes, primitive.attribute_count)) {
        const uint32_t width = attribute.width;
        const bool fits[] = {width == 3,
                             width == 3,
                             width == (attribute.target < 0 ? 4 : 3),
                             width == 2,
                             width == 3 || width == 4,
                             width > 0,
                             width > 0,
                             width > 0};
        must(attribute.semantic <= PK_CUSTOM && fits[attribute.semantic], "attributes have their widths");
        must(is_index(attribute.target, item.target_count), "morph targets exist");
        read_string(attribute.name);
        read_all(static_cast<const uint32_t*>(attribute.values), size_t(width) * primitive.vertex_count);
    }
    const pk_element elements[] = {
        {PK_NORMAL, 3, PK_AS_SNORM8}, {PK_TANGENT, 4, PK_AS_FLOAT}, {PK_WEIGHTS, 4, PK_AS_UNORM8}};
    const pk_layout layout = {elements, 3, 0};
    const pk_need need = pk_buffers_need(&primitive, &layout);
    std::vector<uint64_t> block((need.kept + need.scratch + 7) / 8);
    const pk_memory memory = {block.data(), 8 * block.size()};
    pk_buffers buffers;
    pk_make_buffers(&primitive, &layout, &memory, &buffers);
}

inline void use_image(const pk_image& image, const pk_image_info& info) {
    constexpr size_t most_texels = 1 << 16;
    read_all(image.data, image.size);
    must(info.format <= PK_OTHER_FORMAT, "images have a known format");
    if (size_t(info.width) * info.height > most_texels) return;
    std::vector<uint8_t> pixels(size_t{4} * info.width * info.height);
    pk_decode_texels(image.data, image.size, info.width, info.height, pixels.data());
}

inline void use_clip(const pk_scene& scene, const pk_clip& clip) {
    constexpr size_t most_values = 1 << 20;
    if (pk_first_weight(&scene, scene.node_count) > most_values) return;
    std::vector<pk_transform> pose(scene.node_count);
    std::vector<float> weights(pk_first_weight(&scene, scene.node_count));
    std::vector<uint8_t> shown(scene.node_count);
    for (const float time : {-1e30f, clip.start, (clip.start + clip.end) / 2, clip.end, 1e9f}) {
        for (const pk_playback playback : {PK_CLAMP, PK_LOOP}) {
            pk_sample(&clip, time, playback, pose.data(), weights.data());
            pk_shown_nodes(&scene, &clip, time, playback, shown.data());
        }
    }
    for (uint32_t index = 0; index < clip.track_count; index++) {
        const pk_track track = pk_clip_track(&clip, index);
        must(track.node < scene.node_count && track.key_count > 0, "tracks have nodes and keys");
        if (size_t(track.key_count) * track.width > most_values) continue;
        std::vector<float> times(track.key_count), values(size_t(track.key_count) * track.width);
        pk_read_keys(&clip, index, times.data(), values.data());
    }
}

inline void use_copies(const pk_instances* scatters, uint32_t count) {
    for (const pk_instances& copies : std::span(scatters, count)) {
        for (const pk_transform& copy : std::span(copies.transforms, copies.count))
            must(std::isfinite(copy.rotation[3] + copy.translation[1] + copy.scale[2]), "a copy has a place");
    }
}

inline void use_world(const pk_recipe& recipe) {
    uint32_t scatter_count = 0;
    const pk_instances* scatters = pk_scatters(&recipe, &scatter_count);
    use_copies(scatters, scatter_count);

    std::vector<pk_particle> points(pk_emitter_of(&recipe).count);
    std::vector<pk_sprite_corner> corners(4 * points.size());
    const float eye[3] = {1, 0, 0};
    must(pk_particle_points(&recipe, 0.5f, PK_LOOP, points.data()) ==
             pk_particle_sprites(&recipe, 0.5f, PK_LOOP, eye, eye, corners.data()),
         "each particle has a sprite");

    const pk_terrain* terrain = pk_terrain_of(&recipe);
    pk_wanted_chunk wanted = {};
    if (!pk_list_chunks(&recipe, eye, 100, 1, &wanted, 1)) return;
    std::vector<uint8_t> memory(terrain->chunk_size);
    pk_chunk chunk = {};
    must(pk_make_chunk(&recipe, &wanted.place, memory.data(), &chunk) == PK_OK, "a listed chunk can be made");
    use_copies(chunk.scatters, terrain->scatter_count);
}

// A recipe accepts the calls of its own kind, and no others.
inline void use_recipe(const pk_recipe& recipe) {
    std::vector<float> positions(3 * size_t(recipe.vertex_count)), normals(positions.size()),
        state((recipe.cloth_size + 3) / sizeof(float));
    const std::vector<float> matrices(16 * size_t(std::max(recipe.joint_count, 1u)), 0.5f);
    uint8_t pixels[2 * 2 * 4];
    pk_camera camera;
    const auto only_for = [&](auto kind, pk_status status) {
        must((status == PK_OK) == (recipe.kind == kind), "a recipe takes the calls of its kind");
    };
    only_for(PK_TEXTURE, pk_draw_texture(&recipe, 2, 2, pixels));
    only_for(PK_CAMERA_PATH, pk_sample_camera(&recipe, 0.5f, &camera));
    only_for(PK_ANIMATED_MESH, pk_animate_vertices(&recipe, 0.5f, positions.data(), normals.data()));
    only_for(PK_CLOTH, pk_cloth_reset(&recipe, state.data(), nullptr));
    pk_cloth_step(&recipe, state.data(), nullptr, 0.02f, nullptr);
    pk_cloth_step(&recipe, state.data(), matrices.data(), 0.01f, nullptr);
    pk_cloth_vertices(&recipe, state.data(), positions.data(), normals.data());
    use_world(recipe);
}

inline void use_scene(const pk_scene& scene) {
    for (uint32_t index = 0; index < scene.node_count; index++) {
        const pk_node& node = scene.nodes[index];
        must(is_index(node.parent, index) && is_index(node.item, scene.item_count) &&
                 is_index(node.skin, scene.skin_count),
             "nodes refer to what exists");
        read_string(node.name), read_string(node.extras), read_string(node.gltf);
    }
    for (const pk_skin& skin : std::span(scene.skins, scene.skin_count)) {
        for (const uint32_t joint : std::span(skin.joints, skin.joint_count))
            must(joint < scene.node_count, "joints exist");
        read_all(skin.inverse_binds, 16 * size_t(skin.joint_count));
    }
    for (const pk_material& material : std::span(scene.materials, scene.material_count)) {
        for (const pk_texture& texture : std::span(material.textures, material.texture_count))
            must(is_index(texture.image, scene.image_count), "images exist");
    }
    for (const pk_input& input : std::span(pk_inputs(&scene), scene.input_count)) {
        for (const uint32_t item : std::span(input.items, input.item_count))
            must(item < scene.item_count && pk_find_item(&scene, scene.items[item].kind, input.name) >= 0,
                 "inputs have items");
    }
    for (const pk_item& item : std::span(scene.items, scene.item_count)) {
        read_string(item.name), read_string(item.extras);
        if (item.mesh) {
            for (uint32_t i = 0; i < item.mesh->primitive_count; i++)
                use_primitive(scene, item, item.mesh->primitives[i]);
        }
        if (item.clip) use_clip(scene, *item.clip);
        if (item.recipe) use_recipe(*item.recipe);
    }
}

inline void check_parts_and_takes(const pk_scene& scene, const pk_player& player) {
    size_t vertices = 0, frames = 0;
    for (const pk_cache_part& part : std::span(player.parts, player.part_count)) {
        must(part.node < scene.node_count && part.first_vertex == vertices, "parts follow each other");
        vertices += part.primitive->vertex_count;
    }
    for (const pk_take& take : std::span(player.takes, player.take_count)) {
        must(take.clip < scene.item_count && scene.items[take.clip].clip, "takes have clips");
        must(take.first_frame == frames && take.interpolation <= PK_LINEAR, "takes follow each other");
        frames += take.frame_count;
    }
    must(vertices == player.vertex_count && frames == player.frame_count, "parts and takes cover a cache");
}

inline void use_player(const pk_scene& scene, pk_player& player) {
    constexpr uint32_t most_clips = 4;
    check_parts_and_takes(scene, player);
    std::vector<float> positions(3 * size_t(player.vertex_count)), normals(positions.size());
    for (const uint32_t frame : {0u, 1u, player.frame_count / 2, player.frame_count - 1}) {
        if (frame >= player.frame_count) continue;
        pk_frame_time(&player, frame);
        pk_read_frame(&player, frame, positions.data(), frame % 2 ? normals.data() : nullptr);
    }
    pk_play(&player, nullptr, NAN, PK_LOOP, positions.data(), normals.data());
    for (uint32_t item = 0, clips = 0; item < scene.item_count && clips < most_clips; item++) {
        const pk_clip* clip = scene.items[item].clip;
        if (!clip) continue;
        clips++;
        for (const float time : {NAN, -INFINITY, 1e30f})
            pk_play(&player, clip, time, PK_LOOP, positions.data(), nullptr);
        for (const float time : {NAN, 0.7f * clip->start + 0.3f * clip->end, INFINITY})
            pk_play(&player, clip, time, PK_CLAMP, positions.data(), normals.data());
    }
    check_parts_and_takes(scene, player);
}

// Returns whether its player started.
inline bool use_cache(const pk_file& file, const pk_scene& scene, uint32_t index) {
    constexpr size_t most_memory = 2 << 20;
    const pk_need need = pk_player_need(&file, &scene, index);
    if (need.kept + need.scratch > most_memory) return false;
    const std::unique_ptr<uint8_t[]> kept(new uint8_t[need.kept]);
    std::unique_ptr<uint8_t[]> scratch(new uint8_t[need.scratch]);
    const pk_memory memory = {kept.get(), need.kept, scratch.get(), need.scratch};
    pk_player* player = nullptr;
    if (pk_start_player(&file, &scene, index, &memory, &player) != PK_OK) return false;
    scratch.reset();
    use_player(scene, *player);
    return true;
}

// Whether its recipes take no longer than a test can wait for.
inline bool bakes_quickly(const pk_scene& scene) {
    return std::ranges::none_of(std::span(scene.items, scene.item_count), [](const pk_item& item) {
        if (item.clip) return !(item.clip->end - item.clip->start < 20);
        const pk_recipe* recipe = item.recipe;
        if (const pk_terrain* terrain = pk_terrain_of(recipe)) return !(terrain->cell > 0.1f);
        if (pk_emitter_of(recipe).count > 256) return true;
        return recipe && recipe->kind != PK_STILL_MESH &&
               (!(recipe->duration < 4) || recipe->vertex_count > 32 || uint64_t(recipe->width) * recipe->height > 256);
    });
}

inline void use_glb(const pk_file& file, const pk_scene& scene) {
    constexpr size_t most_memory = 16 << 20, json_start = 20;
    const pk_glb_options options = {.patch_size = 4};
    const pk_need need = pk_glb_need(&file, &scene, &options);
    if (need.kept == 0 || need.kept + need.scratch > most_memory || !bakes_quickly(scene)) return;
    const std::unique_ptr<uint8_t[]> kept(new uint8_t[need.kept]), scratch(new uint8_t[need.scratch]);
    const pk_memory memory = {kept.get(), need.kept, scratch.get(), need.scratch};
    pk_glb glb;
    const pk_status status = pk_write_glb(&file, &scene, &options, &memory, &glb);
    must(status != PK_OUT_OF_MEMORY, "a GLB fits its need");
    if (status != PK_OK) return;
    uint32_t size = 0;
    std::memcpy(&size, glb.bytes + json_start - 8, sizeof size);
    const std::string json(glb.bytes + json_start, glb.bytes + json_start + size);
    must(pk::glb::parse_json(json.c_str()).is_object(), "a GLB has well-formed JSON");
}

// Gives each piece of scratch memory an allocation of its own.
struct SeparateScratch : pk_meter {
    SeparateScratch() : pk_meter{} {
        supply = [](pk_meter* meter, size_t bytes) -> void* {
            return static_cast<SeparateScratch*>(meter)->pieces.emplace_back(new uint8_t[bytes]()).get();
        };
    }

    std::vector<std::unique_ptr<uint8_t[]>> pieces;
};

// Mends the checksum first, so that any damage reaches the decoders. Like a careful program, it refuses a file that
// declares much memory. Returns whether the file loaded, and its caches started.
inline bool use_unchecked_file(std::vector<uint8_t> bytes) {
    constexpr size_t most_memory = 16 << 20;
    pk::update_checksum(bytes.data(), bytes.size());
    pk_file file;
    if (pk_open(&file, bytes.data(), bytes.size(), ZSTD_decompress) != PK_OK) return false;
    if (file.need.kept > most_memory / 8 || file.need.scratch > most_memory) return false;
    SeparateScratch meter;
    file.meter = &meter;
    const std::unique_ptr<uint8_t[]> kept(new uint8_t[file.need.kept]), scratch(new uint8_t[file.need.scratch]);
    const pk_memory memory = {kept.get(), file.need.kept, scratch.get(), file.need.scratch};
    const pk_scene* scene = nullptr;
    if (pk_load(&file, &memory, &scene) != PK_OK) return false;
    meter.pieces.clear();
    use_scene(*scene);
    for (uint32_t item = 0; item < scene->item_count; item++) {
        const int32_t coarser = pk_coarser_level(&file, scene, item).item;
        if (coarser != -1 &&
            (coarser <= int32_t(item) || uint32_t(coarser) >= scene->item_count || !scene->items[coarser].mesh))
            std::abort();
    }
    for (uint32_t image = 0; image < scene->image_count; image++)
        use_image(scene->images[image], pk_describe_image(&file, scene, image));
    const uint32_t cache_count = pk_cache_count(&file, scene);
    must(pk_player_need(&file, scene, cache_count).kept == 0, "there is no cache after the last");
    for (uint32_t cache = 0; cache < cache_count; cache++) {
        if (!use_cache(file, *scene, cache)) return false;
    }
    use_glb(file, *scene);
    return true;
}

// Uses the file with each of its bits flipped in turn.
inline size_t count_refused_flips(const std::vector<uint8_t>& bytes) {
    size_t refused = 0;
    for (size_t bit = 0; bit < 8 * bytes.size(); bit++) {
        std::vector<uint8_t> damaged = bytes;
        damaged[bit / 8] ^= uint8_t(1 << bit % 8);
        refused += !use_unchecked_file(std::move(damaged));
    }
    return refused;
}

}  // namespace packer

#include "hash_file.h"

#include "packer_cache.h"
#include "packer_pose.h"
#include "packer_world.h"

static uint32_t state;
static char* free_memory;

static void add(const void* data, size_t size) { /* FNV-1a */
    for (size_t i = 0; i < size; i++) state = (state ^ ((const uint8_t*)data)[i]) * 16777619u;
}
static void add_words(const void* data, size_t count) { add(data, 4 * count); }
static void add_number(uint32_t number) { add_words(&number, 1); }
static void add_text(const char* text) {
    for (; *text; text++) add(text, 1);
    add(text, 1);
}

/* Memory that lasts until the next item. */
static void* take_words(size_t count) {
    void* taken = free_memory;
    free_memory += (count + 1) / 2 * 8;
    return taken;
}

static void add_primitive(const pk_primitive* primitive) {
    add_words(primitive->indices, primitive->index_count);
    add_words(primitive->face_sizes, primitive->face_size ? 0 : primitive->face_count);
    add_number(primitive->face_size), add_number((uint32_t)primitive->material), add_text(primitive->group);
    for (uint32_t index = 0; index < primitive->attribute_count; index++) {
        const pk_attribute* attribute = &primitive->attributes[index];
        add_number(attribute->semantic), add_number((uint32_t)attribute->target), add_text(attribute->name);
        add_words(attribute->values, (size_t)attribute->width * primitive->vertex_count);
    }
    static const pk_element elements[] = {{PK_NORMAL, 3, PK_AS_SNORM16, 0, 0, NULL},
                                          {PK_TANGENT, 4, PK_AS_FLOAT, 0, 0, NULL}};
    const pk_layout layout = {elements, 2, 0};
    const pk_need need = pk_buffers_need(primitive, &layout);
    const pk_memory memory = {free_memory, need.kept + need.scratch, NULL, 0};
    pk_buffers buffers;
    if (pk_make_buffers(primitive, &layout, &memory, &buffers) != PK_OK) return;
    add(buffers.vertices, buffers.vertex_bytes), add(buffers.indices, buffers.index_bytes);
}

static void add_clip(const pk_scene* scene, const pk_clip* clip) {
    const uint32_t weight_count = pk_first_weight(scene, scene->node_count);
    pk_transform* pose = take_words(sizeof(pk_transform) / 4 * scene->node_count);
    float *weights = take_words(weight_count), *world = take_words(16 * (size_t)scene->node_count);
    for (int step = 0; step < 10; step++) {
        pk_sample(clip, clip->start + (clip->end - clip->start) * (float)step / 7, PK_LOOP, pose, weights);
        pk_local_to_world(scene, pose, world);
        add_words(world, 16 * (size_t)scene->node_count), add_words(weights, weight_count);
    }
    for (uint32_t index = 0; index < clip->track_count; index++) {
        const pk_track track = pk_clip_track(clip, index);
        float* keys = (float*)free_memory;
        pk_read_keys(clip, index, keys, keys + track.key_count);
        add(&track, sizeof track), add_words(keys, (size_t)track.key_count * (1 + track.width));
    }
}

static void add_copies(const pk_instances* scatters, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        add_number(scatters[index].item);
        add(scatters[index].transforms, scatters[index].count * sizeof(pk_transform));
    }
}

static void add_terrain(const pk_recipe* recipe, const pk_terrain* terrain) {
    enum { capacity = 64 };
    const float eye[3] = {-1000.5f, 3, 77};
    pk_wanted_chunk* wanted = take_words(capacity * sizeof *wanted / 4);
    uint16_t* indices = take_words(PK_CHUNK_INDICES / 2);
    void* memory = take_words(terrain->chunk_size / 4);
    const uint32_t count = pk_list_chunks(recipe, eye, 200 * terrain->cell, 1, wanted, capacity);
    pk_chunk chunk;
    add(wanted, count * sizeof *wanted), add(terrain->colors, sizeof terrain->colors);
    add(indices, pk_chunk_indices(wanted->coarser, indices) * sizeof *indices);
    if (pk_make_chunk(recipe, &wanted->place, memory, &chunk) != PK_OK) return;
    add(chunk.vertices, PK_CHUNK_VERTICES * sizeof *chunk.vertices);
    add_copies(chunk.scatters, terrain->scatter_count);
}

static void add_world(const pk_recipe* recipe) {
    const float right[3] = {0.6f, 0, 0.8f}, up[3] = {0, 1, 0};
    void* particles = take_words(pk_emitter_of(recipe).count * sizeof(pk_sprite_corner));
    uint32_t count;
    const pk_instances* scatters = pk_scatters(recipe, &count);
    add_copies(scatters, count);
    add(particles, pk_particle_points(recipe, 9.7f, PK_LOOP, particles) * sizeof(pk_particle));
    add(particles, pk_particle_sprites(recipe, 0.7f, PK_CLAMP, right, up, particles) * 4 * sizeof(pk_sprite_corner));
    if (pk_terrain_of(recipe)) add_terrain(recipe, pk_terrain_of(recipe));
}

/* Each call does nothing for a recipe of another kind. */
static void add_recipe(const pk_recipe* recipe) {
    enum { side = 32 };
    const size_t floats = 3 * (size_t)recipe->vertex_count;
    float* vertices = take_words(2 * floats);
    void *pixels = take_words(side * side), *cloth = take_words(recipe->cloth_size / 4 + 1);
    pk_camera camera;
    if (pk_draw_texture(recipe, side, side, pixels) == PK_OK) add_words(pixels, side * side);
    if (pk_sample_camera(recipe, 0.7f, &camera) == PK_OK) add(&camera, sizeof camera);
    if (pk_animate_vertices(recipe, 0.7f, vertices, vertices + floats) == PK_OK) add_words(vertices, 2 * floats);
    add_world(recipe);
    if (pk_cloth_reset(recipe, cloth, NULL) != PK_OK) return;
    pk_cloth_step(recipe, cloth, NULL, 0.2f, NULL);
    pk_cloth_vertices(recipe, cloth, vertices, vertices + floats);
    add_words(vertices, 2 * floats);
}

static void add_scene(const pk_scene* scene) {
    for (uint32_t index = 0; index < scene->node_count; index++) {
        const pk_node* node = &scene->nodes[index];
        add_text(node->name), add_text(node->extras), add(&node->rest, sizeof node->rest);
        add_words(node->fine_translation, 3), add_words(node->matrix, node->matrix ? 16 : 0);
        add_number((uint32_t)node->parent), add_number((uint32_t)node->item), add_number((uint32_t)node->skin);
        if (node->hidden) add_number(index);
    }
    for (uint32_t index = 0; index < scene->skin_count; index++) {
        const pk_skin* skin = &scene->skins[index];
        add_words(skin->joints, skin->joint_count), add_words(skin->inverse_binds, 16 * (size_t)skin->joint_count);
    }
    for (uint32_t index = 0; index < scene->material_count; index++) {
        const pk_material* material = &scene->materials[index];
        add_text(material->name), add_words(material->base_color, 4), add_words(&material->roughness, 1);
    }
    for (uint32_t input = 0; input < scene->input_count; input++)
        add_words(pk_inputs(scene)[input].items, pk_inputs(scene)[input].item_count);
    for (uint32_t image = 0; image < scene->image_count; image++)
        add(scene->images[image].data, scene->images[image].size);
}

static void add_texels(const pk_image* image, pk_image_info info, uint8_t* pixels) {
    if (info.format != PK_TEXELS) return;
    add_number(pk_decode_texels(image->data, image->size, info.width, info.height, pixels));
    add_words(pixels, (size_t)info.width * info.height), add_words(&info.error, 1), add_words(&info.used_share, 1);
}

/* Times go on past the clip's end, so that the player loops, and then back. */
static void add_take(pk_player* player, const pk_clip* clip, float* positions, float* normals) {
    static const float shares[] = {0, 0.03f, 0.25f, 0.6f, 0.99f, 1, 1.4f, 0.95f, 0.1f, -0.2f};
    for (size_t step = 0; step < sizeof shares / sizeof *shares; step++) {
        const float time = clip->start + (clip->end - clip->start) * shares[step];
        pk_play(player, clip, time, shares[step] > 1 ? PK_LOOP : PK_CLAMP, positions, normals);
        add_words(positions, 3 * (size_t)player->vertex_count), add_words(normals, 3 * (size_t)player->vertex_count);
    }
}

static pk_status add_cache(const pk_file* file, const pk_scene* scene, uint32_t index) {
    const pk_need need = pk_player_need(file, scene, index);
    const pk_memory memory = {take_words((need.kept + need.scratch) / 4), need.kept + need.scratch, NULL, 0};
    pk_player* player = NULL;
    const pk_status status = pk_start_player(file, scene, index, &memory, &player);
    if (status != PK_OK) return status;
    const size_t floats = 3 * (size_t)player->vertex_count;
    float *positions = take_words(2 * floats), *normals = positions + floats;
    for (uint32_t part = 0; part < player->part_count; part++)
        add_number(player->parts[part].node), add_number(player->parts[part].first_vertex);
    for (uint32_t frame = 0; frame < player->frame_count; frame++) {
        const float time = pk_frame_time(player, frame);
        pk_read_frame(player, frame, positions, normals);
        add_words(&time, 1), add_words(positions, 2 * floats);
    }
    for (uint32_t take = 0; take < player->take_count; take++)
        add_take(player, scene->items[player->takes[take].clip].clip, positions, normals);
    pk_play(player, NULL, 0, PK_CLAMP, positions, normals);
    add_words(positions, 2 * floats);
    return PK_OK;
}

pk_status hash_file(const void* bytes, size_t size, pk_zstd zstd, void* memory, uint32_t* hash) {
    const pk_memory block = {memory, HASH_MEMORY / 2, NULL, 0};
    const pk_scene* scene = NULL;
    pk_file file;
    pk_status status = pk_open(&file, bytes, size, zstd);
    if (status == PK_OK) status = pk_load(&file, &block, &scene);
    if (status != PK_OK) return status;

    state = 2166136261u;
    add_scene(scene);
    for (uint32_t image = 0; image < scene->image_count; image++)
        add_texels(&scene->images[image], pk_describe_image(&file, scene, image), (uint8_t*)memory + block.size);
    for (uint32_t index = 0; index < scene->item_count; index++) {
        const pk_item* item = &scene->items[index];
        free_memory = (char*)memory + block.size;
        add_text(item->name);
        const pk_level level = pk_coarser_level(&file, scene, index);
        if (level.item >= 0) add_words(&level, 2);
        if (item->mesh) {
            add(item->mesh->origin, sizeof item->mesh->origin);
            for (uint32_t i = 0; i < item->mesh->primitive_count; i++) add_primitive(&item->mesh->primitives[i]);
        }
        if (item->clip) add_clip(scene, item->clip);
        if (item->recipe) add_recipe(item->recipe);
    }
    for (uint32_t index = 0; index < pk_cache_count(&file, scene) && status == PK_OK; index++) {
        free_memory = (char*)memory + block.size;
        status = add_cache(&file, scene, index);
    }
    *hash = state;
    return status;
}

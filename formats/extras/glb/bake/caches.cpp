// Each frame of a geometry cache as a morph target, which its clip weighs in turn.
#include "formats/extras/glb/bake/bake.h"
#include "packer_cache.h"

namespace pk::glb {
namespace {

bool has_normals(const pk_player& player) {
    for (const pk_cache_part& part : Span(player.parts, player.part_count)) {
        if (pk_find_attribute(part.primitive, PK_NORMAL, 0, -1)) return true;
    }
    return false;
}

// A shape that no other node shows.
Shape& own_shape(Document& document, Place& place, uint32_t* users) {
    if (users[place.shape] > 1) {
        users[place.shape]--;
        users[document.shape_count] = 1;
        document.shapes[document.shape_count] = document.shapes[place.shape];
        place.shape = int32_t(document.shape_count++);
    }
    return document.shapes[place.shape];
}

void add_take(Document& document, const pk_player& player, const pk_take& take, uint32_t node, const Shape& shape) {
    float* times = document.buffer.take<float>(take.frame_count);
    for (uint32_t key = 0; times && key < take.frame_count; key++) {
        times[key] = pk_frame_time(&player, take.first_frame + key);
        if (!(times[key] >= times[key ? key - 1 : 0])) document.fail(PK_DAMAGED);
    }
    const uint32_t input =
        add_key_times(document, times, take.frame_count, document.scene.items[take.clip].clip->start);
    const uint32_t output =
        add_flips(document, take.frame_count, shape.target_count(), shape.own_targets + take.first_frame);
    add_channel(document, *document.animation_of_item[take.clip],
                {nullptr, node, PK_MORPH_WEIGHTS, take.interpolation, input, output});
}

// `frames` are those of the whole cache, and `part` is the node's first.
void give_frames(Document& document, const pk_player& player, const pk_cache_part& part, const Flipbook& frames,
                 uint32_t* users) {
    const uint32_t node = uint32_t(document.places[part.node].holder);
    Place& place = document.places[node];
    if (place.shape < 0 || !document.shapes[place.shape].item) return;
    if (document.shapes[place.shape].frames.count > 0) return document.fail(PK_DAMAGED);
    Shape& shape = own_shape(document, place, users);
    shape.frames = frames;
    shape.frames.positions += size_t(3) * part.first_vertex;
    for (size_t frame = 0; frame < frames.count; frame++)
        subtract_rest(*shape.item->mesh, frames, shape.frames.positions + frame * frames.stride);
    for (const pk_take& take : Span(player.takes, player.take_count)) {
        if (take.frame_count > 0) add_take(document, player, take, node, shape);
    }
}

void bake_cache(Document& document, uint32_t index, Arena work, uint32_t* users) {
    const pk_need need = pk_player_need(&document.source.file, &document.scene, index);
    const pk_memory memory = {work.take<uint64_t>((uint64_t(need.kept) + need.scratch) / 8 + 1),
                              need.kept + need.scratch};
    pk_player* player = nullptr;
    if (!memory.block) return;
    if (pk_start_player(&document.source.file, &document.scene, index, &memory, &player) != PK_OK)
        return document.fail(PK_DAMAGED);

    const size_t floats = size_t(3) * player->vertex_count, normals = has_normals(*player) ? floats : 0;
    const Flipbook frames = {document.buffer.take<float>(uint64_t(floats + normals) * player->frame_count), normals,
                             floats + normals, player->frame_count, true};
    if (!frames.positions || frames.count == 0) return;
    for (uint32_t frame = 0; frame < frames.count; frame++) {
        float* positions = frames.positions + frame * frames.stride;
        pk_read_frame(player, frame, positions, normals_in(frames, positions));
    }
    for (uint32_t part = 0; part < player->part_count; part++) {
        if (part == 0 || player->parts[part].node != player->parts[part - 1].node)
            give_frames(document, *player, player->parts[part], frames, users);
    }
}

}  // namespace

void bake_caches(Document& document) {
    Arena work = document.work;
    uint32_t* users = work.take<uint32_t>(uint64_t(document.shape_count) + document.scene.node_count, 0);
    if (!users) return;
    for (const Place& place : Span(document.places, document.place_count)) {
        if (place.shape >= 0) users[place.shape]++;
    }
    const uint8_t* played = document.source.options.played_caches;
    const uint32_t count = pk_cache_count(&document.source.file, &document.scene);
    for (uint32_t index = 0; index < count && document.status == PK_OK; index++) {
        if (!played || !played[index]) bake_cache(document, index, work, users);
    }
}

}  // namespace pk::glb

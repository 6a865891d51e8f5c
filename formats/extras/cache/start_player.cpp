// Reads a cache's header and its opening: all that comes before the frames.
#include "formats/extras/cache/directory.h"
#include "formats/extras/cache/player.h"

namespace pk::cache {
namespace {

// What the sizes of a player's arrays follow from.
struct Outline {
    Counts counts;
    Settings settings;
    uint32_t part_count, vertex_count, joint_count, segment_count;
    uint64_t work;  // the corners, attributes and joints that a call visits, counted for each node
};

// Hands out zeroed arrays, or without memory only adds up their sizes.
struct Arena {
    uint8_t* memory;
    uint64_t used = 0;

    template <class T>
    void give(T*& array, uint64_t count) {
        const uint64_t end = used + (count * sizeof(T) + 7) / 8 * 8;
        if (memory) array = reinterpret_cast<T*>(memory + used);
        for (uint64_t i = used; memory && i < end; i++) memory[i] = 0;
        used = end;
    }
};

// The arrays that only the start writes to.
struct Workspace {
    pk_cache_part* parts;
    pk_take* takes;
    Table* tables;
    PlaceTable::Entry* places;
    Ring* rings;
    NormalScratch normals;
};

// Leaves `reader` before the nodes.
bool read_outline(HeaderReader& reader, const pk_scene& scene, size_t size, Outline& outline) {
    constexpr uint32_t most_vertices = 1 << 28;
    code_counts(reader, outline.counts);
    if (outline.counts.frames) code_settings(reader, outline.settings);
    HeaderReader ahead = reader;
    read_nodes(ahead, scene, outline.counts.nodes, [&](uint32_t node, const pk_mesh& mesh) {
        for (uint32_t i = 0; i < mesh.primitive_count; i++) {
            const uint32_t count = mesh.primitives[i].vertex_count;
            if (ahead.require(count < most_vertices - outline.vertex_count && ++outline.part_count < most_vertices))
                outline.vertex_count += count;
            outline.work += uint64_t(mesh.primitives[i].index_count) + mesh.primitives[i].attribute_count;
        }
        const int32_t skin = scene.nodes[node].skin;
        const uint32_t joints = skin >= 0 ? scene.skins[skin].joint_count : 0;
        if (joints > outline.joint_count) outline.joint_count = joints;
        outline.work += joints;
    });
    if (ahead.failed()) return false;
    if (outline.counts.frames)
        outline.segment_count = (outline.counts.frames - 1) / outline.settings.segment_frames + 1;
    return reader.require(outline.counts.takes <= size && outline.segment_count <= size &&
                          outline.settings.point_count <= outline.vertex_count);
}

void lay_out(const Outline& outline, const pk_scene& scene, Arena& kept, Arena& scratch, Player& player,
             Workspace& work) {
    const uint32_t vertices = outline.vertex_count, points = outline.settings.point_count;
    const uint32_t modes = outline.settings.mode_count;
    kept.give(work.parts, outline.part_count);
    kept.give(work.takes, outline.counts.takes);
    kept.give(work.tables, outline.counts.frames ? outline.settings.table_count + 1 : 0);
    kept.give(player.timelines, outline.counts.takes);
    kept.give(player.point_of_vertex, vertices);
    kept.give(player.pose, scene.node_count);
    kept.give(player.world, 16 * uint64_t(scene.node_count));
    kept.give(player.palette, 16 * uint64_t(outline.joint_count));
    kept.give(player.normal_of_vertex, vertices);
    kept.give(player.corners, vertices);

    FrameDecoder& frames = player.frames;
    kept.give(frames.segments, outline.segment_count);
    kept.give(frames.field.neighbours, points);
    kept.give(frames.field.pasts, points);
    kept.give(frames.field.steps, points);
    kept.give(frames.field.unrest, points + 1);
    kept.give(frames.miss_vectors, outline.settings.is_quick);
    kept.give(frames.modes, modes);
    kept.give(frames.mode_fields.values, uint64_t(modes) * ModeFields::padded(points));
    kept.give(frames.curves, modes);
    kept.give(frames.mode_weights, modes);
    for (float*& offsets : frames.offsets) kept.give(offsets, ModeFields::padded(points));

    scratch.give(work.places, PlaceTable::size_for(vertices));
    scratch.give(work.rings, points);
    scratch.give(work.normals.latest_of_point, vertices);
    scratch.give(work.normals.earlier, vertices);
    scratch.give(work.normals.normals, vertices);
}

void read_parts(HeaderReader& reader, const Outline& outline, pk_cache_part* parts, Player& player) {
    player.parts = parts;
    read_nodes(reader, *player.scene, outline.counts.nodes, [&](uint32_t node, const pk_mesh& mesh) {
        for (uint32_t i = 0; i < mesh.primitive_count; i++) {
            parts[player.part_count++] = {&mesh.primitives[i], node, player.vertex_count};
            player.vertex_count += mesh.primitives[i].vertex_count;
        }
    });
}

void read_takes(HeaderReader& reader, const Counts& counts, pk_take* takes, Player& player) {
    player.takes = takes;
    for (; player.take_count < counts.takes && !reader.failed(); player.take_count++) {
        pk_take& take = takes[player.take_count];
        code_take(reader, take, player.timelines[player.take_count]);
        reader.require(take.clip < player.scene->item_count && player.scene->items[take.clip].clip);
        reader.require(take.frame_count <= counts.frames - player.frame_count);
        take.first_frame = player.frame_count;
        player.frame_count += take.frame_count;
    }
    reader.require(player.frame_count == counts.frames);
}

// A table that the cache does not store gives zeros.
void read_tables(HeaderReader& reader, Table* tables, FrameDecoder& frames) {
    tables[0].share_out(nullptr, 0, {0});
    for (const Table*& table : frames.tables) table = tables;
    for (uint32_t stored = 1, index = 0; stored <= frames.settings.table_count; stored++, index++) {
        const uint32_t gap = reader.varint();
        const ByteSpan codes = reader.span(reader.varint());
        if (!reader.require(gap < table::count - index)) return;
        frames.tables[index += gap] = &tables[stored];
        reader.require(tables[stored].share_out(codes.next, uint32_t(codes.left()), {index}));
    }
}

bool read_opening(ByteSpan bytes, const Workspace& work, Player& player) {
    FrameDecoder& frames = player.frames;
    const Settings& settings = frames.settings;
    SymbolReader reader(frames.tables, bytes.next, bytes.end);
    const uint32_t point_count =
        number_points(player, {work.places, player.vertex_count}, player.point_of_vertex,
                      [&](uint32_t /*vertex*/, uint32_t usual) { return code_twin_distance(reader, 0, usual); });
    if (point_count != settings.point_count) return false;
    frames.field.point_count = point_count;
    frames.field.neighbour_pairs = settings.neighbour_pairs;
    find_rings(player, player.point_of_vertex, work.rings);
    code_neighbours(reader, work.rings, settings, frames.field.neighbours);
    frames.mode_fields.count = settings.mode_count;
    for (uint32_t mode = 0; mode < settings.mode_count; mode++) {
        code_mode(reader, settings, frames.field, frames.modes[mode]);
        frames.mode_fields.keep(mode, frames.field);
    }
    return true;
}

bool read_cache(HeaderReader& reader, const Outline& outline, const Workspace& work, Player& player) {
    read_parts(reader, outline, work.parts, player);
    read_takes(reader, outline.counts, work.takes, player);
    if (outline.counts.frames == 0) {
        number_points(player, {work.places, player.vertex_count}, player.point_of_vertex,
                      [](uint32_t /*vertex*/, uint32_t usual) { return usual; });
        return reader.require(reader.is_spent());
    }
    FrameDecoder& frames = player.frames;
    frames.settings = outline.settings;
    frames.next_frame = frames.held[0] = frames.held[1] = FrameDecoder::no_frame;
    if (frames.settings.is_quick) frames.miss_vectors->fill();
    read_tables(reader, work.tables, frames);
    const ByteSpan opening = reader.span(reader.varint());
    for (uint32_t segment = 0; segment < outline.segment_count; segment++)
        frames.segments[segment] = reader.span(reader.varint());
    return reader.require(reader.is_spent()) && read_opening(opening, work, player);
}

// Finds a cache, and what it needs. Leaves `reader` before its nodes.
pk_status open_cache(const pk_file& file, const pk_scene& scene, uint32_t index, HeaderReader& reader, Outline& outline,
                     pk_need& need) {
    const ByteSpan bytes = bytes_of_cache(file, scene, index);
    if (bytes.left() == 0) return index < pk_cache_count(&file, &scene) ? PK_DAMAGED : PK_BAD_ARGUMENT;
    for (uint32_t item = 0; item < scene.item_count; item++) {
        if (scene.items[item].kind != PK_RECIPE && !scene.items[item].mesh && !scene.items[item].clip)
            return PK_BAD_ARGUMENT;
    }
    if (index >= scene.node_count) return PK_DAMAGED;  // finding each of countless tiny caches would take long
    reader = HeaderReader(bytes);
    if (!read_outline(reader, scene, bytes.left(), outline)) return PK_DAMAGED;
    Arena kept = {nullptr, (sizeof(Player) + 7) / 8 * 8}, scratch = {nullptr};
    Player unused = {};
    Workspace work = {};
    lay_out(outline, scene, kept, scratch, unused, work);
    // Many nodes could show one mesh of few vertices and many faces. A program's limit on memory must limit that too.
    if (kept.used < outline.work) kept.used = outline.work / 8 * 8;
    if (kept.used + scratch.used > ~size_t(0) / 2) return PK_OUT_OF_MEMORY;
    need = {size_t(kept.used), size_t(scratch.used)};
    return PK_OK;
}

}  // namespace
}  // namespace pk::cache

extern "C" uint32_t pk_cache_count(const pk_file* file, const pk_scene* scene) {
    using namespace pk::cache;
    uint32_t count = 0;
    for (HeaderReader all(bytes_of_caches(*file, *scene)); !all.is_spent() && !all.failed(); count++)
        all.span(all.varint());
    return count;
}

extern "C" pk_need pk_player_need(const pk_file* file, const pk_scene* scene, uint32_t index) {
    using namespace pk::cache;
    HeaderReader reader({});
    Outline outline = {};
    pk_need need = {};
    open_cache(*file, *scene, index, reader, outline, need);
    return need;
}

extern "C" pk_status pk_start_player(const pk_file* file, const pk_scene* scene, uint32_t index,
                                     const pk_memory* memory, pk_player** player) {
    using namespace pk::cache;
    HeaderReader reader({});
    Outline outline = {};
    pk_need need = {};
    const pk_status status = open_cache(*file, *scene, index, reader, outline, need);
    if (status != PK_OK) return status;
    if (!memory->block || (uintptr_t(memory->block) | uintptr_t(memory->scratch)) % 8) return PK_BAD_ARGUMENT;
    if (memory->size < need.kept || (memory->scratch ? memory->scratch_size : memory->size - need.kept) < need.scratch)
        return PK_OUT_OF_MEMORY;

    Arena kept = {static_cast<uint8_t*>(memory->block)};
    Arena scratch = {memory->scratch ? static_cast<uint8_t*>(memory->scratch) : kept.memory + need.kept};
    Player* own = nullptr;
    kept.give(own, 1);
    own->scene = scene;
    Workspace work = {};
    lay_out(outline, *scene, kept, scratch, *own, work);
    if (!read_cache(reader, outline, work, *own)) return PK_DAMAGED;
    find_shared_normals(*own, work.normals);
    *player = own;
    return PK_OK;
}

#include "land.h"

namespace {

constexpr uint32_t detail = 1;
constexpr float slack = 200;  // a list reaches this far beyond the fog, so it serves until the eye has moved as far
constexpr float tallest_copy = 30;

// This runs on the second thread. It only reads the recipe, so it needs no lock.
Chunk make_chunk(const World& world, const pk_chunk_place& place) {
    Chunk chunk = {.memory = std::vector<char>(world.terrain->chunk_size), .maker = std::this_thread::get_id()};
    check(pk_make_chunk(world.ground, &place, chunk.memory.data(), &chunk.made));
    const float *first = chunk.made.vertices[0].position, *last = chunk.made.vertices[PK_CHUNK_VERTICES - 1].position;
    const glm::vec3 low = {first[0], chunk.made.lowest, first[2]}, high = {last[0], chunk.made.highest, last[2]};
    chunk.center = (low + high) / 2.0f;
    chunk.radius = glm::distance(low, high) / 2 + tallest_copy;
    return chunk;
}

// OpenGL belongs to the first thread.
void upload(Chunk& chunk, uint32_t scatter_count) {
    chunk.vertices.fill(chunk.made.vertices, PK_CHUNK_VERTICES * sizeof(pk_terrain_vertex));
    chunk.copies.resize(scatter_count);
    for (uint32_t scatter = 0; scatter < scatter_count; scatter++) {
        const pk_instances& instances = chunk.made.scatters[scatter];
        chunk.copies[scatter].fill(instances.transforms, instances.count * sizeof(pk_transform));
    }
}

}  // namespace

void Land::update(glm::vec3 eye) {
    const bool arrived = batch_.valid() && batch_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    if (arrived || !covers(eye)) finish();
    if (!batch_.valid()) order(eye);
    if (!covers(eye)) finish();
}

bool Land::covers(glm::vec3 eye) const { return !shown_.chunks.empty() && glm::distance(eye, shown_.eye) < slack; }

void Land::order(glm::vec3 eye) {
    const auto list = [&](pk_wanted_chunk* chunks, size_t capacity) {
        return pk_list_chunks(world_.ground, &eye.x, view_distance + slack, detail, chunks, uint32_t(capacity));
    };
    next_ = {eye, std::vector<pk_wanted_chunk>(list(nullptr, 0))};
    list(next_.chunks.data(), next_.chunks.size());

    std::vector<pk_chunk_place> missing;
    for (const pk_wanted_chunk& wanted : next_.chunks) {
        if (!cache_.contains(key(wanted.place))) missing.push_back(wanted.place);
    }
    counts_.on_their_way = missing.size();
    if (missing.empty()) return show_next();
    batch_ = std::async(std::launch::async, [&world = world_, missing] {
        Chunks chunks;
        for (const pk_chunk_place& place : missing) chunks.emplace(key(place), make_chunk(world, place));
        return chunks;
    });
}

void Land::finish() {
    if (!batch_.valid()) return;
    Chunks chunks = batch_.get();
    for (auto& [place, chunk] : chunks) {
        upload(chunk, world_.terrain->scatter_count);
        counts_.made++;
        counts_.made_on_this_thread += chunk.maker == std::this_thread::get_id();
    }
    cache_.merge(chunks);
    counts_.most_kept = std::max(counts_.most_kept, cache_.size());
    counts_.on_their_way = 0;
    show_next();
}

void Land::show_next() {
    shown_ = next_;
    Chunks kept;
    for (const pk_wanted_chunk& wanted : shown_.chunks) kept.insert(cache_.extract(key(wanted.place)));
    cache_ = std::move(kept);
}

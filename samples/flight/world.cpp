#include "world.h"

#include <fstream>
#include <iterator>
#include <stdexcept>

void check(pk_status status) {
    if (status != PK_OK) throw std::runtime_error(pk_status_text(status));
}

World::World(const char* path) {
    std::ifstream input(path, std::ios::binary);
    if (!input) throw std::runtime_error("cannot be read");
    bytes_.assign(std::istreambuf_iterator(input), {});
    pk_file file;
    check(pk_open(&file, bytes_.data(), bytes_.size(), nullptr));
    kept_.resize(file.need.kept);
    std::vector<char> scratch(file.need.scratch);
    const pk_memory memory = {kept_.data(), kept_.size(), scratch.data(), scratch.size()};
    check(pk_load(&file, &memory, &scene));

    for (uint32_t item = 0; item < scene->item_count; item++) {
        const pk_recipe* recipe = scene->items[item].recipe;
        if (recipe && recipe->kind == PK_TERRAIN) ground = recipe;
        if (recipe && recipe->kind == PK_PARTICLES) fire = recipe;
    }
    if (!ground || !fire) throw std::runtime_error("needs a `terrain` and `particles`");
    terrain = pk_terrain_of(ground);
    if (terrain->scatter_count == 0) throw std::runtime_error("needs a `scatter` on its terrain, for the fires");
}

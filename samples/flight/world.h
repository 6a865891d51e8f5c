// A packed recipe with a terrain and an emitter. The copies of the terrain's last `scatter` are where fires burn.
#pragma once

#include <packer_world.h>

#include <vector>

class World {
public:
    explicit World(const char* path);
    World(const World&) = delete;

    const pk_scene* scene = nullptr;
    const pk_recipe *ground = nullptr, *fire = nullptr;
    const pk_terrain* terrain = nullptr;

private:
    std::vector<char> bytes_, kept_;  // all of the above point into these
};

// Throws unless it is PK_OK.
void check(pk_status status);

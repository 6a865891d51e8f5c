// The chunks around a moving eye, made on a second thread.
//
// One list from pk_list_chunks has neither holes nor cracks, but a mix of two has both. So a list is shown until every
// chunk of the next is there. Only those two lists' chunks are kept, which bounds the memory.
#pragma once

#include <future>
#include <map>
#include <thread>
#include <tuple>

#include "gl.h"
#include "world.h"

struct Chunk {
    std::vector<char> memory;
    pk_chunk made;
    glm::vec3 center;  // of a ball around it and its copies
    float radius;
    std::thread::id maker;
    Buffer vertices;
    std::vector<Buffer> copies;  // the transforms of each scatter
};

class Land {
public:
    struct Counts {
        size_t made = 0, made_on_this_thread = 0, most_kept = 0, on_their_way = 0;
    };

    explicit Land(const World& world) : world_(world) {}

    // Call it each frame. It waits only if the eye has outrun the other thread, as it has at the start.
    void update(glm::vec3 eye);

    // Waits for the chunks that are on their way, and shows their list.
    void finish();

    const std::vector<pk_wanted_chunk>& shown() const { return shown_.chunks; }
    const Chunk& at(const pk_chunk_place& place) const { return cache_.at(key(place)); }
    const Counts& counts() const { return counts_; }

private:
    using Key = std::tuple<int32_t, int32_t, uint32_t>;
    using Chunks = std::map<Key, Chunk>;

    struct List {
        glm::vec3 eye;
        std::vector<pk_wanted_chunk> chunks;
    };

    static Key key(const pk_chunk_place& place) { return {place.x, place.z, place.level}; }
    bool covers(glm::vec3 eye) const;
    void order(glm::vec3 eye);
    void show_next();

    const World& world_;
    List shown_ = {}, next_ = {};
    Chunks cache_;
    std::future<Chunks> batch_;  // what `next_` lacks
    Counts counts_;
};

// What is in a .pk file, and where its bytes went.
#pragma once

#include <string>
#include <vector>

#include "lib/decode/cache_player.h"

namespace packer {

// A piece of a file. The bytes of its children, if it has any, add up to its own.
struct ByteShare {
    std::string kind;  // "file", "mesh", "clip", "recipe", "part", "joint", "image", "cache", or a topic
    std::string name;  // as the file has it
    int index = -1;    // of an item, part, joint, image or cache
    size_t bytes = 0;
    std::vector<ByteShare> children;
};

struct ListedImage {
    std::string name, uri;
    std::string_view format;
    size_t bytes = 0;  // in the file
    ImageFacts facts;  // only the sides, if --images has not measured it
};

struct Inspection {
    std::string profile;
    uint32_t version = 0;
    size_t blocks = 0;
    std::vector<std::string> stages;  // that a decoder needs
    pk_need memory = {};              // for pk_load
    ByteShare tree;
    std::vector<ByteShare> topics;  // the leaves of the tree summed by kind, largest first
    std::vector<SceneInput> inputs;
    std::vector<ListedImage> images;
    std::vector<ListedCache> caches;
    std::vector<std::string> item_names;
};

// Loads the file with the shipped runtime, and watches it read. Throws an Error if the runtime refuses it.
Inspection inspect_pk(Bytes bytes);

// Such as: mesh 2 "Helmet"
std::string label_of(const ByteShare& share);

}  // namespace packer

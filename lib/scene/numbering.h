// Two ways to sort things into classes, in linear time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

#include "formats/codec/mesh/surface.h"
#include "lib/scene/math.h"

namespace packer {

// Classes are numbered in the order of their first members.
struct Numbering {
    std::vector<uint32_t> numbers;  // for each thing, its class
    std::vector<uint32_t> firsts;   // for each class, its first thing

    size_t count() const { return firsts.size(); }
};

inline uint64_t hash_into(uint64_t hash, uint64_t value) {
    hash = (hash ^ value ^ value >> 32) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

// Zero and minus zero are equal, so they hash alike.
inline uint64_t hash_into(uint64_t hash, double value) { return hash_into(hash, std::bit_cast<uint64_t>(value + 0.0)); }
inline uint64_t hash_into(uint64_t hash, uint32_t value) { return hash_into(hash, uint64_t(value)); }
inline uint64_t hash_into(uint64_t hash, const Vec3& value) {
    return hash_into(hash_into(hash_into(hash, value.x), value.y), value.z);
}
inline uint64_t hash_into(uint64_t hash, const Vec4& value) { return hash_into(hash_into(hash, Vec3(value)), value.w); }
inline uint64_t hash_into(uint64_t hash, const Mat4& value) {
    for (int column = 0; column < 4; column++) hash = hash_into(hash, value[column]);
    return hash;
}

// Keys for the edge between two points: for one way along it, and for both.
inline uint64_t directed_edge_key(uint32_t from, uint32_t to) { return uint64_t(from) << 32 | to; }
inline uint64_t edge_key(uint32_t a, uint32_t b) { return directed_edge_key(std::min(a, b), std::max(a, b)); }

// Things 0 to `count` - 1, in one class where `key_of` gives equal keys.
template <class KeyOf>
Numbering number_distinct(size_t count, KeyOf key_of) {
    Numbering result;
    result.numbers.reserve(count);
    std::vector<uint32_t> slots(std::bit_ceil(2 * count + 1), pk::none);
    for (uint32_t thing = 0; thing < count; thing++) {
        const auto key = key_of(thing);
        size_t slot = hash_into(hash_into(1, key), uint64_t{0}) & (slots.size() - 1);
        while (slots[slot] != pk::none && key_of(result.firsts[slots[slot]]) != key)
            slot = (slot + 1) & (slots.size() - 1);
        if (slots[slot] == pk::none) {
            slots[slot] = uint32_t(result.count());
            result.firsts.push_back(thing);
        }
        result.numbers.push_back(slots[slot]);
    }
    return result;
}

class DisjointSets {
public:
    explicit DisjointSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    // The lowest thing in the same set.
    uint32_t find(uint32_t thing) {
        while (parents_[thing] != thing) thing = parents_[thing] = parents_[parents_[thing]];
        return thing;
    }

    void join(uint32_t a, uint32_t b) {
        a = find(a);
        b = find(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    Numbering number() {
        Numbering result;
        for (uint32_t thing = 0; thing < parents_.size(); thing++) {
            const uint32_t first = find(thing);
            result.numbers.push_back(first == thing ? uint32_t(result.count()) : result.numbers[first]);
            if (first == thing) result.firsts.push_back(thing);
        }
        return result;
    }

private:
    std::vector<uint32_t> parents_;
};

}  // namespace packer

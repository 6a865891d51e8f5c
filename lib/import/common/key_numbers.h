#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace packer {

// Numbers distinct keys in the order they are first seen. Keys are compared by their bits. A node-based map would take
// four times the memory, which matters at millions of vertices.
template <class Key>
class KeyNumbers {
public:
    uint32_t number_of(const Key& key) {
        if (keys_.size() * 2 >= slots_.size()) grow();
        uint32_t& slot = slot_of(key);
        if (slot == vacant) {
            slot = uint32_t(keys_.size());
            keys_.push_back(key);
        }
        return slot;
    }

    size_t size() const { return keys_.size(); }

    std::vector<Key> take_keys() {
        slots_ = std::vector<uint32_t>();
        return std::move(keys_);
    }

private:
    using Words = std::array<uint32_t, sizeof(Key) / sizeof(uint32_t)>;
    static constexpr uint32_t vacant = UINT32_MAX;

    uint32_t& slot_of(const Key& key) {
        constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        const Words words = std::bit_cast<Words>(key);
        uint64_t hash = 0;
        for (const uint32_t word : words) hash = std::rotl((hash ^ word) * golden_ratio, 32);
        for (;; hash++) {
            uint32_t& slot = slots_[hash & (slots_.size() - 1)];
            if (slot == vacant || std::bit_cast<Words>(keys_[slot]) == words) return slot;
        }
    }

    void grow() {
        slots_.assign(slots_.empty() ? 16 : slots_.size() * 2, vacant);
        for (size_t number = 0; number < keys_.size(); number++) slot_of(keys_[number]) = uint32_t(number);
    }

    std::vector<Key> keys_;
    std::vector<uint32_t> slots_;
};

}  // namespace packer

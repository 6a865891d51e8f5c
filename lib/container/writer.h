// What the two writers share. formats/codec/coder.h describes the interface; here memory comes from the heap.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#include "formats/codec/coder.h"
#include "lib/base/bytes.h"
#include "lib/base/error.h"

namespace packer {

class Writer : public pk::BlockState {
public:
    static constexpr bool reads = false;
    using Mark = size_t;

    explicit Writer(const pk::Stages& file_stages) { stages = file_stages; }

    static constexpr bool failed() { return false; }
    static bool require(bool condition) {
        if (!condition) throw Error("internal error: the encoder made something that the format cannot hold");
        return true;
    }
    static void account(pk::Topic /*topic*/, uint32_t /*index*/ = 0) {}

    template <class T>
    T* keep(size_t count) {
        return take<T>(lasting_, count);
    }
    template <class T>
    T* history(size_t count) {
        return take<T>(lasting_, count);
    }
    template <class T>
    T* scratch(size_t count) {
        return take<T>(stack_, count);
    }
    template <class T>
    T* uncleared(size_t count) {
        return scratch<T>(count);
    }
    Mark mark() const { return stack_.size(); }
    void release(Mark mark) { stack_.resize(mark); }

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };
    using Chunks = std::vector<std::unique_ptr<void, Free>>;

    template <class T>
    static T* take(Chunks& chunks, size_t count) {
        void* memory = chunks.emplace_back(std::calloc(count ? count : 1, sizeof(T))).get();
        if (!memory) throw std::bad_alloc();
        return static_cast<T*>(memory);
    }

    Chunks lasting_, stack_;
};

}  // namespace packer

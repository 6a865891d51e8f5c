#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pk::glb {

// Hands out arrays from a block, with any contents. A copy hands out the same bytes, and so serves for a while.
class Arena {
public:
    Arena(uint8_t* block, size_t size, bool& ran_out) : next_(block), end_(block + size), ran_out_(&ran_out) {}

    uint8_t* mark() const { return next_; }
    void go_back(void* mark) { next_ = static_cast<uint8_t*>(mark); }

    // Null if it does not fit. Each array takes a multiple of 4 bytes, and one of larger elements may skip 4 more.
    template <class T>
    T* take(uint64_t count) {
        const uint64_t gap = alignof(T) > 4 ? uintptr_t(next_) & 4 : 0,
                       size = (count * sizeof(T[1]) + 3) & ~uint64_t(3);
        if (count >> 48 || gap + size > uint64_t(end_ - next_)) {
            *ran_out_ = true;
            return nullptr;
        }
        next_ += gap + size;
        return reinterpret_cast<T*>(next_ - size);
    }

    template <class T>
    T* take(uint64_t count, const T& value) {
        T* array = take<T>(count);
        for (size_t i = 0; array && i < count; i++) array[i] = value;
        return array;
    }

private:
    uint8_t *next_, *end_;
    bool* ran_out_;
};

template <class T>
T least(T a, T b) {
    return b < a ? b : a;
}
template <class T>
T greatest(T a, T b) {
    return a < b ? b : a;
}
template <class T>
T clamped(T value, T low, T high) {
    return value > low ? least(value, high) : low;
}
template <class T>
T absolute(T value) {
    return value < 0 ? -value : value;
}

// For `for (const T& each : Span(array, count))`.
template <class T>
class Span {
public:
    Span(T* first, size_t count) : first_(first), count_(count) {}

    T* begin() const { return first_; }
    T* end() const { return first_ + count_; }

private:
    T* first_;
    size_t count_;
};

}  // namespace pk::glb

// What the two readers share: the caller's memory, the failure flag and the meter.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "formats/codec/coder.h"

// One copy of a function for all its callers, where the compiler would think several smaller.
#if defined(__GNUC__) && defined(__OPTIMIZE_SIZE__)
#define PK_SHARED __attribute__((noinline))
#else
#define PK_SHARED
#endif

namespace pk {
struct Placements;
struct Surface;
struct Vertices;
namespace recipe {
struct Outcome;
}

// What became of the parts of a mesh's batch. Their points are the first of `surface`, unless it is subdivided.
struct BatchOutcome {
    const Placements& placements;
    const Surface& surface;
    const Vertices& vertices;
    double cell;
    bool is_list, is_subdivided;
};
}  // namespace pk

// How the tool watches a load; only a PK_METERED build looks at it.
struct pk_meter {
    // From here on, bits go to `topic`. So far, `bytes` were read, of which a range coder has yet to spend log2(range)
    // bits.
    void (*account)(pk_meter* meter, pk::Topic topic, uint32_t index, size_t bytes, uint32_t range);
    pk_need used;    // the most that the last block had of each kind of memory
    bool exhausted;  // it asked for more than there was

    // What the recipes so far come to, in the unit of pk::Work. A metered load adds it up, and does not limit it.
    size_t loading_work, drawing_work;
    bool skips_recipes;  // so that their work is known before any is done

    // If set, this supplies each piece of scratch memory, zeroed, so that a sanitizer sees where each ends.
    void* (*supply)(pk_meter* meter, size_t bytes);

    // If set, these hear how finely each part, attribute and curve was rounded; see Reader::note_step.
    void (*note_step)(pk_meter* meter, pk::Topic topic, uint32_t index, double step);
    void (*note_batch)(pk_meter* meter, const pk::BatchOutcome& batch);

    // If set, this hears of each stream as it is first read: where it lies, with its length before it.
    void (*note_stream)(pk_meter* meter, pk::Stream stream, const uint8_t* first, const uint8_t* end);

    // If set, this hears of each skin's bind shape: 16 floats, or null if its inverse bind matrices are stored.
    void (*note_bind_shape)(pk_meter* meter, const float* matrix);

    // If set, this hears of each recipe once it has run.
    void (*note_recipe)(pk_meter* meter, const pk::recipe::Outcome& recipe);
    uint32_t recipe_cases;  // a bit for each pk::recipe::Case that an operator has noted
};

namespace pk {

//     kept:     [ result ->              ]
//     scratch:  [ stack ->    <- history ]
struct Arenas {
    uint8_t* kept;
    uint8_t* kept_end;
    uint8_t* stack;
    uint8_t* history;
};

// A recipe's work, in units of 1,024 steps. A file declares a byte of scratch memory for each unit, which is never
// touched, so that a program that caps memory caps time.
struct Work {
    static constexpr uint32_t steps_per_unit = 1024;

    size_t loading, drawing;  // the second is of a texture, at its own size
};

class Reader : public BlockState {
public:
    static constexpr bool reads = true;
    using Mark = uint8_t*;

    Reader(const pk_file& file, const Arenas& arenas) : arenas_(arenas) {
        for (uint32_t family = 0; family < family_count; family++) stages.masks[family] = file.stages[family];
        if constexpr (metered) {
            meter_ = file.meter;
            first_ = arenas;
            if (meter_) meter_->used = {0, 0};
        }
    }

    // A specialised decoder starts its reader as zeros, which takes the least code, and then gives it memory.
    Reader() = default;
    void take_memory(uint8_t* kept, uint8_t* scratch, size_t scratch_size) {
        arenas_.kept = kept, arenas_.stack = scratch, arenas_.history = scratch + scratch_size;
    }

    bool failed() const { return !trusted && failed_; }
    bool require(bool condition) {
        if (!trusted && !condition) failed_ = true;
        return !failed();
    }

    template <class T>
    T* keep(size_t count) {
        if constexpr (specialised) return static_cast<T*>(take_zeroed(arenas_.kept, count * sizeof(T)));
        return static_cast<T*>(take(Arena::kept, count, sizeof(T)));
    }
    template <class T>
    T* history(size_t count) {
        if constexpr (specialised) {
            uint8_t* memory = arenas_.history -= (count * sizeof(T) + 7) / 8 * 8;
            return static_cast<T*>(take_zeroed(memory, count * sizeof(T)));
        }
        return static_cast<T*>(take(Arena::history, count, sizeof(T)));
    }
    template <class T>
    T* scratch(size_t count) {
        if constexpr (specialised) return static_cast<T*>(take_zeroed(arenas_.stack, count * sizeof(T)));
        return static_cast<T*>(take(Arena::stack, count, sizeof(T)));
    }
    template <class T>
    T* uncleared(size_t count) {
        if (metered && meter_ && meter_->supply) {
            uint8_t* const memory = static_cast<uint8_t*>(take(Arena::stack, count, sizeof(T)));
            for (size_t i = 0; memory && i < count * sizeof(T); i++) memory[i] = 0xa5;  // so that a stray read tells
            return static_cast<T*>(static_cast<void*>(memory));
        }
        return static_cast<T*>(static_cast<void*>(reserve(Arena::stack, count, sizeof(T))));
    }
    Mark mark() const { return arenas_.stack; }
    void release(Mark mark) { arenas_.stack = mark; }

    size_t work_left;  // for the rest of the load, over all its blocks; set only where work is limited

    // Whether to run a recipe. It fails if the file does not declare that much work.
    bool take_work(const Work& work) {
        const Mark before = mark();
        reserve(Arena::stack, work.loading + work.drawing, 1);
        release(before);
        if (metered && meter_) {
            meter_->loading_work += work.loading;
            meter_->drawing_work += work.drawing;
            return !failed() && !meter_->skips_recipes;
        }
        if (require(work.loading <= work_left)) work_left -= work.loading;
        return !failed();
    }

    // `index` is the set of UVs, 1 for colours in sRGB, or the node of a curve. For a part it is the number of points,
    // and the step is in cells.
    void note_step(Topic topic, uint32_t index, double step) {
        if (metered && meter_ && meter_->note_step && !failed()) meter_->note_step(meter_, topic, index, step);
    }
    void note_batch(const BatchOutcome& batch) {
        if (metered && meter_ && meter_->note_batch && !failed()) meter_->note_batch(meter_, batch);
    }
    void note_bind_shape(const float* matrix) {
        if (metered && meter_ && meter_->note_bind_shape && !failed()) meter_->note_bind_shape(meter_, matrix);
    }
    void note_recipe_case(uint32_t bit) {
        if (metered && meter_) meter_->recipe_cases |= 1u << bit;
    }
    void note_recipe(const recipe::Outcome& outcome) {
        if (metered && meter_ && meter_->note_recipe) meter_->note_recipe(meter_, outcome);
    }

protected:
    bool watched() const { return metered && meter_ && meter_->account; }
    void report(Topic topic, uint32_t index, size_t bytes, uint32_t range) {
        meter_->account(meter_, topic, index, bytes, range);
    }
    void note_stream(Stream stream, const uint8_t* first, const uint8_t* end) {
        if (metered && meter_ && meter_->note_stream && !failed()) meter_->note_stream(meter_, stream, first, end);
    }

private:
    enum class Arena { kept, stack, history };

    // All that is left of `take` where the memory is known to suffice.
    PK_SHARED static void* take_zeroed(uint8_t*& next, size_t bytes) {
        uint8_t* const memory = next;
        size_t left = (bytes + 7) / 8 * 8;
        for (next += left; left > 0;) memory[--left] = 0;
        return memory;
    }

    void* take(Arena arena, size_t count, size_t size) {
        uint8_t* memory = reserve(arena, count, size);
        if (failed()) return nullptr;
        for (size_t i = 0, end = (count * size + 7) / 8 * 8; i < end; i++) memory[i] = 0;
        if (metered && meter_ && meter_->supply && arena != Arena::kept) return meter_->supply(meter_, count * size);
        return memory;
    }

    uint8_t* reserve(Arena arena, size_t count, size_t size) {
        const size_t room =
            size_t(arena == Arena::kept ? arenas_.kept_end - arenas_.kept : arenas_.history - arenas_.stack);
        if (metered && meter_ && !failed_) meter_->exhausted = count > room / size;
        if (!require(count <= room / size)) return nullptr;  // all four ends are multiples of 8
        const size_t words = (count * size + 7) / 8;
        uint8_t* memory = nullptr;
        if (arena == Arena::history) {
            memory = arenas_.history -= words * 8;
        } else {
            uint8_t*& next = arena == Arena::kept ? arenas_.kept : arenas_.stack;
            memory = next;
            next += words * 8;
        }
        if constexpr (metered) note_use();
        return memory;
    }

    void note_use() {
        if (!meter_) return;
        const size_t scratch = size_t(arenas_.stack - first_.stack) + size_t(first_.history - arenas_.history);
        meter_->used.kept = size_t(arenas_.kept - first_.kept);
        if (scratch > meter_->used.scratch) meter_->used.scratch = scratch;
    }

    Arenas arenas_;
    bool failed_ = false;
    pk_meter* meter_ = nullptr;
    Arenas first_ = {};
};

}  // namespace pk

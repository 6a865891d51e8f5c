#include "lib/cache/write_cache.h"

#include <bit>
#include <utility>

#include "lib/base/parallel.h"

namespace packer {
namespace {

// The coder of formats/codec/cache/header.h.
struct HeaderWriter {
    Bytes written;

    static bool require(bool condition) { return Writer::require(condition); }
    uint32_t varint(uint32_t value) { return append_varint(written, value), value; }
    float real(float value) { return varint(pk::cache::reversed_bytes(std::bit_cast<uint32_t>(value))), value; }
    const uint8_t* bytes(const uint8_t* data, uint32_t count) { return append(written, {data, count}), data; }
    void sized(ByteView data) { bytes(data.data(), varint(uint32_t(data.size()))); }
};

// One that gives these very times, if a rate near their mean one does.
std::optional<pk::cache::Timeline> even_timeline(const std::vector<float>& times) {
    const float rate = float(double(times.size() - 1) / (double(times.back()) - times.front()));
    for (const float tried : {std::round(rate), rate, std::nextafter(rate, 0.0f), std::nextafter(rate, INFINITY)}) {
        const pk::cache::Timeline timeline = {times.front(), tried};
        uint32_t frame = 0;
        const auto fits = [&](float time) { return timeline.time_of(frame++) == time; };
        if (std::isnormal(tried) && std::ranges::all_of(times, fits)) return timeline;
    }
    return std::nullopt;
}

void write_take(HeaderWriter& writer, const CacheTake& take, bool has_frames) {
    pk_take stored = {take.clip, 0, has_frames ? uint32_t(take.times.size()) : 0, pk_interpolation(take.interpolation)};
    Bytes listed;
    for (const float time : take.times) {
        for (int shift = 0; shift < 32; shift += 8) listed.push_back(uint8_t(std::bit_cast<uint32_t>(time) >> shift));
    }
    pk::cache::Timeline timeline = even_timeline(take.times).value_or(pk::cache::Timeline{.times = listed.data()});
    code_take(writer, stored, timeline);
}

HeaderWriter write_header(const CacheMotion& motion, std::optional<pk::cache::Settings> settings) {
    std::vector<uint32_t> nodes;
    for (const pk_cache_part& part : motion.parts) {
        if (nodes.empty() || nodes.back() != part.node) nodes.push_back(part.node);
    }
    HeaderWriter writer;
    pk::cache::Counts counts = {uint32_t(nodes.size()), uint32_t(motion.takes.size()),
                                settings ? uint32_t(motion.offsets.count()) : 0};
    code_counts(writer, counts);
    if (settings) code_settings(writer, *settings);
    for (uint32_t next = 0; const uint32_t node : nodes) writer.varint(node - std::exchange(next, node + 1));
    for (const CacheTake& take : motion.takes) write_take(writer, take, settings.has_value());
    return writer;
}

}  // namespace

Bytes write_cache(const CacheMotion& motion, const CachePoints& points, CachePlan plan) {
    SymbolCounts counts = count_segments(plan);
    pass_opening(points, plan, {&counts});
    for (; counts.with_coarser_levels().bits() < counts.bits(); plan.settings.level_shift++)
        counts = counts.with_coarser_levels();
    const SymbolTables tables(counts);
    plan.settings.table_count = tables.stored_count();

    std::vector<Bytes> codes(1 + plan.segment_count());
    parallel_for(codes.size(), [&](size_t index) {
        std::vector<LoggedSymbol> symbols;
        if (index == 0) {
            pass_opening(points, plan, {.symbols = &symbols});
        } else {
            pass_segment(plan, index - 1, {.symbols = &symbols});
        }
        codes[index] = tables.encode(symbols);
    });
    HeaderWriter writer = write_header(motion, plan.settings);
    append(writer.written, tables.stored());
    for (const Bytes& code : codes) writer.sized(code);
    return writer.written;
}

Bytes write_cache_without_frames(const CacheMotion& motion) { return write_header(motion, std::nullopt).written; }

}  // namespace packer

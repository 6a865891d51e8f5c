#include "lib/compress/column.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "lib/compress/vertex_codec.h"

namespace packer::compress {
namespace {

constexpr int exponent_limit = 100;

// Nothing where the exponential filter cannot hold the multiples.
std::optional<int> filter_exponent(const Rows& rows, double step) {
    constexpr double largest_mantissa = (1 << 23) - 1;
    if (!(step > 0)) return std::nullopt;
    const int exponent = std::min(std::ilogb(step), exponent_limit);
    const double limit = std::ldexp(largest_mantissa, exponent);
    const bool fits = std::ranges::all_of(rows.values, [&](double value) { return std::abs(value) <= limit; });
    return fits && exponent >= -exponent_limit ? std::optional(exponent) : std::nullopt;
}

Column exponential_column(const Rows& rows, std::span<const int> exponents) {
    Rows words = rows;
    for (size_t i = 0; i < words.values.size(); i++) {
        const int exponent = exponents[i / rows.width];
        words.values[i] =
            uint32_t(exponent) << 24 | (uint32_t(std::lround(std::ldexp(rows.values[i], -exponent))) & 0xffffff);
    }
    Column column = plain_column(words, Component::uint32);
    column.component = Component::float32;
    column.filter = Filter::exponential;
    return column;
}

}  // namespace

Column plain_column(const Rows& rows, Component component, bool normalized) {
    const size_t size = size_of(component), stride = (rows.width * size + 3) / 4 * 4;
    Column column{component, normalized, Filter::none, rows.width, rows.count(), stride, Bytes(rows.count() * stride)};
    for (size_t i = 0; i < rows.values.size(); i++) {
        const double value = rows.values[i];
        const uint32_t bits =
            component == Component::float32 ? std::bit_cast<uint32_t>(float(value)) : uint32_t(int64_t(value));
        for (size_t byte = 0; byte < size; byte++)
            column.bytes[i / rows.width * stride + i % rows.width * size + byte] = uint8_t(bits >> 8 * byte);
    }
    return column;
}

Column rounded_column(const Rows& rows, double step) {
    const std::optional<int> exponent = filter_exponent(rows, step);
    if (!exponent) return plain_column(rows, Component::float32);
    return exponential_column(rows, std::vector(rows.count(), *exponent));
}

Column multiples_column(const Rows& rows, double step) {
    constexpr size_t least_run = 8;  // each change of exponent costs about a row
    constexpr int most_doublings = 16;
    const std::optional<int> least = filter_exponent(rows, step);
    if (!least || *least > exponent_limit - most_doublings) return plain_column(rows, Component::float32);
    std::vector<int> largest, exponents(rows.count(), *least);
    for (size_t index = 0; index < rows.count(); index++) {
        uint32_t bits = 1 << most_doublings;
        for (const double value : rows.row(index)) bits |= uint32_t(std::lround(value / step));
        largest.push_back(*least + std::countr_zero(bits));
    }
    for (size_t first = 0; first + least_run <= rows.count(); first++) {
        const int shared = std::ranges::min(std::span(largest).subspan(first, least_run));
        for (int& exponent : std::span(exponents).subspan(first, least_run)) exponent = std::max(exponent, shared);
    }
    return exponential_column(rows, exponents);
}

Rows rounded_rows(Rows rows, double step) {
    const std::optional<int> exponent = filter_exponent(rows, step);
    for (double& value : rows.values)
        value = exponent ? std::ldexp(std::round(std::ldexp(value, -*exponent)), *exponent) : float(value);
    return rows;
}

Column whole_column(const Rows& rows, bool must_be_signed) {
    const auto [low, high] = std::ranges::minmax(rows.values);
    for (const Component component : {Component::uint8, Component::int8, Component::uint16, Component::int16}) {
        const bool is_signed = component == Component::int8 || component == Component::int16;
        const double most = unit_of(component);
        if ((is_signed || !must_be_signed) && low >= (is_signed ? -most : 0) && high <= most)
            return plain_column(rows, component);
    }
    return rounded_column(rows, 1);
}

Column with_bounds(Column column, const Rows& rows) {
    column.low.assign(rows.width, INFINITY);
    column.high.assign(rows.width, -INFINITY);
    for (size_t i = 0; i < rows.values.size(); i++) {
        column.low[i % rows.width] = std::min(column.low[i % rows.width], rows.values[i]);
        column.high[i % rows.width] = std::max(column.high[i % rows.width], rows.values[i]);
    }
    return column;
}

size_t cost_of(const Column& column) { return deflated_size(encode_vertices(column.bytes, column.stride)); }

Column cheaper(Column usual, Column other) {
    constexpr size_t least_saving = 40;
    return cost_of(other) + least_saving < cost_of(usual) ? std::move(other) : std::move(usual);
}

}  // namespace packer::compress

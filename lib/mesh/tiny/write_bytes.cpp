#include "lib/mesh/tiny/write_bytes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/codec/tiny/byte_source.h"

namespace packer::tiny {
namespace {

using namespace pk::tiny;

// In about bits, tuned on low-polygon props. They never adapt, so that like faces get like bytes.
constexpr double price_of_offset = 2, price_of_doubling = 1.5;
constexpr double prices_of_hit[guess_count] = {0.5, 0, 0, 0.25}, prices_of_miss[guess_count] = {0, 4, 4, 0};

double price_of_guess(uint32_t guess, const Place& guessed, const Place& place) {
    double price = guessed == place ? prices_of_hit[guess] : prices_of_miss[guess];
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        const double offset = int32_t(place.lanes[lane] - guessed.lanes[lane]);
        if (offset != 0) price += price_of_offset + price_of_doubling * std::log2(std::abs(offset) + 1);
    }
    return price;
}

class ByteWriter {
public:
    ByteWriter(StreamWriter& writer, const Script& script) : writer_(writer), prompter_(script, writer.stages) {}

    uint32_t outline() { return writer_.number(outline_stream, prompter_.outline()); }
    uint32_t size(const Front& /*front*/) { return writer_.number(size_stream, prompter_.size()); }
    uint32_t diagonal(const Front& /*front*/) { return writer_.number(diagonal_stream, prompter_.diagonal()); }

    Place corner(const Front& front, uint32_t known) {
        const Place& place = prompter_.corner();
        std::array<double, guess_count> prices = {};
        for (uint32_t each = 0; each < guess_count; each++)
            prices[each] = price_of_guess(each, guess_corner(front, known, each), place);
        const auto guess = uint32_t(std::ranges::min_element(prices) - prices.begin());
        const Place guessed = guess_corner(front, known, guess);
        uint32_t step = guess << lane_count;
        for (uint32_t lane = 0; lane < lane_count; lane++)
            step |= uint32_t(place.lanes[lane] != guessed.lanes[lane]) << lane;
        writer_.number(step_stream, step);
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            if (step >> lane & 1)
                pk::code_signed(writer_, offset_stream, int32_t(place.lanes[lane] - guessed.lanes[lane]));
        }
        return place;
    }

private:
    StreamWriter& writer_;
    Prompter prompter_;
};

}  // namespace

void write_bytes(StreamWriter& writer, const Script& script) {
    const auto mark = writer.mark();
    ByteWriter source(writer, script);
    Walk(writer, source).run();
    writer.release(mark);
}

}  // namespace packer::tiny

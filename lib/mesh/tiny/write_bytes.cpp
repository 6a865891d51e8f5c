#include "lib/mesh/tiny/write_bytes.h"

#include <algorithm>
#include <array>

#include "formats/codec/tiny/byte_source.h"

namespace packer::tiny {
namespace {

using namespace pk::tiny;

// What a guess costs beside its offsets, in about bits. Tuned on low-polygon props.
constexpr double prices_of_hit[guess_count] = {0.5, 0, 0, 0.25}, prices_of_miss[guess_count] = {0, 4, 4, 0};

uint32_t cheapest_guess(const Front& front, uint32_t known, const Place& place) {
    std::array<double, guess_count> prices = {};
    for (uint32_t guess = 0; guess < guess_count; guess++) {
        const Place guessed = guess_corner(front, known, guess);
        prices[guess] =
            guessed == place ? prices_of_hit[guess] : prices_of_miss[guess] + price_of_offsets(guessed, place);
    }
    return uint32_t(std::ranges::min_element(prices) - prices.begin());
}

uint32_t lanes_that_differ(const Place& a, const Place& b) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < lane_count; lane++) lanes |= uint32_t(a.lanes[lane] != b.lanes[lane]) << lane;
    return lanes;
}

uint32_t choose_step(const Front& front, uint32_t known, const Place& place, Spelling spelling) {
    constexpr uint32_t axes = 7;
    const auto step_from = [&](uint32_t guess) {
        return guess << lane_count | lanes_that_differ(guess_corner(front, known, guess), place);
    };
    if (spelling == Spelling::shortest) return step_from(cheapest_guess(front, known, place));
    for (const Guess guess : {at_ahead, at_back}) {
        if (guess_corner(front, known, guess) == place) return guess << lane_count;
    }
    return step_from(at_parallelogram) | axes;
}

class ByteWriter {
public:
    ByteWriter(StreamWriter& writer, const Script& script, Spelling spelling)
        : writer_(writer), prompter_(script), spelling_(spelling) {}

    uint32_t outline() { return writer_.number(outline_stream, prompter_.outline()); }
    uint32_t size(const Front& /*front*/) { return writer_.number(size_stream, prompter_.size()); }
    uint32_t diagonal(const Front& /*front*/) { return writer_.number(diagonal_stream, prompter_.diagonal()); }

    Place corner(const Front& front, uint32_t known) {
        const Place& place = prompter_.corner();
        const uint32_t step = choose_step(front, known, place, spelling_);
        const Place guessed = guess_corner(front, known, step >> lane_count);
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
    Spelling spelling_;
};

}  // namespace

void write_bytes(StreamWriter& writer, const Script& script, Spelling spelling) {
    const auto mark = writer.mark();
    ByteWriter source(writer, script, spelling);
    Walk(writer, source).run();
    writer.release(mark);
}

}  // namespace packer::tiny

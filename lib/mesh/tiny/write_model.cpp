#include "lib/mesh/tiny/write_model.h"

#include "formats/codec/tiny/model_source.h"

namespace packer::tiny {
namespace {

using pk::tiny::Chooser, pk::tiny::Front, pk::tiny::last_lane, pk::tiny::Offer;

// A source for the walk, and the guide of the model that it passes each question on to.
class ModelWriter {
public:
    ModelWriter(StreamWriter& writer, const Script& script, uint32_t slot_count)
        : writer_(writer), prompter_(script), slot_count_(slot_count), model_(writer, *this) {}

    uint32_t outline() { return writer_.number(pk::tiny::outline_stream, prompter_.outline()); }

    uint32_t size(const Front& front) {
        answer_.lanes[last_lane] = prompter_.size();
        return model_.size(front);
    }

    Place corner(const Front& front, uint32_t known) {
        answer_ = prompter_.corner();
        return model_.corner(front, known);
    }

    uint32_t diagonal(const Front& front) {
        answer_.lanes[last_lane] = prompter_.diagonal();
        return model_.diagonal(front);
    }

    uint32_t slot_count() const { return slot_count_; }
    uint32_t value(uint32_t lane) const { return answer_.lanes[lane]; }

    // The model writes a zero for each byte that a decoder would read. So the code is a number as long as the stream,
    // and each choice adds to it what lies below the right offer.
    void steer(Chooser& chooser, uint32_t lanes) {
        const std::span<const Offer> offers(chooser.offers, chooser.count);
        const Offer* right = &offers.back();
        for (const Offer& offer : offers.first(offers.size() - 1)) {
            if (is_right(offer.answer, lanes) && (right == &offers.back() || offer.odds > right->odds)) right = &offer;
        }
        for (const Offer* offer = offers.data(); offer != right; offer++)
            chooser.code += chooser.unit() * (offer->odds + 1);
        const std::span<uint8_t> bytes = writer_.written(pk::tiny::code_stream);
        uint64_t carry = chooser.code;
        for (auto byte = bytes.rbegin(); carry; ++byte, carry >>= 8) *byte = uint8_t(carry += *byte);
    }

private:
    bool is_right(const Place& offered, uint32_t lanes) const {
        for (uint32_t lane = 0; lane < pk::tiny::lane_count; lane++) {
            if (lanes >> lane & 1 && offered.lanes[lane] != answer_.lanes[lane]) return false;
        }
        return true;
    }

    StreamWriter& writer_;
    Prompter prompter_;
    uint32_t slot_count_;
    Place answer_ = {};
    pk::tiny::ModelSource<StreamWriter, ModelWriter> model_;
};

}  // namespace

void write_model(StreamWriter& writer, const Script& script, uint32_t slot_count) {
    const auto mark = writer.mark();
    ModelWriter source(writer, script, slot_count);
    pk::tiny::Walk(writer, source).run();
    writer.release(mark);
}

}  // namespace packer::tiny

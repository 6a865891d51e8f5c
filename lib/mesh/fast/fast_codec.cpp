#include "lib/mesh/fast/fast_codec.h"

#include "lib/mesh/fast/plan_surface.h"
#include "lib/mesh/fast/write_layers.h"

namespace packer {
namespace fast {
namespace {

// Seams and rows are among the symbols, as surfaces are, so they add nothing to the streams.
struct AlreadyCoded {
    static void start_layers(uint32_t /*corner_count*/) {}
    static void seams(const pk::attributes::Corners& /*corners*/, const pk::attributes::Layer& /*layer*/,
                      const uint8_t* /*earlier*/) {}
    static void rows(const pk::attributes::Corners& /*corners*/, const pk::attributes::Layer& /*layer*/) {}
};

void set_writers(CodedBatch& coded, const std::shared_ptr<const BatchPlan>& plan) {
    const auto symbols = std::make_shared<const Bytes>(encode_events(events_of(*plan)));
    coded.write_streams = [plan, symbols](StreamWriter& writer) {
        writer.number(symbol_stream, uint32_t(symbols->size()));
        writer.bytes(symbol_stream, symbols->data(), symbols->size());
        write_geometry(writer, *plan, [](const SurfacePlan&) {});
        AlreadyCoded bulk;
        write_attributes(writer, bulk, plan->attributes, plan->geometry.surface);
    };
}

}  // namespace

std::vector<Event> events_of(const BatchPlan& plan) {
    Recording layers;
    StreamWriter headers(plan.stages);
    LayerWriter bulk = {layers};
    write_attributes(headers, bulk, plan.attributes, plan.geometry.surface);
    std::vector<Event> events;
    const auto add = [&](const std::vector<Event>& more) { events.insert(events.end(), more.begin(), more.end()); };
    for (const PlannedPart& part : plan.geometry.parts) {
        if (!plan.geometry.is_list) add(static_cast<const SurfaceCode*>(part.plan.choices.get())->events);
    }
    add(layers.take_events());
    return events;
}

}  // namespace fast

const BatchCodec fast_codec = {fast::plan_surface, plan_attributes, fast::set_writers};

}  // namespace packer

#include "lib/anim/clip_plan.h"

#include <algorithm>
#include <numeric>

#include "formats/codec/clip/code_clip.h"
#include "formats/runtime/loaded_clip.h"

namespace packer::anim {
namespace {

using pk::ClipStage;
using pk::clips::Timing;

constexpr pk::BlockState with_every_stage = {pk::all_stages};

// The codec's structs are shared with the reader, which fills them in. A writer only looks at them.
pk::clips::FrameValues view_of(const std::vector<FrameValue>& list) {
    return {const_cast<FrameValue*>(list.data()), uint32_t(list.size())};
}

pk::clips::CurveCode view_of(const ModelPlan& model) {
    pk::clips::CurveCode code = {0, model.level, model.model, false, const_cast<int32_t*>(model.numbers.data())};
    std::ranges::copy(model.taps, code.taps);
    code.keys = view_of(model.keys);
    code.corrections = view_of(model.corrections);
    return code;
}

// All but each link's `curves_back`.
pk::clips::CurveCode view_of(const CurvePlan& curve) {
    pk::clips::CurveCode code = view_of(static_cast<const ModelPlan&>(curve));
    code.step = curve.step;
    code.closed = curve.closed;
    code.holds = view_of(curve.holds);
    for (const LinkPlan& link : curve.links) code.links[code.link_count++] = {link.clips_back, 0, link.gain};
    return code;
}

// A plan's written tracks as the codec's structs.
class ClipView {
public:
    explicit ClipView(const ClipPlan& plan, const ClipPlan& switches = {}) {
        nodes_.reserve(plan.tracks.size() + switches.tracks.size());
        codes_.reserve(plan.curves.size() + switches.curves.size());
        curves_.reserve(codes_.capacity());
        add_tracks(plan);
        add_tracks(switches);
        clip = {plan.grid,      plan.dropped_bits, plan.base, uint32_t(batches_.size()), uint32_t(codes_.size()),
                batches_.data()};
    }

    pk::Stages stages() const {
        pk::Stages used;
        const auto note = [&](ClipStage stage, bool is_used) {
            if (is_used) used.add(stage);
        };
        note(ClipStage::clips, true);
        note(ClipStage::clip_links, clip.base != 0);
        for (const pk::clips::Batch& batch : batches_) {
            note(ClipStage::key_times, batch.timeline.times);
            note(ClipStage::morph_weights, batch.property == PK_MORPH_WEIGHTS);
            note(ClipStage::visibility, batch.property == PK_VISIBILITY);
        }
        for (const pk::clips::CurveCode& code : codes_) {
            note(ClipStage::curve_keys, has_keys(code.model));
            note(ClipStage::wavelet, code.model == Model::wavelet);
            note(ClipStage::linear_prediction, code.model == Model::samples && (code.taps[0] || code.taps[1]));
            note(ClipStage::corrections, code.corrections.count);
            note(ClipStage::holds, code.closed || code.holds.count);
            for (const pk::clips::Link& link : std::span(code.links, code.link_count)) {
                used.add(link.clips_back ? ClipStage::clip_links : ClipStage::curve_links);
            }
        }
        return used;
    }

    pk::clips::Clip clip = {};

private:
    void add_tracks(const ClipPlan& plan) {
        places_.resize(plan.curves.size());
        const TrackPlan* last = nullptr;
        for (const TrackPlan& track : plan.tracks) {
            if (!plan.is_written(track)) continue;
            const bool same_timeline = last && last->timeline == track.timeline;
            if (!same_timeline || last->property != track.property || last->width != track.width) {
                start_batch(track, plan.timelines[track.timeline], same_timeline);
            }
            add_track(plan, track);
            last = &track;
        }
    }

    void start_batch(const TrackPlan& track, const TimelinePlan& timeline, bool same_timeline) {
        const float* times = timeline.timing == Timing::every_tick ? nullptr : timeline.times.data();
        batches_.push_back({{same_timeline ? Timing::as_before : timeline.timing, timeline.interpolation,
                             uint32_t(timeline.times.size()), timeline.marks.data(), times},
                            pk_property(track.property),
                            uint32_t(track.width),
                            0,
                            nodes_.data() + nodes_.size(),
                            codes_.data() + codes_.size(),
                            curves_.data() + curves_.size()});
    }

    void add_track(const ClipPlan& plan, const TrackPlan& track) {
        batches_.back().track_count++;
        nodes_.push_back(track.node);
        for (size_t index = track.first_curve; index < track.first_curve + track.width; index++) {
            const CurvePlan& curve = plan.curves[index];
            places_[index] = uint32_t(codes_.size());
            curves_.push_back(curve.decoded());
            pk::clips::CurveCode& code = codes_.emplace_back(view_of(curve));
            for (size_t i = 0; i < curve.links.size(); i++) {
                if (curve.links[i].clips_back) continue;
                code.links[i].curves_back = places_[index] - places_[curve.links[i].leader - plan.curves.data()];
            }
        }
    }

    std::vector<uint32_t> places_;  // of the plan's curves among those written
    std::vector<uint32_t> nodes_;
    std::vector<pk::clips::CurveCode> codes_;
    std::vector<pk::clips::Curve> curves_;
    std::vector<pk::clips::Batch> batches_;
};

bool all_zero(std::span<const int32_t> numbers) {
    return std::ranges::all_of(numbers, [](int32_t number) { return number == 0; });
}

void tidy_curve(CurvePlan& curve) {
    const size_t frame_count = curve.shape.size();
    std::erase_if(curve.links, [](const LinkPlan& link) { return link.leader->model == Model::still; });
    if (all_zero(curve.shape)) {
        curve = {{Model::still, curve.level}, curve.id, curve.step};
    } else if (all_zero(own_shape(curve, frame_count))) {
        curve.model = Model::flat;
    } else if (curve.model == Model::samples && curve.links.empty() && curve.corrections.empty()) {
        // Samples can simply repeat.
        for (size_t frame = 0; frame < frame_count; frame++)
            curve.numbers[frame] = curve.shape[frame] / pk::clips::whole_step;
        curve.closed = false;
        curve.holds.clear();
    }
    // A hold that the curve keeps anyway need not be stored.
    if (curve.holds.empty()) return;
    CurvePlan unheld = curve;
    unheld.holds.clear();
    unheld.synthesise(frame_count);
    std::erase_if(curve.holds, [&](const FrameValue& hold) {
        const auto held = [&](const CurvePlan& plan) {
            return std::span(plan.shape).subspan(hold.frame, hold.value + 1);
        };
        return std::ranges::equal(held(curve), held(unheld));
    });
}

}  // namespace

pk::clips::Curve CurvePlan::decoded() const {
    return {shape.empty() ? nullptr : shape.data(), uint32_t(shape.size()), id, step, level};
}

std::vector<uint32_t> CurvePlan::repeated_frames(size_t frame_count) const {
    std::vector<int32_t> frames(frame_count);
    std::iota(frames.begin(), frames.end(), 0);
    pk::clips::apply_holds(view_of(*this), uint32_t(frame_count), frames.data());
    return {frames.begin(), frames.end()};
}

std::vector<Steps6> own_shape(const ModelPlan& model, size_t frame_count) {
    std::vector<Steps6> own(frame_count);
    pk::clips::synthesise_model(with_every_stage, view_of(model), uint32_t(frame_count), own.data());
    return own;
}

void CurvePlan::synthesise(size_t frame_count) {
    if (model == Model::still) return shape.clear();
    shape = own_shape(*this, frame_count);
    pk::clips::Curve leaders[pk::clips::Link::most_per_curve];
    const pk::clips::Curve* pointers[pk::clips::Link::most_per_curve] = {};
    for (size_t i = 0; i < links.size(); i++) pointers[i] = &(leaders[i] = links[i].leader->decoded());
    pk::clips::finish_shape(with_every_stage, view_of(*this), pointers, uint32_t(frame_count), shape.data());
}

bool ClipPlan::is_written(const TrackPlan& track) const {
    const bool is_relative = track.property == Property::translation || track.property == Property::rotation;
    const auto moves = [](const CurvePlan& curve) { return curve.level != 0 || curve.model != Model::still; };
    return !is_relative || std::ranges::any_of(std::span(curves).subspan(track.first_curve, track.width), moves);
}

bool ClipPlan::can_load() const {
    return std::ranges::all_of(curves, [&](const CurvePlan& curve) {
        const auto loaded = [&](uint32_t frame) {
            return pk::clips::loaded_value(curve.decoded(), frame, dropped_bits);
        };
        int64_t low = loaded(0), high = low;
        for (uint32_t frame = 1; frame < curve.shape.size(); frame++)
            low = std::min<int64_t>(low, loaded(frame)), high = std::max<int64_t>(high, loaded(frame));
        return high - low < 1 << pk::clips::PackedCurve::widest;
    });
}

const CurvePlan* ClipPlan::offered(uint32_t id) const {
    const auto others =
        std::ranges::partition_point(tracks, [](const TrackPlan& track) { return track.timeline == 0; });
    const std::span main(curves.data(), others == tracks.end() ? curves.size() : others->first_curve);
    const auto found = std::ranges::lower_bound(main, id, {}, &CurvePlan::id);
    return found != main.end() && found->id == id ? &*found : nullptr;
}

ModelPricer::ModelPricer(size_t frame_count)
    : frame_count_(uint32_t(frame_count)), notes_(writer_.history<pk::clips::FrameNote>(frame_count)) {
    pk::clips::start_history(writer_);
    pk::clips::make_room(writer_, UINT32_MAX);  // as for a file of many clips
}

float ModelPricer::bits(const ModelPlan& model, const CurvePlan& curve) {
    const double before = writer_.bits();
    const auto mark = writer_.mark();
    pk::clips::CurveCode written = {.model = model.model, .closed = curve.closed};
    pk::clips::code_body(writer_, view_of(model), written, {curve.id, frame_count_, notes_});
    writer_.release(mark);
    return float(writer_.bits() - before);
}

void tidy(ClipPlan& plan) {
    for (CurvePlan& curve : plan.curves) tidy_curve(curve);
}

Item item_of(const Clip& source, const std::shared_ptr<const ClipPlan>& plan,
             const std::shared_ptr<const ClipPlan>& switches) {
    const ClipView view(*plan, *switches);
    Item item = {PK_CLIP, source.name, source.extras, {}, view.stages()};
    uint32_t most_tracks = 0;
    for (const pk::clips::Batch& batch : std::span(view.clip.batches, view.clip.batch_count))
        most_tracks = std::max(most_tracks, batch.track_count);
    item.work = most_tracks * double(view.clip.grid.end - view.clip.grid.start);
    for (const CurvePlan& curve : plan->curves) {
        for (const LinkPlan& link : curve.links) item.reach = std::max(item.reach, link.clips_back);
    }
    item.set_writer([plan, switches](auto& writer) {
        pk::clips::Clip written = {};
        pk::clips::code_clip(writer, ClipView(*plan, *switches).clip, written);
    });
    return item;
}

const pk_clip& load_plan(const ClipPlan& plan, const pk_scene& scene, Writer& owner) {
    ClipView view(plan);
    for (pk::clips::Batch& batch : std::span(view.clip.batches, view.clip.batch_count)) {
        uint32_t* nodes = owner.keep<uint32_t>(batch.track_count);
        std::copy_n(batch.nodes, batch.track_count, nodes);
        batch.nodes = nodes;
    }
    owner.scene = &scene;
    return *pk::clips::pack_clip(owner, view.clip);
}

}  // namespace packer::anim

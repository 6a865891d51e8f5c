// The walk's answers from a range code, under the stage `modelled-meshes`.
#pragma once

#include "formats/codec/mesh/surface.h"
#include "formats/codec/tiny/chooser.h"
#include "formats/codec/tiny/contexts.h"
#include "formats/codec/tiny/walk.h"

namespace pk::tiny {

constexpr Stream code_stream = outline_stream + 1;

// What the surfaces of a block learn from each other. Starts as zeroed memory.
struct Learning {
    Facts facts;
    Chooser chooser;
    Matches matches;
};

// The encoder runs the same model, with a guide that knows the answers. The decoder's is blank.
struct BlankGuide {
    static uint32_t slot_count() { return 0; }
    static uint32_t value(uint32_t /*lane*/) { return 0; }
    static void steer(Chooser& /*chooser*/, uint32_t /*lanes*/) {}
};

template <class Coder, class Guide>
class ModelSource {
public:
    ModelSource(Coder& coder, Guide& guide) : coder_(coder), guide_(guide) {
        if (!coder.tiny_learning) {
            const uint32_t slot_count = coder.number(outline_stream, guide.slot_count());
            coder.require(slot_count < 1u << 30);
            coder.tiny_learning = coder.template history<Learning>(1);
            Slot* const slots = coder.template history<Slot>(slot_count + Chooser::spare_slots);
            if (coder.failed()) return;
            coder.tiny_learning->chooser.slots = slots;
            coder.tiny_learning->chooser.slot_count = slot_count;
        }
        learning_ = coder.tiny_learning;
        if (!coder.failed()) facts().plain[surface_number]++;
    }

    uint32_t outline() { return coder_.number(outline_stream, 0); }

    uint32_t size(const Front& front) {
        for (; front.edges + trailed_ != front.face; trailed_++) {
            const Edge* const edge = front.edges + trailed_;
            if (edge->twin && edge->twin < edge) matches().add_trails(edge);
        }
        survey(front, front.gate ? 2 : 0, true);
        return spell(Question::size, last_lane, 4, 8);
    }

    Place corner(const Front& front, uint32_t known) {
        survey(front, known, known != 2 || !front.gate);
        offer_links(front);
        if (choose(all_lanes)) return facts().answer;
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            spell(lane == last_lane ? Question::sheet : Question::coordinate, lane, facts().anchors[last].lanes[lane],
                  likely_ranks(lane));
            matches().reweigh(facts().answer, 1 << lane);
        }
        return facts().answer;
    }

    uint32_t diagonal(const Front& front) {
        survey(front, 4, true);
        return spell(Question::diagonal, last_lane, 1, 3);
    }

private:
    Facts& facts() const { return learning_->facts; }
    Chooser& chooser() const { return learning_->chooser; }
    Matches& matches() const { return learning_->matches; }

    void survey(const Front& front, uint32_t known, bool searches) {
        const uint32_t end = facts().survey(front, known);
        facts().plain[situation] = 4 * end + 2 * (known + 1 == front.face->size) + !front.gate;
        if (searches) {
            matches().best = facts().anchors[parallelogram];
            matches().find(facts().anchors, front.gate ? 0 : Trail::start, end);
        }
        facts().anchors[best_match] = matches().best;
    }

    // The places that are known to be near: three anchors, and the starts of edges that have no twin.
    void offer_links(const Front& front) {
        Place& answer = facts().answer;
        const Place* const anchors = facts().anchors;
        facts().plain[asked_lanes] = all_axes;
        uint32_t link = 0;
        for (; link <= best_match - ahead; link++) {
            answer = anchors[ahead + link];
            offer(Question::link, link, false);
        }
        const uint32_t radius = front.gate ? 4 * facts()[from_last + behind_first] + least_link_radius : none;
        const Edge* edge = front.face;
        for (uint32_t left = link_reach; left && edge != front.edges && chooser().count < most_links; left--) {
            if ((--edge)->twin) continue;
            answer = edge->from->place;
            if (facts()[in_lane + last] <= radius)
                offer(Question::link, link + edge->is_passed + 2 * (edge->to() == front.last), false);
        }
        answer = anchors[parallelogram];
        offer(Question::link, 0, true);
    }

    // How many offsets to offer at first: enough to pass the anchors.
    uint32_t likely_ranks(uint32_t lane) const {
        uint32_t most = 0;
        for (uint32_t anchor = 0; anchor < trapezoid; anchor++) {
            const uint32_t own =
                zigzag(int32_t(facts().anchors[anchor].lanes[lane] - facts().anchors[last].lanes[lane]));
            if (own > most) most = own;
        }
        return (most < most_likely_ranks ? most : most_likely_ranks) + (lane == last_lane ? 1 : spare_ranks);
    }

    // Offers `base` and the values around it, nearest first, up to `ranks`. One more offer stands for all the others,
    // and leads to a wider choice.
    uint32_t spell(Question question, uint32_t lane, uint32_t base, uint32_t ranks) {
        uint32_t& value = facts().answer.lanes[lane];
        facts().plain[asked_lanes] = 1 << lane;
        for (uint32_t next = 0; ranks <= Chooser::most_offers; next--, ranks *= 3) {
            for (; next <= ranks; next++) {
                value = base + uint32_t(unzigzag(next));
                offer(question, next, next == ranks);
            }
            if (choose(1 << lane)) return value;
        }
        return value = base + uint32_t(code_signed(coder_, outline_stream, int32_t(guide_.value(lane) - base)));
    }

    void offer(Question question, uint32_t its_rank, bool is_other) {
        Facts& known_facts = facts();
        known_facts.plain[rank] = its_rank;
        known_facts.plain[rank_bits] = bit_length(its_rank);
        known_facts.count_votes(matches());
        chooser().offer(known_facts, contexts + uint32_t(question), 2 * uint32_t(question) + is_other);
    }

    // Sets the answer to that of the offer that is picked. Returns false if that is the last.
    bool choose(uint32_t lanes) {
        Chooser& own = chooser();
        const Offer* const other = own.offers + own.count - 1;
        // Each offer takes a byte of memory, so that a program that caps memory caps time.
        if constexpr (!trusted && Coder::reads) coder_.template history<uint8_t>(own.count + offers_like_a_search);
        while (!(own.range >> 24)) {
            own.code = own.code << 8 | coder_.byte(code_stream, 0);
            own.range = own.range << 8 | 255;
        }
        own.share_out();
        guide_.steer(own, lanes);
        const Offer* const picked = own.pick();
        facts().answer = picked->answer;
        return picked != other;
    }

    static constexpr uint32_t offers_like_a_search = 16;
    static constexpr uint32_t link_reach = 2048, most_links = 64, least_link_radius = 200;  // the last is a square
    static constexpr uint32_t most_likely_ranks = 100, spare_ranks = 8;

    Coder& coder_;
    Guide& guide_;
    Learning* learning_ = nullptr;  // the block's
    uint32_t trailed_ = 0;          // the edges so far whose trails are kept
};

}  // namespace pk::tiny

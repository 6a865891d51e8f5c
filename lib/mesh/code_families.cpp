#include "lib/mesh/code_families.h"

#include <bit>
#include <utility>

#include "lib/base/parallel.h"
#include "lib/base/progress.h"
#include "lib/mesh/code_batch.h"
#include "lib/mesh/prepare/rungs.h"
#include "lib/mesh/remesh_family.h"

namespace packer {
namespace {

// What a smaller family costs depends mostly on what the coder has learned from others, so those are priced together.
constexpr size_t fewest_corners_to_price_alone = 20'000;

// How much dearer a looser error may come out, so that a few bytes of luck are not thrown away.
constexpr double size_tolerance = 1.015;

// Grids are compared at this effort, which searches no surface's settings. At less there is only one grid.
constexpr int effort_of_rungs = 1;

// By about this many bytes, searching the settings may save more on one grid than on another.
constexpr double luck_of_a_search = 12;

// A file with fewer corners is searched as if the effort were higher, for it still takes little time.
constexpr size_t corners_worth_the_time = 2400, raw_corners_worth_the_time = 10'000;

// The encoding for the batches of a file of this size.
Encoding raised_for(const FileExtent& file, Encoding encoding) {
    constexpr int most_raise = 4;
    if (encoding.profile == Profile::fast || encoding.effort <= effort_of_rungs) return encoding;
    const size_t worth = encoding.profile == Profile::raw ? raw_corners_worth_the_time : corners_worth_the_time;
    encoding.effort += std::min(int(std::bit_width(worth / (file.corners + 1))), most_raise);
    return encoding;
}

size_t corners_of(const Family& family) {
    size_t count = 0;
    for (const Member& member : family.members) count += member.primitive->indices.size();
    return count;
}

bool is_about_as_low(const Price& price, const Price& other) {
    return double(price.stored) <= size_tolerance * double(other.stored) &&
           double(price.compressed) <= size_tolerance * double(other.compressed);
}

using LatticeOf = std::function<Lattice(const SnappedFamily&)>;
using FamilyPlans = std::vector<std::shared_ptr<ShapePlan>>;  // each has all of a family's batches

// Some families, coded on one choice of grids.
struct Trial {
    LatticeOf lattice_of;
    Price price;
    FamilyPlans plans;
};

// Climbs the rungs from the first, and keeps the cheapest. A looser error makes the same trials and then more, so it
// cannot end dearer. Except in `fast`, the trials are quick ones, and only the winner is coded at the full effort.
class GridSearch {
public:
    // Once it is made, it needs the source's primitives no more.
    GridSearch(std::vector<SnappedFamily*> families, const Shapes& shapes, const Batching& batching,
               const FileExtent& file, const Encoding& encoding, Remesher* remesher)
        : families_(std::move(families)),
          encoding_(encoding),
          final_encoding_(raised_for(file, encoding)),
          trial_encoding_(encoding),
          remesher_(remesher),
          rungs_(encoding.effort < effort_of_rungs ? Rungs() : rungs_worth_trying(families_, file)) {
        if (encoding.profile != Profile::fast) trial_encoding_.effort = effort_of_rungs;
        for (SnappedFamily* snapped : families_) {
            corner_count_ += corners_of(snapped->family);
            batches_.push_back(gather_batches(snapped->family, shapes, snapped->lattice, batching));
            snapped->family.members = std::vector<Member>();
            if (remesher) remesher->add_family(*snapped, batches_.back());
        }
        if (rungs_.errors.empty() && !remesher) forget_points();
    }

    // The most corners that it may code: on each rung, on the grid that was asked for, on the rung above that, and
    // again on each of those that may be the best.
    size_t most_steps() const {
        const size_t plain =
            rungs_.errors.empty() ? 1 : rungs_.errors.size() + (rungs_.ends_as_asked ? 0 : 2) + most_finalists;
        return corner_count_ * (plain + (remesher_ ? remeshing_steps : 0));
    }

    CodedFamilies run(Progress& progress) {
        const auto as_gathered = [&](size_t family) {
            return code_family(family, families_[family]->lattice, final_encoding_, progress);
        };
        std::vector<std::optional<CodedFamily>> remeshed(families_.size());
        parallel_for(remesher_ ? families_.size() : 0, [&](size_t family) {
            remeshed[family] = remesher_->remesh(*families_[family], batches_[family]);
        });
        steps_ += remesher_ ? corner_count_ * remeshing_steps : 0;
        progress.advance(steps_);
        const FamilyPlans best = rungs_.errors.empty() ? code_each(as_gathered) : finish(climb(progress), progress);
        progress.advance(most_steps() - steps_);
        forget_points();

        CodedFamilies coded{.saved_bytes = keep_smaller(remeshed, best)};
        for (size_t family = 0; family < families_.size(); family++) {
            const size_t count = batches_[family].size();
            coded.list.push_back(remeshed[family] ? std::move(*remeshed[family])
                                                  : CodedFamily{std::move(batches_[family]), std::move(*best[family]),
                                                                std::vector(count, families_[family]->limits),
                                                                decltype(CodedFamily::surfaces)(count)});
        }
        return coded;
    }

private:
    static constexpr size_t remeshing_steps = 3;  // it takes about as long as coding so many times
    static constexpr size_t most_finalists = 3;

    // Drops the remeshed families that are no smaller alone, and all if they are no smaller together. Returns the bytes
    // that the others save.
    size_t keep_smaller(std::span<std::optional<CodedFamily>> remeshed, const FamilyPlans& plain) const {
        FamilyPlans plans = plain;
        parallel_for(plans.size(), [&](size_t family) {
            std::optional<CodedFamily>& own = remeshed[family];
            if (own && plans.size() > 1 &&
                !price_of(own->plan, encoding_).is_below(price_of(*plans[family], encoding_)))
                own.reset();
            if (own) plans[family] = std::make_shared<ShapePlan>(own->plan);
        });
        if (plans == plain) return 0;
        const Price before = price_of(plain, encoding_), after = price_of(plans, encoding_);
        if (after.is_below(before)) return before.compressed - after.compressed;
        std::ranges::fill(remeshed, std::nullopt);
        return 0;
    }

    // Returns each trial that was the best in its turn. Only the last has its plans.
    std::vector<Trial> climb(Progress& progress) {
        std::vector<Trial> leaders = {try_rung(take_rung, rungs_.errors.front(), progress)};
        Price least = leaders.back().price;
        const auto improves = [&](const Price& price) {
            return price.compressed <= least.compressed && is_about_as_low(price, least);
        };
        const auto take_lead = [&](Trial trial) {
            leaders.back().plans.clear();
            leaders.push_back(std::move(trial));
        };
        for (const double error : std::span(rungs_.errors).subspan(1)) {
            Trial trial = try_rung(take_rung, error, progress);
            if (double(trial.price.compressed) > rungs_.hopeless_ratio * double(least.compressed)) return leaders;
            if (!improves(trial.price)) continue;
            least = {std::min(least.stored, trial.price.stored), trial.price.compressed};
            take_lead(std::move(trial));
        }
        if (rungs_.ends_as_asked) return leaders;

        // No looser error tries the grid that was asked for. So it is taken only where sizes are still falling, and a
        // rung that those errors do try is about as cheap.
        Trial asked = try_lattices([](const SnappedFamily& snapped) { return snapped.lattice; }, progress);
        const auto is_next_as_cheap = [&] {
            if (is_asked_grid(*rungs_.next_error)) return true;
            const Price next = try_rung(preview_rung, *rungs_.next_error, progress).price;
            return improves(next) && is_about_as_low(next, asked.price);
        };
        if (improves(asked.price) &&
            (!rungs_.next_error || is_about_as_low(leaders.back().price, asked.price) || is_next_as_cheap()))
            take_lead(std::move(asked));
        return leaders;
    }

    // Codes the last leader at the full effort. A tighter error ends with an earlier one, so those are coded too where
    // luck could make them cheaper by more than the tolerance.
    FamilyPlans finish(std::vector<Trial> leaders, Progress& progress) {
        if (trial_encoding_ == final_encoding_) return std::move(leaders.back().plans);
        leaders.back().plans.clear();
        const double reach = double(leaders.back().price.compressed) / size_tolerance + luck_of_a_search;
        std::vector<FamilyPlans> finalists;
        for (auto leader = leaders.rbegin(); leader != leaders.rend() && finalists.size() < most_finalists; ++leader) {
            if (finalists.empty() || double(leader->price.compressed) < reach)
                finalists.push_back(code_on(leader->lattice_of, final_encoding_, progress));
        }
        if (finalists.size() == 1) return finalists.front();
        std::vector<size_t> sizes(finalists.size());
        parallel_for(sizes.size(),
                     [&](size_t index) { sizes[index] = price_of(finalists[index], encoding_).compressed; });
        return finalists[size_t(std::ranges::min_element(sizes) - sizes.begin())];
    }

    // Whether the rung above rounds every point as the grid that was asked for does. It often does if only the nodes'
    // rounding keeps the error from allowing it.
    bool is_asked_grid(double error) const {
        return std::ranges::all_of(families_, [&](const SnappedFamily* snapped) {
            const Lattice next = preview_rung(*snapped, error, encoding_.allowed.has(pk::MeshStage::anchors));
            const auto same = [](const LatticePoint& a, const LatticePoint& b) {
                return a.step == b.step && a.exact == b.exact;
            };
            return next.grid.cell() == snapped->lattice.grid.cell() &&
                   std::ranges::equal(next.points, snapped->lattice.points, same);
        });
    }

    Trial try_rung(decltype(take_rung)* lattice_of, double error, Progress& progress) {
        const bool may_anchor = encoding_.allowed.has(pk::MeshStage::anchors);
        return try_lattices([=](const SnappedFamily& snapped) { return lattice_of(snapped, error, may_anchor); },
                            progress);
    }

    Trial try_lattices(const LatticeOf& lattice_of, Progress& progress) {
        FamilyPlans plans = code_on(lattice_of, trial_encoding_, progress);
        const Price price = price_of(plans, encoding_);
        return {lattice_of, price, std::move(plans)};
    }

    FamilyPlans code_on(const LatticeOf& lattice_of, const Encoding& encoding, Progress& progress) {
        return code_each([&](size_t family) {
            const Lattice lattice = lattice_of(*families_[family]);
            for (Batch& batch : batches_[family]) batch.take_points(lattice);
            return code_family(family, lattice, encoding, progress);
        });
    }

    FamilyPlans code_each(const std::function<ShapePlan(size_t family)>& code) {
        FamilyPlans plans(families_.size());
        parallel_for(plans.size(), [&](size_t family) { plans[family] = std::make_shared<ShapePlan>(code(family)); });
        steps_ += corner_count_;
        return plans;
    }

    // The family's batches have the points of `lattice`.
    ShapePlan code_family(size_t family, const Lattice& lattice, const Encoding& encoding, Progress& progress) const {
        const std::vector<Batch>& batches = batches_[family];
        ShapePlan plan{lattice.grid, std::vector<CodedBatch>(batches.size())};
        parallel_for(batches.size(), [&](size_t index) {
            plan.batches[index] = code_batch(batches[index], lattice, families_[family]->precision, encoding);
            progress.advance(batches[index].whole.indices.size());
        });
        return plan;
    }

    void forget_points() {
        for (SnappedFamily* snapped : families_) {
            snapped->family = {};
            snapped->lattice.points = std::vector<LatticePoint>();
        }
    }

    std::vector<SnappedFamily*> families_;
    const Encoding& encoding_;
    Encoding final_encoding_, trial_encoding_;
    const Remesher* remesher_;  // null without --remesh
    Rungs rungs_;
    std::vector<std::vector<Batch>> batches_;  // for each family
    size_t corner_count_ = 0, steps_ = 0;
};

// In `fast` no mesh learns from another.
std::vector<std::vector<SnappedFamily*>> group_for_pricing(std::vector<SnappedFamily>& families, Profile profile) {
    std::vector<std::vector<SnappedFamily*>> groups;
    std::vector<SnappedFamily*> small;
    for (SnappedFamily& snapped : families) {
        const bool learns = profile != Profile::fast && corners_of(snapped.family) < fewest_corners_to_price_alone;
        (learns && can_take_rungs(snapped) ? small : groups.emplace_back()).push_back(&snapped);
    }
    if (!small.empty()) groups.push_back(std::move(small));
    return groups;
}

}  // namespace

CodedFamilies code_families(SnappedScene& snapped, std::span<const Clip> clips, const MeshOptions& options,
                            const Encoding& encoding) {
    const auto remesher = options.remesh ? std::make_unique<Remesher>(snapped, clips, options, encoding) : nullptr;
    const Batching batching{options.keep.has(Kept::order), encoding.allowed.has(pk::MeshStage::shared_surfaces)};
    FileExtent file{snapped.selection.longest_side};
    for (const SnappedFamily& family : snapped.families) file.corners += corners_of(family.family);
    std::vector<GridSearch> searches;
    size_t most_steps = 0;
    for (std::vector<SnappedFamily*>& group : group_for_pricing(snapped.families, encoding.profile))
        most_steps += searches.emplace_back(std::move(group), snapped.shapes, batching, file, encoding, remesher.get())
                          .most_steps();
    if (remesher) remesher->find_meetings();
    for (Mesh& mesh : snapped.selection.scene.meshes) {
        for (Primitive& primitive : mesh.primitives)
            primitive = {.material = primitive.material,
                         .group = primitive.group,
                         .extras = primitive.extras,
                         .variants = primitive.variants};
    }

    Progress progress("packing meshes", most_steps);
    std::vector<CodedFamilies> found(searches.size());
    parallel_for(searches.size(), [&](size_t index) { found[index] = searches[index].run(progress); });
    CodedFamilies families;
    for (CodedFamilies& group : found) {
        std::ranges::move(group.list, std::back_inserter(families.list));
        families.saved_bytes += group.saved_bytes;
    }
    return families;
}

}  // namespace packer

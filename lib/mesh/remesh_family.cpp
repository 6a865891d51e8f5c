#include "lib/mesh/remesh_family.h"

#include <map>
#include <utility>

#include "lib/base/parallel.h"
#include "lib/measure/clip_error.h"
#include "lib/measure/surface_check.h"
#include "lib/mesh/code_batch.h"
#include "lib/mesh/prepare/rungs.h"
#include "lib/mesh/remesh/cage_batch.h"
#include "lib/mesh/remesh/remesh_precision.h"
#include "lib/mesh/remesh/simplify_batch.h"

namespace packer {
namespace {

constexpr int least_effort_for_cages = 3;

// The cells of a grid, as a share of those that rounding could have. A point that is placed with care can do with a
// coarser grid, but attributes are predicted from the positions, and want a finer one. Tuned on the corpus.
constexpr double cells_when_smooth = 1.25, cells_with_attributes = 0.6;

// Up to this size at the default effort, a family is also tried with its points as they are.
constexpr size_t most_corners_to_try_twice = 60'000;

// Each point keeps its reach, and gets cells that are up to `factor` times as large as rounding could have.
Lattice scaled_lattice(const SnappedFamily& snapped, double factor, bool may_anchor) {
    constexpr size_t usual_thinning = 8;
    constexpr int most_doublings = 8;
    if (!can_take_rungs(snapped)) return snapped.lattice;
    Lattice asked = snapped.lattice;
    asked.file_points /= usual_thinning;
    const double least = std::ranges::min(asked.points, {}, &LatticePoint::reach).reach;
    const auto doublings_of = [&](const LatticePoint& point) {
        return std::min(most_doublings, std::ilogb(point.reach / least));
    };
    const int most = doublings_of(std::ranges::max(asked.points, {}, &LatticePoint::reach));
    std::vector<int> halvings;
    halvings.reserve(asked.points.size());
    for (const LatticePoint& point : asked.points) halvings.push_back(most - doublings_of(point));
    Lattice lattice = refine_lattice(snapped.family, asked, std::ldexp(factor * least * asked.grid.cell(), most),
                                     halvings, may_anchor);
    for (size_t point = 0; point < asked.points.size(); point++)
        lattice.points[point].reach = asked.points[point].reach * asked.grid.cell() / lattice.grid.cell();
    return lattice;
}

}  // namespace

// The ways to remesh one family.
class Remesher::Trials {
public:
    Trials(const Remesher& remesher, const SnappedFamily& snapped, std::span<const Batch> batches)
        : remesher_(remesher), encoding_(remesher.encoding_), snapped_(snapped), sources_(batches.size()) {
        const size_t first_rim = remesher.first_rims_[size_t(&snapped - remesher.scene_.families.data())];
        parallel_for(batches.size(),
                     [&](size_t index) { sources_[index] = source_of(batches[index], first_rim + index); });
    }

    std::optional<CodedFamily> run() {
        const Batch& first = sources_.front()->batch;
        const bool is_free = sources_.size() == 1 && can_take_rungs(snapped_) &&
                             std::ranges::count(sources_.front()->is_fixed, true) == 0;
        const bool is_smooth = is_free && may_have_cage(first),
                   may_anchor = encoding_.allowed.has(pk::MeshStage::anchors);
        const double cells = is_smooth ? cells_when_smooth : first.whole.attributes.empty() ? 1 : cells_with_attributes;
        try_simplified(scaled_lattice(snapped_, cells, may_anchor), Placing::anew);
        size_t corners = 0;
        for (const std::optional<Source>& source : sources_) corners += source->batch.whole.indices.size();
        if (corners <= (most_corners_to_try_twice << encoding_.effort) >> Encoding::default_effort)
            try_simplified(scaled_lattice(snapped_, 0.5, may_anchor), Placing::as_in_source);
        const bool may_subdivide =
            encoding_.allowed.has(pk::MeshStage::subdivision) && encoding_.effort >= least_effort_for_cages;
        if (best_ && is_smooth && may_subdivide) try_cages(scaled_lattice(snapped_, cage_coarseness, may_anchor));
        return std::move(best_);
    }

private:
    struct Source {
        Batch batch;
        std::vector<bool> is_fixed;
        Poses poses;
        RemeshPrecision precision;
    };

    Source source_of(const Batch& batch, size_t rim) const {
        const SnappedScene& scene = remesher_.scene_;
        Source source{batch,
                      batch.pinned,
                      {scene.stage, remesher_.clips_, scene.shapes.list[batch.shape].instances, batch.whole},
                      divide_attribute_errors(batch, snapped_.precision, snapped_.limits, remesher_.options_.fixed,
                                              scene.selection.longest_side)};
        for (const uint32_t point : remesher_.fixed_points_[rim]) source.is_fixed[point] = true;
        return source;
    }

    RemeshTask task_of(Source& source, const Lattice& lattice) const {
        source.batch.take_points(lattice);
        const bool may_copy = encoding_.allowed.has(pk::MeshStage::instances) && may_leave_grid(source.batch, lattice);
        return {source.batch, lattice,         source.is_fixed, source.poses, source.precision.of_faces,
                may_copy,     encoding_.effort};
    }

    // The most that the clips enlarge the family beyond its size at rest.
    double growth() const {
        double most = 1;
        if (remesher_.clips_.empty()) return most;
        for (const Carrier& carrier : snapped_.family.carriers)
            most = std::max(most, remesher_.node_stretches_[carrier.node] *
                                      largest_stretch(Mat3(carrier.bind(remesher_.scene_.stage))) /
                                      snapped_.family.stretch);
        return most;
    }

    std::shared_ptr<const SurfaceTrace> trace_of(const Remeshed& remeshed, const Batch& source,
                                                 const Lattice& lattice) const {
        const double stretch = snapped_.family.stretch;
        SurfaceTrace trace{.source = remeshed.source, .stretch = stretch, .growth = growth()};
        for (const uint32_t point : source.point_of_vertex) trace.errors.push_back(source.points[point].error);
        for (const uint32_t point : remeshed.batch.point_of_vertex)
            trace.spent.push_back(remeshed.points[point].spent * lattice.grid.cell() * stretch);
        const SurfaceErrors& errors = remeshed.errors;
        trace.spent_by_attributes = {errors.normal, errors.uvs, errors.color, std::nullopt, errors.weight};
        trace.source_triangles = triangle_count(source.whole);
        return std::make_shared<const SurfaceTrace>(std::move(trace));
    }

    // Levels are made for the error that was asked for, and a budget or a weight may loosen that.
    bool stays_above_levels(const std::vector<Batch>& batches) const {
        std::map<uint32_t, size_t> of_shapes;
        for (const Batch& batch : batches) of_shapes[batch.shape] += triangle_count(batch.whole);
        return std::ranges::all_of(of_shapes, [&](const auto& entry) {
            return 3 * entry.second >= 4 * remesher_.scene_.shapes.list[entry.first].level_triangles;
        });
    }

    void offer(CodedFamily family) {
        if (!stays_above_levels(family.batches)) return;
        const Price price = price_of(family.plan, encoding_);
        if (best_ && !price.is_below(best_price_)) return;
        best_ = std::move(family);
        best_price_ = price;
    }

    // Of several batches, each is simplified only if that makes it smaller.
    bool is_worth_it(const Source& source, const Remeshed& remeshed, const Lattice& lattice) const {
        const Lattice finer = finer_lattice(lattice, remeshed.finest_step);
        const CodedBatch own =
            code_batch(remeshed.on_grid(remeshed.finest_step), finer, source.precision.rounding, encoding_);
        const CodedBatch plain = code_batch(source.batch, lattice, snapped_.precision, encoding_);
        return price_of({finer.grid, {own}}, encoding_).is_below(price_of({lattice.grid, {plain}}, encoding_));
    }

    void try_simplified(const Lattice& lattice, Placing placing) {
        std::vector<std::optional<Remeshed>> remeshed(sources_.size());
        parallel_for(sources_.size(), [&](size_t index) {
            const RemeshTask task = task_of(*sources_[index], lattice);
            if (remesher_.may_change(task.batch)) remeshed[index] = simplify_batch(task, placing);
            if (remeshed[index] && (!fits_lattice(*remeshed[index], lattice) ||
                                    (sources_.size() > 1 && !is_worth_it(*sources_[index], *remeshed[index], lattice))))
                remeshed[index].reset();
        });
        double step = INFINITY;
        for (const std::optional<Remeshed>& each : remeshed) step = std::min(step, each ? each->finest_step : INFINITY);
        if (step == INFINITY) return;

        const Lattice finer = finer_lattice(lattice, step);
        const size_t count = sources_.size();
        CodedFamily family{std::vector<Batch>(count),
                           {finer.grid, std::vector<CodedBatch>(count)},
                           std::vector(count, snapped_.limits),
                           decltype(family.surfaces)(count)};
        parallel_for(count, [&](size_t index) {
            const Source& source = *sources_[index];
            const std::optional<Remeshed>& own = remeshed[index];
            family.batches[index] = own ? own->on_grid(step) : on_finer_grid(source.batch, step);
            family.plan.batches[index] = code_batch(family.batches[index], finer,
                                                    own ? source.precision.rounding : snapped_.precision, encoding_);
            if (!own) return;
            family.limits[index] = source.precision.of_rounding;
            family.surfaces[index] = trace_of(*own, source.batch, lattice);
        });
        offer(std::move(family));
    }

    // Whether the grid's integers and exponent have room for its finest step.
    bool fits_lattice(const Remeshed& remeshed, const Lattice& lattice) const {
        const Family& family = snapped_.family;
        const double farthest =
            glm::length(glm::max(lattice.origin() - family.box.low, family.box.high - lattice.origin())) +
            family.morph_reach;
        const double cell = lattice.grid.cell() * remeshed.finest_step;
        return 2 * farthest / cell < pk::grid_limit &&
               lattice.grid.exponent + std::ilogb(remeshed.finest_step) >= -pk::MeshGrid::exponent_limit;
    }

    // The more detail a shape has, the finer its best cage. Small cages are quick to try.
    void try_cages(const Lattice& lattice) {
        Source& source = *sources_.front();
        const Batch simplified = best_->batches.front();
        const size_t triangles = triangle_count(source.batch.whole);
        double work_left = std::ldexp(triangles, encoding_.effort - Encoding::default_effort);
        for (const double looseness : {6.0, 4.0, 8.0, 3.0, 5.0}) {
            const std::optional<CagedBatch> caged =
                cage_batch(task_of(source, lattice), simplified, looseness, best_price_.compressed);
            if (caged) offer_cage(*caged, lattice);
            work_left -= subdivided_faces(simplified, looseness);
            if (work_left <= 0) return;
        }
    }

    void offer_cage(const CagedBatch& caged, const Lattice& lattice) {
        const Source& source = *sources_.front();
        Batch batch = caged.remeshed.on_grid(1);
        const std::optional<CodedBatch> coded =
            code_subdivided(batch, caged.subdivision, lattice, source.precision.rounding, encoding_);
        if (coded)
            offer({{std::move(batch)},
                   {lattice.grid, {*coded}},
                   {source.precision.of_rounding},
                   {trace_of(caged.remeshed, source.batch, lattice)}});
    }

    const Remesher& remesher_;
    const Encoding& encoding_;
    const SnappedFamily& snapped_;
    std::vector<std::optional<Source>> sources_;
    std::optional<CodedFamily> best_;
    Price best_price_;
};

Remesher::Remesher(const SnappedScene& scene, std::span<const Clip> clips, const MeshOptions& options,
                   const Encoding& encoding)
    : scene_(scene),
      clips_(scene.stage.nodes.empty() ? std::span<const Clip>() : clips),
      options_(options),
      encoding_(encoding),
      node_stretches_(stretches_in_any_pose(scene.stage.nodes, clips_)),
      first_rims_(scene.families.size()) {}

bool Remesher::may_change(const Batch& batch) const {
    return !batch.is_list && !scene_.shapes.list[batch.shape].is_level();
}

void Remesher::add_family(const SnappedFamily& snapped, std::span<const Batch> batches) {
    first_rims_[size_t(&snapped - scene_.families.data())] = rims_.size();
    for (const Batch& batch : batches)
        rims_.push_back(!may_change(batch)
                            ? Rim()
                            : rim_of(batch.whole, batch.point_of_vertex, scene_.shapes.list[batch.shape].instances));
}

void Remesher::find_meetings() {
    fixed_points_ = find_fixed_points(std::exchange(rims_, {}), options_.grid.has_value());
}

std::optional<CodedFamily> Remesher::remesh(const SnappedFamily& snapped, std::span<const Batch> batches) const {
    if (!(scene_.selection.longest_side > 0) ||
        std::ranges::none_of(batches, [&](const Batch& batch) { return may_change(batch); }))
        return std::nullopt;
    return Trials(*this, snapped, batches).run();
}

}  // namespace packer

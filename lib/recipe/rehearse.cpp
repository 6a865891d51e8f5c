#include "lib/recipe/rehearse.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "formats/extras/recipe/machine.h"
#include "lib/base/wording.h"
#include "lib/container/scene_view.h"
#include "lib/recipe/scatter.h"

namespace packer::recipe {
namespace {

using pk::recipe::Command;
using pk::recipe::Cost;
using pk::recipe::Shape;

void check_cost(const Cost& cost, double step_limit, const Place& place) {
    const auto check = [&](double amount, double limit, const char* what, const char* hint) {
        if (amount <= limit) return;
        const std::string figure = amount < 1e15 ? with_commas(size_t(amount)) : "far more";
        fail(place, fmt::format("this would take {} {}, and the limit is {}", figure, what, with_commas(size_t(limit))),
             hint);
    };
    check(cost.places, PK_MAX_RECIPE_VERTICES, "places to try for copies", "use a lower density");
    check(cost.vertices, PK_MAX_RECIPE_VERTICES, "vertices (one for each face corner)",
          "each level of subdivision makes four times as many");
    check(cost.pixels, PK_MAX_RECIPE_PIXELS, "pixels", "8192 by 8192 is the largest square");
    check(cost.steps, step_limit, "steps", "use fewer vertices, pixels, rays, passes or octaves");
}

Cost checked_cost(Linked& linked, const pk_scene& scene, double step_limit) {
    std::vector<Command> commands = linked.commands();
    std::vector<float> sizes(commands.size());
    pk::recipe::Plan plan(layout_of(linked.program(commands), scene), scene.material_count, sizes.data());
    for (size_t index = 0; index < commands.size(); index++) {
        Writer::require(plan.add(commands[index]));
        if (index + 1 == commands.size()) plan.finish();
        check_cost(plan.cost(), step_limit, linked.steps[index].place);
    }
    return plan.cost();
}

std::vector<Vec3> positions_of(const Shape& shape) {
    std::vector<Vec3> positions;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        positions.emplace_back(shape.row(vertex)[0], shape.row(vertex)[1], shape.row(vertex)[2]);
    }
    return positions;
}

std::vector<float> weights_of(const Shape& shape) {
    std::vector<float> weights;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        weights.insert(weights.end(), shape.row(vertex) + shape.layout.first_weight(), shape.row(vertex + 1));
    }
    return weights;
}

// For each point, the index of the nearest of `others`. It sweeps outwards along x, as the nearest is very near.
std::vector<size_t> nearest_of(const std::vector<Vec3>& points, const std::vector<Vec3>& others) {
    std::vector<size_t> order(others.size()), result;
    std::iota(order.begin(), order.end(), 0);
    const auto x_of = [&](size_t index) { return others[index].x; };
    std::ranges::stable_sort(order, {}, x_of);
    for (const Vec3& point : points) {
        const auto start = std::ranges::lower_bound(order, point.x, {}, x_of);
        std::pair<double, size_t> best = {std::numeric_limits<double>::infinity(), 0};
        const auto sweep = [&](auto next, auto end) {
            for (; next != end; ++next) {
                if (std::abs(x_of(*next) - point.x) > best.first) break;
                best = std::min(best, {glm::distance(others[*next], point), *next});
            }
        };
        sweep(start, order.end());
        sweep(std::make_reverse_iterator(start), order.rend());
        result.push_back(best.second);
    }
    return result;
}

Decimals offsets_of(const Variation& variation, const Shape& shape) {
    const std::vector<Vec3> positions = positions_of(shape);
    const std::vector<size_t> sources =
        variation.before.in_order ? std::vector<size_t>{} : nearest_of(positions, variation.before.positions);
    std::vector<double> offsets;
    double tolerance = variation.tolerance;
    for (size_t vertex = 0; vertex < positions.size(); vertex++) {
        const Vec3 after = variation.after[sources.empty() ? vertex : sources[vertex]],
                   offset = after - positions[vertex];
        offsets.insert(offsets.end(), {offset.x, offset.y, offset.z});
        tolerance = std::max(tolerance, (glm::length(after) + glm::length(positions[vertex])) * float_precision);
    }
    return to_decimals(offsets, tolerance);
}

bool reads_color(const Step& step) {
    return std::ranges::any_of(step.formulas, [](const Bytecode& formula) {
        return std::ranges::any_of(formula, [](const Instruction& instruction) {
            return instruction.operation == Operation::input && Input(instruction.operand) == Input::color;
        });
    });
}

// One attempt, in a block of memory that may prove too small.
class Run {
public:
    Run(Linked& linked, const pk_scene& scene, double step_limit, size_t bytes)
        : linked_(linked),
          step_limit_(step_limit),
          block_(new uint8_t[2 * bytes]),
          memory_(pk_file{}, {&block_[0], &block_[bytes], &block_[bytes], &block_[bytes] + bytes}) {
        memory_.scene = &scene;
    }

    std::optional<Rehearsal> perform() {
        std::vector<Command> commands = linked_.commands();
        pk::recipe::Machine machine(memory_, linked_.program(commands));
        for (size_t index = 0; index < commands.size() && !memory_.failed(); index++) {
            Step& step = linked_.steps[index];
            prepare(step, machine);
            const pk_mesh* seed = commands[index].seed;
            commands[index] = view_of(step);
            if (!only_shades(index) && !is_scatter(step)) machine.run(commands[index], seed);
            if (!memory_.failed()) review(step, machine);
        }
        pk_item item = {.name = "", .extras = ""};
        machine.finish(item);
        if (!item.recipe) return std::nullopt;
        if (is_scatter(linked_.steps.back())) fit_scatters(static_cast<const pk::recipe::Loaded&>(*item.recipe));
        if (memory_.failed()) return std::nullopt;
        if (item.mesh) result_.mesh = unpack_mesh(item);
        return std::move(result_);
    }

private:
    // Occlusion takes long, and matters here only if a later step lets colours steer more than paint.
    bool only_shades(size_t index) const {
        const auto steered = [](const Step& step) { return step.verb != Verb::paint && reads_color(step); };
        return linked_.steps[index].verb == Verb::occlusion &&
               std::ranges::none_of(std::span(linked_.steps).subspan(index), steered);
    }

    static bool is_scatter(const Step& step) {
        return step.verb == Verb::scatter || step.verb == Verb::terrain_scatter;
    }

    // They are the last steps, and need the finished mesh or terrain.
    void fit_scatters(const pk::recipe::Loaded& loaded) {
        const std::span scatters(std::ranges::find_if(linked_.steps, is_scatter), linked_.steps.end());
        if (loaded.kind == PK_TERRAIN) {
            for (Step& scatter : scatters) {
                fit_sites(scatter, *loaded.terrain);
                const uint32_t level = coarsest_level(view_of(scatter)), across = sites_across(view_of(scatter));
                result_.scatters.push_back(fmt::format(
                    "line {} tries a place every {:.3g} units, in {}: up to {} in a chunk", scatter.place.line,
                    chunk_side(*loaded.terrain, level) / float(across), counted(level + 1, "level", "levels"),
                    counted(size_t{across} * across, "copy", "copies")));
            }
            checked_cost(linked_, *memory_.scene, step_limit_);
            return;
        }
        const pk::recipe::Sites sites(memory_, loaded);
        for (uint32_t index = 0; index < scatters.size() && !memory_.failed(); index++) {
            Step& scatter = scatters[index];
            fit_sites(scatter, sites);
            checked_cost(linked_, *memory_.scene, step_limit_);
            const uint32_t count = strew(memory_, sites, nth_scatter(view_of(scatter), index)).count;
            if (count == 0) result_.warnings.push_back(remark_at(scatter.place, "this places no copies"));
            result_.scatters.push_back(
                fmt::format("line {} scatters {}", scatter.place.line, counted(count, "copy", "copies")));
        }
    }

    bool compares_weights(const Step& step) const { return step.verb == Verb::skin && linked_.needs.own_weights; }

    void prepare(Step& step, const pk::recipe::Machine& machine) {
        if (step.verb == Verb::extrude) {
            select_caps(machine.from_top(0), view_of(step.formulas[0]));
            set_edge_count(step, rim_count_of(machine.from_top(0), step.numbers[1] != 0));
        }
        if (step.verb == Verb::weld) set_edge_count(step, border_count_of(machine.from_top(0)));
        if (step.verb == Verb::variant) step.tables[0] = offsets_of(*step.variation, machine.from_top(0));
        if (step.verb == Verb::blend && machine.from_top(0).vertex_count != machine.from_top(1).vertex_count) {
            fail(step.place,
                 fmt::format("this piece has {} vertices, and the shape has {}", machine.from_top(0).vertex_count,
                             machine.from_top(1).vertex_count),
                 "blend variants of one piece, before anything changes their faces");
        }
        if (compares_weights(step))
            result_.reskinnings.push_back(
                {step.place, positions_of(machine.from_top(0)), weights_of(machine.from_top(0))});
        if (signature_of(step.verb).takes) before_ = machine.from_top(0);
    }

    void set_edge_count(Step& step, uint32_t count) {
        step.numbers[0] = std::bit_width(std::max(count, 1u) - 1);
        checked_cost(linked_, *memory_.scene, step_limit_);
    }

    void review(const Step& step, const pk::recipe::Machine& machine) {
        if (!signature_of(step.verb).gives) return;
        const Shape& shape = machine.from_top(0);
        if (shape.face_count == 0) fail(step.place, "this leaves no faces", "check its numbers and its condition");
        if (compares_weights(step)) result_.reskinnings.back().weights_after = weights_of(shape);
        const auto warn = [&](const char* remark) { result_.warnings.push_back(remark_at(step.place, remark)); };
        const bool has_cap =
            std::any_of(shape.faces, shape.faces + shape.face_count, [](const auto& face) { return face.cap; });
        if (step.verb == Verb::extrude && !has_cap) warn("this extrudes no faces");
        if (step.verb == Verb::remove && shape.face_count == before_.face_count) warn("this removes no faces");
        if (step.verb == Verb::weld && shape.vertex_count == before_.vertex_count) warn("this welds no vertices");
    }

    Linked& linked_;
    double step_limit_;
    std::unique_ptr<uint8_t[]> block_;
    pk::Reader memory_;
    Shape before_ = {};
    Rehearsal result_;
};

}  // namespace

void check_limits(Linked& linked, const Scene& scene, double step_limit, double& loading_steps) {
    const Cost cost = checked_cost(linked, SceneView(scene, {}, pk::all_stages).scene, step_limit);
    loading_steps += cost.steps - cost.drawing_steps;
    if (loading_steps <= step_limit) return;
    fail(linked.steps.back().place,
         fmt::format("the meshes up to this one would take {} steps to load, and the limit is {}",
                     with_commas(size_t(loading_steps)), with_commas(size_t(step_limit))),
         "use fewer vertices, rays or passes, or pack the meshes into several files");
}

Rehearsal rehearse(Linked& linked, const Scene& scene, double step_limit) {
    constexpr size_t least_bytes = 1 << 20, usual_bytes_per_vertex = 128;
    SceneView view(scene, {}, pk::all_stages);
    view.scene.item_count = UINT32_MAX;  // a terrain names its patterns' item, and none is there yet
    const size_t vertices = size_t(checked_cost(linked, view.scene, step_limit).vertices);
    for (size_t bytes = least_bytes + vertices * usual_bytes_per_vertex; bytes <= max_decoded_bytes / 2; bytes *= 2) {
        if (std::optional<Rehearsal> result = Run(linked, view.scene, step_limit, bytes).perform())
            return std::move(*result);
    }
    fail(linked.steps.back().place,
         fmt::format("this would take more than {} GB of memory to load", max_decoded_bytes >> 31),
         "subdivide and clone after the statements that change faces, not before");
}

}  // namespace packer::recipe

#include "lib/recipe/scatter.h"

#include <algorithm>
#include <cmath>

namespace packer::recipe {
namespace {

constexpr uint32_t density_samples = 1 << 16;

size_t scattered_item(Draft& draft, const Token& name) {
    const Piece& piece = draft.pieces[draft.find(name, "piece", "mesh")];
    const auto output = std::ranges::find(draft.outputs, name.text, &Output::name);
    if (output == draft.outputs.end())
        fail(name.place, name.described() + " is a piece, and copies are of a mesh",
             "write mesh " + name.text + " { ... }");
    if (output->program.steps.back().verb == Verb::scatter)
        fail(name.place, name.described() + " has a `scatter` of its own", "scatter both meshes here");
    if (piece.needs.skin >= 0)
        fail(name.place, name.described() + " has a skin, which its copies could not follow", "move it with `animate`");
    output->scattered = true;
    return size_t(output - draft.outputs.begin());
}

// Sites for each unit of area. `try_places` gives each of many places to its argument.
template <class TryPlaces>
double sites_per_area(Step& scatter, TryPlaces try_places) {
    if (scatter.spacing > 0) return 1 / (scatter.spacing * scatter.spacing);
    float greatest = 0;
    const pk::recipe::Formula density = view_of(scatter.formulas[0]);
    try_places([&](const pk::recipe::Inputs& place) { greatest = std::max(greatest, number_at(density, place)); });
    if (greatest > 0) return greatest;
    fail(scatter.place, "this density is 0 wherever it was tried",
         "check it, or give the `spacing` of the copies where there are any");
}

}  // namespace

Step read_scatter(Parser& parser, Draft& draft, Arguments& arguments, Verb verb, InputSet& read) {
    constexpr float golden_degrees = 137.5f;
    if (parser.peek().is("{")) arguments.read_block();
    const bool on_mesh = verb == Verb::scatter;
    if (on_mesh && arguments.has("levels")) arguments.refuse("levels", "only a terrain has levels");
    Terms& terms = parser.terms();
    const InputSet of_site =
        input_set(Input::position, Input::normal) | (on_mesh ? input_set(Input::uv, Input::color) : 0);
    const InputSet of_copy = of_site | input_set(Input::copy);
    const Term density = arguments.formula("density", number_only, of_site);
    const Term up = arguments.formula("up", vec3_only, of_copy,
                                      on_mesh ? terms.input(Input::normal) : terms.constant(Value{{0, 1, 0}, 3}));
    const Term turn =
        arguments.formula("turn", number_only, of_copy,
                          terms.apply(Operation::multiply, {terms.input(Input::copy), terms.constant(golden_degrees)}));
    const Term scale = arguments.formula("scale", number_or_vec3, of_copy, terms.constant(1));
    read |= density->inputs | up->inputs | turn->inputs | scale->inputs;

    const Place place = arguments.place();
    Step step = {verb,
                 place,
                 {uint32_t(scattered_item(draft, arguments.token("")))},
                 {emit(density, place), emit(terms.apply(Operation::vec2, {up, turn}), place), emit(scale, place)}};
    step.spacing = arguments.number("spacing", 1e-9, pk::recipe::largest_number, 0);
    if (arguments.has("levels"))
        step.tables[0].digits = {int32_t(arguments.whole_number("levels", 1, PK_MAX_CHUNK_LEVEL + 1)) - 1};
    return step;
}

void fit_sites(Step& scatter, const pk::recipe::Sites& sites) {
    const double density = sites_per_area(scatter, [&](auto try_place) {
        sites.for_each(density_samples, 0, [&](const pk::recipe::Inputs& site, uint32_t) { try_place(site); });
    });
    scatter.numbers[1] = uint32_t(std::min(std::ceil(density * sites.area()), double(UINT32_MAX)));
}

void fit_sites(Step& scatter, const pk::recipe::Terrain& terrain) {
    constexpr double usual_sites_across = 64;
    // A spiral that widens from one cell to 65,536 meets both what is near the origin and what the whole land has.
    const double density = sites_per_area(scatter, [&](auto try_place) {
        for (uint32_t sample = 0; sample < density_samples; sample++) {
            const float radius =
                terrain.cell * (pk::exponential(16 * pk::log_of_two * float(sample) / density_samples) - 1);
            const float turns = pk::recipe::share_of(sample * 0x9e3779b9u);
            try_place(ground_at(terrain, radius * pk::cosine_of_turns(turns), radius * pk::sine_of_turns(turns)));
        }
    });
    const auto across = [&](int32_t level) {
        return std::ceil(chunk_side(terrain, uint32_t(level)) * std::sqrt(density));
    };
    std::vector<int32_t>& coarsest = scatter.tables[0].digits;
    if (coarsest.empty()) {
        coarsest = {0};
        while (coarsest[0] < PK_MAX_CHUNK_LEVEL && across(coarsest[0] + 1) <= usual_sites_across) coarsest[0]++;
    }
    if (across(coarsest[0]) > pk::recipe::max_sites_across) {
        fail(scatter.place, "this would try over 2,048 by 2,048 places in one chunk",
             "use a lower density, fewer `levels` or a smaller `cell`");
    }
    scatter.numbers[1] = uint32_t(across(coarsest[0]));
}

}  // namespace packer::recipe

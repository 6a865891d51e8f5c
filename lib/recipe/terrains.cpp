// The definition of a terrain.
#include <set>

#include "lib/recipe/gradient.h"
#include "lib/recipe/scatter.h"

namespace packer::recipe {
namespace {

constexpr double least_terrain_length = 1e-6, most_terrain_length = 1e6;

class TerrainReader {
public:
    TerrainReader(Parser& parser, Draft& draft) : parser_(parser), draft_(draft) {}

    std::vector<Step> read(const Heading& heading) {
        parser_.block([&](const Token& word) { read_statement(word); });
        if (step_.formulas[0].empty())
            fail(heading.name.place, "a terrain needs a `height`", "add one, such as: height 50 * fbm(p / 200, 6)");
        constexpr double usual_patch_cells = 256;
        if (patch_[2] == 0) patch_[2] = usual_patch_cells * cell_;
        if (colors_.empty()) colors_ = {1, 1, 1};
        step_.place = heading.name.place;
        if (weights_.size() > 1) step_.formulas[1] = emit(parser_.terms().vector(weights_), step_.place);
        step_.tables = {to_decimals({cell_}), to_decimals({tile_}), to_decimals(patch_), to_decimals(colors_)};
        if (step_.tables[2].digits[2] == 0)
            fail(step_.place, "floats cannot hold so small a patch so far away", "make the `patch` larger");
        scatters_.insert(scatters_.begin(), step_);
        return scatters_;
    }

private:
    struct Statement {
        const char* usage;
        void (TerrainReader::*read)(Arguments&);
        bool repeats = false;
    };

    void read_statement(const Token& word) {
        static const std::map<std::string, Statement> statements = {
            {"height", {"height HEIGHT", &TerrainReader::read_height}},
            {"cell", {"cell LENGTH", &TerrainReader::read_cell}},
            {"layer", {"layer COLOR weight WEIGHT", &TerrainReader::read_layer, true}},
            {"patterns", {"patterns <texture> tile LENGTH", &TerrainReader::read_patterns}},
            {"patch", {"patch SIZE at (X,Z)", &TerrainReader::read_patch}},
            {"scatter", {scatter_usage, &TerrainReader::add_scatter, true}}};
        const Statement& statement = find_statement(word, "a terrain", statements);
        if (!given_.insert(word.text).second && !statement.repeats)
            fail(word.place, word.described() + " is given twice", "remove one");
        Arguments arguments(parser_, word, statement.usage);
        (this->*statement.read)(arguments);
    }

    void read_height(Arguments& arguments) {
        const Term height = arguments.formula("", number_only, input_set(Input::position));
        emit(height, arguments.place());  // it refuses what is too deep to differentiate
        step_.formulas[0] = emit(with_gradient(parser_.terms(), height), arguments.place());
    }

    void read_cell(Arguments& arguments) { cell_ = arguments.number("", least_terrain_length, most_terrain_length); }

    void read_layer(Arguments& arguments) {
        if (weights_.size() == PK_TERRAIN_LAYERS)
            fail(arguments.place(), "a terrain can have four layers", "one texture holds the patterns of four");
        const Value color = arguments.constant("", number_or_vec3);
        for (uint32_t lane = 0; lane < 3; lane++) {
            if (color[lane] < 0 || color[lane] > 1) arguments.refuse("", "a colour's numbers go from 0 to 1");
            colors_.push_back(color[lane]);
        }
        weights_.push_back(arguments.formula("weight", number_only, input_set(Input::position, Input::normal),
                                             parser_.terms().constant(1)));
    }

    void read_patterns(Arguments& arguments) {
        constexpr double usual_tile = 8;
        step_.numbers[0] = 1 + uint32_t(draft_.scene.images[draft_.find(arguments.token(""), "texture")].item);
        tile_ = arguments.number("tile", least_terrain_length, most_terrain_length, usual_tile);
    }

    void read_patch(Arguments& arguments) {
        const Value center = arguments.has("at") ? arguments.constant("at", vec2_only) : Value{{}, 2};
        patch_ = {center[0], center[1], arguments.number("", least_terrain_length, pk::recipe::largest_number)};
    }

    void add_scatter(Arguments& arguments) {
        InputSet unused = 0;
        scatters_.push_back(read_scatter(parser_, draft_, arguments, Verb::terrain_scatter, unused));
    }

    Parser& parser_;
    Draft& draft_;
    Step step_ = {Verb::terrain};
    std::vector<Step> scatters_;
    std::set<std::string> given_;
    double cell_ = 1, tile_ = 1;
    std::vector<double> patch_ = {0, 0, 0}, colors_;
    std::vector<Term> weights_;
};

}  // namespace

void read_terrain(Parser& parser, Draft& draft, const Heading& heading) {
    std::vector<Step> steps = TerrainReader(parser, draft).read(heading);
    draft.define(heading.name, "terrain", draft.outputs.size());
    draft.outputs.push_back({Output::Kind::terrain, heading.name.text, heading.named, {std::move(steps)}});
}

}  // namespace packer::recipe

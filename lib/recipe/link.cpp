#include "lib/recipe/link.h"

#include <fmt/core.h>

#include "formats/codec/recipe/code_program.h"

namespace packer::recipe {
namespace {

class Linker {
public:
    explicit Linker(const Draft& draft) : draft_(draft) {}

    std::vector<Step> flatten(const Piece& piece) {
        count_uses(piece);
        for (const auto& [index, uses] : uses_) {
            if (uses == 1) continue;
            write_out(draft_.pieces[index]);
            slots_.emplace(index, uint32_t(slots_.size()));
        }
        write_out(piece);
        return steps_;
    }

private:
    void count_uses(const Piece& piece) {
        for (const Step& step : piece.steps) {
            if (step.verb == Verb::copy && uses_[step.piece]++ == 0) count_uses(draft_.pieces[step.piece]);
        }
    }

    void write_out(const Piece& piece) {
        for (const Step& step : piece.steps) {
            if (step.verb == Verb::copy && !slots_.contains(step.piece)) {
                write_out(draft_.pieces[step.piece]);
                continue;
            }
            if (steps_.size() == pk::recipe::max_commands) {
                fail(step.place, fmt::format("a mesh can have {} statements", pk::recipe::max_commands), "split it");
            }
            steps_.push_back(step);
            if (step.verb == Verb::copy) steps_.back().numbers[0] = slots_[step.piece];
        }
    }

    const Draft& draft_;
    std::map<size_t, size_t> uses_;
    std::map<size_t, uint32_t> slots_;
    std::vector<Step> steps_;
};

pk::Stages stages_of(const Linked& linked) {
    pk::Stages stages;
    if (linked.needs.skin >= 0) stages.add(pk::RecipeStage::skinning);
    if (linked.needs.numbered) stages.add(pk::RecipeStage::copies);
    for (const Step& step : linked.steps) {
        stages.add(pk::RecipeStage(signature_of(step.verb).stage));
        if (signature_of(step.verb).gives) stages.add(pk::RecipeStage::shapes);
        for (const Bytecode& formula : step.formulas) {
            for (const Instruction& instruction : formula) {
                if (is_fbm(instruction.operation) || instruction.operation == Operation::random)
                    stages.add(pk::RecipeStage::noise);
            }
        }
    }
    for (const auto& [step, seed] : linked.seeds) {
        stages.add(seed.item.stages);
        stages.add(pk::MeshStage::meshes);
    }
    return stages;
}

void renumber(Step& step, const RecipeOffsets& offsets) {
    auto& [first, second] = step.numbers;
    if (step.verb == Verb::material || step.verb == Verb::seed) first += offsets.first_material;
    if (step.verb == Verb::particles && second) second += offsets.first_material;
    if (step.verb == Verb::scatter || step.verb == Verb::terrain_scatter) first += offsets.first_item;
    if (step.verb == Verb::terrain && first) first += offsets.first_item;
}

void write_seed(const Item& seed, RangeWriter& writer) { seed.write_min(writer); }
void write_seed(const Item& seed, StreamWriter& writer) { seed.write_streams(writer); }

}  // namespace

std::vector<pk::recipe::Command> Linked::commands() {
    std::vector<pk::recipe::Command> result;
    for (Step& step : steps) result.push_back(view_of(step));
    for (const auto& [step, seed] : seeds) result[step].seed = seed.mesh();
    for (const auto& [step, mesh] : stand_ins) result[step].seed = mesh;
    return result;
}

pk::recipe::Program Linked::program(std::vector<pk::recipe::Command>& commands) const {
    return {commands.data(), uint32_t(commands.size()), needs.textured,
            needs.colored,   uint32_t(needs.skin + 1),  needs.numbered};
}

Linked link(const Draft& draft, const Piece& piece, const RecipeOptions& options) {
    Linked linked = {Linker(draft).flatten(piece), piece.needs};
    const Rig* rig = piece.needs.own_weights ? &draft.rigs[piece.needs.skin] : nullptr;
    for (size_t index = 0; index < linked.steps.size(); index++) {
        Step& step = linked.steps[index];
        if (step.verb == Verb::polygons && !piece.needs.textured) step.tables[3] = {};
        if (step.verb != Verb::seed) continue;
        if (rig && !step.seed->suits(*rig)) {
            fail(step.place, "this seed's weights are for joints that the skeleton lacks",
                 "take the skeleton from the same file, or leave out `own`");
        }
        linked.seeds[index] = step.seed->encode(rig, options);
    }
    return linked;
}

Item make_item(Linked linked, const std::string& name, const RecipeOffsets& offsets) {
    if (linked.needs.skin >= 0) linked.needs.skin += int(offsets.first_skin);
    for (Step& step : linked.steps) renumber(step, offsets);
    Item item = {.kind = PK_RECIPE, .name = name, .stages = stages_of(linked)};
    item.set_writer([linked](auto& writer) {
        Linked own = linked;  // a bitstream writes to what it codes
        std::vector<pk::recipe::Command> commands = own.commands();
        pk::recipe::Program program = own.program(commands);
        code_program(writer, program, [&](const pk::recipe::Command& command) {
            const auto mark = writer.mark();
            write_seed(own.seeds.at(size_t(&command - commands.data())).item, writer);
            writer.release(mark);
        });
    });
    return item;
}

}  // namespace packer::recipe

// Runs a program's commands on a stack of shapes.
#pragma once

#include "formats/extras/recipe/collage.h"
#include "formats/extras/recipe/extrude.h"
#include "formats/extras/recipe/make_mesh.h"
#include "formats/extras/recipe/plan.h"
#include "formats/extras/recipe/subdivide.h"
#include "formats/extras/recipe/terrain.h"
#include "formats/extras/recipe/weave.h"

namespace pk::recipe {

// The program's skin must be in the scene.
inline Layout layout_of(const Program& program, const pk_scene& scene) {
    const bool skinned = built<RecipeStage::skinning> && program.skin;
    return {program.colored, skinned ? scene.skins[program.skin - 1].joint_count : 0, program.textured,
            program.numbered};
}

// A command in a recipe that is code. Its verb is a constant, so the machine folds to the call of one operator.
template <Verb its_verb>
struct CommandOf : Command {
    static constexpr Verb verb = its_verb;
};

// It trusts that a Plan has accepted the commands, each a Command or a CommandOf.
class Machine {
public:
    Machine(Memory& memory, const Program& program)
        : memory_(memory),
          layout_(layout_of(program, *memory.scene)),
          shapes_(memory.scratch<Shape>(program.command_count)),
          loaded_(memory.keep<Loaded>(1)) {
        if (built<RecipeStage::copies>) command_count_ = program.command_count;
        if (layout_.joint_count()) skeleton_ = find_bones(memory, *memory.scene, memory.scene->skins[program.skin - 1]);
    }

    const Shape& from_top(uint32_t place) const { return shapes_[depth_ - 1 - place]; }

    // `seed` is the mesh of a `seed` command.
    void run(const auto& command, const pk_mesh* seed = nullptr) {
        const Signature& signature = signature_of(command.verb);
        depth_ += signature.gives - signature.takes;
        if (built<RecipeStage::shapes> && signature.gives) {
            Shape& shape = shapes_[depth_ - 1];
            generate(command, seed, shape);
            change_vertices(command, shape);
            change_faces(command, shape);
        }
        set_kind(command);
        if (is<Verb::scatter>(command.verb) || is<Verb::terrain_scatter>(command.verb)) add_scatter(command);
    }

    // Fills in the item, unless there has been a failure.
    void finish(pk_item& item) {
        if (built<RecipeStage::shapes> && depth_ && !memory_.failed()) {
            MeshMaker(memory_, from_top(0), shading_, *loaded_).make();
        }
        if (built<RecipeStage::cloth> && !memory_.failed() && loaded_->kind == PK_CLOTH) make_cloth(*loaded_->ending);
        if (has_strewn_meshes && !memory_.failed() && loaded_->kind == PK_STREWN_MESH)
            loaded_->strewn = strew_all(memory_, *loaded_, scatters_);
        if (built<RecipeStage::terrains> && !memory_.failed() && loaded_->kind == PK_TERRAIN)
            loaded_->terrain = make_terrain(memory_, *loaded_->ending, scatters_);
        if (memory_.failed()) return;
        item.recipe = loaded_;
        item.mesh = loaded_->mesh;
    }

private:
    PK_RESOLVED void generate(const auto& command, const pk_mesh* seed, Shape& shape) const {
        const uint32_t number = command.numbers[0];
        if (is<Verb::polygons>(command.verb)) make_polygons(memory_, layout_, command, shape);
        if (is<Verb::revolve>(command.verb)) shape = revolve(memory_, layout_, command.tables[0], number);
        if (is<Verb::seed>(command.verb)) plant_seed(memory_, layout_, *seed, number, shape);
        if (is<Verb::copy>(command.verb)) shape = join(memory_, shapes_[number], {});
    }

    PK_RESOLVED void change_vertices(const auto& command, const Shape& shape) const {
        const uint32_t number = command.numbers[0];
        const Formula& formula = command.formulas[0];
        if (is<Verb::translate>(command.verb) || is<Verb::scale>(command.verb) || is<Verb::move>(command.verb) ||
            is<Verb::displace>(command.verb) || is<Verb::rotate>(command.verb) || is<Verb::paint>(command.verb)) {
            deform(memory_, shape, command.verb, formula, command.formulas[1]);
        }
        if (is<Verb::relax>(command.verb)) relax(memory_, shape, number, formula);
        if (is<Verb::map>(command.verb)) map_uvs(memory_, shape, formula, number != 0);
        if (is<Verb::material>(command.verb)) assign_material(shape, number, formula);
        if (is<Verb::variant>(command.verb)) add_offsets(memory_, shape, command.tables[0]);
        if (is<Verb::blend>(command.verb)) blend(memory_, shape, shapes_[depth_], formula);
        if (is<Verb::occlusion>(command.verb)) occlude(memory_, shape, number, constant_number(formula));
        if (is<Verb::skin>(command.verb)) skin_automatically(memory_, shape, skeleton_, number);
    }

    PK_RESOLVED void change_faces(const auto& command, Shape& shape) const {
        const auto [number, option] = command.numbers;
        const Formula* formulas = command.formulas;
        if (is<Verb::subdivide>(command.verb)) {
            for (uint32_t level = 0; level < number && !memory_.failed(); level++)
                subdivide(memory_, shape, option != 0);
        }
        if (is<Verb::extrude>(command.verb)) {
            select_caps(shape, formulas[0]);
            shape = extrude(memory_, shape, edge_limit(command), option != 0, formulas[1], formulas[2]);
        }
        if (is<Verb::ring>(command.verb) || is<Verb::row>(command.verb)) {
            shape = clone(memory_, shape, number, command.verb == Verb::ring, constant_vector(formulas[0]));
        }
        if (is<Verb::join>(command.verb)) shape = join(memory_, shape, shapes_[depth_]);
        if (is<Verb::mirror>(command.verb)) shape = mirror(memory_, shape, number, constant_number(formulas[0]));
        if (is<Verb::flip>(command.verb)) shape = flip(memory_, shape);
        if (is<Verb::remove>(command.verb)) shape = remove_faces(memory_, shape, formulas[0]);
        if (is<Verb::weld>(command.verb))
            shape = weld(memory_, shape, edge_limit(command), constant_number(formulas[0]));
        if (is<Verb::hair>(command.verb)) shape = grow_hair(memory_, shape, number, formulas[0], formulas[1]);
    }

    // These commands only say what the finished recipe is.
    PK_RESOLVED void set_kind(const auto& command) {
        const auto end_as = [&](pk_recipe_kind kind) { loaded_->kind = kind, loaded_->ending = &command; };
        if (is<Verb::normals>(command.verb)) shading_ = {true, command.numbers[0]};
        if (is<Verb::cloth>(command.verb)) end_as(PK_CLOTH);
        if (is<Verb::animate>(command.verb)) {
            end_as(PK_ANIMATED_MESH);
            loaded_->duration = constant_number(command.formulas[1]);
        }
        if (is<Verb::texture>(command.verb) || is<Verb::normal_map>(command.verb)) {
            end_as(PK_TEXTURE);
            loaded_->width = command.numbers[0];
            loaded_->height = command.numbers[1];
            memory_.require(loaded_->width && loaded_->height);
        }
        if (is<Verb::camera>(command.verb)) {
            end_as(PK_CAMERA_PATH);
            const uint32_t keys = command.tables[0].rows;
            for (const Table& table : command.tables) memory_.require(keys && table.rows == keys);
            if (!memory_.failed()) loaded_->duration = command.tables[0][keys - 1];
        }
        if (is<Verb::scatter>(command.verb)) end_as(PK_STREWN_MESH);
        if (is<Verb::terrain>(command.verb) && memory_.require(scatters_.count == 0)) end_as(PK_TERRAIN);
        if (is<Verb::particles>(command.verb)) {
            end_as(PK_PARTICLES);
            const Table& cycle = command.tables[0];
            if (memory_.require(cycle.rows == 1 && cycle[0] > 0 && command.numbers[1] <= memory_.scene->material_count))
                loaded_->duration = cycle[0];
        }
    }

    void add_scatter(const Command& command) {
        if (!scatters_.list) scatters_.list = memory_.keep<Scatter>(command_count_);
        if (!memory_.require(command.numbers[0] < memory_.scene->item_count)) return;
        scatters_.list[scatters_.count] = nth_scatter(command, scatters_.count);
        scatters_.count++;
    }

    // The shape that it collides with is the one beneath it on the stack.
    void make_cloth(const Command& command) const {
        const Collider collider = Collider(command.numbers[0]);
        if (!memory_.require(collider != Collider::shape || depth_ >= 2)) return;
        loaded_->cloth = weave(memory_, from_top(0), command, collider == Collider::bones ? skeleton_ : Skeleton{},
                               collider == Collider::shape ? from_top(1) : Shape{});
        if (loaded_->cloth) loaded_->cloth_size = state_size(*loaded_->cloth);
    }

    Memory& memory_;
    Layout layout_;
    Shape* shapes_;
    Loaded* loaded_;
    uint32_t depth_ = 0;
    Skeleton skeleton_ = {};
    Shading shading_ = {};
    Scatters scatters_ = {};
    uint32_t command_count_ = 0;
};

inline size_t work_in(float steps) { return size_t(int32_t(steps / Work::steps_per_unit)); }

// Whether to run a program. It refuses one that is malformed or over a limit.
inline bool check_program(Memory& memory, const Program& program) {
    const Temporary temporary(memory);
    float* sizes = memory.scratch<float>(program.command_count);
    if (!memory.require(program.skin <= memory.scene->skin_count)) return false;
    Plan plan(layout_of(program, *memory.scene), memory.scene->material_count, sizes);
    for (uint32_t i = 0; i < program.command_count; i++) {
        if (!memory.require(plan.add(program.commands[i]))) return false;
    }
    plan.finish();
    const Cost& cost = plan.cost();
    if (!memory.require(cost.allowed())) return false;
    const size_t drawing = work_in(cost.drawing_steps);
    return memory.take_work({work_in(cost.steps) - drawing, drawing});
}

// What the tool hears of a recipe that has run.
struct Outcome {
    const Program& program;
    const Shape* shape;  // that became its mesh, if it has one
    const Loaded& loaded;
};

inline void run_program(Memory& memory, const Program& program, pk_item& item) {
    if (!trusted && !check_program(memory, program)) return;
    Machine machine(memory, program);
    for (uint32_t i = 0; i < program.command_count && !memory.failed(); i++) {
        machine.run(program.commands[i], program.commands[i].seed);
    }
    machine.finish(item);
    if (metered && item.recipe) {
        memory.note_recipe(
            {program, item.mesh ? &machine.from_top(0) : nullptr, static_cast<const Loaded&>(*item.recipe)});
    }
}

}  // namespace pk::recipe

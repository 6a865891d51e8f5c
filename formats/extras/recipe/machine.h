// Runs a program's commands on a stack of shapes.
#pragma once

#include "formats/extras/recipe/collage.h"
#include "formats/extras/recipe/extrude.h"
#include "formats/extras/recipe/make_mesh.h"
#include "formats/extras/recipe/plan.h"
#include "formats/extras/recipe/subdivide.h"
#include "formats/extras/recipe/weave.h"

namespace pk::recipe {

// The program's skin must be in the scene.
inline Layout layout_of(const Program& program, const pk_scene& scene) {
    const uint32_t first_weight = Layout::first_color + (program.colored ? 3 : 0);
    const bool skinned = built<RecipeStage::skinning> && program.skin;
    return {first_weight, first_weight + (skinned ? scene.skins[program.skin - 1].joint_count : 0), program.textured};
}

// It trusts that a Plan has accepted the commands. Operators whose stage the build lacks vanish from it.
class Machine {
public:
    Machine(Memory& memory, const Program& program)
        : memory_(memory),
          layout_(layout_of(program, *memory.scene)),
          shapes_(memory.scratch<Shape>(program.command_count)),
          loaded_(memory.keep<Loaded>(1)) {
        if (layout_.joint_count()) skeleton_ = find_bones(memory, *memory.scene, memory.scene->skins[program.skin - 1]);
    }

    const Shape& from_top(uint32_t place) const { return shapes_[depth_ - 1 - place]; }

    void run(const Command& command) {
        const Signature& signature = signature_of(command.verb);
        depth_ += signature.gives - signature.takes;
        if (built<RecipeStage::shapes> && signature.gives) {
            Shape& shape = shapes_[depth_ - 1];
            generate(command, shape);
            change_vertices(command, shape);
            change_faces(command, shape);
        }
        set_kind(command);
    }

    // Null after a failure.
    const Loaded* finish() {
        if (built<RecipeStage::shapes> && depth_ && !memory_.failed()) {
            MeshMaker(memory_, from_top(0), normals_, *loaded_).make(memory_.scene->material_count);
        }
        if (built<RecipeStage::cloth> && !memory_.failed() && loaded_->kind == PK_CLOTH) make_cloth(*loaded_->ending);
        return memory_.failed() ? nullptr : loaded_;
    }

private:
    template <Verb verb>
    static bool is(const Command& command) {
        return built<RecipeStage(signature_of(verb).stage)> && command.verb == verb;
    }

    void generate(const Command& command, Shape& shape) const {
        const uint32_t number = command.numbers[0];
        if (is<Verb::polygons>(command)) shape = make_polygons(memory_, layout_, command);
        if (is<Verb::revolve>(command)) shape = revolve(memory_, layout_, command.tables[0], number);
        if (is<Verb::seed>(command)) shape = plant_seed(memory_, layout_, *command.seed, number);
        if (is<Verb::copy>(command)) shape = join(memory_, shapes_[number], {});
    }

    void change_vertices(const Command& command, const Shape& shape) const {
        const uint32_t number = command.numbers[0];
        const Formula& formula = command.formulas[0];
        if (is<Verb::translate>(command) || is<Verb::scale>(command) || is<Verb::move>(command) ||
            is<Verb::displace>(command) || is<Verb::rotate>(command) || is<Verb::paint>(command)) {
            deform(memory_, shape, command);
        }
        if (is<Verb::relax>(command)) relax(memory_, shape, number, formula);
        if (is<Verb::map>(command)) map_uvs(memory_, shape, formula, number != 0);
        if (is<Verb::material>(command)) assign_material(shape, number, formula);
        if (is<Verb::variant>(command)) add_offsets(memory_, shape, command.tables[0]);
        if (is<Verb::blend>(command)) blend(memory_, shape, shapes_[depth_], formula);
        if (is<Verb::occlusion>(command)) occlude(memory_, shape, number, evaluate(formula)[0]);
        if (is<Verb::skin>(command)) skin_automatically(memory_, shape, skeleton_, number);
    }

    void change_faces(const Command& command, Shape& shape) const {
        const auto [number, option] = command.numbers;
        const Formula* formulas = command.formulas;
        if (is<Verb::subdivide>(command)) {
            for (uint32_t level = 0; level < number; level++) shape = subdivide(memory_, shape, option != 0);
        }
        if (is<Verb::extrude>(command)) {
            select_caps(shape, formulas[0]);
            shape = extrude(memory_, shape, edge_limit(command), option != 0, formulas[1], formulas[2]);
        }
        if (is<Verb::ring>(command) || is<Verb::row>(command)) {
            shape = clone(memory_, shape, number, command.verb == Verb::ring, evaluate(formulas[0]).vector());
        }
        if (is<Verb::join>(command)) shape = join(memory_, shape, shapes_[depth_]);
        if (is<Verb::mirror>(command)) shape = mirror(memory_, shape, number, evaluate(formulas[0])[0]);
        if (is<Verb::flip>(command)) shape = flip(memory_, shape);
        if (is<Verb::remove>(command)) shape = remove_faces(memory_, shape, formulas[0]);
        if (is<Verb::weld>(command)) shape = weld(memory_, shape, edge_limit(command), evaluate(formulas[0])[0]);
        if (is<Verb::hair>(command)) shape = grow_hair(memory_, shape, number, formulas[0], formulas[1]);
    }

    // These commands only say what the finished recipe is.
    void set_kind(const Command& command) {
        const auto end_as = [&](pk_recipe_kind kind) { loaded_->kind = kind, loaded_->ending = &command; };
        if (is<Verb::normals>(command)) normals_ = &command;
        if (is<Verb::cloth>(command)) end_as(PK_CLOTH);
        if (is<Verb::animate>(command)) {
            end_as(PK_ANIMATED_MESH);
            loaded_->duration = evaluate(command.formulas[1])[0];
        }
        if (is<Verb::texture>(command) || is<Verb::normal_map>(command)) {
            end_as(PK_TEXTURE);
            loaded_->width = command.numbers[0];
            loaded_->height = command.numbers[1];
            memory_.require(loaded_->width && loaded_->height);
        }
        if (is<Verb::camera>(command)) {
            end_as(PK_CAMERA_PATH);
            const uint32_t keys = command.tables[0].rows;
            for (const Table& table : command.tables) memory_.require(keys && table.rows == keys);
            if (!memory_.failed()) loaded_->duration = command.tables[0][keys - 1];
        }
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
    const Command* normals_ = nullptr;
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

inline void run_program(Memory& memory, const Program& program, pk_item& item) {
    if (!trusted && !check_program(memory, program)) return;
    Machine machine(memory, program);
    for (uint32_t i = 0; i < program.command_count && !memory.failed(); i++) machine.run(program.commands[i]);
    const Loaded* loaded = machine.finish();
    item.recipe = loaded;
    item.mesh = loaded ? loaded->mesh : nullptr;
}

}  // namespace pk::recipe

// A compiled recipe: commands that work on a stack of shapes. formats/spec/recipe.md says what each one does.
#pragma once

#include "formats/codec/recipe/formula.h"
#include "formats/codec/stages.h"
#include "packer.h"

namespace pk::recipe {

// The common ones come first, as small numbers cost less.
enum class Verb : uint32_t {
    translate,
    subdivide,
    scale,
    displace,
    normals,
    paint,
    extrude,
    polygons,
    join,
    material,
    rotate,
    mirror,
    revolve,
    copy,
    occlusion,
    move,
    ring,
    row,
    remove,
    weld,
    map,
    relax,
    flip,
    texture,
    normal_map,
    seed,
    variant,
    blend,
    skin,
    hair,
    cloth,
    animate,
    camera,
    scatter,
    terrain,
    terrain_scatter,
    particles,
    count
};

constexpr uint32_t max_numbers = 2, max_formulas = 3, max_tables = 4;
constexpr uint32_t max_commands = 65536;
constexpr uint32_t max_rows = 1 << 24;

// What a verb's command holds, and what it does to the stack.
struct Signature {
    uint8_t stage;
    uint8_t takes, gives;  // shapes
    uint8_t numbers, formulas;
    uint8_t columns[max_tables];  // of each table

    constexpr Signature(RecipeStage its_stage, uint8_t taken, uint8_t given, uint8_t number_count,
                        uint8_t formula_count, uint8_t first = 0, uint8_t second = 0, uint8_t third = 0,
                        uint8_t fourth = 0)
        : stage(uint8_t(its_stage)),
          takes(taken),
          gives(given),
          numbers(number_count),
          formulas(formula_count),
          columns{first, second, third, fourth} {}
};

// The comments name the numbers; the formulas; the tables.
constexpr Signature signatures[uint32_t(Verb::count)] = {
    {RecipeStage::transform, 1, 1, 0, 1},                 // translate: ; offset
    {RecipeStage::subdivide, 1, 1, 2, 0},                 // subdivide: levels, flat
    {RecipeStage::transform, 1, 1, 0, 1},                 // scale: ; factor
    {RecipeStage::displace, 1, 1, 0, 1},                  // displace: ; distance
    {RecipeStage::normals, 1, 1, 1, 0},                   // normals: 180 - the degrees at which an edge is a crease
    {RecipeStage::paint, 1, 1, 0, 1},                     // paint: ; colour
    {RecipeStage::extrude, 1, 1, 2, 3},                   // extrude: rim bits, each; selection, offset, shrink
    {RecipeStage::inline_seeds, 0, 1, 0, 0, 3, 1, 1, 2},  // polygons: ; ; points, face sizes, corners, UVs
    {RecipeStage::collage, 2, 1, 0, 0},                   // join
    {RecipeStage::paint, 1, 1, 1, 1},                     // material: material; selection
    {RecipeStage::rotate, 1, 1, 0, 2},                    // rotate: ; degrees, axis
    {RecipeStage::mirror, 1, 1, 1, 1},                    // mirror: axis; seam width
    {RecipeStage::revolve, 0, 1, 1, 0, 2},                // revolve: segments; ; profile
    {RecipeStage::collage, 0, 1, 1, 0},                   // copy: place on the stack
    {RecipeStage::occlusion, 1, 1, 1, 1},                 // occlusion: rays; reach
    {RecipeStage::transform, 1, 1, 0, 1},                 // move: ; position
    {RecipeStage::clone, 1, 1, 1, 1},                     // ring: copies; axis
    {RecipeStage::clone, 1, 1, 1, 1},                     // row: copies; offset
    {RecipeStage::remove, 1, 1, 0, 1},                    // remove: ; selection
    {RecipeStage::weld, 1, 1, 1, 1},                      // weld: border bits; distance
    {RecipeStage::uv_maps, 1, 1, 1, 1},                   // map: wraps; UV
    {RecipeStage::relax, 1, 1, 1, 1},                     // relax: passes; selection
    {RecipeStage::mirror, 1, 1, 0, 0},                    // flip
    {RecipeStage::textures, 0, 0, 2, 1},                  // texture: width, height; colour
    {RecipeStage::textures, 0, 0, 2, 1},                  // normal_map: width, height; height of the surface
    {RecipeStage::mesh_seeds, 0, 1, 1, 0},                // seed: first material
    {RecipeStage::variants, 1, 1, 0, 0, 3},               // variant: ; ; offsets
    {RecipeStage::variants, 2, 1, 0, 1},                  // blend: ; share
    {RecipeStage::skinning, 1, 1, 1, 0},                  // skin: passes of blur
    {RecipeStage::hair, 1, 1, 1, 2},                      // hair: segments; selection, offset
    {RecipeStage::cloth, 1, 1, 1, 3, 4, 1},               // cloth: Collider; pinned, gravity, wind; Fabric, radii
    {RecipeStage::vertex_animation, 1, 1, 0, 2},          // animate: ; offset, duration
    {RecipeStage::cameras, 0, 0, 0, 0, 1, 1, 9, 1},       // camera: ; ; times, Easing, eye target up, degrees of view
    {RecipeStage::copies, 1, 1, 2, 3},                    // scatter: item, sites; density, up and turn, scale
    {RecipeStage::terrains, 0, 0, 1, 2, 1, 1, 3, 3},  // terrain: patterns; relief, weights; cell, tile, patch, colours
    {RecipeStage::copies, 0, 0, 2, 3, 1},             // terrain_scatter: item, sites across; as scatter; coarsest level
    {RecipeStage::particles, 0, 0, 2, 3, 1},          // particles: count, material; timing, body, colour; cycle
};

constexpr const Signature& signature_of(Verb verb) { return signatures[uint32_t(verb)]; }

enum class Collider : uint32_t { none, bones, shape };
enum class Easing : int32_t { cubic, linear, step };

// Rows of decimal numbers.
struct Table {
    int32_t* digits;
    uint32_t rows, decimals;

    float operator[](uint32_t index) const { return decimal_value(digits[index], decimals); }
};

struct Command {
    Verb verb;
    uint32_t numbers[max_numbers];
    Formula formulas[max_formulas];
    Table tables[max_tables];
    const pk_mesh* seed;
};

struct Program {
    Command* commands;
    uint32_t command_count;
    bool textured, colored;  // whether its shapes have UVs and colours
    uint32_t skin;           // 0, or 1 + the skin whose weights they have
    bool numbered;           // whether they know which copy each vertex belongs to
};

}  // namespace pk::recipe

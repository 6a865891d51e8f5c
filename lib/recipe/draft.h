// A recipe as it was read: its pieces and what it makes, before each is linked into a program.
#pragma once

#include <array>
#include <memory>

#include "formats/codec/recipe/program.h"
#include "lib/import/common/source.h"
#include "lib/recipe/terms.h"

namespace packer::recipe {

using pk::recipe::Verb;

class Seed;

// A seed as its source has it, which a variant gives other positions.
struct Outline {
    std::vector<Vec3> positions;
    std::vector<uint32_t> corners;
    bool in_order = false;  // the shape has the same vertices in the same order; the mesh codec chooses its own
};

struct Variation {
    Outline before;
    std::vector<Vec3> after;
    double tolerance = 0;
};

// A command that owns its contents.
struct Step {
    Verb verb;
    Place place;
    std::array<uint32_t, pk::recipe::max_numbers> numbers = {};
    std::array<Bytecode, pk::recipe::max_formulas> formulas;
    std::array<Decimals, pk::recipe::max_tables> tables;

    size_t piece = 0;                            // that a `copy` uses, or that a cloth's spheres are fitted to
    std::shared_ptr<Seed> seed;                  // of a `seed`
    std::shared_ptr<const Variation> variation;  // of a `variant`, whose table a rehearsal fills
    double spacing = 0;                          // of a `scatter`, if it is given
};

pk::recipe::Command view_of(Step& step);

// What a piece's vertices must have.
struct Needs {
    bool textured = false, colored = false;
    int skin = -1;
    bool own_weights = false;  // seeds keep those of their files
    bool numbered = false;     // a formula reads `copy`
};

// Steps that leave one shape on the stack.
struct Piece {
    std::vector<Step> steps;
    Needs needs;
    bool strands = false;            // it is hair or lines, not a surface
    std::optional<Outline> outline;  // while it is nothing but a seed and its variants
};

// What becomes one item.
struct Output {
    enum class Kind { mesh, texture, camera, terrain, particles };

    Kind kind;
    std::string name;
    bool named = false;  // the file keeps the name
    Piece program;
    bool scattered = false;  // so it is not shown by itself
};

// One for each skin of the scene.
struct Rig {
    struct Joint {
        std::string name;
        int node;
        float side = 1;  // -1 for the image of a mirrored joint
    };

    std::vector<Joint> joints;  // in the skin's order
};

struct Draft {
    // What kind of thing a name stands for, and its index among those: pieces, materials, images or skins.
    struct Definition {
        std::string kind;
        size_t index;
        Place place;
    };

    Source source;
    Scene scene;  // without meshes
    std::vector<Piece> pieces;
    std::vector<Rig> rigs;
    std::vector<Texture> height_maps;
    std::vector<Output> outputs;
    std::map<std::string, Definition> names;
    std::map<Path, Scene> imports;
    std::map<std::pair<const Scene*, int>, int> imported_images;

    void define(const Token& name, const std::string& kind, size_t index);

    // Messages speak of the kind as `called`, if that is given.
    size_t find(const Token& name, const std::string& kind, std::string called = "") const;

    // The scene in the file that a quoted text names. Each file is read once.
    const Scene& import(const Token& file);
};

}  // namespace packer::recipe

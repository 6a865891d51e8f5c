// A file's recipes as C++, which a specialised decoder has in place of their interpreter.
#pragma once

#include <string>
#include <vector>

#include "packer.h"

namespace pk::recipe {
struct Command;
struct Formula;
struct Outcome;
struct Table;
}  // namespace pk::recipe

namespace packer {

class RecipeCode {
public:
    // Call it for each recipe in turn, from pk_meter::note_recipe, with pk_meter::recipe_cases.
    void add(const pk::recipe::Outcome& outcome, uint32_t noted_cases);

    // The macros that come before the runtime.
    std::string configuration() const;

    // What follows the runtime: pk::load_recipe. If the programs are still in the data, and a seed or a later item lies
    // among or behind them, it reads past them.
    std::string definitions(const pk_scene& scene, bool programs_stay) const;
    bool reads_programs(const pk_scene& scene, bool programs_stay) const;

private:
    struct Recipe {
        std::string program;          // a pk::recipe::Program, without its commands
        std::string calls;            // of the machine
        std::vector<uint32_t> seeds;  // the commands that have one
    };

    std::string define(const pk::recipe::Formula& formula);
    std::string define(const pk::recipe::Table& table, uint32_t columns);
    std::string initialiser(const pk::recipe::Command& command);

    std::vector<Recipe> recipes_;
    std::string constants_;
    std::vector<std::string> formulas_;
    uint32_t cases_ = 0;
    size_t command_count_ = 0, table_count_ = 0;
};

}  // namespace packer

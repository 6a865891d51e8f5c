// What the machine code of a file's recipes consists of, and about what that weighs.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lib/base/bytes.h"

namespace pk::recipe {
struct Command;
struct Formula;
struct Outcome;
}  // namespace pk::recipe

namespace packer {

// How many there are of each thing that recipe_sizes.h may give a size:
//
//     a stage's name, verb-N, operation-N, input-N, case-N    1, for each that the recipes have
//     verb-N-number-K-set or -zero, verb-N-formula            1, for what some statement of that verb is given
//     verb-N-twice, verb-N-again                              1 if it has further statements, and how many
//     operation-N-calls                                       one for each lane that it works on alone
//     statements, formulas, numbers and so on                 see recipe_parts.cpp
using RecipeParts = std::map<std::string, size_t, std::less<>>;

class RecipeTally {
public:
    // Call it for each recipe, as RecipeCode::add.
    void add(const pk::recipe::Outcome& outcome, uint32_t noted_cases);

    RecipeParts parts() const;

private:
    void add(const pk::recipe::Command& command);
    void add(const pk::recipe::Formula& formula);

    RecipeParts parts_;
    std::set<Bytes> formulas_;  // equal ones are one function
    std::set<float> numbers_;
    Bytes bytecode_, tables_;
};

}  // namespace packer

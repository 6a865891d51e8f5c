#pragma once

namespace pk {

enum class RecipeStage { recipes, count };

constexpr const char* recipe_stage_names[int(RecipeStage::count)] = {"recipes"};

}  // namespace pk

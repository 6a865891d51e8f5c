#pragma once

namespace pk {

enum class MeshStage { meshes, count };

constexpr const char* mesh_stage_names[int(MeshStage::count)] = {"meshes"};

}  // namespace pk

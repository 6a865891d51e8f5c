#pragma once

namespace pk {

enum class ClipStage { clips, count };

constexpr const char* clip_stage_names[int(ClipStage::count)] = {"clips"};

}  // namespace pk

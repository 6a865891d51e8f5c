// pk_load as a task for each block. A task reads the scene, and writes only its own items and its own part of the kept
// memory, which is the part that pk_load gives its block.
#include "formats/runtime/block.h"
#include "formats/runtime/load.h"

namespace pk {
namespace {

// Makes a task of the load's next block, and moves on. A block with a recipe is loaded here instead.
pk_status defer_block(Load& load, pk_task& task) {
    const pk_scene& scene = *load.scene;
    uint32_t end = load.next_item;
    bool has_recipe = false;
    for (; end < scene.item_count && scene.items[end].block == load.block; end++)
        has_recipe |= scene.items[end].kind == PK_RECIPE;
    if (has_recipe) return load_block(load);

    const Block block = block_at(load.file, load.block);
    task = {block.payload.left(), block.need.scratch, &load.file, &scene, load.kept, load.next_item};
    load.next_item = end;
    load.kept += block.need.kept;
    load.block = block.payload.end;
    return PK_OK;
}

}  // namespace
}  // namespace pk

extern "C" uint32_t pk_task_count(const pk_file* file) {
    uint32_t count = 0;
    for (pk::Block block = pk::block_at(*file, file->blocks); block.more; count++)
        block = pk::block_at(*file, block.payload.end);
    return count;
}

extern "C" pk_status pk_start_load(const pk_file* file, const pk_memory* memory, const pk_scene** scene,
                                   pk_task* tasks) {
    *scene = nullptr;
    const uint32_t count = pk_task_count(file);
    for (uint32_t index = 0; index < count; index++) tasks[index] = {};

    pk::Load load = {*file, nullptr, file->blocks, 0, ~0u, nullptr};
    pk_status status = pk::take_memory(load, *memory, file->need);
    if (status == PK_OK) status = pk::load_block(load);
    for (uint32_t index = 0; status == PK_OK && index < count && load.next_item < load.scene->item_count; index++)
        status = pk::defer_block(load, tasks[index]);
    if (status == PK_OK) *scene = load.scene;
    return status;
}

extern "C" pk_status pk_run_task(const pk_task* task, void* scratch, size_t scratch_size) {
    if (!task->scene) return PK_OK;
    if (!scratch || scratch_size < task->scratch) return PK_OUT_OF_MEMORY;
    if (uintptr_t(scratch) % 8 != 0) return PK_BAD_ARGUMENT;
    pk::Load load = {*task->file,      task->scene, task->scene->items[task->first_item].block,
                     task->first_item, ~0u,         nullptr};
    load.kept = static_cast<uint8_t*>(task->kept);
    load.scratch = static_cast<uint8_t*>(scratch);
    return pk::load_block(load);
}

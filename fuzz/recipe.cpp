// Whatever the recipe compiler accepts, the runtime must load. There are no other files, so seeds are always refused.
#include "lib/container/write.h"
#include "lib/decode/loaded_file.h"
#include "lib/import/import.h"
#include "lib/recipe/compile.h"

namespace packer {

// In place of the importers, which have targets of their own.
Imported import_file(const Path& path, const ImportOptions& /*options*/) { throw Error(path, "it is not read here"); }

}  // namespace packer

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace packer;
    const RecipeOptions options = {.encoding = {Profile::raw}, .step_limit = 2e5};
    CompiledRecipe compiled;
    try {
        compiled = compile_recipe({data, size}, "/nonexistent/fuzz.pkr", options);
    } catch (const Error&) {
        return 0;
    }
    const LoadedFile file = write_pk(compiled.scene, compiled.items({}), options.encoding);
    return 0;
}

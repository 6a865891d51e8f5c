#include "lib/import/common/mtl.h"

#include "fuzz/parser.h"
#include "lib/base/text.h"
#include "lib/import/common/scanner.h"

using namespace packer;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    return fuzz::try_parser(data, size, [](Bytes bytes, Source& source) {
        const std::string text = decode_text(std::move(bytes));
        Scene scene;
        // Only the materials that a model uses are read, so use them all.
        for (Scanner scanner(text, source.path()); scanner.next_line();) {
            if (scanner.word() == "newmtl") scene.materials.push_back(plain_material(scanner.name()));
        }
        read_mtl(text, source.path(), scene, source);
        return scene;
    });
}

#include "lib/view/resource.h"

#include <Poco/SHA1Engine.h>

#include "lib/base/error.h"
#include "lib/base/system.h"

// From the installed program's folder to `share/packer`.
#ifndef PACKER_WAY_TO_DATA
#define PACKER_WAY_TO_DATA "../share/packer"
#endif

namespace packer {
namespace {

std::string media_type_of(const Path& file) {
    const std::map<std::string, std::string> types = {{".css", "text/css; charset=utf-8"},
                                                      {".html", "text/html; charset=utf-8"},
                                                      {".js", "text/javascript; charset=utf-8"},
                                                      {".txt", "text/plain; charset=utf-8"},
                                                      {".wasm", "application/wasm"}};
    const auto found = types.find(extension_of(file));
    return found == types.end() ? "" : found->second;
}

Path find_page_folder() {
    const Path beside = program_path().parent_path();
    std::error_code ignored;
    for (const char* way : {"share/packer", PACKER_WAY_TO_DATA}) {  // in a build folder, and installed
        Path folder = beside / way / "viewer";
        if (!beside.empty() && std::filesystem::is_regular_file(folder / "index.html", ignored)) return folder;
    }
    throw Error(
        "this packer was built without its viewer, or has been moved away from it. Copy the whole installation, "
        "or build it with `scripts/demo`, which installs the tools that the viewer needs");
}

}  // namespace

Resource binary_resource(Bytes bytes) {
    return {"application/octet-stream", std::make_shared<const Bytes>(std::move(bytes))};
}

Resource json_resource(const ViewJson& json) {
    const std::string text = json.dump(-1, ' ', false, ViewJson::error_handler_t::replace);
    return {"application/json", std::make_shared<const Bytes>(text.begin(), text.end())};
}

std::string add_by_contents(Resources& resources, Bytes bytes, const std::string& extension) {
    Poco::SHA1Engine engine;
    engine.update(bytes.data(), bytes.size());
    std::string address = "/files/" + Poco::DigestEngine::digestToHex(engine.digest()) + extension;
    resources[address] = binary_resource(std::move(bytes));
    return address;
}

Resources read_viewer_page() {
    const Path folder = find_page_folder();
    Resources page;
    for (const Path& file : std::filesystem::recursive_directory_iterator(folder)) {
        const std::string type = media_type_of(file);
        if (type.empty()) continue;
        page["/" + file.lexically_relative(folder).generic_string()] = {type, binary_resource(read_file(file)).bytes};
    }
    page["/"] = page["/index.html"];
    return page;
}

}  // namespace packer

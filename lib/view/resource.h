// What the viewer's server hands out. It has all of it in memory, so no address ever becomes a path.
#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "lib/base/files.h"

namespace packer {

using ViewJson = nlohmann::ordered_json;

struct Resource {
    std::string media_type;
    std::shared_ptr<const Bytes> bytes;
};

// By the path of the address, without percent escapes.
using Resources = std::map<std::string, Resource>;

Resource binary_resource(Bytes bytes);
Resource json_resource(const ViewJson& json);

// Adds the bytes under an address that changes whenever they do, and returns it.
std::string add_by_contents(Resources& resources, Bytes bytes, const std::string& extension);

// The files of the viewer's page, from where the build or the installation has put them. Throws an Error that says
// how to get them if they are not there.
Resources read_viewer_page();

}  // namespace packer

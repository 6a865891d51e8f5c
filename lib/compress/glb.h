// A GLB in memory. Only those that packer has written are read, so their references are trusted.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "lib/base/bytes.h"

namespace packer::compress {

using Json = nlohmann::ordered_json;

constexpr const char* meshopt_extension = "EXT_meshopt_compression";

enum class Component { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

size_t size_of(Component component);

// The integer that stands for 1 in a normalised accessor.
double unit_of(Component component);

// An accessor's elements as a viewer sees them.
struct Rows {
    size_t width = 1;
    std::vector<double> values;

    size_t count() const { return values.size() / width; }
    std::span<const double> row(size_t index) const { return {values.data() + index * width, width}; }
};

class Glb {
public:
    // `file` must outlive it. Compressed views are decoded by meshoptimizer, as a viewer's are.
    explicit Glb(ByteView file);

    const Json& json() const { return json_; }
    ByteView view(size_t index) const;
    Rows rows(size_t accessor) const;

private:
    Json json_;
    ByteView binary_;
    std::map<size_t, Bytes> decoded_views_;
};

// A member that is an array or an object; an empty one if it is absent.
const Json& list_in(const Json& object, const char* name);

// Adds a name to `extensionsUsed` and `extensionsRequired`.
void require_extension(Json& json, const char* name);

Bytes glb_bytes(const Json& json, ByteView binary);

}  // namespace packer::compress

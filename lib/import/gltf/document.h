#pragma once

#include "lib/import/common/json.h"
#include "lib/import/common/source.h"

namespace packer::gltf {

// A .gltf or .glb file: its JSON, and checked access to the bytes that the JSON points at.
class Document {
public:
    Document(Bytes file, Source& source);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    bool is_version_1() const { return is_version_1_; }
    const Json& root() const { return root_; }
    Source& source() const { return source_; }

    // The element of a top-level array, such as "meshes", that an index refers to.
    Json follow(const char* array, const Json& index) const { return root_[array].at(index.index_in(root_[array])); }

    // The bytes of a buffer view, with any meshopt compression undone.
    ByteView view(const Json& index);

    // Names an object's extensions as not stored, but for the one given.
    void skip_extensions(const Json& object, std::string_view handled = {}) const;

    // Whether an extension's value makes sense in another file. One with a top-level part refers to that by index.
    bool stands_alone(const std::string& extension) const;

private:
    void read_chunks();
    ByteView buffer(const Json& index);
    ByteView slice(const Json& range);
    Bytes decompress(const Json& compression);

    Source& source_;
    Bytes file_;
    Json root_;
    bool is_version_1_ = false;
    std::optional<ByteView> binary_chunk_;
    std::map<size_t, ByteView> buffers_;
    std::map<size_t, Bytes> embedded_buffers_, decompressed_views_;
    std::map<Path, Bytes> files_;  // several buffers may name one
};

// How a buffer view is compressed; absent if it is not.
Json meshopt_compression(const Json& view);

// The bytes of a `data:` URI, or nothing if it is another kind.
std::optional<Bytes> embedded_bytes(const Json& uri);

// A URI as a path. Some exporters do not escape theirs, so the text as written counts where only it names a file.
std::string path_of(const Json& uri, const Source& source);

}  // namespace packer::gltf

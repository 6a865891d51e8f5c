// Gathers columns into few compressed buffer views, since each costs JSON and the tail of a stream.
#pragma once

#include "lib/compress/column.h"

namespace packer::compress {

class BufferWriter {
public:
    // These return an accessor, which equal data shares. Columns of one `kind`, such as "NORMAL", lie together.
    size_t add_vertices(const std::string& kind, Column column);
    size_t add_other(const std::string& kind, Column column, int rank = 0);  // lower ranks come first

    // The codec of triangles may rotate their corners.
    size_t add_indices(std::span<const uint32_t> indices, bool as_triangles);

    // Keeps the values, the types and any sparse storage.
    size_t copy_accessor(const Glb& source, size_t accessor);

    // Returns a buffer view that is not compressed.
    size_t add_file(ByteView bytes);

    // Replaces the accessors, views and buffers of `json`, and returns the binary chunk.
    Bytes finish(Json& json);

private:
    enum class Use { vertices, other, triangles, indices };

    struct Entry {
        size_t accessor;
        int rank;
        Bytes bytes;
    };
    using ViewKey = std::tuple<Use, std::string, size_t, Filter>;

    size_t add(Use use, const std::string& kind, Column column, int rank = 0);
    void add_view(const ViewKey& key, const std::vector<Entry>& entries);

    std::map<ViewKey, std::vector<Entry>> entries_;
    std::map<std::string, size_t> known_;  // accessors, by all that they hold
    Json accessors_ = Json::array(), views_ = Json::array();
    std::vector<ByteView> files_;  // they are the first views
    Bytes binary_;
    size_t decoded_size_ = 0;
};

// As the TRIANGLES mode stores them.
Bytes encode_triangles(std::span<const uint32_t> indices);

}  // namespace packer::compress

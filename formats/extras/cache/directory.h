// Where a file keeps its caches: after its images, each as a varint length and that many bytes.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/cache/header.h"
#include "formats/runtime/stream_reader.h"

namespace pk::cache {

// The coder of formats/codec/cache/header.h. After a failure it gives zeros.
class HeaderReader {
public:
    explicit HeaderReader(ByteSpan span) : span_(span) {}

    bool failed() const { return !trusted && failed_; }
    bool is_spent() const { return span_.next == span_.end; }
    bool require(bool condition) {
        failed_ |= !trusted && !condition;
        return !failed();
    }

    uint32_t varint(uint32_t /*value*/ = 0) { return failed() ? 0 : read_varint(span_, failed_); }

    float real(float /*value*/) { return PK_BIT_CAST(float, reversed_bytes(varint())); }

    const uint8_t* bytes(const uint8_t* /*data*/, uint32_t count) { return span(count).next; }
    ByteSpan span(uint32_t count) {
        if (!require(count <= span_.left())) return {};
        span_.next += count;
        return {span_.next - count, span_.next};
    }

private:
    ByteSpan span_;
    bool failed_ = false;
};

inline ByteSpan bytes_of_caches(const pk_file& file, const pk_scene& scene) {
    if (!built<SceneStage::caches> || !(file.stages[0] >> uint32_t(SceneStage::caches) & 1)) return {};
    if (scene.image_count == 0) return {file.images, file.end};
    const pk_image& last = scene.images[scene.image_count - 1];
    return {last.data + last.size, file.end};
}

// Empty if there is no such cache.
inline ByteSpan bytes_of_cache(const pk_file& file, const pk_scene& scene, uint32_t index) {
    HeaderReader all(bytes_of_caches(file, scene));
    for (; index > 0 && !all.is_spent() && !all.failed(); index--) all.span(all.varint());
    return all.is_spent() ? ByteSpan{} : all.span(all.varint());
}

// Calls `visit` with each node and its mesh.
template <class Visit>
void read_nodes(HeaderReader& reader, const pk_scene& scene, uint32_t count, Visit visit) {
    for (uint32_t i = 0, node = 0; i < count; i++, node++) {
        const uint32_t gap = reader.varint();
        if (!reader.require(gap < scene.node_count - node)) return;
        const int32_t item = scene.nodes[node += gap].item;
        if (!reader.require(item >= 0 && scene.items[item].mesh)) return;
        visit(node, *scene.items[item].mesh);
    }
}

}  // namespace pk::cache

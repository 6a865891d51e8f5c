// What the operators work on: polygons over welded vertices, and the means to build them.
#pragma once

#include "formats/codec/recipe/program.h"
#include "formats/extras/face_normals.h"
#include "formats/extras/recipe/evaluate.h"
#include "formats/runtime/reader.h"

namespace pk::recipe {

constexpr uint32_t absent = ~0u;
constexpr bool has_caps = built<RecipeStage::extrude>;
constexpr bool has_numbered_copies = built<RecipeStage::copies> && may_meet<Case::numbered_copies>;
constexpr bool has_strewn_meshes = built<RecipeStage::copies> && may_meet<Case::strewn_meshes>;

// False in a build without the verb's stage, so that its operator vanishes.
template <Verb verb>
PK_RESOLVED bool is(Verb other) {
    return built<RecipeStage(signature_of(verb).stage)> && other == verb;
}

// A corner also stands for the edge from it to the next corner of its face.
struct Corner {
    uint32_t vertex, face;
    uint32_t twin;  // runs the other way along the same edge; `absent` on a border
};

struct Face {
    uint32_t first, size;  // corners; a strand's segment has two
    int32_t material;
    bool cap;      // the last extrusion moved it
    bool removed;  // `tidy` is to drop it
};

// A vertex is a row of floats: its position, then its colour and the index of its copy if the program has those, then a
// weight for each joint. Blending whole rows carries everything along.
class Layout {
public:
    static constexpr uint32_t first_color = 3, after_color = 6;

    Layout() = default;
    constexpr Layout(bool colored, uint32_t joint_count, bool textured, bool numbered = false)
        : joint_count_(joint_count), colored_(colored), textured_(textured), numbered_(numbered) {}

    // Each is a constant in a build that meets only one answer.
    constexpr bool colored() const { return may_meet<Case::colors> && (!may_meet<Case::no_colors> || colored_); }
    constexpr bool textured() const { return may_meet<Case::uvs> && textured_; }
    constexpr bool numbered() const { return has_numbered_copies && numbered_; }
    constexpr uint32_t joint_count() const { return built<RecipeStage::skinning> ? joint_count_ : 0; }
    constexpr uint32_t copy_column() const { return colored() ? after_color : first_color; }
    constexpr uint32_t first_weight() const { return copy_column() + numbered(); }
    constexpr uint32_t width() const { return first_weight() + joint_count(); }

private:
    uint32_t joint_count_;
    bool colored_, textured_, numbered_;
};

struct Shape {
    Layout layout;
    uint32_t vertex_count, face_count, corner_count;
    float* rows;
    Face* faces;
    Corner* corners;
    Uv* uvs;  // for each corner, if the layout is textured

    float* row(uint32_t vertex) const { return rows + vertex * layout.width(); }
    float* color(uint32_t vertex) const { return row(vertex) + Layout::first_color; }
    Float3 position(uint32_t vertex) const { return float3_at(row(vertex)); }
    void place(uint32_t vertex, Float3 position) const { store(tame(position), row(vertex)); }
    float copy(uint32_t vertex) const {
        return layout.numbered() ? round_down(row(vertex)[layout.copy_column()] + 0.5f) : 0;
    }
    Uv uv(uint32_t corner) const { return layout.textured() ? uvs[corner] : Uv{}; }

    uint32_t next(uint32_t corner) const {
        const Face& face = faces[corners[corner].face];
        return corner + 1 == face.first + face.size ? face.first : corner + 1;
    }
    uint32_t previous(uint32_t corner) const {
        const Face& face = faces[corners[corner].face];
        return corner == face.first ? corner + face.size - 1 : corner - 1;
    }
    uint32_t from(uint32_t corner) const { return corners[corner].vertex; }
    uint32_t to(uint32_t corner) const { return corners[next(corner)].vertex; }
    uint32_t& twin(uint32_t corner) const { return corners[corner].twin; }
    bool on_border(uint32_t corner) const { return corners[corner].twin == absent; }

    Float3 area_normal(const Face& face) const {
        return float3::area_normal(face.size, [&](uint32_t i) { return position(from(face.first + i)); });
    }

    // These three add within what was reserved.
    uint32_t add_vertex(const float* source) {
        for (uint32_t i = 0; i < layout.width(); i++) row(vertex_count)[i] = source[i];
        return vertex_count++;
    }
    void add_face(int32_t material, bool cap = false) { faces[face_count++] = {corner_count, 0, material, cap, false}; }
    void add_corner(uint32_t vertex, Uv corner_uv, uint32_t twin = absent) {
        if (layout.textured()) uvs[corner_count] = corner_uv;
        corners[corner_count++] = {vertex, face_count - 1, twin};
        faces[face_count - 1].size++;
    }

    // A white one that no joint moves.
    void start_vertex(uint32_t vertex, Float3 position) const {
        place(vertex, position);
        if (layout.colored()) store(each(1), color(vertex));
    }
    uint32_t add_vertex(Float3 position) {
        start_vertex(vertex_count, position);
        return vertex_count++;
    }
};

// Operators take their memory from the load, and report to it that a program is damaged. After a failure all memory is
// null, so they test `failed()` between taking it and using it.
using Memory = Reader;

// The condition, for a case that only running a recipe can show. The tool hears of it, and where it heard nothing, this
// is false at compile time.
template <Case what>
PK_RESOLVED bool meets(Memory& memory, bool condition) {
    if (metered && condition) memory.note_recipe_case(uint32_t(what));
    return may_meet<what> && condition;
}

// Gives back, at the end of a scope, the scratch memory that was taken within it.
class Temporary {
public:
    explicit Temporary(Memory& memory) : memory_(memory), mark_(memory.mark()) {}
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    ~Temporary() { memory_.release(mark_); }

private:
    Memory& memory_;
    Memory::Mark mark_;
};

// A file declares the memory that the tool's load took, and packer 0.1's operators take more than these. So that they
// can still run a new file, the tool takes the difference too.
inline void leave_room_for_old_decoders(Memory& memory, size_t bytes) {
    if (metered) memory.scratch<uint8_t>(bytes);
}

// Gives a shape new arrays, with room for so many of each. It leaves the counts to the caller.
inline void make_room(Memory& memory, Shape& shape, uint32_t vertices, uint32_t faces, uint32_t corners) {
    shape.rows = memory.scratch<float>(vertices * shape.layout.width());
    shape.faces = memory.scratch<Face>(faces);
    shape.corners = memory.scratch<Corner>(corners);
    if (shape.layout.textured()) shape.uvs = memory.scratch<Uv>(corners);
}

// An empty shape with room for so many of each.
inline Shape reserve(Memory& memory, const Layout& layout, uint32_t vertices, uint32_t faces, uint32_t corners) {
    Shape shape = {layout};
    make_room(memory, shape, vertices, faces, corners);
    return shape;
}

inline Shape reserve_copies(Memory& memory, const Shape& shape, uint32_t copies) {
    return reserve(memory, shape.layout, shape.vertex_count * copies, shape.face_count * copies,
                   shape.corner_count * copies);
}

inline void add_scaled(float* sum, const float* values, float factor, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) sum[i] += values[i] * factor;
}

inline float real(uint32_t count) { return float(int32_t(count)); }
inline Float3 unit_or_up(Float3 v) { return unit_or(v, Float3{0, 1, 0}); }

inline Uv mean_uv(const Shape& shape, const Face& face) {
    Uv sum = {};
    for (uint32_t corner = face.first; corner < face.first + face.size; corner++)
        sum = {sum.u + shape.uv(corner).u, sum.v + shape.uv(corner).v};
    return {sum.u / real(face.size), sum.v / real(face.size)};
}

struct Bounds {
    StoredFloat3 low, high;

    void add(Float3 point) { low = least(point, low), high = most(point, high); }
    float diagonal() const { return length(high - low); }
};

inline Bounds no_bounds() { return {each(largest_number), each(-largest_number)}; }

inline float diagonal_of(const Shape& shape) {
    Bounds bounds = no_bounds();
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) bounds.add(shape.position(vertex));
    return bounds.diagonal();
}

}  // namespace pk::recipe

#include "renderer.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <packer_recipe.h>

#include <iterator>
#include <stdexcept>

#include "shaders.h"

namespace {

// In the order of the vertex shader's inputs. The file has no tangents, so pk_make_buffers rebuilds them.
constexpr pk_element elements[] = {
    {PK_POSITION, 3, PK_AS_FLOAT}, {PK_NORMAL, 3, PK_AS_SNORM16}, {PK_TANGENT, 4, PK_AS_SNORM8},
    {PK_UV, 2, PK_AS_FLOAT},       {PK_JOINTS, 4, PK_AS_UINT8},   {PK_WEIGHTS, 4, PK_AS_UNORM8},
};
constexpr GLenum element_types[] = {GL_FLOAT, GL_SHORT, GL_BYTE, GL_FLOAT, GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE};

GLuint link_program(const char* vertex_source, const char* fragment_source) {
    const GLuint program = glCreateProgram();
    for (const GLenum kind : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const GLuint shader = glCreateShader(kind);
        glShaderSource(shader, 1, kind == GL_VERTEX_SHADER ? &vertex_source : &fragment_source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) throw std::runtime_error("a shader does not compile");
    return program;
}

void upload_buffer(GLenum target, const void* data, size_t bytes) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, GLsizeiptr(bytes), data, GL_STATIC_DRAW);
}

const pk_texture* texture_in(const pk_material* material, pk_slot slot) {
    for (uint32_t index = 0; material && index < material->texture_count; index++) {
        if (material->textures[index].slot == slot) return &material->textures[index];
    }
    return nullptr;
}

const Picture flat = {1, 1, {128, 128, 255, 255}}, white = {1, 1, {255, 255, 255, 255}};

GLuint upload_map(const pk_texture* map, const std::vector<Picture>& pictures, const Picture& otherwise) {
    const Picture& picture =
        map && map->image >= 0 && !pictures[map->image].rgba.empty() ? pictures[map->image] : otherwise;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, picture.width, picture.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 picture.rgba.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

}  // namespace

Renderer::Renderer(const pk_scene& scene, const std::vector<Picture>& pictures)
    : character_program_(link_program(character_vertex_shader, character_fragment_shader)),
      floor_program_(link_program(floor_vertex_shader, floor_fragment_shader)) {
    for (uint32_t item = 0; item < scene.item_count; item++) {
        const pk_mesh* mesh = scene.items[item].mesh;
        if (!mesh) continue;
        for (uint32_t index = 0; index < mesh->primitive_count; index++) {
            draws_.push_back(upload(scene, mesh->primitives[index], pictures));
        }
    }
}

void Renderer::pave(const pk_scene& scene, const std::vector<Picture>& pictures) {
    if (scene.material_count == 0) throw std::runtime_error("has no material");
    const pk_texture* heights = pk_find_height_map(&scene, scene.materials);
    floor_maps_[0] = upload_map(texture_in(scene.materials, PK_BASE_COLOR_MAP), pictures, white);
    floor_maps_[1] = upload_map(texture_in(scene.materials, PK_NORMAL_MAP), pictures, flat);
    floor_maps_[2] = upload_map(heights, pictures, white);
    floor_depth_ = heights ? heights->strength : 0;
}

Renderer::Draw Renderer::upload(const pk_scene& scene, const pk_primitive& primitive,
                                const std::vector<Picture>& pictures) {
    const pk_layout layout = {elements, std::size(elements), 0};
    const pk_need need = pk_buffers_need(&primitive, &layout);
    std::vector<uint8_t> block(need.kept + need.scratch);
    const pk_memory memory = {block.data(), block.size(), nullptr, 0};
    pk_buffers buffers;
    const pk_status status = pk_make_buffers(&primitive, &layout, &memory, &buffers);
    if (status != PK_OK) throw std::runtime_error(pk_status_text(status));

    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    upload_buffer(GL_ARRAY_BUFFER, buffers.vertices, buffers.vertex_bytes);
    upload_buffer(GL_ELEMENT_ARRAY_BUFFER, buffers.indices, buffers.index_bytes);
    for (GLuint input = 0; input < layout.element_count; input++) {
        const void* offset =
            reinterpret_cast<const void*>(buffers.offsets[input]);  // NOLINT(performance-no-int-to-ptr)
        glEnableVertexAttribArray(input);
        glVertexAttribPointer(input, GLint(elements[input].width), element_types[input],
                              elements[input].format >= PK_AS_UNORM16, GLsizei(buffers.strides[input]), offset);
    }

    const pk_material* material = primitive.material < 0 ? nullptr : &scene.materials[primitive.material];
    const float* color = material ? material->base_color : nullptr;
    return {vertex_array, upload_map(texture_in(material, PK_NORMAL_MAP), pictures, flat),
            GLenum(buffers.index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT), int(buffers.index_count),
            color ? glm::vec3(color[0], color[1], color[2]) : glm::vec3(1)};
}

void Renderer::draw(const glm::mat4& view_projection, glm::vec3 eye, const glm::mat4& placement,
                    const std::vector<glm::mat4>& skinning_matrices) const {
    const auto use = [&](GLuint program) {
        glUseProgram(program);
        glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, false, &view_projection[0].x);
        glUniformMatrix4fv(glGetUniformLocation(program, "placement"), 1, false, &placement[0].x);
        glUniform3fv(glGetUniformLocation(program, "eye"), 1, &eye.x);
    };
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.62f, 0.7f, 0.8f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    use(character_program_);
    glUniformMatrix4fv(glGetUniformLocation(character_program_, "palette"), GLsizei(skinning_matrices.size()), false,
                       &skinning_matrices[0][0].x);
    for (const Draw& draw : draws_) {
        glUniform3fv(glGetUniformLocation(character_program_, "color"), 1, &draw.color.x);
        glBindTexture(GL_TEXTURE_2D, draw.normal_map);
        glBindVertexArray(draw.vertex_array);
        glDrawElements(GL_TRIANGLES, draw.index_count, draw.index_type, nullptr);
    }
    use(floor_program_);
    glUniform1f(glGetUniformLocation(floor_program_, "depth"), floor_depth_);
    const char* const samplers[] = {"color_map", "normal_map", "height_map"};
    for (int unit = 2; unit >= 0; unit--) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, floor_maps_[unit]);
        glUniform1i(glGetUniformLocation(floor_program_, samplers[unit]), unit);
    }
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

#include "gl.h"

#include <stdexcept>
#include <string>

namespace {

// Lighting works with offsets from the eye, which are small however far the flight has gone.
constexpr const char* shared_shader = R"(#version 330 core
uniform sampler2D patterns, albedos, normals, depths, light;
uniform vec3 eye;
uniform mat3 axes;
uniform vec2 spread, size;
uniform float near_distance, view_distance;

// There is no far plane.
vec4 project(vec3 offset) {
    vec3 seen = offset * axes;
    return vec4(seen.xy / spread, -seen.z - 2 * near_distance, -seen.z);
}

// The offset of the surface at a pixel of the G-buffer. The sky is very far.
vec3 surface_at(vec2 pixel) {
    float depth = near_distance / max(1 - texelFetch(depths, ivec2(pixel), 0).x, 1e-6);
    return axes * vec3((pixel / size * 2 - 1) * spread, -1) * depth;
}

// The share of a thing's light that gets through the haze, and through the fog at the edge of the land.
float through_haze(vec3 offset) { return exp(-length(offset) / 2800); }
float through_fog(vec3 offset) { return 1 - smoothstep(0.6 * view_distance, view_distance, length(offset)); }
)";

constexpr const char* unit_names[] = {"patterns", "albedos", "normals", "depths", "light"};

GLuint compile(GLenum kind, const char* source) {
    const GLuint shader = glCreateShader(kind);
    const char* sources[] = {shared_shader, source};
    glShaderSource(shader, 2, sources, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) return shader;
    char log[1024] = "";
    glGetShaderInfoLog(shader, sizeof log, nullptr, log);
    throw std::runtime_error(std::string("a shader does not compile: ") + log);
}

}  // namespace

Buffer::~Buffer() {
    if (name_) glDeleteBuffers(1, &name_);
}

void Buffer::fill(const void* data, size_t bytes) {
    if (!name_) glGenBuffers(1, &name_);
    glBindBuffer(GL_ARRAY_BUFFER, name_);
    glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(bytes), data, GL_STATIC_DRAW);
}

void Buffer::feed(GLuint input, int width, size_t stride, size_t offset, GLuint divisor, GLenum type) const {
    glBindBuffer(GL_ARRAY_BUFFER, name_);
    glEnableVertexAttribArray(input);
    glVertexAttribPointer(input, width, type, type != GL_FLOAT, GLsizei(stride),
                          reinterpret_cast<const void*>(offset));  // NOLINT(performance-no-int-to-ptr)
    glVertexAttribDivisor(input, divisor);
}

Program::Program(const char* vertex_source, const char* fragment_source) : program_(glCreateProgram()) {
    glAttachShader(program_, compile(GL_VERTEX_SHADER, vertex_source));
    glAttachShader(program_, compile(GL_FRAGMENT_SHADER, fragment_source));
    glLinkProgram(program_);
    GLint linked = 0;
    glGetProgramiv(program_, GL_LINK_STATUS, &linked);
    if (!linked) throw std::runtime_error("two shaders do not link");
    glGenVertexArrays(1, &vertex_array_);

    glUseProgram(program_);
    for (int unit = 0; unit < std::ssize(unit_names); unit++) glUniform1i(uniform(unit_names[unit]), unit);
    glUniform1f(uniform("near_distance"), near_distance);
    glUniform1f(uniform("view_distance"), view_distance);
}

void Program::use(const View& view) const {
    glUseProgram(program_);
    glBindVertexArray(vertex_array_);
    glUniform3fv(uniform("eye"), 1, &view.eye.x);
    glUniformMatrix3fv(uniform("axes"), 1, false, &view.axes[0].x);
    glUniform2fv(uniform("spread"), 1, &view.spread.x);
    glUniform2f(uniform("size"), float(view.size.x), float(view.size.y));
}

GLuint new_texture(Unit unit) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    return texture;
}

Target::Target(std::vector<Layer> layers) : layers_(std::move(layers)) {
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    std::vector<GLenum> colors;
    for (const Layer& layer : layers_) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, layer.attachment, GL_TEXTURE_2D, new_texture(layer.unit), 0);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        if (layer.attachment != GL_DEPTH_ATTACHMENT) colors.push_back(layer.attachment);
    }
    glDrawBuffers(GLsizei(colors.size()), colors.data());
}

void Target::draw_into(glm::ivec2 size) {
    if (std::exchange(size_, size) != size) {
        for (const Layer& layer : layers_) {
            glActiveTexture(GL_TEXTURE0 + layer.unit);
            glTexImage2D(GL_TEXTURE_2D, 0, layer.format, size.x, size.y, 0,
                         layer.attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, nullptr);
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, size.x, size.y);
}

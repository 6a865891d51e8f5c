// The little of OpenGL 3.3 that both passes need.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <utility>
#include <vector>

#include "view.h"

// Chunks come and go, so a buffer deletes itself. It has no OpenGL name until it is filled.
class Buffer {
public:
    Buffer() = default;
    Buffer(Buffer&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    ~Buffer();

    void fill(const void* data, size_t bytes);

    // Feeds a vertex shader's input from each vertex, or with a `divisor` of 1 from each instance.
    void feed(GLuint input, int width, size_t stride, size_t offset, GLuint divisor = 0, GLenum type = GL_FLOAT) const;
    void use_as_indices() const { glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, name_); }

private:
    GLuint name_ = 0;
};

// Two shaders, and the state of their inputs. Both begin with `shared_shader`.
class Program {
public:
    Program(const char* vertex_source, const char* fragment_source);

    void use(const View& view) const;
    GLint uniform(const char* name) const { return glGetUniformLocation(program_, name); }

private:
    GLuint program_, vertex_array_ = 0;
};

// Each texture stays bound to a unit of its own, under the same name in every shader.
enum Unit { patterns_unit, albedos_unit, normals_unit, depths_unit, light_unit };

// Textures to draw into, which follow the window's size.
class Target {
public:
    struct Layer {
        Unit unit;
        GLenum attachment;
        GLint format;
    };

    explicit Target(std::vector<Layer> layers);

    void draw_into(glm::ivec2 size);

private:
    std::vector<Layer> layers_;
    GLuint framebuffer_ = 0;
    glm::ivec2 size_ = {};
};

// Makes a texture, and leaves it bound to its unit, which is then the active one.
GLuint new_texture(Unit unit);

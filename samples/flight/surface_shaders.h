// What fills the G-buffer. It has whole numbers, so normals are stored from 0 to 1, and colours as square roots.
#pragma once

constexpr const char* ground_vertex_shader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 weights;
uniform float tile;
out vec2 uv;
out vec3 facing;
out vec4 shares;
void main() {
    uv = position.xz / tile;
    facing = normal;
    shares = weights;
    gl_Position = project(position - eye);
})";

constexpr const char* ground_fragment_shader = R"(
uniform vec3 colors[4];
in vec2 uv;
in vec3 facing;
in vec4 shares;
layout(location = 0) out vec3 albedo;
layout(location = 1) out vec3 normal;
void main() {
    albedo = sqrt(mat4x3(colors[0], colors[1], colors[2], colors[3]) * (shares * texture(patterns, uv)));
    normal = normalize(facing) / 2 + 0.5;
})";

// The last three inputs are a pk_transform.
constexpr const char* copy_vertex_shader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 color;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec3 translation;
layout(location = 5) in vec3 scale;
uniform float reach;
out vec3 facing, paint;
vec3 turn(vec3 vector) { return vector + 2 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector); }
void main() {
    // Copies grow as they come within reach, so that none springs up at once.
    vec3 offset = translation - eye;
    float grown = 1 - smoothstep(0.8 * reach, reach, length(offset));
    facing = turn(normal / scale);
    paint = color;
    gl_Position = project(offset + turn(position * scale) * grown);
})";

constexpr const char* copy_fragment_shader = R"(
in vec3 facing, paint;
layout(location = 0) out vec3 albedo;
layout(location = 1) out vec3 normal;
void main() {
    albedo = sqrt(max(paint, 0));
    normal = normalize(facing) / 2 + 0.5;
})";

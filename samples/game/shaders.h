#pragma once

constexpr const char* character_vertex_shader = R"(#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 joints;
layout(location = 5) in vec4 weights;
uniform mat4 view_projection, placement, palette[48];
out vec3 place;
out mat3 frame;
out vec2 texel;
void main() {
    mat4 skin = mat4(0);
    for (int i = 0; i < 4; i++) skin += palette[int(joints[i])] * weights[i];
    skin = placement * skin;
    place = (skin * vec4(position, 1)).xyz;
    frame = mat3(skin) * mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
    texel = uv;
    gl_Position = view_projection * vec4(place, 1);
})";

constexpr const char* character_fragment_shader = R"(#version 330 core
uniform sampler2D normal_map;
uniform vec3 color, eye;
in vec3 place;
in mat3 frame;
in vec2 texel;
out vec3 pixel;
void main() {
    vec3 normal = normalize(frame * (texture(normal_map, texel).xyz * 2 - 1));
    vec3 light = normalize(vec3(0.3, 0.7, 0.6));
    float shine = pow(max(dot(normal, normalize(light + normalize(eye - place))), 0), 40);
    pixel = sqrt(color * (0.12 + 0.08 * normal.y + 0.8 * max(dot(normal, light), 0)) + 0.3 * shine);
})";

constexpr const char* floor_vertex_shader = R"(#version 330 core
uniform mat4 view_projection, placement;
out vec2 place;
void main() {
    place = placement[3].xz + vec2(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1) * 30;
    gl_Position = view_projection * vec4(place.x, 0, place.y, 1);
})";

// Parallax occlusion mapping: the ray from the eye goes on below the floor, in steps, until it is under the relief. The
// floor's u runs along x and its v along z, and white in the height map is level with it.
constexpr const char* floor_fragment_shader = R"(#version 330 core
uniform sampler2D color_map, normal_map, height_map;
uniform mat4 placement;
uniform vec3 eye;
uniform float depth;  // of black, in units of UV
in vec2 place;
out vec3 pixel;
const float tile_size = 2;
const int steps = 16;
void main() {
    vec2 uv = place / tile_size, dx = dFdx(uv), dy = dFdy(uv);
    vec2 stride = (place - eye.xz) / eye.y * depth / steps;
    float ray = 1, gap = ray - textureGrad(height_map, uv, dx, dy).r, last_gap = gap + 1;
    for (int i = 0; i < steps && gap > 0; i++) {
        uv += stride;
        ray -= 1.0 / steps;
        last_gap = gap;
        gap = ray - textureGrad(height_map, uv, dx, dy).r;
    }
    uv -= stride * gap / (gap - last_gap);

    vec3 bump = textureGrad(normal_map, uv, dx, dy).xyz * 2 - 1;
    float lit = max(dot(normalize(vec3(bump.x, bump.z, -bump.y)), normalize(vec3(0.3, 0.7, 0.6))), 0);
    float away = distance(place, placement[3].xz);
    vec3 ground = textureGrad(color_map, uv, dx, dy).rgb * sqrt(0.25 + lit) * (0.6 + 0.4 * smoothstep(0.2, 0.7, away));
    pixel = mix(ground, vec3(0.62, 0.7, 0.8), smoothstep(2, 14, away));
})";

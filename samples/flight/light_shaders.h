// What lights the G-buffer. Light is linear, and may be over 1 until it is shown.
#pragma once

constexpr const char* screen_vertex_shader = R"(
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); })";

constexpr const char* dusk_fragment_shader = R"(
const vec3 sun = normalize(vec3(-0.5, 0.2, 1));
out vec3 pixel;

vec3 sky(vec3 ray) {
    float height = max(ray.y, 0), sunward = dot(ray, sun) / 2 + 0.5;
    vec3 blue = mix(vec3(0.012, 0.025, 0.09), vec3(0.13, 0.12, 0.26), exp(-4 * height));
    return blue + vec3(0.5, 0.13, 0.06) * (0.25 + pow(sunward, 4)) * exp(-8 * height) +
           vec3(1, 0.45, 0.08) * pow(sunward, 24) * exp(-10 * height);
}

void main() {
    vec3 surface = surface_at(gl_FragCoord.xy), ray = normalize(surface);
    vec3 albedo = texelFetch(albedos, ivec2(gl_FragCoord), 0).rgb;
    vec3 normal = texelFetch(normals, ivec2(gl_FragCoord), 0).xyz * 2 - 1;

    // The sun has set in the valleys, and still reddens the peaks.
    vec3 sunlight = vec3(1.7, 0.5, 0.2) * smoothstep(60, 360, eye.y + surface.y) + vec3(0.4, 0.22, 0.15);
    vec3 skylight = vec3(0.08, 0.12, 0.24) * (0.6 + 0.4 * normal.y);
    vec3 lit = albedo * albedo * (skylight + sunlight * max(dot(normal, sun), 0));
    vec3 haze = mix(vec3(0.02, 0.035, 0.09), sky(ray), 0.14);
    pixel = mix(sky(ray), mix(haze, lit, through_haze(surface)), through_fog(surface));
})";

constexpr const char* light_vertex_shader = R"(
layout(location = 0) in vec3 place;
layout(location = 1) in float brightness;
uniform float reach;
flat out vec3 source, color;
const int cube_strip[] = int[](6, 7, 2, 3, 1, 7, 5, 6, 4, 2, 0, 1, 4, 5);  // a bit for each of x, y and z
void main() {
    source = place + vec3(0, 3.5, 0) - eye;
    color = vec3(1, 0.24, 0.04) * brightness * through_haze(source) * (1 - smoothstep(1500, 2000, length(source.xz)));
    ivec3 corner = ivec3(cube_strip[gl_VertexID]) >> ivec3(0, 1, 2) & 1;
    gl_Position = project(source + reach * vec3(corner * 2 - 1));
})";

constexpr const char* light_fragment_shader = R"(
uniform float reach;
flat in vec3 source, color;
out vec3 pixel;

// The inverse square, softened within the source's radius, and brought down to 0 at its reach.
float falloff(float away, float radius) { return (1 - smoothstep(0, reach, away)) / (away * away + radius * radius); }

void main() {
    vec3 surface = surface_at(gl_FragCoord.xy), ray = normalize(surface);
    vec3 albedo = texelFetch(albedos, ivec2(gl_FragCoord), 0).rgb;
    vec3 normal = texelFetch(normals, ivec2(gl_FragCoord), 0).xyz * 2 - 1;
    float facing = max(0.2 + 0.8 * dot(normal, normalize(source - surface)), 0);
    vec3 lit = 1200 * albedo * albedo * facing * falloff(distance(source, surface), 7);

    // The air glows too, most where the ray passes nearest to the fire.
    vec3 nearest = ray * clamp(dot(source, ray), 0, length(surface));
    pixel = color * (lit + 6 * falloff(distance(source, nearest), 2));
})";

// The inputs are a pk_sprite_corner.
constexpr const char* flame_vertex_shader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
uniform vec3 place;
out vec3 offset, glow;
out vec2 from_center;
void main() {
    offset = place - eye + position;
    glow = 5 * color.rgb * color.a * through_haze(offset);
    from_center = uv * 2 - 1;
    gl_Position = project(offset);
})";

// A sprite is a soft disc, which fades where it meets a surface.
constexpr const char* flame_fragment_shader = R"(
in vec3 offset, glow;
in vec2 from_center;
out vec3 pixel;
void main() {
    float in_front = clamp(length(surface_at(gl_FragCoord.xy)) - length(offset), 0, 1);
    pixel = glow * in_front * (1 - smoothstep(0, 1, length(from_center)));
})";

constexpr const char* show_light_shader = R"(
out vec3 pixel;
void main() { pixel = pow(1 - exp(-1.4 * texelFetch(light, ivec2(gl_FragCoord), 0).rgb), vec3(1 / 2.2)); })";

constexpr const char* show_normals_shader = R"(
out vec3 pixel;
void main() { pixel = texelFetch(normals, ivec2(gl_FragCoord), 0).xyz; })";

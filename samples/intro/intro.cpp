// Plays whatever a .pk file holds: each clip in turn, under its camera path or an orbiting camera. Any key ends it.
//
// `build` compiles this after the embedded header, whose PK_USES_ macros leave out what the file has no use for. It
// draws with OpenGL 1.1, which takes the least code, and never frees anything.
#include <GL/glx.h>
#include <packer_pose.h>
#include <packer_recipe.h>

#include <cmath>
#include <cstdlib>
#include <ctime>
#include <initializer_list>

namespace intro {
namespace {

constexpr int window_width = 960, window_height = 540;
constexpr float least_clip_seconds = 2;

template <class T>
T* allocate(size_t count) {
    return static_cast<T*>(calloc(count + 1, sizeof(T)));
}

const float* floats_of(const pk_primitive& primitive, pk_semantic semantic) {
    const pk_attribute* attribute = pk_find_attribute(&primitive, semantic, 0, -1);
    return attribute ? static_cast<const float*>(attribute->values) : nullptr;
}

const pk_scene* scene;
pk_transform* pose;
float *weights, *world, *palette;
float now, elapsed;

// ---- The camera -----------------------------------------------------------------------------------------------------

// Around all that the last frame drew.
struct {
    float low[3], high[3];
} bounds;

void include_point(const float* matrix, const float* point) {
    for (int axis = 0; axis < 3; axis++) {
        float value = matrix[12 + axis];
        for (int column = 0; column < 3; column++) value += matrix[4 * column + axis] * point[column];
        if (value < bounds.low[axis]) bounds.low[axis] = value;
        if (value > bounds.high[axis]) bounds.high[axis] = value;
    }
}

void cross(const float* a, const float* b, float* result) {
    for (int i = 0; i < 3; i++) result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

// Follows the middle of the bounds, from a distance that only grows.
pk_camera orbit(float& distance) {
    static float focus[3];
    const float angle = 0.4f * now, share = distance == 0 ? 1 : elapsed / (elapsed + 0.3f);
    pk_camera camera = {{}, {-std::sin(angle), 0, -std::cos(angle)}, {0, 1, 0}, 0.7f};
    for (int axis = 0; axis < 3; axis++) {
        const float size = bounds.high[axis] - bounds.low[axis];
        if (distance < 1.9f * size) distance = 1.9f * size;
        focus[axis] += (bounds.low[axis] + size / 2 - focus[axis]) * share;
    }
    constexpr float level = 0.96f, dip = 0.28f;  // the cosine and sine of the angle that it looks down by
    for (int axis = 0; axis < 3; axis++) {
        const float ahead = camera.forward[axis], up = camera.up[axis];
        camera.forward[axis] = ahead * level - up * dip;
        camera.up[axis] = ahead * dip + up * level;
        camera.position[axis] = focus[axis] - camera.forward[axis] * distance;
    }
    return camera;
}

void set_camera() {
    static float distance;
    pk_camera camera = orbit(distance);
#if PK_USES_CAMERAS
    for (uint32_t item = 0; item < scene->item_count; item++) {
        const pk_recipe* path = scene->items[item].recipe;
        if (path) pk_sample_camera(path, path->duration > 0 ? std::fmod(now, path->duration) : 0, &camera);
    }
#endif
    float right[3], view[16] = {};
    cross(camera.forward, camera.up, right);
    for (int axis = 0; axis < 3; axis++) {
        view[4 * axis] = right[axis];
        view[4 * axis + 1] = camera.up[axis];
        view[4 * axis + 2] = -camera.forward[axis];
    }
    view[15] = 1;
    const float nearest = distance / 50, top = nearest * std::tan(camera.field_of_view / 2);
    const float side = top * window_width / window_height;
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-side, side, -top, top, nearest, 50 * distance);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixf(view);
    glTranslatef(-camera.position[0], -camera.position[1], -camera.position[2]);
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

constexpr float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// Texture n + 1 is that of item n. Images stored as PNG or JPEG are not shown, as their decoders would cost kilobytes.
void make_textures() {
#if PK_USES_TEXTURES
    for (uint32_t item = 0; item < scene->item_count; item++) {
        constexpr int size = 256;
        static uint8_t pixels[size * size * 4];
        const pk_recipe* recipe = scene->items[item].recipe;
        if (!recipe || pk_draw_texture(recipe, size, size, pixels) != PK_OK) continue;
        glBindTexture(GL_TEXTURE_2D, item + 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB_ALPHA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    }
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5f);
#endif
}

// Binds the primitive's texture, and returns its colour.
const float* use_material(const pk_primitive& primitive) {
    static constexpr float grey[] = {0.7f, 0.7f, 0.7f};
    const pk_material* material = primitive.material < 0 ? nullptr : &scene->materials[primitive.material];
#if PK_USES_TEXTURES
    glBindTexture(GL_TEXTURE_2D, 0);
    if (material) {
        for (uint32_t index = 0; index < material->texture_count; index++) {
            const pk_texture& use = material->textures[index];
            if (use.slot == PK_BASE_COLOR_MAP && use.image >= 0)
                glBindTexture(GL_TEXTURE_2D, scene->images[use.image].item + 1);
        }
    }
#endif
    return material ? material->base_color : grey;
}

void set_face_normal(const float* positions, const uint32_t* corners) {
    float edges[2][3], normal[3];
    for (int i = 0; i < 6; i++)
        edges[i / 3][i % 3] = positions[3 * corners[1 + i / 3] + i % 3] - positions[3 * corners[0] + i % 3];
    cross(edges[0], edges[1], normal);
    glNormal3fv(normal);
}

void draw_primitive(const pk_primitive& primitive, const float* matrix, const float* positions, const float* normals) {
    const pk_attribute* tints = pk_find_attribute(&primitive, PK_COLOR, 0, -1);
    const float *uvs = floats_of(primitive, PK_UV), *base = use_material(primitive);
    const uint32_t* corner = primitive.indices;
    glPushMatrix();
    glMultMatrixf(matrix);
    for (uint32_t face = 0; face < primitive.face_count; face++) {
        const uint32_t size = primitive.face_size ? primitive.face_size : primitive.face_sizes[face];
        glBegin(size == 1 ? GL_POINTS : size == 2 ? GL_LINES : GL_POLYGON);
        if (size > 2) set_face_normal(positions, corner);
        for (const uint32_t* end = corner + size; corner < end; corner++) {
            const float* tint = tints ? static_cast<const float*>(tints->values) + *corner * tints->width : nullptr;
            float color[3];
            for (int i = 0; i < 3; i++) color[i] = tint ? base[i] * tint[i] : base[i];
            glColor3fv(color);
            if (normals && size > 2) glNormal3fv(normals + 3 * *corner);
            if (uvs) glTexCoord2fv(uvs + 2 * *corner);
            glVertex3fv(positions + 3 * *corner);
            include_point(matrix, positions + 3 * *corner);
        }
        glEnd();
    }
    glPopMatrix();
}

// One showing of a mesh.
struct Actor {
    const pk_item* item;
    const pk_skin* skin;
    const float *matrix, *weights;
    float *positions, *normals;  // of all its primitives
    void* cloth;
};

// Returns whether the recipe wrote the actor's vertices.
bool run_recipe([[maybe_unused]] Actor& actor) {
    [[maybe_unused]] const pk_recipe* recipe = actor.item->recipe;
#if PK_USES_CLOTH || PK_USES_HAIR
    if (recipe && recipe->kind == PK_CLOTH) {
        const float* matrices = actor.skin ? palette : actor.matrix;
        if (!actor.cloth) pk_cloth_reset(recipe, actor.cloth = allocate<char>(recipe->cloth_size), matrices);
        pk_cloth_step(recipe, actor.cloth, matrices, elapsed, nullptr);
        return pk_cloth_vertices(recipe, actor.cloth, actor.positions, actor.normals) == PK_OK;
    }
#endif
#if PK_USES_VERTEX_ANIMATION
    if (recipe) return pk_animate_vertices(recipe, now, actor.positions, actor.normals) == PK_OK;
#endif
    return false;
}

void draw_actor(Actor& actor) {
    if (actor.skin) pk_skinning_matrices(actor.skin, world, palette);
    const bool computed = run_recipe(actor);
    pk_vertices vertices = {actor.positions, actor.normals, nullptr};
    for (uint32_t index = 0; index < actor.item->mesh->primitive_count; index++) {
        const pk_primitive& primitive = actor.item->mesh->primitives[index];
        if (!computed)
            pk_morph_vertices(&primitive, actor.weights, actor.weights ? actor.item->target_count : 0, &vertices);
        if (actor.skin && !actor.cloth)
            pk_skin_vertices(&primitive, palette, actor.skin->joint_count, &vertices, &vertices);
        draw_primitive(primitive, actor.skin || actor.cloth ? identity : actor.matrix, vertices.positions,
                       floats_of(primitive, PK_NORMAL) ? vertices.normals : nullptr);
        vertices.positions += 3 * primitive.vertex_count;
        vertices.normals += 3 * primitive.vertex_count;
    }
}

// For a file of clips alone.
void draw_bones() {
    glBegin(GL_LINES);
    for (uint32_t node = 0; node < scene->node_count; node++) {
        if (scene->nodes[node].parent < 0) continue;
        for (const float* end : {world + 16 * node + 12, world + 16 * scene->nodes[node].parent + 12}) {
            glVertex3fv(end);
            include_point(identity, end);
        }
    }
    glEnd();
}

// ---- The show -------------------------------------------------------------------------------------------------------

Actor *actors, *actors_end;

void cast_actors() {
    const uint32_t count = scene->node_count ? scene->node_count : scene->item_count;
    uint32_t most_joints = 0;
    pose = allocate<pk_transform>(count);
    world = allocate<float>(16 * count);
    weights = allocate<float>(pk_first_weight(scene, scene->node_count));
    pk_rest_pose(scene, pose, weights);
    actors = actors_end = allocate<Actor>(count);
    for (uint32_t index = 0; index < count; index++) {
        const pk_node* node = scene->node_count ? &scene->nodes[index] : nullptr;
        if (node && node->item < 0) continue;
        Actor actor = {&scene->items[node ? node->item : index],
                       node && node->skin >= 0 ? &scene->skins[node->skin] : nullptr,
                       node ? world + 16 * index : identity, node ? weights + pk_first_weight(scene, index) : nullptr};
        if (!actor.item->mesh) continue;
        if (actor.skin && actor.skin->joint_count > most_joints) most_joints = actor.skin->joint_count;
        size_t floats = 0;
        for (uint32_t i = 0; i < actor.item->mesh->primitive_count; i++)
            floats += 3 * actor.item->mesh->primitives[i].vertex_count;
        actor.positions = allocate<float>(floats);
        actor.normals = allocate<float>(floats);
        *actors_end++ = actor;
    }
    palette = allocate<float>(16 * most_joints);
}

void play_clips() {
#if PK_USES_CLIPS
    static uint32_t item;
    static float time;
    while (!scene->items[item % scene->item_count].clip) item++;
    const pk_clip* clip = scene->items[item % scene->item_count].clip;
    pk_sample(clip, clip->start + time, PK_LOOP, pose, weights);
    time += elapsed;
    // A clip ends with a whole loop, so that a lone one plays on without a jump.
    const float length = clip->end - clip->start,
                shown = length > 0 ? length * float(int(least_clip_seconds / length) + 1) : least_clip_seconds;
    if (time > shown) time -= shown, item++;
#endif
}

void draw_frame() {
    play_clips();
    pk_local_to_world(scene, pose, world);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    bounds = {{1e30f, 1e30f, 1e30f}, {-1e30f, -1e30f, -1e30f}};
    for (Actor* actor = actors; actor < actors_end; actor++) draw_actor(*actor);
    if (actors == actors_end) draw_bones();
}

void open_window(Display* display) {
    int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 24, None};
    XVisualInfo* visual = glXChooseVisual(display, DefaultScreen(display), wanted);
    if (!visual) exit(1);
    XSetWindowAttributes attributes = {.event_mask = KeyPressMask};
    attributes.colormap = XCreateColormap(display, DefaultRootWindow(display), visual->visual, AllocNone);
    const Window window =
        XCreateWindow(display, DefaultRootWindow(display), 0, 0, window_width, window_height, 0, visual->depth,
                      InputOutput, visual->visual, CWColormap | CWEventMask, &attributes);
    XMapWindow(display, window);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, nullptr, True));

    static constexpr float light_direction[] = {0.4f, 0.6f, 0.7f, 0};
    for (const GLenum feature :
         {GL_DEPTH_TEST, GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL, GL_NORMALIZE, GL_FRAMEBUFFER_SRGB})
        glEnable(feature);
    glLightfv(GL_LIGHT0, GL_POSITION, light_direction);
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, true);
    glClearColor(0.01f, 0.015f, 0.03f, 1);
}

float clock_seconds() {
    static timespec start;
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    if (!start.tv_sec) start = time;
    return float(time.tv_sec - start.tv_sec) + float(time.tv_nsec - start.tv_nsec) * 1e-9f;
}

}  // namespace

inline int play(const uint8_t* data, size_t size, size_t memory_size) {
    pk_file file;
    const pk_memory memory = {allocate<char>(memory_size), memory_size, nullptr, 0};
    pk_open(&file, data, size, nullptr);
    pk_load(&file, &memory, &scene);
    cast_actors();

    Display* display = XOpenDisplay(nullptr);
    if (!display) return 1;
    open_window(display);
    make_textures();
    draw_frame();  // unseen, to find the bounds
    for (XEvent event; !XCheckMaskEvent(display, KeyPressMask, &event);) {
        elapsed = clock_seconds() - now;
        now += elapsed;
        set_camera();
        draw_frame();
        glXSwapBuffers(display, glXGetCurrentDrawable());
    }
    return 0;
}

}  // namespace intro

// Plays whatever a .pk file holds: each clip in turn, under its camera path or an orbiting camera. Any key ends it.
//
// `build` compiles this after the embedded header, whose PK_USES_ macros leave out what the file has no use for. It
// draws with OpenGL 1.1, which takes the least code, and never frees anything.
#include <GL/glx.h>
#include <packer_pose.h>
#include <packer_recipe.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <ctime>
#include <initializer_list>

namespace intro {
namespace {

constexpr int window_width = 960, window_height = 540;
constexpr float least_clip_seconds = 2;

// What the file has, if its header came first.
struct Contents {
    bool nodes = true, meshes = true, lists = true, normals = true, morphs = true, clips = true, cloth = true;
};
#ifdef PK_DECODER_DEFINED
constexpr Contents has = {PK_USES_NODES,
                          PK_USES_MESHES || PK_USES_SHAPES,
                          PK_USES_LISTS,
                          PK_USES_NORMALS || PK_USES_SHAPES,
                          PK_USES_MORPH_NAMES,
                          PK_USES_CLIPS,
                          PK_USES_CLOTH || PK_USES_HAIR};
#else
constexpr Contents has = {};
#endif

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
float *weights, *world;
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

// Follows the middle of the bounds, from a distance that only grows. Returns that.
float orbit() {
    static float focus[3], distance;
    const float share = distance == 0 ? 1 : elapsed / (elapsed + 0.3f);
    for (int axis = 0; axis < 3; axis++) {
        const float size = bounds.high[axis] - bounds.low[axis];
        if (distance < 1.9f * size) distance = 1.9f * size;
        focus[axis] += (bounds.low[axis] + size / 2 - focus[axis]) * share;
    }
    glLoadIdentity();
    glTranslatef(0, 0, -distance);
    glRotatef(16, 1, 0, 0);
    glRotatef(-23 * now, 0, 1, 0);
    glTranslatef(-focus[0], -focus[1], -focus[2]);
    return distance;
}

// Returns the tangent of half its field of view.
[[maybe_unused]] float look_through(const pk_camera& camera) {
    float right[3], view[16] = {};
    cross(camera.forward, camera.up, right);
    for (int axis = 0; axis < 3; axis++) {
        view[4 * axis] = right[axis];
        view[4 * axis + 1] = camera.up[axis];
        view[4 * axis + 2] = -camera.forward[axis];
    }
    view[15] = 1;
    glLoadMatrixf(view);
    glTranslatef(-camera.position[0], -camera.position[1], -camera.position[2]);
    return std::tan(camera.field_of_view / 2);
}

void set_camera() {
    const float distance = orbit();
    float slope = 0.365f;
#if PK_USES_CAMERAS
    for (uint32_t item = 0; item < scene->item_count; item++) {
        const pk_recipe* path = scene->items[item].recipe;
        pk_camera camera;
        if (path && pk_sample_camera(path, path->duration > 0 ? std::fmod(now, path->duration) : 0, &camera) == PK_OK)
            slope = look_through(camera);
    }
#endif
    const float nearest = distance / 50, top = nearest * slope, side = top * window_width / window_height;
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-side, side, -top, top, nearest, 50 * distance);
    glMatrixMode(GL_MODELVIEW);
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

constexpr float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

#define HAS_TEXTURES (PK_USES_TEXTURES || PK_USES_TEXELS)

// Texture n + 1 is image n, of texels or from a recipe. Other formats are not shown: their decoders cost kilobytes.
void make_textures([[maybe_unused]] const pk_file& file) {
#if HAS_TEXTURES
    for (uint32_t index = 0; index < scene->image_count; index++) {
        const pk_image& image = scene->images[index];
        pk_image_info info = pk_describe_image(&file, scene, index);
        if (PK_USES_TEXTURES && image.item >= 0) info.width = info.height = 256;
        uint8_t* pixels = allocate<uint8_t>(4 * info.width * info.height);
        pk_status status = PK_BAD_ARGUMENT;
#if PK_USES_TEXTURES
        if (image.item >= 0) status = pk_draw_texture(scene->items[image.item].recipe, info.width, info.height, pixels);
#endif
#if PK_USES_TEXELS
        if (info.format == PK_TEXELS)
            status = pk_decode_texels(image.data, image.size, info.width, info.height, pixels);
#endif
        if (status != PK_OK) continue;
        glBindTexture(GL_TEXTURE_2D, index + 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB_ALPHA, info.width, info.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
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
#if HAS_TEXTURES
    glBindTexture(GL_TEXTURE_2D, 0);
    if (material) {
        for (uint32_t index = 0; index < material->texture_count; index++) {
            const pk_texture& use = material->textures[index];
            if (use.slot == PK_BASE_COLOR_MAP) glBindTexture(GL_TEXTURE_2D, use.image + 1);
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
        const bool has_area = !has.lists || size > 2;
        glBegin(has_area ? GL_POLYGON : size == 1 ? GL_POINTS : GL_LINES);
        if (has_area) set_face_normal(positions, corner);
        for (const uint32_t* end = corner + size; corner < end; corner++) {
            const float* tint = tints ? static_cast<const float*>(tints->values) + *corner * tints->width : nullptr;
            float color[3];
            for (int i = 0; i < 3; i++) color[i] = tint ? base[i] * tint[i] : base[i];
            glColor3fv(color);
            if (normals && has_area) glNormal3fv(normals + 3 * *corner);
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
    float* palette;
    void* cloth;
};

// Returns whether the recipe wrote the actor's vertices.
bool run_recipe([[maybe_unused]] Actor& actor) {
    [[maybe_unused]] const pk_recipe* recipe = actor.item->recipe;
#if PK_USES_CLOTH || PK_USES_HAIR
    if (recipe && recipe->kind == PK_CLOTH) {
        const float* matrices = actor.skin ? actor.palette : actor.matrix;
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

// As they are before any skin.
void start_vertices(const Actor& actor, const pk_primitive& primitive, const pk_vertices& vertices) {
    if (has.morphs || has.normals) {
        pk_morph_vertices(&primitive, actor.weights, actor.weights ? actor.item->target_count : 0, &vertices);
    } else {
        const float* positions = static_cast<const float*>(primitive.attributes->values);
        for (uint32_t i = 0; i < 3 * primitive.vertex_count; i++) vertices.positions[i] = positions[i];
    }
}

void draw_actor(Actor& actor) {
    if (actor.skin) pk_skinning_matrices(actor.skin, world, actor.palette);
    const bool computed = run_recipe(actor);
    pk_vertices vertices = {actor.positions, actor.normals, nullptr};
    for (uint32_t index = 0; index < actor.item->mesh->primitive_count; index++) {
        const pk_primitive& primitive = actor.item->mesh->primitives[index];
        if (!computed) start_vertices(actor, primitive, vertices);
        const bool is_cloth = has.cloth && actor.cloth;
        if (actor.skin && !is_cloth)
            pk_skin_vertices(&primitive, actor.palette, actor.skin->joint_count, &vertices, &vertices);
        draw_primitive(primitive, actor.skin || is_cloth ? identity : actor.matrix, vertices.positions,
                       has.normals && floats_of(primitive, PK_NORMAL) ? vertices.normals : nullptr);
        vertices.positions += 3 * primitive.vertex_count;
        if (has.normals) vertices.normals += 3 * primitive.vertex_count;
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
    const uint32_t count = has.nodes ? scene->node_count : scene->item_count;
    pose = allocate<pk_transform>(count);
    world = allocate<float>(16 * count);
    if (has.morphs) weights = allocate<float>(pk_first_weight(scene, scene->node_count));
    if (!has.clips) pk_rest_pose(scene, pose, weights);
    actors = actors_end = allocate<Actor>(count);
    for (uint32_t index = 0; index < count; index++) {
        const pk_node* node = has.nodes ? &scene->nodes[index] : nullptr;
        if (node && node->item < 0) continue;
        Actor actor = {
            &scene->items[node ? node->item : index], node && node->skin >= 0 ? &scene->skins[node->skin] : nullptr,
            node ? world + 16 * index : identity, node && weights ? weights + pk_first_weight(scene, index) : nullptr};
        if (!actor.item->mesh) continue;
        size_t floats = 0;
        for (uint32_t i = 0; i < actor.item->mesh->primitive_count; i++)
            floats += 3 * actor.item->mesh->primitives[i].vertex_count;
        actor.positions = allocate<float>(floats);
        if (has.normals) actor.normals = allocate<float>(floats);
        if (actor.skin) actor.palette = allocate<float>(16 * actor.skin->joint_count);
        *actors_end++ = actor;
    }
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
    if (!has.meshes) draw_bones();
}

Window open_window(Display* display) {
    int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 24, None};
    XVisualInfo* visual = glXChooseVisual(display, DefaultScreen(display), wanted);
    if (!visual) _exit(1);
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
    return window;
}

// Advances `now` and `elapsed`.
void read_clock() {
    static timespec last;
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    elapsed = last.tv_sec ? float(time.tv_sec - last.tv_sec) + float(time.tv_nsec - last.tv_nsec) * 1e-9f : 0;
    now += elapsed;
    last = time;
}

}  // namespace

[[noreturn]] inline void play(const uint8_t* data, size_t size, size_t memory_size) {
    pk_file file;
    const pk_memory memory = {allocate<char>(memory_size), memory_size, nullptr, 0};
    pk_open(&file, data, size, nullptr);
    pk_load(&file, &memory, &scene);
    cast_actors();

    Display* display = XOpenDisplay(nullptr);
    if (!display) _exit(1);
    const Window window = open_window(display);
    make_textures(file);
    draw_frame();  // unseen, to find the bounds
    for (XEvent event; !XCheckMaskEvent(display, KeyPressMask, &event);) {
        read_clock();
        set_camera();
        draw_frame();
        glXSwapBuffers(display, window);
    }
    _exit(0);
}

}  // namespace intro

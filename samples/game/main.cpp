// A robot that you steer: up and down change its pace, left and right turn it, space waves, and F fells it.
//
//     game robot.pk                  play
//     game robot.pk picture.ppm      play two scripted seconds, save the last frame and print where the robot got to
//     game robot.pk picture.ppm 1.5  the same, but then press F and play on for that many seconds
//
// floor.pk lies beside the program.
#define GLFW_INCLUDE_GLCOREARB
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <glm/gtc/matrix_transform.hpp>
#include <iterator>

#include "character.h"
#include "renderer.h"

namespace {

// A loaded file, with the bytes and the memory that it points into.
struct Asset {
    explicit Asset(const char* path) {
        std::ifstream input(path, std::ios::binary);
        if (!input) throw std::runtime_error("cannot be read");
        bytes.assign(std::istreambuf_iterator(input), {});
        pk_file file;
        check(pk_open(&file, bytes.data(), bytes.size(), nullptr));
        kept.resize(file.need.kept);
        std::vector<char> scratch(file.need.scratch);
        const pk_memory memory = {kept.data(), kept.size(), scratch.data(), scratch.size()};
        check(pk_load(&file, &memory, &scene));
        pictures = decode_pictures(file, *scene, std::filesystem::path(path).parent_path());
    }
    static void check(pk_status status) {
        if (status != PK_OK) throw std::runtime_error(pk_status_text(status));
    }

    std::vector<char> bytes, kept;
    const pk_scene* scene = nullptr;
    std::vector<Picture> pictures;
};

GLFWwindow* open_window() {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    GLFWwindow* window = glfwCreateWindow(640, 400, "packer", nullptr, nullptr);
    if (!window) throw std::runtime_error("cannot be shown: there is no window with OpenGL 3.3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

struct Game {
    Character robot;
    Renderer renderer;
    GLFWwindow* window;
    Controls controls = {};
    glm::ivec2 size = {};
    float focus_height = 1;

    void read_keys(float seconds) {
        const auto held = [&](int key) { return float(glfwGetKey(window, key) == GLFW_PRESS); };
        controls.pace = glm::clamp(controls.pace + (held(GLFW_KEY_UP) - held(GLFW_KEY_DOWN)) * seconds, 0.0f, 1.0f);
        controls.waving = glm::clamp(controls.waving + (held(GLFW_KEY_SPACE) * 8 - 4) * seconds, 0.0f, 1.0f);
        controls.turning = 2.5f * (held(GLFW_KEY_LEFT) - held(GLFW_KEY_RIGHT));
        controls.trips = held(GLFW_KEY_F) > 0;
    }

    glm::vec3 focus() const { return glm::vec3(robot.placement()[3]) + glm::vec3(0, focus_height, 0); }
    glm::vec3 eye() const { return glm::vec3(robot.placement()[3]) + glm::vec3(-1.2f, 1.7f, 3.2f); }

    // The camera looks down after the robot when it falls.
    void update(float seconds) {
        controls.gaze = eye();
        robot.update(seconds, controls);
        const float wanted = robot.state() == Character::State::falling ? 0.3f : 1;
        focus_height = glm::mix(wanted, focus_height, std::exp(-2 * seconds));
    }

    void draw() {
        glfwGetFramebufferSize(window, &size.x, &size.y);
        glViewport(0, 0, size.x, size.y);
        const glm::mat4 projection = glm::perspective(0.65f, float(size.x) / float(glm::max(size.y, 1)), 0.1f, 60.0f);
        renderer.draw(projection * glm::lookAt(eye(), focus(), {0, 1, 0}), eye(), robot.placement(),
                      robot.skinning_matrices());
    }

    void play() {
        for (double before = glfwGetTime(); !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE);) {
            const float seconds = float(glfwGetTime() - before);
            before += seconds;
            glfwPollEvents();
            read_keys(seconds);
            update(seconds);
            draw();
            glfwSwapBuffers(window);
        }
    }

    void play_script(const char* picture, float seconds_after_tripping) {
        controls = {.pace = 0.5f, .turning = 0.15f, .waving = 1};
        for (int frame = 0; frame < 20; frame++) update(0.1f);
        for (int frame = 0; float(frame) < 60 * seconds_after_tripping; frame++) {
            controls.trips = frame == 0;
            update(1.0f / 60);
        }
        draw();
        std::ofstream output(picture, std::ios::binary);
        output << "P6\n" << size.x << ' ' << size.y << "\n255\n";
        std::vector<char> row(3 * size_t(size.x));
        for (int y = size.y - 1; y >= 0; y--) {
            glReadPixels(0, y, size.x, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
            output.write(row.data(), std::ssize(row));
        }
        if (!output.flush()) throw std::runtime_error("cannot be written");
        const char* const states[] = {"walking", "falling", "rising"};
        std::printf("travelled %.2f m, %s, head at %.2f m\n", glm::length(glm::vec3(robot.placement()[3])),
                    states[int(robot.state())], robot.head_height());
    }
};

}  // namespace

int main(int count, char** arguments) {
    const std::string floor_path = std::filesystem::path(arguments[0]).replace_filename("floor.pk").string();
    const char* path = count > 1 ? arguments[1] : "robot.pk";
    try {
        const Asset asset(path);
        GLFWwindow* window = open_window();
        Game game = {Character(*asset.scene), Renderer(*asset.scene, asset.pictures), window};
        const Asset floor(path = floor_path.c_str());
        game.renderer.pave(*floor.scene, floor.pictures);
        if (count > 2) {
            game.play_script(path = arguments[2], count > 3 ? std::strtof(arguments[3], nullptr) : 0);
        } else {
            game.play();
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", path, error.what());
        return 1;
    }
    glfwTerminate();
}

// A flight without end over a world from one recipe. Hold 1, 2 or 3 to see a frame's earlier steps.
//
//     flight world.pk                    fly
//     flight world.pk FOLDER SECONDS     fly the minute up to that time, save each step of its last frame as 1.ppm to
//                                        4.ppm, and print what the flight took
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

#include "lighting.h"
#include "surfaces.h"

namespace {

enum class Step { ground = 1, dusk, lights, flames };
constexpr Step steps[] = {Step::ground, Step::dusk, Step::lights, Step::flames};

GLFWwindow* open_window() {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window = glfwCreateWindow(960, 540, "packer", nullptr, nullptr);
    if (!window) throw std::runtime_error("cannot be shown: there is no window with OpenGL 3.3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

void save_picture(const std::string& path, glm::ivec2 size) {
    std::ofstream output(path, std::ios::binary);
    output << "P6\n" << size.x << ' ' << size.y << "\n255\n";
    std::vector<char> row(3 * size_t(size.x));
    for (int y = size.y - 1; y >= 0; y--) {
        glReadPixels(0, y, size.x, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
        output.write(row.data(), std::ssize(row));
    }
    if (!output.flush()) throw std::runtime_error("its picture cannot be written to " + path);
}

struct Flight {
    const World& world;
    GLFWwindow* window;
    Land land{world};
    Surfaces surfaces{world};
    Lighting lighting{world};
    View view = {};
    std::vector<Fire> fires = {};

    void move_to(double seconds) {
        glm::ivec2 size;
        glfwGetFramebufferSize(window, &size.x, &size.y);
        view = view_at(world.ground, seconds, glm::max(size, 1));
        land.update(view.eye);
        fires = fires_in_view(world, land, view, seconds);
    }

    // Each step builds on those before it.
    void draw(Step step) {
        switch (step) {
            case Step::ground: return surfaces.draw_ground(land, view);
            case Step::dusk: surfaces.draw_copies(land, view); return lighting.draw_dusk(view);
            case Step::lights: return lighting.add_lights(fires, view);
            case Step::flames: return lighting.add_flames(fires, view);
        }
    }

    void show(Step step) const { step == Step::ground ? lighting.show_normals(view) : lighting.show_light(view); }

    void fly() {
        const auto held = [&](int key) { return glfwGetKey(window, key) == GLFW_PRESS; };
        while (!glfwWindowShouldClose(window) && !held(GLFW_KEY_ESCAPE)) {
            move_to(glfwGetTime());
            for (const Step step : steps) {
                draw(step);
                if (step != Step::flames && !held(GLFW_KEY_0 + int(step))) continue;
                show(step);
                break;
            }
            glfwSwapBuffers(window);
            glfwPollEvents();
        }
    }

    // Each stride's chunks arrive just before the next, so the pictures do not depend on the threads' speeds.
    void fly_script(const std::string& folder, double end) {
        for (int left = 60; left >= 0; left -= 5) {
            land.finish();
            move_to(end - left);
        }
        for (const Step step : steps) {
            draw(step);
            show(step);
            save_picture(folder + "/" + std::to_string(int(step)) + ".ppm", view.size);
        }
        const Land::Counts& counts = land.counts();
        std::printf("chunks made: %zu\non the drawing thread: %zu\nmost kept: %zu\non their way: %zu\nlights: %zu\n",
                    counts.made, counts.made_on_this_thread, counts.most_kept, counts.on_their_way, fires.size());
    }
};

double seconds_from(const char* text) {
    char* end = nullptr;
    const double seconds = std::strtod(text, &end);
    if (end == text || *end || !std::isfinite(seconds)) throw std::runtime_error("SECONDS must be a number");
    return seconds;
}

}  // namespace

int main(int count, char** arguments) {
    const char* path = count > 1 ? arguments[1] : "world.pk";
    try {
        const World world(path);
        Flight flight = {world, open_window()};
        if (count > 2) {
            flight.fly_script(arguments[2], count > 3 ? seconds_from(arguments[3]) : 0);
        } else {
            flight.fly();
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", path, error.what());
        return 1;
    }
    glfwTerminate();
}

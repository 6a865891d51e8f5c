# A project of its own: cmake -S samples/flight -B build/flight -DCMAKE_PREFIX_PATH=<packer's prefix>
cmake_minimum_required(VERSION 3.21)
project(flight LANGUAGES CXX)

find_package(packer REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)
find_package(OpenGL REQUIRED)
find_package(Threads REQUIRED)

add_executable(flight main.cpp gl.cpp land.cpp lighting.cpp surfaces.cpp view.cpp world.cpp)
target_compile_features(flight PRIVATE cxx_std_20)
target_link_libraries(flight PRIVATE packer::runtime glfw glm::glm OpenGL::GL Threads::Threads)
packer_add_assets(flight ../recipes/world.pkr)

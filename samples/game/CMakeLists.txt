# A project of its own, as a game's would be: cmake -S samples/game -B build/game -DCMAKE_PREFIX_PATH=<packer's prefix>
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

find_package(packer REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)
find_package(libavif REQUIRED)
find_package(OpenGL REQUIRED)
find_package(Python3 REQUIRED)
find_library(stb_library stb REQUIRED)
find_library(webp_library webp REQUIRED)

add_executable(game main.cpp character.cpp picture.cpp renderer.cpp)
target_compile_features(game PRIVATE cxx_std_20)
target_link_libraries(game PRIVATE packer::runtime glfw glm::glm OpenGL::GL avif ${stb_library} ${webp_library})

set(robot ${CMAKE_CURRENT_BINARY_DIR}/robot.gltf)
add_custom_command(OUTPUT ${robot} DEPENDS make_robot.py
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/make_robot.py ${robot} --rising)
packer_add_assets(game ${robot} OPTIONS --error 1mm --images webp)
packer_add_assets(game floor.pkr)

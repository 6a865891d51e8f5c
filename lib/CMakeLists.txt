find_package(assimp REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(zstd REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
add_library(packer_library STATIC ${library_sources})
target_include_directories(packer_library PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(packer_library PUBLIC
    packer_metered_runtime
    assimp::assimp
    Eigen3::Eigen
    fmt::fmt
    glm::glm
    meshoptimizer::meshoptimizer
    nlohmann_json::nlohmann_json
    TBB::tbb
    zstd::libzstd_shared
    ${STB_LIBRARY}
)

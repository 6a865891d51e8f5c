find_package(CLI11 REQUIRED GLOBAL)

file(GLOB command_sources CONFIGURE_DEPENDS *.cpp)
add_executable(packer ${command_sources})
add_executable(packer::packer ALIAS packer)
target_compile_options(packer PRIVATE -O0)  # it spends its time in the library
target_link_libraries(packer PRIVATE packer_library CLI11::CLI11)
target_compile_definitions(packer PRIVATE PACKER_VERSION="${PROJECT_VERSION}")

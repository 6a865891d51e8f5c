# The npm package and the page of `packer view`. Both go to share/packer, in the build folder and in an installation.
# Nothing is downloaded here: they are built if their tools are there.
include(GNUInstallDirs)
set(PACKER_WEB AUTO CACHE STRING "Build the web package and the viewer: ON, OFF, or AUTO where their tools are found")
set_property(CACHE PACKER_WEB PROPERTY STRINGS AUTO ON OFF)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE way_to_data)
set_property(SOURCE lib/view/resource.cpp DIRECTORY lib PROPERTY COMPILE_DEFINITIONS
             PACKER_WAY_TO_DATA="${way_to_data}/packer")
if(NOT PACKER_WEB)
    return()
endif()

set(missing_tools "")
foreach(tool bash clang++ node wasm-ld wasm-opt)
    unset(found)
    find_program(found ${tool} NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
    if(NOT found)
        list(APPEND missing_tools ${tool})
    endif()
endforeach()
foreach(module esbuild three typescript zstddec)
    if(NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/${module})
        list(APPEND missing_tools node_modules/${module})
    endif()
endforeach()
if(missing_tools)
    list(JOIN missing_tools ", " missing_tools)
    set(advice "lack ${missing_tools}. Run `scripts/install_packages web && npm ci`, and then cmake again")
    if(NOT PACKER_WEB STREQUAL AUTO)
        message(FATAL_ERROR "The web package and `packer view` ${advice}.")
    endif()
    message(STATUS "The web package and `packer view` are left out: they ${advice}")
    return()
endif()

set(web_source ${PROJECT_SOURCE_DIR}/formats/web)
set(web_package ${PROJECT_BINARY_DIR}/web/package)  # npm wants this name inside the archive
set(web_data ${PROJECT_BINARY_DIR}/share/packer)
set(web_archive ${web_data}/packer-web-${PROJECT_VERSION}.tgz)

file(GLOB_RECURSE package_sources CONFIGURE_DEPENDS formats/*.h formats/*.cpp ${web_source}/src/*)
add_custom_command(OUTPUT ${web_archive}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${web_package}
    COMMAND bash ${web_source}/build ${web_package}/dist
    COMMAND ${CMAKE_COMMAND} -E copy ${web_source}/package.json ${web_source}/README.md ${web_package}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${web_data}
    COMMAND ${CMAKE_COMMAND} -E chdir ${web_package}/.. ${CMAKE_COMMAND} -E tar czf ${web_archive} --mtime=2000-01-01 package
    DEPENDS ${package_sources} ${web_source}/build ${web_source}/bundle.js ${web_source}/package.json
            ${web_source}/README.md
    COMMENT "Building the web package"
    VERBATIM)

file(GLOB page_sources CONFIGURE_DEPENDS viewer/*)
add_custom_command(OUTPUT ${web_data}/viewer/index.html
    COMMAND node ${PROJECT_SOURCE_DIR}/viewer/build.js ${web_package} ${web_data}/viewer
    DEPENDS ${page_sources} ${web_archive} package-lock.json
    COMMENT "Bundling the viewer"
    VERBATIM)
add_custom_target(web ALL DEPENDS ${web_data}/viewer/index.html)

install(DIRECTORY ${web_data} TYPE DATA OPTIONAL)

find_package(GTest REQUIRED)

# Tests spend their time in the library, and compile three times quicker unoptimised.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC packer_library GTest::gmock GTest::gtest_main)
set_source_files_properties(support/places.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
    "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")

# Each folder's *_test.cpp files make one program, such as mesh_tests.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
include(GoogleTest)
foreach(folder IN LISTS folders)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    if(sources)
        add_executable(${folder}_tests ${sources})
        target_link_libraries(${folder}_tests PRIVATE test_support)
        gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX ${folder}. PROPERTIES LABELS ${folder})
    endif()
endforeach()

find_library(OPENSUBDIV_LIBRARY osdCPU)
if(OPENSUBDIV_LIBRARY)
    target_link_libraries(operators_tests PRIVATE ${OPENSUBDIV_LIBRARY})
    target_compile_definitions(operators_tests PRIVATE PACKER_HAS_OPENSUBDIV)
endif()

set(TESSERA_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH "Real models with known answers; optional")
set(TESSERA_TEST_SECONDS 900 CACHE STRING "The time limit of each test, which is only there to end a hang")

# These start first, in this order, so that the run does not end with one of them on one core. CTest learns that by
# itself only from an earlier run.
set(long_tests viewer_window faults_soak tool_manual faults_allocation tool_clips tool_batch_splits faults_lost_device
    api_json api_client_0_1 tool_effects render_passes tool_archives render_references render_transparency
    defaults_cameras defaults_up_axis batch_equality python_examples python_mujoco tool_formats detail_parts cameras_files cameras_looks batch_steps)

# Adds a test. Every test is added through this, which gives it its time limit and its share of the GPU.
#   tessera_add_command_test(NAME cpu|gpu|build COMMAND...)
function(tessera_add_command_test name label)
    if(NOT label MATCHES "^(cpu|gpu|build)$")
        message(FATAL_ERROR "The label of the test ${name} must be cpu, gpu or build.")
    endif()
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES
        LABELS ${label}
        TIMEOUT ${TESSERA_TEST_SECONDS}
        ENVIRONMENT "TESSERA_CASES=${PROJECT_SOURCE_DIR}/tests/cases;TESSERA_DATA=${TESSERA_DATA}")
    if(label STREQUAL "gpu")
        set_tests_properties(${name} PROPERTIES RESOURCE_GROUPS gpus:1)
    endif()
    list(FIND long_tests ${name} place)
    if(place GREATER_EQUAL 0)
        math(EXPR cost "10000 - ${place}")
        set_tests_properties(${name} PROPERTIES COST ${cost})
    endif()
endfunction()

# Stands in for a test that this build cannot have, so that the run lists it as skipped.
function(tessera_leave_out_test name label reason)
    tessera_add_command_test(${name} ${label} ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

# Has `make sanitise` run these gpu tests too. A driver that has been unloaded has no name by which to suppress its leaks.
function(tessera_sanitise_too)
    set_property(TEST ${ARGN} APPEND PROPERTY LABELS sanitised)
    set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1
        "LSAN_OPTIONS=suppressions='${PROJECT_SOURCE_DIR}/tests/faults/driver_leaks.txt'")
endfunction()

# Adds the cmocka program FOLDER_NAME from NAME.c. Tests may include the library's own headers.
#   tessera_add_test(NAME LABEL cpu|gpu LIBRARIES ... [SOURCES ...])
function(tessera_add_test name)
    cmake_parse_arguments(test "" "LABEL" "LIBRARIES;SOURCES" ${ARGN})
    if(NOT test_LABEL MATCHES "^(cpu|gpu)$" OR test_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Usage: tessera_add_test(${name} LABEL cpu|gpu LIBRARIES ... [SOURCES ...])")
    endif()
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    set(target ${folder}_${name})
    add_executable(${target} ${name}.c ${test_SOURCES})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${target} PRIVATE deps::cmocka ${test_LIBRARIES})
    tessera_target(${target})
    tessera_add_command_test(${target} ${test_LABEL} ${target})
endfunction()

# The adapter is chosen when the tests run, which may be on another machine than the one that built them.
set(share_gpu ${CMAKE_CURRENT_BINARY_DIR}/share_gpu.cmake)
file(CONFIGURE OUTPUT ${share_gpu} CONTENT [[
set(tool "${PROJECT_BINARY_DIR}/tessera")
include("${CMAKE_CURRENT_SOURCE_DIR}/share_gpu.cmake")
]])
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${share_gpu})

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

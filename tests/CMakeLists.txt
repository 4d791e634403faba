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
    add_test(NAME ${target} COMMAND ${target})
    set_tests_properties(${target} PROPERTIES
        LABELS ${test_LABEL}
        ENVIRONMENT "TESSERA_CASES=${PROJECT_SOURCE_DIR}/tests/cases;TESSERA_DATA=${TESSERA_DATA}")
    if(test_LABEL STREQUAL "gpu")
        set_tests_properties(${target} PROPERTIES RESOURCE_LOCK gpu)
    endif()
endfunction()

set(TESSERA_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH "Real models with known answers; optional")

foreach(folder api archive base build creature demos faults fuzz geometry import motion overlay package render
        texture tool viewer web)
    add_subdirectory(${folder})
endforeach()

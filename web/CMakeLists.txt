cmake_minimum_required(VERSION 3.20)
project(tessera_web LANGUAGES C CXX)
get_filename_component(root ${PROJECT_SOURCE_DIR} DIRECTORY)
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(libraries.cmake)

set(TESSERA_BUILD_IMPORT OFF CACHE BOOL "")
set(TESSERA_BUILD_FONT ON CACHE BOOL "")
add_subdirectory(${root} tessera EXCLUDE_FROM_ALL)
add_subdirectory(${root}/apps/common common EXCLUDE_FROM_ALL)

set(package ${PROJECT_BINARY_DIR}/modules)

add_library(web_viewer OBJECT c/opening.c c/drawing.c c/steering.c c/archive.c)
target_include_directories(web_viewer PRIVATE ${root}/apps ${root}/src)
target_link_libraries(web_viewer PUBLIC tessera)
tessera_target(web_viewer)

# Makes NAME.js and NAME.wasm of the viewer and the further sources. With no threads, a page needs no special headers.
function(web_module name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE web_viewer)
    target_link_options(${name} PRIVATE --no-entry --js-library=${PROJECT_SOURCE_DIR}/c/host.js -sUSE_WEBGPU
        -sEXPORT_ES6 -sENVIRONMENT=worker -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=2MB -sDYNAMIC_EXECUTION=0
        -sEXPORTED_FUNCTIONS=_malloc,_free -Wno-version-check)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package}
        LINK_DEPENDS ${PROJECT_SOURCE_DIR}/c/host.js)
    tessera_target(${name})
endfunction()

web_module(core)
target_link_options(core PRIVATE -sFILESYSTEM=0 -sEXPORTED_RUNTIME_METHODS=HEAPU8,stringToNewUTF8)

file(GLOB_RECURSE import_sources CONFIGURE_DEPENDS ${root}/src/import/*.c)
list(FILTER import_sources EXCLUDE REGEX "/((assimp|threemf|image/native)/[a-z_]*|gltf/draco|unpack)\\.c$")
web_module(importer c/model.c ${import_sources})
target_include_directories(importer PRIVATE ${root}/src)
target_link_libraries(importer PRIVATE deps::jansson deps::zstd)
# The largest texture and its mips take over 2 GiB.
target_link_options(importer PRIVATE -sMAXIMUM_MEMORY=4GB -sEXPORTED_RUNTIME_METHODS=HEAPU8,stringToNewUTF8,FS)

file(GLOB_RECURSE demo_sources CONFIGURE_DEPENDS ${root}/demos/*.c)
web_module(demos c/demo.c ${demo_sources})
target_include_directories(demos PRIVATE ${root})
target_compile_definitions(demos PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(demos PRIVATE apps_common embedded_font)
target_link_options(demos PRIVATE -sEXPORTED_RUNTIME_METHODS=HEAPU8,stringToNewUTF8)

list(PREPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/.deps/env)
find_package(Threads REQUIRED)
find_package(meshoptimizer 1.0 REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)

function(tessera_find_library target library header)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    find_path(${library}_INCLUDE_DIR ${header} REQUIRED)
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
        IMPORTED_LOCATION ${${library}_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
endfunction()

tessera_find_library(deps::webgpu wgpu_native wgpu.h)
tessera_find_library(deps::jansson jansson jansson.h)
tessera_find_library(deps::cmocka cmocka cmocka.h)
tessera_find_library(deps::webp webp webp/decode.h)
tessera_find_library(deps::lzma lzma lzma.h)
tessera_find_library(deps::assimp assimp assimp/cimport.h)
tessera_find_library(deps::draco draco draco/compression/decode.h)

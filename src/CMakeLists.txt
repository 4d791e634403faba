set(source ${CMAKE_CURRENT_SOURCE_DIR})

# Sets `result` to the C and C++ files in the folders that follow, and in theirs.
function(tessera_sources_in result)
    list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE c_files)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE cpp_files)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${c_files} ${cpp_files})
    set(${result} ${found} PARENT_SCOPE)
endfunction()

# All that differs between operating systems.
tessera_sources_in(os_sources base/os)
add_library(tessera_os STATIC ${os_sources})
target_include_directories(tessera_os INTERFACE base/os)
target_link_libraries(tessera_os PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
tessera_target(tessera_os)

# The layers that need no GPU.
tessera_sources_in(cpu_sources base camera mesh shapes terrain model lod texture archive text creature)
list(FILTER cpu_sources EXCLUDE REGEX "/(base/os|creature/files)/[^/]+$")
add_library(tessera_cpu STATIC ${cpu_sources})
target_include_directories(tessera_cpu PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${source})
target_link_libraries(tessera_cpu PUBLIC meshoptimizer::meshoptimizer deps::zstd tessera_os $<$<BOOL:${UNIX}>:m>)
target_link_libraries(tessera_cpu PRIVATE deps::xxhash)
tessera_target(tessera_cpu)

# The layers that need a device, with their shaders embedded.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# In the order in which they use each other.
set(shared_headers
    ${PROJECT_SOURCE_DIR}/include/tessera/camera.h
    ${PROJECT_SOURCE_DIR}/include/tessera/material.h
    ${PROJECT_SOURCE_DIR}/include/tessera/view.h
    ${source}/camera/lens_shared.h
    ${source}/mesh/hierarchy_shared.h
    ${source}/terrain/waves_shared.h
    ${source}/text/text_shared.h
    ${source}/gpu/rows/scatter_shared.h
    ${source}/scene/environment_shared.h
    ${source}/scene/scene_shared.h
    ${source}/scene/pose_shared.h
    ${source}/render/insets_shared.h
    ${source}/render/outputs/pick_shared.h
    ${source}/render/common/visibility_shared.h
    ${source}/render/common/frame_shared.h)
file(GLOB_RECURSE effect_headers CONFIGURE_DEPENDS ${source}/prelude/*_shared.h ${source}/effects/*_shared.h)
list(APPEND shared_headers ${effect_headers})
set(generated_shaders "")
foreach(header IN LISTS shared_headers)
    get_filename_component(stem ${header} NAME_WE)
    if(NOT stem MATCHES "_shared$")
        set(stem ${stem}_enums)
    endif()
    list(APPEND generated_shaders ${generated}/${stem}.wgsl)
endforeach()
string(REPLACE ";" "|" header_argument "${shared_headers}")
add_custom_command(OUTPUT ${generated_shaders}
    COMMAND ${CMAKE_COMMAND} -DHEADERS=${header_argument} -DOUTPUT=${generated}
        -P ${PROJECT_SOURCE_DIR}/cmake/shared_to_wgsl.cmake
    DEPENDS ${shared_headers} ${PROJECT_SOURCE_DIR}/cmake/shared_to_wgsl.cmake
    COMMENT "Generating WGSL from the shared headers" VERBATIM)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.wgsl)
string(REPLACE ";" "|" shader_argument "${shaders};${generated_shaders}")
add_custom_command(OUTPUT ${generated}/shader_files.c
    COMMAND ${CMAKE_COMMAND} -DSHADERS=${shader_argument} -DOUTPUT=${generated}/shader_files.c
        -P ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
    DEPENDS ${shaders} ${generated_shaders} ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
    COMMENT "Embedding shaders" VERBATIM)

tessera_sources_in(sources gpu scene render batch verify effects crowd asset)
list(FILTER sources EXCLUDE REGEX "/asset/files/[^/]+$")
add_library(tessera STATIC ${sources} ${generated}/shader_files.c)
target_include_directories(tessera PRIVATE ${source})
target_link_libraries(tessera PUBLIC tessera_cpu PRIVATE deps::webgpu)
tessera_target(tessera)

# The library that hosts link: the layers that need a device, with their shaders embedded.
set(source ${PROJECT_SOURCE_DIR}/src)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# In the order in which they use each other.
set(shared_headers
    ${PROJECT_SOURCE_DIR}/include/tessera/camera.h
    ${PROJECT_SOURCE_DIR}/include/tessera/material.h
    ${PROJECT_SOURCE_DIR}/include/tessera/view.h
    ${source}/geometry/hierarchy_shared.h
    ${source}/geometry/waves_shared.h
    ${source}/text/text_shared.h
    ${source}/gpu/scatter_shared.h
    ${source}/scene/scene_shared.h
    ${source}/scene/pose_shared.h
    ${source}/render/insets_shared.h
    ${source}/render/pick_shared.h
    ${source}/render/visibility_shared.h
    ${source}/render/frame_shared.h)
file(GLOB effect_headers CONFIGURE_DEPENDS ${source}/prelude/*_shared.h ${source}/effects/*_shared.h)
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

file(GLOB shaders CONFIGURE_DEPENDS ${source}/*/*.wgsl)
string(REPLACE ";" "|" shader_argument "${shaders};${generated_shaders}")
add_custom_command(OUTPUT ${generated}/shader_files.c
    COMMAND ${CMAKE_COMMAND} -DSHADERS=${shader_argument} -DOUTPUT=${generated}/shader_files.c
        -P ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
    DEPENDS ${shaders} ${generated_shaders} ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake
    COMMENT "Embedding shaders" VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS ${source}/gpu/*.c ${source}/scene/*.c ${source}/render/*.c
    ${source}/effects/*.c ${source}/verify/*.c)
add_library(tessera STATIC ${sources} ${generated}/shader_files.c)
target_include_directories(tessera PRIVATE ${source})
target_link_libraries(tessera PUBLIC tessera_cpu PRIVATE deps::webgpu)
tessera_target(tessera)

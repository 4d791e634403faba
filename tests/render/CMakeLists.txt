add_library(render_fixture STATIC fixture.c flat_light.c)
target_include_directories(render_fixture PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(render_fixture PUBLIC tessera deps::webgpu deps::cmocka)
tessera_target(render_fixture)

add_executable(dump_shaders dump_shaders.c)
target_link_libraries(dump_shaders PRIVATE render_fixture)
tessera_target(dump_shaders)

foreach(name shaders api culling raster detail lighting textures texture_storage transparency shadows resolve references)
    tessera_add_test(${name} LABEL gpu LIBRARIES render_fixture tessera_import deps::webp)
endforeach()

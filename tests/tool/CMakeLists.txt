# The tool again, with some of its calls into the library diverted through rig.c.
get_target_property(tool_sources tessera_tool SOURCES)
add_executable(tessera_rigged ${tool_sources} rig.c)
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS LINK_LIBRARIES)
    get_target_property(value tessera_tool ${property})
    set_property(TARGET tessera_rigged PROPERTY ${property} ${value})
endforeach()
set_source_files_properties(${tool_sources} PROPERTIES COMPILE_DEFINITIONS
    "tess_verify_frame=rigged_verify_frame;tess_view_create=rigged_view_create;tess_bake_file=rigged_bake_file")
tessera_target(tessera_rigged)

add_library(tool_harness STATIC harness.c models.c pictures.c)
target_link_libraries(tool_harness PUBLIC deps::cmocka deps::jansson PNG::PNG m)
target_include_directories(tool_harness PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(tool_harness PUBLIC _XOPEN_SOURCE=700 PROJECT_FOLDER="${PROJECT_SOURCE_DIR}"
    PRIVATE PROGRAM_FOLDERS="${PROJECT_BINARY_DIR}:${PROJECT_BINARY_DIR}/examples:${CMAKE_CURRENT_BINARY_DIR}")
tessera_target(tool_harness)
add_dependencies(tool_harness tessera_tool)

foreach(name usage info bake)
    tessera_add_test(${name} LABEL cpu LIBRARIES tool_harness)
endforeach()
foreach(name render effects demos outputs reports archives moving manual examples)
    tessera_add_test(${name} LABEL gpu LIBRARIES tool_harness)
endforeach()
add_dependencies(tool_reports tessera_rigged)
add_dependencies(tool_bake tessera_rigged)
add_dependencies(tool_manual first_picture)
add_dependencies(tool_examples live_edits own_pass own_material)

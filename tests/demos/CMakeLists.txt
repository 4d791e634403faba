# The demos without the tool. Their builds go through watch.c.
get_target_property(demo_sources tessera_demos SOURCES)
add_library(demos_support STATIC ${demo_sources} show.c watch.c)
set_source_files_properties(${demo_sources} PROPERTIES COMPILE_DEFINITIONS tess_hierarchy_build=watched_build)
target_include_directories(demos_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(demos_support PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(demos_support PUBLIC tessera apps_common embedded_font deps::cmocka m)
tessera_target(demos_support)

tessera_add_test(canyon LABEL cpu LIBRARIES demos_support)
foreach(name cell island swarm voxels)
    tessera_add_test(${name} LABEL gpu LIBRARIES demos_support)
endforeach()

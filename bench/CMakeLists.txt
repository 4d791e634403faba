add_executable(bench_cpu cpu.c cpu_building.c cpu_creatures.c)
target_link_libraries(bench_cpu PRIVATE tessera tessera_import meshoptimizer::meshoptimizer tessera_os)
tessera_target(bench_cpu)

# The exporter is the tool with another main, so the peers get the very scene and cameras that the tool has.
add_executable(bench_export export.c "$<FILTER:$<TARGET_OBJECTS:tessera_tool>,EXCLUDE,/main\\.c\\.o>")
foreach(property INCLUDE_DIRECTORIES LINK_LIBRARIES)
    get_target_property(value tessera_tool ${property})
    set_property(TARGET bench_export PROPERTY ${property} ${value})
endforeach()
add_dependencies(bench_export tessera_tool)
tessera_target(bench_export)

add_executable(bench_batch batch.c)
target_link_libraries(bench_batch PRIVATE tessera_demos tessera_files)
tessera_target(bench_batch)

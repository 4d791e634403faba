add_library(geometry_test_support STATIC checks.c meshes.c)
target_include_directories(geometry_test_support PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(geometry_test_support PUBLIC tessera_cpu deps::cmocka)
tessera_target(geometry_test_support)

foreach(name build format levels shapes)
    tessera_add_test(${name} LABEL cpu LIBRARIES geometry_test_support)
endforeach()
tessera_add_test(models LABEL cpu LIBRARIES geometry_test_support tessera_import)

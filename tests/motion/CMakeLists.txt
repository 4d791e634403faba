add_library(motion_test_support STATIC menagerie.c)
target_include_directories(motion_test_support PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(motion_test_support PUBLIC tessera_cpu deps::cmocka)
tessera_target(motion_test_support)

foreach(name gaits habits providers slots timing)
    tessera_add_test(${name} LABEL cpu LIBRARIES motion_test_support)
endforeach()

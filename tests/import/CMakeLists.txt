add_library(import_harness STATIC documents.c harness.c)
target_include_directories(import_harness PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(import_harness PUBLIC tessera_import deps::cmocka PRIVATE PNG::PNG)
target_compile_definitions(import_harness PUBLIC _XOPEN_SOURCE=700)
tessera_target(import_harness)

foreach(name bad_input cases corpus gltf_geometry gltf_looks numbers obj off other_formats ply polygons
        references scenes sidedness)
    tessera_add_test(${name} LABEL cpu LIBRARIES import_harness)
endforeach()
set_property(TEST import_scenes APPEND PROPERTY ENVIRONMENT
    "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/assimp_leaks.txt'")
tessera_add_test(gltf_animation LABEL cpu LIBRARIES import_harness geometry_test_support)
tessera_add_test(compression LABEL cpu LIBRARIES import_harness deps::lzma ZLIB::ZLIB)
tessera_add_test(threemf LABEL cpu LIBRARIES import_harness deps::zip)
tessera_add_test(limits LABEL cpu LIBRARIES import_harness)
target_compile_definitions(import_limits PRIVATE
    $<$<OR:$<BOOL:${TESSERA_SANITISE}>,$<BOOL:${TESSERA_SANITISE_THREADS}>>:TESTS_ARE_SANITISED>)
tessera_add_test(text_forms LABEL cpu LIBRARIES import_harness)
tessera_add_test(paths LABEL cpu LIBRARIES tessera_import)

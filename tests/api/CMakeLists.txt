# What is promised for good; docs/contributing.md says how to extend it.
if(TESSERA_FONT)
    add_executable(api_client_0_1 client_0_1.c)
    target_link_libraries(api_client_0_1 PRIVATE tessera::tessera tessera::import tessera::font $<$<BOOL:${UNIX}>:m>)
    tessera_target(api_client_0_1)
    add_test(NAME api_client_0_1 COMMAND api_client_0_1 ${PROJECT_SOURCE_DIR}/tests/cases ${TESSERA_FONT})
    set_tests_properties(api_client_0_1 PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
endif()
if(NOT UNIX)
    return()
endif()

add_executable(json_keys json_keys.c)
target_link_libraries(json_keys PRIVATE deps::jansson)
tessera_target(json_keys)

foreach(surface headers prelude options json)
    add_test(NAME api_${surface} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR} ${surface})
    set_tests_properties(api_${surface} PROPERTIES LABELS build SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(api_json PROPERTIES LABELS gpu RESOURCE_LOCK gpu)

add_test(NAME api_guards COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/guards.sh ${PROJECT_BINARY_DIR})
set_tests_properties(api_guards PROPERTIES LABELS build)

# The browser's own C, compiled here too so that the linter sees it. `make web-test` runs it.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/c/*.c ${PROJECT_SOURCE_DIR}/src/import/browser/*.c)
add_library(web_sources OBJECT ${sources})
target_include_directories(web_sources PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(web_sources PRIVATE tessera_demos deps::jansson)
tessera_target(web_sources)

# The JavaScript that needs no browser.
find_program(TESSERA_NODE node HINTS ${PROJECT_SOURCE_DIR}/.deps/node/bin)
if(TESSERA_NODE)
    execute_process(COMMAND ${TESSERA_NODE} --print process.versions.node OUTPUT_VARIABLE node_version)
endif()
foreach(name http metadata)
    if(node_version VERSION_GREATER_EQUAL 20)
        tessera_add_command_test(web_${name} cpu ${TESSERA_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.mjs)
    else()
        tessera_leave_out_test(web_${name} cpu "it needs Node.js 20 or later")
    endif()
endforeach()

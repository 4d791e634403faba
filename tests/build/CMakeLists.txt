# Tests of the build itself. Each is a function of a script, run in an empty folder of its own.
if(NOT UNIX)
    tessera_leave_out_test(build_scripts build "they need a Unix")
    return()
endif()

function(tessera_add_script_tests script)
    foreach(case ${ARGN})
        tessera_add_command_test(build_${case} build
            bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${case} ${CMAKE_CURRENT_BINARY_DIR}/${case})
        set_property(TEST build_${case} APPEND PROPERTY ENVIRONMENT CMAKE_COMMAND=${CMAKE_COMMAND}
            CTEST_COMMAND=${CMAKE_CTEST_COMMAND} TESSERA_BUILD=${PROJECT_BINARY_DIR})
    endforeach()
endfunction()

tessera_add_script_tests(fetch.sh fetches_what_is_missing prefers_what_is_installed refuses_to_fetch)
tessera_add_script_tests(install.sh installs_with_any_conda installs_only_when_needed explains_a_failed_install
    builds_only_the_tool_for_the_demo fetches_python_only_for_what_needs_it cleans_only_build_folders)
tessera_add_script_tests(testing.sh takes_turns_only_on_a_real_gpu limits_every_test lists_what_was_skipped)

# Tests of the build itself. Each is a function of a script, run in an empty folder of its own.
if(NOT UNIX)
    return()
endif()

function(tessera_add_script_tests script)
    foreach(case ${ARGN})
        add_test(NAME build_${case}
            COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${case} ${CMAKE_CURRENT_BINARY_DIR}/${case})
        set_tests_properties(build_${case} PROPERTIES LABELS build ENVIRONMENT "CMAKE_COMMAND=${CMAKE_COMMAND}")
    endforeach()
endfunction()

tessera_add_script_tests(fetch.sh fetches_what_is_missing prefers_what_is_installed refuses_to_fetch)
tessera_add_script_tests(install.sh installs_with_any_conda installs_only_when_needed explains_a_failed_install
    cleans_only_build_folders)

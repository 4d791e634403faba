# Gives the shared libraries and the Python extension copies of the pinned libraries that nothing else in a process can
# clash with. A loader takes a library of the same name that is already there, however old, and a symbol of the same
# name from wherever it finds one first. Some of the C++ runtime's are even shared between libraries that were opened
# privately. So each copy gets a name of its own, and so does every symbol that it defines.
include(${CMAKE_CURRENT_LIST_DIR}/runtime_files.cmake)

set(tessera_private ${PROJECT_BINARY_DIR}/lib/tessera)
set(tessera_renames ${PROJECT_BINARY_DIR}/renames)
set(tessera_renamer ${CMAKE_CURRENT_LIST_DIR}/private_copies.cmake)
set(tessera_isolates FALSE)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND TESSERA_INSTALL_RUNTIME AND NOT sanitisers)
    find_program(TESSERA_PATCHELF patchelf HINTS ${TESSERA_PREFIX}/bin)
    if(TESSERA_PATCHELF)
        execute_process(COMMAND ${TESSERA_PATCHELF} --help OUTPUT_VARIABLE help ERROR_VARIABLE help)
        if(help MATCHES --rename-dynamic-symbols)
            set(tessera_isolates TRUE)
        else()
            unset(TESSERA_PATCHELF CACHE)
        endif()
    endif()
endif()

# Makes the copies, in tessera_private, of the files behind the imported targets that follow, and of what those need.
function(tessera_add_private_copies)
    tessera_library_files(files ${ARGN})
    string(REPLACE ";" "|" libraries "${files}")
    add_custom_command(OUTPUT ${tessera_renames}/symbols
        COMMAND ${CMAKE_COMMAND} -DLIBRARIES=${libraries} "-DSOURCES=${TESSERA_PREFIX}|${tessera_fetched}"
            -DFOLDER=${tessera_private} -DRENAMES=${tessera_renames} -DPATCHELF=${TESSERA_PATCHELF} -DNM=${CMAKE_NM}
            -DSTRIP=${CMAKE_STRIP} -P ${tessera_renamer}
        DEPENDS ${files} ${tessera_renamer} COMMENT "Making private copies of the pinned libraries" VERBATIM)
    add_custom_target(tessera_private_copies DEPENDS ${tessera_renames}/symbols)
endfunction()

# Has the shared library `target` use those copies.
function(tessera_isolate target)
    if(tessera_isolates)
        add_dependencies(${target} tessera_private_copies)
        set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${tessera_renames}/symbols)
        set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH ${tessera_private})
        add_custom_command(TARGET ${target} POST_BUILD COMMAND ${CMAKE_COMMAND} -DUSER=$<TARGET_FILE:${target}>
            -DRENAMES=${tessera_renames} -DPATCHELF=${TESSERA_PATCHELF} -P ${tessera_renamer} VERBATIM)
    endif()
endfunction()

# Runs during installation. Copies those of LIBRARIES that lie in SOURCES, with all that they need from there, to
# RUNTIME_FOLDER. Their licences, and those of the files in EXTRAS, follow by install_licences.cmake.
cmake_policy(VERSION 3.20)
include(${CMAKE_CURRENT_LIST_DIR}/runtime_files.cmake)

function(install_library library)
    set(destination ${CMAKE_INSTALL_PREFIX}/${RUNTIME_FOLDER})
    # The name by which it is linked need not lead through the one by which it is loaded.
    file(REAL_PATH ${library} real)
    string(REGEX REPLACE "\\.[^/]*$" ".*" pattern ${real})
    file(GLOB names ${pattern})
    list(FILTER names INCLUDE REGEX "\\.(so|dylib)[.0-9]*$")
    file(INSTALL ${library} ${names} DESTINATION ${destination} TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN)
    get_filename_component(name ${library} NAME)
    if(CMAKE_INSTALL_DO_STRIP AND name MATCHES "^libstdc\\+\\+")
        # Nine tenths of it are for debuggers.
        file(REAL_PATH $ENV{DESTDIR}${destination}/${name} copy)
        execute_process(COMMAND ${STRIP} --strip-debug ${copy} COMMAND_ERROR_IS_FATAL ANY)
    endif()
    set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
endfunction()

tessera_add_what_is_needed(LIBRARIES ${SOURCES})
foreach(library IN LISTS LIBRARIES)
    install_library(${library})
endforeach()

set(LICENSED ${LIBRARIES} ${EXTRAS})
include(${CMAKE_CURRENT_LIST_DIR}/install_licences.cmake)

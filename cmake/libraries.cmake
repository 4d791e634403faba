# The libraries that hosts link, as tessera::NAME and tessera::NAME_static. Both kinds are made of the objects that the
# project's own targets have compiled.
include(${CMAKE_CURRENT_LIST_DIR}/isolate.cmake)

# Structs grow in minor releases. That keeps a program's source working, but not its binary.
set(tessera_interface_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

function(tessera_export_only target)
    if(WIN32)
        set(list ${PROJECT_BINARY_DIR}/exports/${target}.def)
    elseif(APPLE)
        set(list ${PROJECT_BINARY_DIR}/exports/${target}.symbols)
        target_link_options(${target} PRIVATE LINKER:-exported_symbols_list,${list})
    else()
        set(list ${PROJECT_BINARY_DIR}/exports/${target}.map)
        target_link_options(${target} PRIVATE LINKER:--version-script=${list} LINKER:--as-needed)
        if(NOT sanitisers)
            target_link_options(${target} PRIVATE LINKER:--no-undefined)
        endif()
    endif()
    set(script ${PROJECT_SOURCE_DIR}/cmake/export_list.cmake)
    string(REPLACE ";" "|" headers "${ARGN}")
    add_custom_command(OUTPUT ${list} COMMAND ${CMAKE_COMMAND} -DHEADERS=${headers} -DOUTPUT=${list} -P ${script}
        DEPENDS ${ARGN} ${script} COMMENT "Listing what ${target} exports" VERBATIM)
    target_sources(${target} PRIVATE ${list})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${list})
endfunction()

# Sets `result` to what the targets that follow link, but for the project's own libraries.
function(tessera_outside_libraries result)
    set(outside "")
    foreach(target ${ARGN})
        get_target_property(linked ${target} LINK_LIBRARIES)
        list(FILTER linked EXCLUDE REGEX "^(tessera|embedded_font)")
        list(APPEND outside ${linked})
    endforeach()
    list(REMOVE_DUPLICATES outside)
    set(${result} ${outside} PARENT_SCOPE)
endfunction()

# Makes both kinds of the library `file` from the objects of PARTS. The shared one exports what HEADERS declare.
function(tessera_add_libraries name file)
    cmake_parse_arguments(library "" "SUMMARY" "PARTS;HEADERS" ${ARGN})
    list(TRANSFORM library_PARTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    tessera_outside_libraries(outside ${library_PARTS})
    foreach(kind shared static)
        string(TOUPPER ${kind} type)
        string(REPLACE _shared "" exported ${name}_${kind})
        add_library(${file}_${kind} ${type} ${objects})
        add_library(tessera::${exported} ALIAS ${file}_${kind})
        add_dependencies(${file}_${kind} ${library_PARTS})
        target_include_directories(${file}_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
        if(NOT name STREQUAL "tessera")
            target_link_libraries(${file}_${kind} PUBLIC tessera_${kind})
        endif()
        set_target_properties(${file}_${kind} PROPERTIES EXPORT_NAME ${exported} OUTPUT_NAME ${file}
            ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
            RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    endforeach()
    if(MSVC)
        # A DLL's import library has the plain name.
        set_target_properties(${file}_static PROPERTIES OUTPUT_NAME ${file}_static)
    endif()
    target_link_libraries(${file}_static INTERFACE "$<BUILD_INTERFACE:${outside}>")

    target_link_libraries(${file}_shared PRIVATE ${outside})
    if(NOT name STREQUAL "tessera")
        # The core exports none of its helpers, so this takes copies of those that it uses. They hold no state.
        target_link_libraries(${file}_shared PRIVATE tessera_cpu)
    endif()
    set_target_properties(${file}_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${tessera_interface_version}
        TESSERA_SUMMARY "${library_SUMMARY}" TESSERA_OUTSIDE "${outside}")
    tessera_export_only(${file}_shared ${library_HEADERS})
    set(tessera_libraries ${tessera_libraries} ${file} PARENT_SCOPE)
endfunction()

set(tessera_libraries "")
set(headers ${PROJECT_SOURCE_DIR}/include/tessera)
file(GLOB core_headers CONFIGURE_DEPENDS ${headers}/*.h)
set(import_headers ${headers}/import.h ${headers}/creature_files.h ${headers}/load.h ${headers}/save.h)
list(REMOVE_ITEM core_headers ${import_headers} ${headers}/font.h)
tessera_add_libraries(tessera tessera PARTS tessera tessera_cpu tessera_os HEADERS ${core_headers}
    SUMMARY "A GPU-driven renderer on WebGPU")
tessera_isolate(tessera_shared)
if(TESSERA_BUILD_FONT)
    tessera_add_libraries(font tessera_font PARTS tessera_font HEADERS ${headers}/font.h
        SUMMARY "Glyphs from font files, for Tessera")
endif()
if(TESSERA_BUILD_IMPORT)
    tessera_add_libraries(import tessera_import PARTS tessera_import tessera_files HEADERS ${import_headers}
        SUMMARY "Model and image files, for Tessera")
    tessera_isolate(tessera_import_shared)
    get_target_property(import_outside tessera_import_shared TESSERA_OUTSIDE)
    # Without copies of their own, the pinned importers need the whole program to use their C++ runtime.
    if(tessera_cxx_runtime AND NOT tessera_isolates)
        target_link_libraries(tessera_import_shared INTERFACE $<BUILD_INTERFACE:${tessera_cxx_runtime}>)
    endif()
endif()
if(tessera_isolates)
    get_target_property(core_outside tessera_shared TESSERA_OUTSIDE)
    tessera_add_private_copies(${core_outside} ${import_outside})
endif()

# For hosts that use WebGPU themselves, and so must link the very library that Tessera does.
add_library(tessera_webgpu INTERFACE)
add_library(tessera::webgpu ALIAS tessera_webgpu)
target_link_libraries(tessera_webgpu INTERFACE $<BUILD_INTERFACE:deps::webgpu>)
set_target_properties(tessera_webgpu PROPERTIES EXPORT_NAME webgpu)

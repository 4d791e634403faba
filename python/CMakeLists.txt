# The Python package, laid out in the build folder so that PYTHONPATH=build/python imports it.
set(package ${CMAKE_CURRENT_BINARY_DIR}/tessera)

execute_process(COMMAND ${tessera_python} -c "import cffi, sysconfig; print(sysconfig.get_path('include'), end='')"
    OUTPUT_VARIABLE python_headers COMMAND_ERROR_IS_FATAL ANY)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/tessera/*.h)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/packaging/bindings.py)
add_custom_command(OUTPUT native.c BYPRODUCTS tessera.i
    COMMAND ${CMAKE_C_COMPILER} -E -dD -I${PROJECT_SOURCE_DIR}/include -o tessera.i
        ${PROJECT_SOURCE_DIR}/include/tessera/tessera.h
    COMMAND ${tessera_python} ${generator} tessera.i native.c
    DEPENDS ${headers} ${generator} COMMENT "Declaring the public headers to Python" VERBATIM)

# It holds both libraries, so no other copy of Tessera on the machine can be paired with its structs.
add_library(tessera_python MODULE ${CMAKE_CURRENT_BINARY_DIR}/native.c)
target_include_directories(tessera_python SYSTEM PRIVATE ${python_headers})
target_compile_definitions(tessera_python PRIVATE Py_LIMITED_API=0x030A0000)
# The wrappers only convert arguments, and there are hundreds.
target_compile_options(tessera_python PRIVATE -O1)
target_link_libraries(tessera_python PRIVATE tessera::import_static)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/native.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: PyInit__native; local: *; };\n")
target_link_options(tessera_python PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
set_target_properties(tessera_python PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so
    LIBRARY_OUTPUT_DIRECTORY ${package} EXPORT_COMPILE_COMMANDS OFF)
tessera_isolate(tessera_python)

# Links, so that an edit needs no build.
file(GLOB stale ${package}/*)
list(FILTER stale EXCLUDE REGEX "\\.so$|/__pycache__$")
file(REMOVE ${stale} ${package}/py.typed)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tessera tessera/[a-z]* tessera/_*.py*)
foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tessera/${module} ${package}/${module} SYMBOLIC)
endforeach()

# What the wheel holds, as the component `python`. scripts/wheel.sh installs and packs it.
set(component COMPONENT python EXCLUDE_FROM_ALL)
if(NOT tessera_isolates)
    install(CODE [[message(FATAL_ERROR "A wheel needs patchelf 0.18 or later, and TESSERA_INSTALL_RUNTIME=ON.")]]
        ${component})
endif()
set_target_properties(tessera_python PROPERTIES INSTALL_RPATH $ORIGIN/libs)
install(TARGETS tessera_python DESTINATION tessera ${component})
install(DIRECTORY tessera DESTINATION . ${component} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${tessera_private}/ DESTINATION tessera/libs ${component})

# These two keep their names: WebGPU opens the Vulkan loader by its own.
tessera_library_files(webgpu deps::webgpu)
set(named "")
foreach(library ${webgpu} ${TESSERA_PREFIX}/lib/libvulkan.so.1)
    if(EXISTS ${library})
        get_filename_component(name ${library} NAME)
        file(REAL_PATH ${library} real)
        install(PROGRAMS ${real} DESTINATION tessera/libs RENAME ${name} ${component})
        list(APPEND named ${real})
    endif()
endforeach()

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION licenses ${component})
install(CODE "
    file(STRINGS \"${tessera_renames}/originals\" LICENSED)
    list(APPEND LICENSED \"${named}\" \"${xxhash_INCLUDE_DIR}/xxhash.h\")
    set(CONDA_PREFIXES \"${TESSERA_PREFIX}\")
    set(LICENCE_FOLDER licenses/third-party)" ${component})
install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/install_licences.cmake ${component})

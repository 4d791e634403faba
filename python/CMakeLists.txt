# The Python package, laid out in the build folder so that PYTHONPATH=build/python imports it, and its tests.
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

# Links, so that an edit needs no build.
file(GLOB stale ${package}/*)
list(FILTER stale EXCLUDE REGEX "\\.so$|/__pycache__$")
file(REMOVE ${stale} ${package}/py.typed)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tessera tessera/[a-z]* tessera/_*.py*)
foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tessera/${module} ${package}/${module} SYMBOLIC)
endforeach()

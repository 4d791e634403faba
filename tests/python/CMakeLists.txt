# One test for each file of python/tests/.
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/tests/test_*.py)
if(NOT tessera_python OR NOT EXISTS ${tessera_python_prefix}/bin/pytest)
    tessera_leave_out_test(python gpu "the Python package's tests need the Python that `make` installs")
    return()
endif()
foreach(file ${files})
    get_filename_component(name ${file} NAME_WE)
    string(REGEX REPLACE "^test_" python_ name ${name})
    tessera_add_command_test(${name} gpu ${tessera_python} -m pytest ${file})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
        PYTHONNOUSERSITE=1 TESSERA_TOOL=$<TARGET_FILE:tessera_tool>)
endforeach()

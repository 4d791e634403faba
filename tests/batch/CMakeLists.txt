foreach(name equality worlds outputs steps)
    tessera_add_test(${name} LABEL gpu LIBRARIES render_fixture SOURCES workshop.c ../render/tentacle.c)
endforeach()

tessera_add_command_test(batch_example gpu $<TARGET_FILE:many_worlds>)
set_tests_properties(batch_example PROPERTIES PASS_REGULAR_EXPRESSION "world 16: red 1[0-9][0-9] at 4.0")

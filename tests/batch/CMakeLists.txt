foreach(name equality worlds outputs steps)
    tessera_add_test(${name} LABEL gpu LIBRARIES render_fixture SOURCES workshop.c ../render/tentacle.c)
endforeach()

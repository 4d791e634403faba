foreach(name layers unlit materials)
    tessera_add_test(${name} LABEL gpu LIBRARIES render_fixture)
endforeach()

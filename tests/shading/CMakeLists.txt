foreach(name layers unlit materials)
    tessera_add_test(${name} LABEL gpu LIBRARIES render_fixture)
endforeach()
tessera_add_test(tangents LABEL cpu LIBRARIES tessera_import)

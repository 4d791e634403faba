foreach(name labels insets)
    tessera_add_test(${name} LABEL gpu LIBRARIES render_fixture)
endforeach()
tessera_add_test(fonts LABEL gpu LIBRARIES render_fixture embedded_font)

tessera_add_test(indirect LABEL gpu LIBRARIES render_fixture)

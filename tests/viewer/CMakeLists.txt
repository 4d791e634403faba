tessera_add_test(controls LABEL cpu LIBRARIES tessera)
tessera_add_test(frozen LABEL gpu LIBRARIES render_fixture)

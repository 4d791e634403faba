tessera_add_test(adapters LABEL cpu LIBRARIES render_fixture)
tessera_add_test(files LABEL gpu LIBRARIES tool_harness tessera_files)
tessera_add_test(maths LABEL cpu LIBRARIES render_fixture)

tessera_add_test(morphs LABEL gpu LIBRARIES render_fixture SOURCES ../render/tentacle.c)
tessera_add_test(gltf_scene LABEL cpu LIBRARIES import_harness)
tessera_add_test(playing LABEL gpu LIBRARIES asset_support)
tessera_sanitise_too(animation_morphs animation_playing)

tessera_add_test(camera_path LABEL cpu LIBRARIES tool_harness tessera_files)

add_library(asset_support STATIC support.c)
target_include_directories(asset_support PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(asset_support PUBLIC tool_harness tessera_files)
tessera_target(asset_support)
foreach(name loading actors nodes objects saving)
    tessera_add_test(${name} LABEL gpu LIBRARIES asset_support)
endforeach()
set(sequencer ${PROJECT_SOURCE_DIR}/src/asset/files/sequence.c)
set_source_files_properties(${sequencer} PROPERTIES COMPILE_DEFINITIONS
    "tess_batch_submit=watched_submit;tess_batch_collect=watched_collect")
tessera_add_test(sequences LABEL gpu LIBRARIES asset_support SOURCES ${sequencer})
tessera_sanitise_too(asset_loading asset_actors asset_nodes asset_objects asset_saving asset_sequences)

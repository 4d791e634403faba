add_library(tessera_font STATIC typeface.c)
target_include_directories(tessera_font PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tessera_font PUBLIC tessera_cpu PRIVATE Freetype::Freetype)
tessera_target(tessera_font)

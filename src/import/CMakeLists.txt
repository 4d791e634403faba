tessera_sources_in(import_sources . ../creature/files)
list(FILTER import_sources EXCLUDE REGEX "/browser/[^/]+$")
add_library(tessera_import STATIC ${import_sources})
target_include_directories(tessera_import PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_features(tessera_import PRIVATE cxx_std_17)
target_link_libraries(tessera_import
    PUBLIC tessera_cpu
    PRIVATE deps::jansson deps::expat deps::zip deps::lzma ZLIB::ZLIB deps::assimp deps::draco
        PNG::PNG JPEG::JPEG deps::webp deps::tiff deps::exr)
tessera_target(tessera_import)

# From files to scenes, and from views to files. Hosts get it in tessera::import, so it keeps to the core's public calls.
tessera_sources_in(files_sources ../asset/files)
add_library(tessera_files STATIC ${files_sources})
target_include_directories(tessera_files PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tessera_files PUBLIC tessera tessera_import PRIVATE deps::jansson deps::deflate deps::exr)
tessera_target(tessera_files)

# Finds the libraries that the chosen parts need: in .deps/env, else on the machine, else from their makers' releases.
# The checksums are those in conda-forge's recipes for the versions in pins.txt; for assimp that is a SHA-1.
include(${CMAKE_CURRENT_LIST_DIR}/fetch.cmake)

set(TESSERA_PREFIX ${PROJECT_SOURCE_DIR}/.deps/env CACHE PATH "Where the pinned libraries are installed")
# Conda on Windows keeps libraries under Library/.
list(PREPEND CMAKE_PREFIX_PATH ${TESSERA_PREFIX} ${TESSERA_PREFIX}/Library ${tessera_fetched})
set(CMAKE_FIND_FRAMEWORK LAST)

# Makes `target` of a library and a header, if both are installed. Further arguments are other names for the library.
function(tessera_find_library target header library)
    find_library(${library}_LIBRARY NAMES ${ARGN} ${library} NAMES_PER_DIR)
    find_path(${library}_INCLUDE_DIR ${header} PATH_SUFFIXES webgpu)
    if(${library}_LIBRARY AND ${library}_INCLUDE_DIR)
        # Linked by path rather than as IMPORTED_LOCATION, so that CMake notices a library with no soname, as
        # wgpu-native is. The linker would record its path, perhaps a relative one, in the program.
        add_library(${target} INTERFACE IMPORTED)
        set_target_properties(${target} PROPERTIES
            INTERFACE_LINK_LIBRARIES ${${library}_LIBRARY}
            INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
    else()
        # Half an installation must not be paired with a fetched other half.
        unset(${library}_LIBRARY CACHE)
        unset(${library}_INCLUDE_DIR CACHE)
    endif()
endfunction()

# Makes sure that `target` exists: looks for it by PACKAGE (find_package's arguments) or by LIBRARY (those of
# tessera_find_library), and if that fails runs FETCH (those of tessera_fetch_source) and looks again.
function(tessera_require target)
    cmake_parse_arguments(need "" "" "PACKAGE;LIBRARY;FETCH" ${ARGN})
    foreach(attempt installed fetched)
        if(TARGET ${target})
            return()
        elseif(attempt STREQUAL "fetched" AND need_FETCH STREQUAL "wgpu-native")
            tessera_fetch_wgpu()
        elseif(attempt STREQUAL "fetched")
            tessera_fetch_source(${need_FETCH})
        endif()
        if(need_PACKAGE)
            find_package(${need_PACKAGE} QUIET)
        else()
            tessera_find_library(${target} ${need_LIBRARY})
        endif()
    endforeach()
    if(NOT TARGET ${target})
        list(GET need_FETCH 0 package)
        message(FATAL_ERROR "${package} was fetched, but its library or headers are not in ${tessera_fetched}. "
            "Install it and add its prefix to CMAKE_PREFIX_PATH.")
    endif()
endfunction()

find_package(Threads REQUIRED)
tessera_require(deps::webgpu LIBRARY wgpu.h wgpu_native wgpu_native.dll FETCH wgpu-native)
tessera_require(meshoptimizer::meshoptimizer PACKAGE meshoptimizer 1.0 CONFIG
    FETCH meshoptimizer ${tessera_release_meshoptimizer} -DMESHOPT_BUILD_SHARED_LIBS=ON)
tessera_require(deps::zstd LIBRARY zstd.h zstd libzstd
    FETCH zstd ${tessera_release_zstd} PROJECT_FOLDER build/cmake
    -DZSTD_BUILD_PROGRAMS=OFF -DZSTD_BUILD_STATIC=OFF -DZSTD_BUILD_TESTS=OFF)

# Only its header is used, so there is nothing to build.
if(NOT TARGET deps::xxhash)
    find_path(xxhash_INCLUDE_DIR xxhash.h)
    if(NOT xxhash_INCLUDE_DIR)
        tessera_unpack(xxhash ${tessera_release_xxhash} tessera_xxhash)
        file(COPY ${tessera_xxhash}/xxhash.h DESTINATION ${tessera_fetched}/include)
        set(xxhash_INCLUDE_DIR ${tessera_fetched}/include CACHE PATH "Where xxhash.h is" FORCE)
    endif()
    add_library(deps::xxhash INTERFACE IMPORTED)
    set_target_properties(deps::xxhash PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${xxhash_INCLUDE_DIR})
endif()

if(TESSERA_BUILD_IMPORT)
    tessera_require(ZLIB::ZLIB PACKAGE ZLIB
        FETCH zlib https://github.com/madler/zlib/releases/download/v<version>/zlib-<version>.tar.gz
        SHA256=bb329a0a2cd0274d05519d61c667c062e06990d72e125ee2dfa8de64f0119d16 -DZLIB_BUILD_TESTING=OFF)
    tessera_require(deps::deflate LIBRARY libdeflate.h deflate libdeflate
        FETCH libdeflate https://github.com/ebiggers/libdeflate/archive/v<version>.tar.gz
        SHA256=d11473c1ad4c57d874695e8026865e38b47116bbcb872bfc622ec8f37a86017d
        -DLIBDEFLATE_BUILD_STATIC_LIB=OFF -DLIBDEFLATE_BUILD_GZIP=OFF)
    tessera_require(PNG::PNG PACKAGE PNG
        FETCH libpng https://downloads.sourceforge.net/project/libpng/libpng16/<version>/libpng-<version>.tar.gz
        SHA256=86a3e4b501f7f50e392c4e456ea158893e9a595b1c63eb88c7bb9f6cf8772dad
        -DPNG_TESTS=OFF -DPNG_FRAMEWORK=OFF)
    tessera_require(JPEG::JPEG PACKAGE JPEG
        FETCH libjpeg-turbo https://github.com/libjpeg-turbo/libjpeg-turbo/archive/<version>.tar.gz
        SHA256=980dd81f425082aa6d7c9e47fef27554ce7a9ffc8e2f6e863b97d263c5c50858 -DWITH_TURBOJPEG=OFF)
    tessera_require(deps::webp LIBRARY webp/decode.h webp libwebp
        FETCH libwebp-base
        https://storage.googleapis.com/downloads.webmproject.org/releases/webp/libwebp-<version>.tar.gz
        SHA256=e4ab7009bf0629fd11982d4c2aa83964cf244cffba7347ecd39019a9e38c4564)
    tessera_require(deps::lzma LIBRARY lzma.h lzma liblzma
        FETCH liblzma-devel https://github.com/tukaani-project/xz/releases/download/v<version>/xz-<version>.tar.gz
        SHA256=3d3a1b973af218114f4f889bbaa2f4c037deaae0c8e815eec381c3d546b974a0)
    tessera_require(deps::tiff LIBRARY tiffio.h tiff
        FETCH libtiff https://download.osgeo.org/libtiff/tiff-<version>.tar.gz
        SHA256=672bd7d10aee4606171afb864f3570b83340f6a33e2c186dc0512f7145ffdf6a
        -Dtiff-tools=OFF -Dtiff-tests=OFF -Dtiff-contrib=OFF -Dtiff-docs=OFF)
    # Only the C library is linked. Its own build fetches Imath, if that is not installed.
    tessera_require(deps::exr LIBRARY OpenEXR/openexr.h OpenEXRCore OpenEXRCore-3_4
        FETCH openexr https://github.com/AcademySoftwareFoundation/openexr/archive/v<version>.tar.gz
        SHA256=445ed5b0ea4d9cf98be3a4f219e419628b123b61dec65ccb743ab9b07fbebdaa
        -DOPENEXR_BUILD_TOOLS=OFF -DOPENEXR_BUILD_EXAMPLES=OFF)
    # Its headers name each other, and one of Imath's, without their folders.
    find_path(Imath_INCLUDE_DIR ImathConfig.h PATH_SUFFIXES Imath HINTS ${OpenEXRCore_INCLUDE_DIR} REQUIRED)
    target_include_directories(deps::exr INTERFACE ${OpenEXRCore_INCLUDE_DIR}/OpenEXR ${Imath_INCLUDE_DIR})
    tessera_require(deps::zip LIBRARY miniz/miniz.h miniz
        FETCH miniz https://github.com/richgel999/miniz/archive/refs/tags/<version>.tar.gz
        SHA256=8bb29c7bd6f22356e5583e794bed4a0b3e6dfcbcadb49974fc9270ccca1e5557 -DBUILD_EXAMPLES=OFF -DBUILD_TESTS=OFF)
    tessera_require(deps::expat LIBRARY expat.h expat libexpat
        FETCH expat https://github.com/libexpat/libexpat/releases/download/R_<tag>/expat-<version>.tar.xz
        SHA256=1e727b8933ec51a77a9a9d9afcf8e688bce45d907c13e36ab7393fe36e703182
        -DEXPAT_BUILD_TOOLS=OFF -DEXPAT_BUILD_EXAMPLES=OFF -DEXPAT_BUILD_TESTS=OFF -DEXPAT_BUILD_DOCS=OFF)
    tessera_require(deps::jansson LIBRARY jansson.h jansson
        FETCH jansson ${tessera_release_jansson}
        -DJANSSON_BUILD_SHARED_LIBS=ON -DJANSSON_BUILD_DOCS=OFF -DJANSSON_WITHOUT_TESTS=ON)
    tessera_require(deps::draco LIBRARY draco/compression/decode.h draco
        FETCH draco https://github.com/google/draco/archive/<version>.tar.gz
        SHA256=bf6b105b79223eab2b86795363dfe5e5356050006a96521477973aba8f036fe1)
    tessera_require(deps::assimp LIBRARY assimp/cimport.h assimp assimp-vc143-mt
        FETCH assimp https://github.com/assimp/assimp/archive/v<version>.tar.gz
        SHA1=7a71f3e2f01ac7e0d01cc62cfcda7ff651466401 -DASSIMP_BUILD_TESTS=OFF -DASSIMP_WARNINGS_AS_ERRORS=OFF)
endif()

# The viewer is optional, so SDL is never fetched. Only its own headers are taken from its prefix, which has other
# versions of libraries that are pinned.
option(TESSERA_BUILD_VIEWER "Give the tool its window, if SDL 3 is installed" ON)
set(tessera_has_sdl FALSE)
if(TESSERA_BUILD_IMPORT AND TESSERA_BUILD_VIEWER)
    set(tessera_sdl_prefix ${PROJECT_SOURCE_DIR}/.deps/sdl)
    find_path(SDL3_INCLUDE_DIR SDL3/SDL.h HINTS ${tessera_sdl_prefix}/include ${tessera_sdl_prefix}/Library/include)
    find_library(SDL3_LIBRARY SDL3 HINTS ${tessera_sdl_prefix}/lib ${tessera_sdl_prefix}/Library/lib)
    if(SDL3_INCLUDE_DIR AND SDL3_LIBRARY)
        set(tessera_has_sdl TRUE)
        set(tessera_sdl_headers ${PROJECT_BINARY_DIR}/sdl_headers)
        file(COPY ${SDL3_INCLUDE_DIR}/SDL3 DESTINATION ${tessera_sdl_headers})
    else()
        message(NOTICE "SDL 3 is not installed, so `tessera view` will only say that.")
    endif()
endif()

if(TESSERA_BUILD_FONT)
    tessera_require(Freetype::Freetype PACKAGE Freetype
        FETCH freetype ${tessera_release_freetype}
        -DFT_DISABLE_HARFBUZZ=ON -DFT_DISABLE_BROTLI=ON -DFT_DISABLE_BZIP2=ON)
endif()

if(TESSERA_BUILD_TESTS)
    tessera_require(deps::cmocka LIBRARY cmocka_version.h cmocka
        FETCH cmocka https://cmocka.org/files/2.0/cmocka-<version>.tar.xz
        SHA256=3f3533382ba29ab3abf5c4f4b27b79d165f0df51ea587de749b11b68b4019180 -DWITH_EXAMPLES=OFF)
endif()

# The pinned C++ libraries need the C++ runtime beside them, which may be newer than the one that the compiler links.
if(EXISTS ${TESSERA_PREFIX}/lib/libstdc++.so AND NOT EMSCRIPTEN)
    set(tessera_cxx_runtime ${TESSERA_PREFIX}/lib/libstdc++.so)
    foreach(target meshoptimizer::meshoptimizer deps::assimp deps::draco deps::tiff deps::exr)
        if(TARGET ${target})
            target_link_libraries(${target} INTERFACE ${tessera_cxx_runtime})
        endif()
    endforeach()
endif()

# The Python package is optional, and only for Linux. A sanitised extension would need a sanitised interpreter.
set(TESSERA_PYTHON "" CACHE FILEPATH "A Python with cffi to build the package with, in place of the pinned one")
set(tessera_python_prefix ${PROJECT_SOURCE_DIR}/.deps/python)
set(tessera_python "")
if(TESSERA_BUILD_PYTHON AND TESSERA_BUILD_IMPORT AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT sanitisers)
    if(TESSERA_PYTHON)
        set(tessera_python ${TESSERA_PYTHON})
    elseif(EXISTS ${tessera_python_prefix}/bin/python)
        set(tessera_python ${tessera_python_prefix}/bin/python)
    endif()
endif()

# Fetches a library's release and installs it in the build folder, where it is then found like any other. Each is
# built as a project of its own, since several cannot be part of another's build.
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()
include(FetchContent)

option(TESSERA_FETCH "Fetch the libraries that are not installed from their makers' releases" ON)
set(TESSERA_ARCHIVES "" CACHE PATH "A folder that holds those releases' archives, to use in place of the network")

set(tessera_fetched ${PROJECT_BINARY_DIR}/fetched)
set(tessera_pins ${CMAKE_CURRENT_LIST_DIR}/pins.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tessera_pins})

# The releases that the browser's build compiles too.
set(tessera_release_meshoptimizer https://github.com/zeux/meshoptimizer/archive/refs/tags/v<version>.tar.gz
    SHA256=9579624541e27e1cd01379c87e1295407e72c49e4b5b3e2f948393f3b68258ac)
set(tessera_release_zstd https://github.com/facebook/zstd/archive/v<version>.tar.gz
    SHA256=37d7284556b20954e56e1ca85b80226768902e2edabd3b649e9e72c0c9012ee3)
set(tessera_release_xxhash https://github.com/Cyan4973/xxHash/archive/v<version>.tar.gz
    SHA256=aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80)
set(tessera_release_jansson https://github.com/akheron/jansson/archive/v<version>.tar.gz
    SHA256=73ac12bbc62ff536e40c7a3e15ed007993c5ca4d23897de23f1906f891b5a4bb)
set(tessera_release_freetype https://download.savannah.gnu.org/releases/freetype/freetype-<version>.tar.gz
    SHA256=e61b31ab26358b946e767ed7eb7f4bb2e507da1cfefeb7a8861ace7fd5c899a1)

# Unpacks the pinned version of `package` and sets `folder` to where it is. <version> in `url` stands for that version,
# and <tag> for the same with underscores.
function(tessera_unpack package url checksum folder)
    file(STRINGS ${tessera_pins} pin REGEX "^env ${package}=")
    string(REGEX REPLACE "^[^=]*=([^ ]*).*" "\\1" version "${pin}")
    string(REPLACE "<version>" ${version} url ${url})
    string(REPLACE . _ tag ${version})
    string(REPLACE "<tag>" ${tag} url ${url})
    if(NOT TESSERA_FETCH)
        message(FATAL_ERROR "${package} ${version} is not installed. Install it and add its prefix to "
            "CMAKE_PREFIX_PATH, or set TESSERA_FETCH=ON.")
    endif()
    if(TESSERA_ARCHIVES)
        get_filename_component(archive ${url} NAME)
        if(NOT EXISTS ${TESSERA_ARCHIVES}/${archive})
            message(FATAL_ERROR "${package} ${version} is not installed, and TESSERA_ARCHIVES (${TESSERA_ARCHIVES}) "
                "has no ${archive}. Get it from ${url}")
        endif()
        set(url ${TESSERA_ARCHIVES}/${archive})
    endif()
    message(NOTICE "${package} ${version} is not installed: fetching ${url}")
    if(DEFINED TESSERA_CHECKSUM_${package})
        set(checksum ${TESSERA_CHECKSUM_${package}})
    endif()
    if(checksum)
        set(check URL_HASH ${checksum})
    else()
        set(check "")
        message(NOTICE "No checksum is pinned for it. To check it, set TESSERA_CHECKSUM_${package}=SHA256=...")
    endif()

    # SOURCE_SUBDIR names no folder, which keeps the archive's own CMakeLists.txt out of this build.
    FetchContent_Declare(tessera_${package} URL ${url} ${check} TLS_VERIFY ON SOURCE_SUBDIR unpack-only)
    FetchContent_MakeAvailable(tessera_${package})
    set(${folder} ${tessera_${package}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

function(tessera_run_cmake package)
    execute_process(COMMAND ${CMAKE_COMMAND} ${ARGN} RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failed)
        message(NOTICE "${log}")
        message(FATAL_ERROR "${package} did not build, for the reason above. Install it and add its prefix to "
            "CMAKE_PREFIX_PATH.")
    endif()
endfunction()

# Builds a source release as a shared library, which brings its own dependencies with it. Further arguments go to its
# CMake project, which is in PROJECT_FOLDER if it is not at the top.
function(tessera_fetch_source package url checksum)
    cmake_parse_arguments(release "" "PROJECT_FOLDER" "" ${ARGN})
    set(settings ${release_UNPARSED_ARGUMENTS})
    tessera_unpack(${package} ${url} ${checksum} source)
    set(build ${tessera_fetched}/build/${package})
    foreach(setting CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_MAKE_PROGRAM CMAKE_TOOLCHAIN_FILE)
        if(${setting})
            list(APPEND settings -D${setting}=${${setting}})
        endif()
    endforeach()
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    tessera_run_cmake(${package} -S ${source}/${release_PROJECT_FOLDER} -B ${build} -G ${CMAKE_GENERATOR} ${settings}
        -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=OFF -DCMAKE_POLICY_VERSION_MINIMUM=3.5
        -DCMAKE_PREFIX_PATH=${tessera_fetched} -DCMAKE_INSTALL_PREFIX=${tessera_fetched}
        -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_RPATH=${tessera_fetched}/lib)
    tessera_run_cmake(${package} --build ${build} --config Release --parallel ${cores})
    # find_library reads a folder again only if its time has changed, and counts whole seconds.
    tessera_run_cmake(${package} -E sleep 1.1)
    tessera_run_cmake(${package} --install ${build} --config Release)
endfunction()

# wgpu-native is written in Rust, so its makers' prebuilt library is used.
function(tessera_fetch_wgpu)
    string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" platform)
    string(REPLACE darwin macos platform ${platform})
    string(REPLACE amd64 x86_64 platform ${platform})
    string(REPLACE arm64 aarch64 platform ${platform})
    if(NOT platform MATCHES "^(linux|macos|windows)-(x86_64|aarch64)$")
        message(FATAL_ERROR "No prebuilt wgpu-native is known for ${platform}. Build it from source and add its "
            "prefix to CMAKE_PREFIX_PATH.")
    endif()
    if(MINGW)
        string(APPEND platform -gnu)
    elseif(WIN32)
        string(APPEND platform -msvc)
    endif()
    tessera_unpack(wgpu-native
        https://github.com/gfx-rs/wgpu-native/releases/download/v<version>/wgpu-${platform}-release.zip "" release)
    file(COPY ${release}/include DESTINATION ${tessera_fetched})
    file(COPY ${release}/lib/ DESTINATION ${tessera_fetched}/lib FILES_MATCHING REGEX "\\.(so|dylib|dll\\.(lib|a))$")
    file(COPY ${release}/lib/ DESTINATION ${tessera_fetched}/bin FILES_MATCHING PATTERN "*.dll")
endfunction()

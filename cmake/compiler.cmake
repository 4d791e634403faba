# Gives one of the project's own targets its warnings and floating-point rules. Multiplies and adds are never fused,
# so that the same input gives the same bytes on any processor.
function(tessera_target target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /fp:precise $<$<BOOL:${TESSERA_WARNINGS_AS_ERRORS}>:/WX>)
        # /EHsc would take it that no function with C linkage throws, but meshoptimizer's do.
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:/EHsc->)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -ffp-contract=off
            $<$<BOOL:${TESSERA_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
    if(MINGW)
        # Its isfinite casts to float in a branch that it does not take.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
endfunction()

# Each source is compiled once, for both the static and the shared libraries. Those export only what a list names, so
# nothing can take a function's place at run time, and the compiler may inline as it does in a program.
if(NOT EMSCRIPTEN)
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    add_compile_options($<$<AND:$<PLATFORM_ID:Linux>,$<C_COMPILER_ID:GNU>>:-fno-semantic-interposition>)
endif()
# Keeps the instances of other libraries' templates to ourselves.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(TESSERA_SANITISE AND TESSERA_SANITISE_THREADS)
    message(FATAL_ERROR "TESSERA_SANITISE and TESSERA_SANITISE_THREADS each need a build folder of their own.")
elseif(TESSERA_SANITISE)
    # GCC leaves float-cast-overflow out of "undefined".
    set(sanitisers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
elseif(TESSERA_SANITISE_THREADS)
    set(sanitisers -fsanitize=thread)
endif()
if(sanitisers)
    if(MSVC)
        message(FATAL_ERROR "The sanitisers need GCC or Clang.")
    endif()
    # -O1 keeps tests on real models quick.
    add_compile_options(${sanitisers} -O1 -fno-omit-frame-pointer)
    add_link_options(${sanitisers})
    # The sanitiser calls dlopen in wgpu's place, so only a run path of the old, inherited kind finds the Vulkan loader.
    add_link_options($<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)
endif()

if(TESSERA_FUZZ)
    if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang" OR NOT TESSERA_SANITISE)
        message(FATAL_ERROR "TESSERA_FUZZ needs Clang and TESSERA_SANITISE=ON.")
    endif()
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

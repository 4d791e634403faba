cmake_minimum_required(VERSION 3.20)
project(tessera VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(cmake/dependencies.cmake)

function(tessera_target target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -ffp-contract=off)
endfunction()

# The layers that need no GPU.
file(GLOB cpu_sources CONFIGURE_DEPENDS src/base/*.c src/geometry/*.c)
add_library(tessera_cpu STATIC ${cpu_sources})
target_include_directories(tessera_cpu PUBLIC include PRIVATE src)
target_link_libraries(tessera_cpu PUBLIC meshoptimizer::meshoptimizer Threads::Threads m)
tessera_target(tessera_cpu)

enable_testing()
foreach(folder src/import src/render apps/tessera examples tests)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

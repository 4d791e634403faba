# Does the work of isolate.cmake. The first form copies those of LIBRARIES that lie in SOURCES, with all that they need
# from there, and lists the new names in RENAMES. The second has a library of ours use them.
#
#   cmake -DLIBRARIES=a|b -DSOURCES=a|b -DFOLDER=dir -DRENAMES=dir -DPATCHELF=... -DNM=... -DSTRIP=... -P THIS
#   cmake -DUSER=library -DRENAMES=dir -DPATCHELF=... -P THIS
cmake_minimum_required(VERSION 3.20)
include(${CMAKE_CURRENT_LIST_DIR}/runtime_files.cmake)

# A host may call the very WebGPU that Tessera does, and a process can have only one unwinder.
set(shared_with_the_host "/lib(wgpu_native|gcc_s)\\.so")

function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

# patchelf does only one kind of change at a time.
function(use_new_names file)
    file(STRINGS ${RENAMES}/libraries replacements)
    if(replacements)
        run(${PATCHELF} --rename-dynamic-symbols ${RENAMES}/symbols ${file})
        run(${PATCHELF} ${replacements} ${file})
    endif()
endfunction()

# Sets `result` to a word that changes with any of the files that follow, so that two builds of Tessera in one process
# share their copies only if those are the same.
function(make_tag result)
    set(sums "")
    foreach(file ${ARGN})
        file(SHA256 ${file} sum)
        list(APPEND sums ${sum})
    endforeach()
    list(SORT sums)
    string(SHA256 sum "${sums}")
    string(SUBSTRING ${sum} 0 6 sum)
    set(${result} tess${sum} PARENT_SCOPE)
endfunction()

function(list_symbols tag)
    run(${NM} --dynamic --defined-only --portability ${ARGN})
    # Those of type A name versions.
    string(REGEX MATCHALL "\n[^ \n]+ [BDRTVWiu] " names "\n${output}")
    list(TRANSFORM names REPLACE "^\n([^ @]+).*" "\\1")
    list(REMOVE_DUPLICATES names)
    # The linker's own.
    list(FILTER names EXCLUDE REGEX "^(_init|_fini|_end|_edata|__bss_start)$")
    list(TRANSFORM names REPLACE ".+" "\\0 ${tag}_\\0\n")
    list(JOIN names "" names)
    file(WRITE ${RENAMES}/symbols "${names}")
endfunction()

function(make_copies)
    make_tag(tag ${ARGN})
    set(copies "")
    foreach(original ${ARGN})
        run(${PATCHELF} --print-soname ${original})
        if(NOT output)
            get_filename_component(output ${original} NAME)
        endif()
        string(REPLACE .so -${tag}.so name ${output})
        file(APPEND ${RENAMES}/libraries "--replace-needed\n${output}\n${name}\n")
        file(APPEND ${RENAMES}/originals "${original}\n")
        run(${STRIP} --strip-unneeded -o ${FOLDER}/${name} ${original})
        list(APPEND copies ${name})
    endforeach()
    list_symbols(${tag} ${ARGN})
    foreach(name ${copies})
        use_new_names(${FOLDER}/${name})
        run(${PATCHELF} --set-soname ${name} ${FOLDER}/${name})
        run(${PATCHELF} --set-rpath $ORIGIN ${FOLDER}/${name})
    endforeach()
endfunction()

if(USER)
    use_new_names(${USER})
    return()
endif()

string(REPLACE "|" ";" LIBRARIES "${LIBRARIES}")
string(REPLACE "|" ";" SOURCES "${SOURCES}")
tessera_add_what_is_needed(LIBRARIES ${SOURCES})
list(FILTER LIBRARIES EXCLUDE REGEX ${shared_with_the_host})
set(originals "")
foreach(library IN LISTS LIBRARIES)
    file(REAL_PATH ${library} real)
    list(APPEND originals ${real})
endforeach()
list(REMOVE_DUPLICATES originals)

file(REMOVE_RECURSE ${FOLDER} ${RENAMES})
file(MAKE_DIRECTORY ${FOLDER} ${RENAMES})
file(TOUCH ${RENAMES}/libraries ${RENAMES}/originals ${RENAMES}/symbols)
if(originals)
    make_copies(${originals})
endif()

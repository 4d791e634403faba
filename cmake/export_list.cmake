# Writes the linker's list of what a shared library exports: the functions that its headers mark with TESS_API.
#
#   cmake -DHEADERS=a.h|b.h -DOUTPUT=file.map|file.def|file.symbols -P export_list.cmake
cmake_minimum_required(VERSION 3.20)

set(names "")
string(REPLACE "|" ";" headers "${HEADERS}")
foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nTESS_API [^(]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE "^.*[ *\n]" "")
    list(APPEND names ${declarations})
endforeach()

if(OUTPUT MATCHES "\\.def$")
    list(JOIN names "\n" names)
    file(WRITE ${OUTPUT} "EXPORTS\n${names}\n")
elseif(OUTPUT MATCHES "\\.symbols$")
    list(JOIN names "\n_" names)
    file(WRITE ${OUTPUT} "_${names}\n")
else()
    list(JOIN names ";\n" names)
    file(WRITE ${OUTPUT} "{\nglobal:\n${names};\nlocal: *;\n};\n")
endif()

# What find_package(tessera) reads. Its components are the optional libraries: import and font.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/tessera-targets.cmake)

foreach(component IN LISTS tessera_FIND_COMPONENTS)
    set(tessera_${component}_FOUND FALSE)
    if(TARGET tessera::${component})
        set(tessera_${component}_FOUND TRUE)
    elseif(tessera_FIND_REQUIRED_${component})
        set(tessera_FOUND FALSE)
        set(tessera_NOT_FOUND_MESSAGE "This installation of Tessera has no component '${component}'.")
    endif()
endforeach()

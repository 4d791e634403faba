if(NOT TARGET tessera)
    return()
endif()

add_executable(first_picture first_picture.c)
target_link_libraries(first_picture PRIVATE tessera)
tessera_target(first_picture)

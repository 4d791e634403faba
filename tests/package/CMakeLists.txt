# Draws the picture that check.sh expects of the same program outside the checkout.
add_executable(model_picture host/model_picture.cpp)
target_link_libraries(model_picture PRIVATE tessera tessera_import tessera_font)
tessera_target(model_picture)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_executable(late_host host/late_host.c)
    target_link_libraries(late_host PRIVATE ${CMAKE_DL_LIBS})
    tessera_target(late_host)
endif()

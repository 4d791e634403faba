foreach(name first_picture tutorial)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE tessera_files)
    tessera_target(${name})
endforeach()

foreach(name own_mesh live_edits own_pass own_material many_worlds)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE tessera)
    tessera_target(${name})
endforeach()

add_executable(own_device own_device.c)
target_link_libraries(own_device PRIVATE tessera deps::webgpu)
tessera_target(own_device)

add_executable(game game.c)
target_link_libraries(game PRIVATE tessera tessera_font)
tessera_target(game)

cmake_minimum_required(VERSION 3.21)
project(shaders LANGUAGES NONE)

find_program(RELIGHT relight REQUIRED)

foreach(shader shaders/fill.wgsl shaders/sky.frag.hlsl)
  cmake_path(GET shader STEM LAST_ONLY name)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
  add_custom_command(
    OUTPUT ${module}
    COMMAND ${RELIGHT} compile ${CMAKE_CURRENT_SOURCE_DIR}/${shader} -o ${module} --depfile ${module}.d
    DEPENDS ${shader}
    DEPFILE ${module}.d
    VERBATIM)
  list(APPEND modules ${module})
endforeach()

add_custom_target(shaders ALL DEPENDS ${modules})

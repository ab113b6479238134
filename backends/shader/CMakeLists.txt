# Each helpers file becomes a string, shader_helpers_EXTENSION.
set(embedded "")
foreach(extension wgsl c99)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS helpers.${extension})
  file(READ helpers.${extension} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND embedded "const char shader_helpers_${extension}[] = {${bytes} 0};\n")
endforeach()
file(CONFIGURE OUTPUT helpers.c CONTENT "${embedded}")

volta_library(volta_shader
  SOURCES dialect.c expression.c frame.c layout.c library.c manifest.c names.c pass.c planes.c shader.c splat.c
          statements.c tick.c ${CMAKE_CURRENT_BINARY_DIR}/helpers.c
  USES volta_ir)

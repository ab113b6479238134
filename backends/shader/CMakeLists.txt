volta_embed(helpers.c shader helpers.wgsl helpers.c99 helpers.isf)
volta_library(volta_shader
  SOURCES copies.c dialect.c expression.c frame.c layout.c library.c manifest.c names.c packing.c pages.c pass.c
          planes.c settling.c shader.c splat.c statements.c stills.c tick.c isf/effect.c isf/header.c isf/isf.c
          ${CMAKE_CURRENT_BINARY_DIR}/helpers.c
  USES volta_ir)

volta_embed(helpers.c shader helpers.wgsl helpers.c99 helpers.isf)
set(vm ${PROJECT_SOURCE_DIR}/vm)
volta_embed(vm_sources.c shader ${vm}/guards.h ${vm}/lattice.h ${vm}/real.h ${vm}/real.c ${vm}/real_noise.c)
volta_library(volta_shader
  SOURCES copies.c dialect.c expression.c frame.c layout.c library.c manifest.c names.c packing.c pages.c pass.c
          planes.c settling.c shader.c splat.c statements.c stills.c tick.c isf/effect.c isf/header.c isf/isf.c
          ${CMAKE_CURRENT_BINARY_DIR}/helpers.c
  USES volta_ir)
target_sources(volta_shader PRIVATE tick_library.c ${CMAKE_CURRENT_BINARY_DIR}/vm_sources.c)

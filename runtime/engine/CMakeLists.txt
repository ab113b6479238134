pkg_check_modules(FFI REQUIRED IMPORTED_TARGET GLOBAL libffi)
volta_library(volta_engine
  SOURCES assets.c backends.c calibration.c controls.c document.c films.c externs.c image.c program.c asset_cache.c
          timeline.c transport.c
  USES volta_audio volta_compare volta_compiler volta_media volta_vm volta_draw_ref volta_draw_vm volta_draw_gl volta_draw_wgpu
       PkgConfig::FFI PkgConfig::JANSSON ${CMAKE_DL_LIBS})

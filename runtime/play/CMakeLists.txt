pkg_check_modules(FFI REQUIRED IMPORTED_TARGET GLOBAL libffi)
volta_library(volta_play
  SOURCES assets.c backends.c calibration.c controls.c document.c films.c host.c image.c program.c shelf.c
          timeline.c transport.c
  USES volta_audio volta_compare volta_compiler volta_media volta_vm volta_exec_ref volta_exec_vm volta_exec_gl volta_exec_wgpu
       PkgConfig::FFI PkgConfig::JANSSON ${CMAKE_DL_LIBS})

find_package(Threads REQUIRED)
volta_library(volta_draw SOURCES cost.c dynamic.c executor.c inherit.c threads.c
  USES volta_ir volta_vm Threads::Threads ${CMAKE_DL_LIBS})
volta_library(volta_draw_ref SOURCES reference.c USES volta_draw volta_reference)
volta_library(volta_draw_vm SOURCES flush.c jit.c vm.c vm_pixels.c USES volta_draw volta_compiler volta_bytecode volta_vm)
file(RELATIVE_PATH to_programs ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
set_source_files_properties(jit.c PROPERTIES COMPILE_DEFINITIONS
                            "VOLTA_VERSION=\"${PROJECT_VERSION}\";VOLTA_LIBRARY_TO_PROGRAMS=\"${to_programs}\"")
include(gpu.cmake)

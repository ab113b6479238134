find_package(Threads REQUIRED)
volta_library(volta_exec SOURCES cost.c dynamic.c executor.c keep.c threads.c
  USES volta_ir volta_vm Threads::Threads ${CMAKE_DL_LIBS})
volta_library(volta_exec_ref SOURCES reference.c USES volta_exec volta_reference)
volta_library(volta_exec_vm SOURCES vm.c USES volta_exec volta_compiler volta_bytecode volta_vm)
include(gpu.cmake)

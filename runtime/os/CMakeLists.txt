find_package(Threads REQUIRED)
volta_library(volta_os
  SOURCES child.c file_watch.c files.c library.c pool.c ports.c serial.c signals.c system.c threads.c writer.c
  USES volta_base PkgConfig::RUNTIME Threads::Threads ${CMAKE_DL_LIBS})
file(RELATIVE_PATH to_programs ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
set_source_files_properties(library.c PROPERTIES COMPILE_DEFINITIONS VOLTA_LIBRARY_TO_PROGRAMS="${to_programs}")

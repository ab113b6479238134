# SDL2 and RtMidi are loaded when they are wanted, so only their headers are used here.
pkg_check_modules(LOADED REQUIRED sdl2 rtmidi>=5)
pkg_check_modules(OSC REQUIRED IMPORTED_TARGET GLOBAL liblo)
volta_library(volta_devices SOURCES camera.c midi_ports.c osc.c sdl.c sound.c window.c
  USES volta_draw volta_media PkgConfig::OSC)
target_include_directories(volta_devices SYSTEM PRIVATE ${LOADED_INCLUDE_DIRS})

pkg_check_modules(KISSFFT REQUIRED IMPORTED_TARGET GLOBAL kissfft-float)
volta_library(volta_audio
  SOURCES beams.c bridges.c engine.c followers.c held.c instruments.c master.c meters.c score.c track.c voice.c
          watchers.c waves.c
  USES volta_lang volta_ir PkgConfig::KISSFFT)

pkg_check_modules(KISSFFT REQUIRED IMPORTED_TARGET GLOBAL kissfft-float)
volta_library(volta_audio
  SOURCES beams.c bridges.c engine.c engine_live.c followers.c held.c instruments.c intake.c master.c meters.c
          score.c track.c voice.c watchers.c waves.c
  USES volta_lang volta_ir volta_media PkgConfig::KISSFFT)

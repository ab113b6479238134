volta_library(volta_live
  SOURCES band.c console.c deck.c feeds.c inputs.c knobs.c loader.c log.c midi.c player.c recorder.c rotation.c scenes.c
          show.c take.c wire.c
  USES volta_devices volta_lights volta_play)

volta_library(volta_compare SOURCES diagnose.c tolerance.c inspect.c USES volta_ir volta_media)
volta_library(volta_judge SOURCES judge.c playback.c spread.c tape.c USES volta_compare volta_engine)

volta_library(volta_compare SOURCES diagnose.c gate.c inspect.c USES volta_ir volta_media)

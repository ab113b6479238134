volta_library(volta_compare SOURCES diagnose.c inspect.c judge.c spread.c tolerance.c USES volta_engine)

volta_test(lang SOURCES errors.c memory.c notes.c notes_functions.c sketch.c syntax.c USES volta_lang)

volta_test(audio SOURCES follow.c song.c synthesis.c USES volta_audio volta_compiler)

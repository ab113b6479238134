volta_test(audio SOURCES follow.c response.c song.c synthesis.c USES volta_audio volta_compiler)

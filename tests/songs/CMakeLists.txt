volta_test(songs SOURCES export_test.c files_test.c sound_export_test.c USES test_drive volta_engine)


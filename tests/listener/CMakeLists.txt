# Feeds a file of samples to an image, on the desktop or on a board.
add_executable(hearing hearing.c)
target_link_libraries(hearing PRIVATE volta_player)
set_target_properties(hearing PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
volta_strict(hearing)

volta_test(listener SOURCES boards_test.c desktop_test.c device_test.c rig.c sounds.c
  USES test_drive volta_audio volta_bytecode volta_compiler volta_player SLOW boards/* NOT_IN_SAMPLE boards/*)
add_dependencies(test_listener hearing)

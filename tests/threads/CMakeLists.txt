volta_test(threads SOURCES threads.c USES volta_draw)

add_executable(test_contexts contexts.c)
target_link_libraries(test_contexts PRIVATE volta pthread)
add_test(NAME contexts COMMAND test_contexts)

volta_test(trust SOURCES formats_test.c limits_test.c writes_test.c USES test_drive
  NOT_IN_SAMPLE writes/a_kill)
target_compile_definitions(test_trust PRIVATE C_COMPILER="${CMAKE_C_COMPILER}" BAD_DISK="$<TARGET_FILE:bad_disk>")

add_library(bad_disk MODULE bad_disk.c)
target_compile_options(bad_disk PRIVATE -fno-sanitize=all)
add_dependencies(test_trust bad_disk)

volta_test(allocations SOURCES allocations_test.c USES volta_compare volta_shader)
target_link_options(test_allocations PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=free)

add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)

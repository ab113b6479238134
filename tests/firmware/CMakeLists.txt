# The example firmware and the digest on the desktop, to hold other processors' frames against.
add_executable(firmware ${PROJECT_SOURCE_DIR}/examples/firmware/main.c)
add_executable(digest digest.c)
foreach(host firmware digest)
  target_include_directories(${host} PRIVATE ${PROJECT_SOURCE_DIR}/vm)
  target_link_libraries(${host} PRIVATE volta_vm)
  set_target_properties(${host} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  volta_strict(${host})
endforeach()

# The benchmark runs only on a board. Compiling it here keeps it in step with the VM, and in the linter's sight.
add_library(bench_mcu OBJECT ../bench/mcu/any.c ../bench/mcu/count.c ../bench/mcu/plain.c ../bench/mcu/tuned.c)
target_include_directories(bench_mcu PRIVATE ${PROJECT_SOURCE_DIR}/vm)

volta_test(firmware SOURCES boards_test.c embedding_test.c engines_test.c USES test_drive volta_ir
  SLOW boards/* engines/neon_* engines/native_code_draws_* engines/a_vm_runs_*
  NOT_IN_SAMPLE boards/* engines/neon_* engines/a_vm_runs_*)
target_compile_definitions(test_firmware PRIVATE C_COMPILER="${CMAKE_C_COMPILER}")
add_dependencies(test_firmware firmware digest)

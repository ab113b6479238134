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
target_sources(bench_mcu PRIVATE ../bench/mcu/prices_count.c stack.c)
target_include_directories(bench_mcu PRIVATE ${PROJECT_SOURCE_DIR}/vm)

volta_test(firmware SOURCES boards_test.c embedding_test.c heavy_test.c limits_test.c
  USES test_drive test_receiver volta_ir SLOW boards/* NOT_IN_SAMPLE boards/*)
add_dependencies(test_firmware firmware digest bench_play)

foreach(case native other_layer floats naming cancelled c_array)
  volta_script_test(engines.${case} quick engines.sh ${case} ${CMAKE_C_COMPILER})
endforeach()
volta_script_test(engines.quick slow engines.sh quick ${CMAKE_C_COMPILER})
volta_script_test(engines.every_pass slow engines.sh every_pass ${CMAKE_C_COMPILER})
if(NOT VOLTA_TEST_SAMPLE)
  foreach(case refusals arduino)
    volta_script_test(builds.${case} slow builds.sh ${case} ${CMAKE_C_COMPILER})
  endforeach()
  if(NOT VOLTA_SANITIZE) # Clang links this build's VM, and would need GCC's sanitizers to do so.
    volta_script_test(builds.fusing slow builds.sh fusing ${CMAKE_C_COMPILER})
  endif()
  volta_script_test(engines.families slow engines.sh families ${CMAKE_C_COMPILER})
  volta_script_test(engines.neon slow engines.sh neon ${CMAKE_C_COMPILER})
endif()

volta_test(vm SOURCES host_test.c layer_test.c machines.c maths_test.c memory_test.c mutation_test.c replace_test.c
                      time_test.c verify_test.c wire_test.c work_test.c
           USES volta_bytecode volta_compiler volta_vm m)
add_test(NAME vm_freestanding COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/freestanding.sh ${CMAKE_C_COMPILER}
                                      ${PROJECT_SOURCE_DIR}/vm)

volta_test(plan SOURCES cost_test.c plan_test.c planned.c USES volta_bytecode volta_compiler)

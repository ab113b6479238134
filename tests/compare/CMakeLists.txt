volta_test(compare SOURCES tolerance_test.c USES volta_compare)
volta_test(judge SOURCES judge_test.c sensitive_test.c USES test_drive volta_compare
  NOT_IN_SAMPLE sensitive/faults_in_a_fractal_*)

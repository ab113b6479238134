volta_test(floats SOURCES choice_test.c cpu_test.c maths_test.c USES test_drive volta_vm m)

volta_test(programs SOURCES expectations.c runner.c USES volta_bytecode volta_engine)

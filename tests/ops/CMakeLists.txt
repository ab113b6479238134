volta_test(ops SOURCES agree.c every_op.c maths.c random.c structure.c
  USES test_drive test_graphs volta_draw
  ENVIRONMENT VOLTA_JIT=${PROJECT_BINARY_DIR}/volta-jit
  SLOW wgpu/* cpu/random_graphs gl/random_graphs
  NOT_IN_SAMPLE gl/op_* wgpu/op_*)

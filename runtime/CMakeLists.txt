volta_library(volta_absent SOURCES absent.c USES volta_base)
target_compile_definitions(volta_absent PRIVATE ${VOLTA_LACKS})

# So that a machine with every part still compiles and lints all the stand-ins.
list(TRANSFORM VOLTA_PARTS REPLACE "(.+)" "LACKS_\\1=\"\\1\"" OUTPUT_VARIABLE lacks_all)
add_library(volta_stand_ins OBJECT absent.c ../api/no_runtime.c)
target_compile_definitions(volta_stand_ins PRIVATE ${lacks_all})
volta_strict(volta_stand_ins)

foreach(folder os audio media draw engine)
  add_subdirectory(${folder})
endforeach()
if(HAS_JANSSON)
  foreach(folder compare lights devices live)
    add_subdirectory(${folder})
  endforeach()
endif()

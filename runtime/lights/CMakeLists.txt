pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.13)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET GLOBAL expat)
volta_library(volta_lights SOURCES map.c map_json.c map_model.c map_table.c outlet.c packets.c preview.c target.c
  USES volta_compiler volta_draw volta_media PkgConfig::EXPAT PkgConfig::JANSSON)

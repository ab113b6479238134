volta_library(volta_lights SOURCES fseq.c map.c map_json.c map_table.c outlet.c packets.c playlist.c preview.c target.c
  USES volta_compiler volta_media volta_vm volta_absent PkgConfig::JANSSON)
target_sources(volta_lights PRIVATE board.c board_link.c)
target_link_libraries(volta_lights PUBLIC volta_player)
target_sources(volta_lights PRIVATE encoder.c wled.c wled_layout.c wled_session.c)
volta_optional(volta_lights HTTP HEADERS http.c)
target_sources(volta_lights PRIVATE map_source.c)
volta_optional(volta_lights XML map_custom.c map_lines.c map_model.c map_outlines.c map_strands.c map_xlights.c
  map_xml.c)

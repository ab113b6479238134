// The steps of linking that have a file of their own. Each adds nodes to the linked graph.
#pragma once

#include "compiler/link/link.h"

// lights.c. Under a map of points, these nodes stand in for the pixel's position, column, row and slice.
typedef struct {
    ir_size size; // The output's size: the lights in wiring order, in one row for each slice of the grid.
    ir_ref index, count, position;
    ir_ref column, row;           // The grid's nearest pixel to the light.
    ir_ref slice;                 // The light's depth in slices. It may be a fraction, or beyond the grid.
    ir_ref below, above, between; // The two slices around the light, and how far it is from the first.
} link_lights;
link_lights link_place_lights(ir_graph *graph, const compile_map *wiring, ir_size grid);
// Returns the image with black at each light that the map marks as dark.
ir_ref link_darken_lights(ir_graph *graph, const compile_map *wiring, const link_lights *lights, ir_ref image);
// Adds an IR_SAMPLE or IR_LOAD that reads at the light's own depth.
ir_ref link_read_at_lights(ir_graph *graph, const link_lights *lights, ir_node read);

// media.c. Adds an IR_MEDIA. The node's operands and the media's signals must already be nodes of the linked graph.
ir_ref link_media(ir_graph *graph, ir_media media, ir_node node);

// gain.c. Returns a layer's gain, from 0 to 1, as a function of the time.
ir_ref link_layer_gain(ir_graph *graph, const link_layer *layer, ir_ref time);

// sleep.c. Stops each feedback while all the layers that read it are hidden. `copies` maps each node that `image` needs
// to its linked copy.
void link_suspend_hidden(const link_program *program, ir_ref image, ir_graph *linked, const ir_ref *copies);

// signals.c. Reports audio signals that the sound engine cannot work out, and scans that have too many samples.
void link_check_signals(const ir_graph *graph);

// The one conversion between a song's bars and its time, for the host and as tick code. Times are in units of which
// `rate` make a second: 1 for seconds, IR_SAMPLE_RATE for samples, or the simRate for ticks.
#pragma once

#include "ir/graph.h"

// Each is the other's inverse. Bar 0 is at time 0, unless the tempo was found in a file.
double ir_time_of_bar(const ir_graph *graph, double bar, double rate);
double ir_bar_at_time(const ir_graph *graph, double time, double rate);

// ir_bar_at_time as nodes, from a time in seconds. The arrangement's length must be known by now.
ir_ref ir_bar_node(ir_graph *graph, ir_ref seconds);

// An arranged song starts over when it ends. This gives the tick of the first round that `tick` stands for. The
// ticks before bar 0 stand for its first.
ir_ref ir_first_round_node(ir_graph *graph, ir_ref tick, double rate);

// The bridges that measure a signal: its level, its bands, its pitch and its spectrum.
#ifndef VOLTA_RUNTIME_AUDIO_METERS_H
#define VOLTA_RUNTIME_AUDIO_METERS_H

#include "ir/graph.h"
#include "runtime/audio/block.h"

typedef struct meter meter;

meter *meter_open(arena *memory, const ir_bridge *bridge, const audio_block *signal, double sim_rate);
// Takes what another has heard.
void meter_carry_on(meter *self, const meter *previous);
// Takes in the block that has just been made.
void meter_listen(meter *self);
// Measures for the next tick, which is `unheard` samples before the end of that block. `values` has the last tick's.
void meter_tick(meter *self, size_t unheard, double *values);

#endif

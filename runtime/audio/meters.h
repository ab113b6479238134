// The bridges that measure a signal: its level, its bands, its pitch and its spectrum.
#ifndef VOLTA_RUNTIME_AUDIO_METERS_H
#define VOLTA_RUNTIME_AUDIO_METERS_H

#include "ir/graph.h"
#include "runtime/audio/block.h"

typedef struct meter meter;

meter *meter_open(arena *memory, const ir_bridge *bridge, const audio_block *signal, double sim_rate);
// Copies the recent samples and peaks of the meter that this one replaces after an edit.
void meter_carry_on(meter *self, const meter *previous);
// Buffers the block that the engine has just made.
void meter_listen(meter *self);
// Updates `values`, which must hold the last tick's. The new tick is `unheard` samples before the end of that block.
void meter_tick(meter *self, size_t unheard, double *values);

#endif

// The field graph and the plan as text for people, and as JSON.
#pragma once

#include "ir/plan.h"

// The user's own bindings and calls, in the order of the source, each with its type and domain.
void dump_outline(const ir_graph *graph, text *out);
// Every node that the output depends on.
void dump_graph(const ir_graph *graph, text *out);
void dump_plan(const ir_plan *plan, text *out);

// Each writes one JSON object.
void dump_graph_json(const ir_graph *graph, text *out);
void dump_plan_json(const ir_plan *plan, text *out);

// The hash behind noise and `random`. Every back end has the same one.
#ifndef VOLTA_VM_LATTICE_H
#define VOLTA_VM_LATTICE_H

#define VVM_HASH_X 0x9E3779B1U
#define VVM_HASH_Y 0x85EBCA77U
#define VVM_HASH_Z 0xC2B2AE3DU
#define VVM_HASH_FACTOR 0x7FEB352DU
#define VVM_LATTICE_MASK 1023U

// `random` has 2^32 cells along each axis. A float counts only to 2^24, so that many cells are a lap, and a pass is
// told of whole laps separately.
#define VVM_LAP_BITS 24

// The number that `random` hashes for a cell. `sign` is all ones if the cell is negative, and otherwise 0. The cells
// from -1,024 to 1,023 have the numbers that the lattice of noise gives them.
#define VVM_CELL_CODE(cell, sign) ((cell) + ((sign) & (VVM_LATTICE_MASK + 1)))

// A macro, because it serves both single numbers and lanes.
#define VVM_HASH_MIX(h) (((h) ^ (h) >> 16) * VVM_HASH_FACTOR)

#endif

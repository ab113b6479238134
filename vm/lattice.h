// The hash behind noise and `random`. Every back end has the same one.
#ifndef VOLTA_VM_LATTICE_H
#define VOLTA_VM_LATTICE_H

#define VVM_HASH_X 0x9E3779B1U
#define VVM_HASH_Y 0x85EBCA77U
#define VVM_HASH_Z 0xC2B2AE3DU
#define VVM_HASH_FACTOR 0x7FEB352DU
#define VVM_LATTICE_MASK 1023U

// A macro, because it serves both single numbers and lanes.
#define VVM_HASH_MIX(h) (((h) ^ (h) >> 16) * VVM_HASH_FACTOR)

#endif

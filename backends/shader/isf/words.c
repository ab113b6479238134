// The names that an ISF input cannot have. An input is a global variable, so it would clash with a built-in function
// or hide it from the host's own code. names.c already avoids keywords, and every name that starts like a type, as
// textureLod and imageSize do, or that ends with a vendor's suffix.
#include "backends/shader/isf/effect.h"

const char isf_taken_words[] =
    // The functions of GLSL 1.20 to 4.60, and of GLSL ES 1.00 to 3.20.
    "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt "
    "inversesqrt abs sign floor trunc round roundEven ceil fract mod modf min max clamp mix step smoothstep isnan "
    "isinf floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat fma frexp ldexp packUnorm2x16 packSnorm2x16 "
    "packUnorm4x8 packSnorm4x8 unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8 packHalf2x16 "
    "unpackHalf2x16 packDouble2x32 unpackDouble2x32 length distance dot cross normalize ftransform faceforward "
    "reflect refract matrixCompMult outerProduct transpose determinant inverse lessThan lessThanEqual greaterThan "
    "greaterThanEqual equal notEqual any all not uaddCarry usubBorrow umulExtended imulExtended bitfieldExtract "
    "bitfieldInsert bitfieldReverse bitCount findLSB findMSB texture texelFetch texelFetchOffset shadow1D shadow2D "
    "shadow1DProj shadow2DProj shadow1DLod shadow2DLod shadow1DProjLod shadow2DProjLod shadow2DRect shadow2DRectProj "
    "atomicCounter atomicCounterIncrement atomicCounterDecrement atomicCounterAdd atomicCounterSubtract "
    "atomicCounterMin atomicCounterMax atomicCounterAnd atomicCounterOr atomicCounterXor atomicCounterExchange "
    "atomicCounterCompSwap atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap "
    "dFdx dFdy dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidth fwidthFine fwidthCoarse interpolateAtCentroid "
    "interpolateAtSample interpolateAtOffset noise1 noise2 noise3 noise4 barrier memoryBarrier "
    "memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierShared memoryBarrierImage groupMemoryBarrier "
    "anyInvocation allInvocations allInvocationsEqual "
    // The functions of extensions, which some compilers declare even when the extension is off.
    "absoluteDifference addSaturate atomicLoad atomicStore average averageRounded controlBarrier countLeadingZeros "
    "countTrailingZeros halfBitsToInt16 halfBitsToUint16 multiply32x16 pack16 pack32 pack64 packFloat2x16 packInt2x16 "
    "packInt2x32 packInt4x16 packUint2x16 packUint2x32 packUint4x16 subtractSaturate unpack16 unpack32 unpack8 "
    "unpackFloat2x16 unpackInt2x16 unpackInt2x32 unpackInt4x16 unpackUint2x16 unpackUint2x32 unpackUint4x16 "
    // What hosts declare, apart from names that start with a capital or with a prefix that names.c avoids.
    "position texcoord clipSpaceCorrMatrix renderer_t process_t material_t "
    // The effect's own.
    "run_tick_code";

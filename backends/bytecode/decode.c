#include "backends/bytecode/decode.h"

decoded decode_instruction(const uint16_t *words) {
    decoded out = {.op = words[0] & 0xFF, .p = words[0] >> 8, .caches = words[1], .start = words};
    out.shape = vvm_shape_of(out.op);
    out.wanted = out.shape->results > 1 ? out.p : out.shape->results;
    out.results = words + VVM_HEAD_WORDS;
    out.operands = out.results + out.shape->results;
    out.immediates = out.operands + out.shape->operands;
    out.end = words + out.shape->words;
    return out;
}

code_register decode_register(const vvm_image *image, const vvm_pass *pass, uint32_t index) {
    const uint32_t counts[] = {
        [BANK_EXPORT] = VVM_COUNT(image, POINTS), VVM_COUNT(image, LITERALS), pass->narrow, pass->wide, pass->columns};
    code_bank bank = BANK_EXPORT;
    while (bank < BANK_POSITION && index >= counts[bank])
        index -= counts[bank++];
    return (code_register){bank, index};
}

bool decode_is_wide(const vvm_image *image, const vvm_pass *pass, const decoded *instruction) {
    if (!instruction->wanted)
        return instruction->shape->role == VVM_ROLE_WRITE;
    return decode_register(image, pass, instruction->results[__builtin_ctz(instruction->wanted)]).bank >= BANK_WIDE;
}

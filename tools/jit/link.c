// The functions call nothing, so all that needs relocating is their way to their constants.
#include "tools/jit/link.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

// `place` is the byte that is patched, and `target` the one that it refers to.
static bool relocate(Elf64_Half machine, uint64_t type, char *code, uint64_t place, uint64_t target) {
    const uint32_t pages = (uint32_t)((target >> 12) - (place >> 12)), within_page = target & 0xFFF;
    uint32_t word;
    memcpy(&word, code + place, sizeof word);
    if (machine == EM_X86_64 && type == R_X86_64_PC32)
        word = (uint32_t)(target - place);
    else if (machine == EM_AARCH64 && type == R_AARCH64_ADR_PREL_PG_HI21)
        word |= (pages & 3) << 29 | (pages >> 2 & 0x7FFFF) << 5;
    else if (machine == EM_AARCH64 && type == R_AARCH64_LDST128_ABS_LO12_NC)
        word |= within_page / 16 << 10;
    else if (machine == EM_AARCH64 && type == R_AARCH64_LDST64_ABS_LO12_NC)
        word |= within_page / 8 << 10;
    else
        return false;
    memcpy(code + place, &word, sizeof word);
    return true;
}

bool link_object(const char *object, text *out, jit_block *blocks) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(object + header->e_shoff), *end = sections + header->e_shnum;
    uint64_t *starts = ARENA_NEW(out->memory, uint64_t, header->e_shnum); // 0 for one that is left out.
    for (const Elf64_Shdr *each = sections; each < end; each++) {
        if (each->sh_type != SHT_PROGBITS || !(each->sh_flags & SHF_ALLOC))
            continue;
        text_append(out, (const char[JIT_ALIGNMENT]){0}, -out->length % JIT_ALIGNMENT);
        starts[each - sections] = out->length;
        text_append(out, object + each->sh_offset, each->sh_size);
    }
    for (const Elf64_Shdr *each = sections; each < end; each++) {
        const char *first = object + each->sh_offset, *last = first + each->sh_size;
        const char *linked = object + sections[each->sh_link].sh_offset; // Names, or symbols.
        for (const Elf64_Sym *at = (const Elf64_Sym *)first; each->sh_type == SHT_SYMTAB && (const char *)at < last;
             at++)
            if (ELF64_ST_TYPE(at->st_info) == STT_FUNC)
                blocks[strtoul(linked + at->st_name + 1, NULL, 10)].entry =
                    (uint32_t)(starts[at->st_shndx] + at->st_value);
        for (const Elf64_Rela *at = (const Elf64_Rela *)first; each->sh_type == SHT_RELA && (const char *)at < last;
             at++) {
            const Elf64_Sym *symbol = (const Elf64_Sym *)linked + ELF64_R_SYM(at->r_info);
            if (symbol->st_shndx >= header->e_shnum || !starts[symbol->st_shndx] ||
                !relocate(header->e_machine, ELF64_R_TYPE(at->r_info), out->bytes, starts[each->sh_info] + at->r_offset,
                          starts[symbol->st_shndx] + symbol->st_value + (uint64_t)at->r_addend))
                return false;
        }
    }
    return true;
}

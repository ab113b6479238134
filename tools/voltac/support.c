// write_support MAN BASH: writes the manual page and the shell's completion from the table of flags, at build time.
#include "tools/voltac/flags.h"

#include <stdio.h>

static void put_roff(FILE *out, const char *words) {
    for (; *words; words++)
        (void)fprintf(out, *words == '-' ? "\\%c" : "%c", *words);
}

static void write_manual(FILE *out) {
    (void)fputs(".TH VOLTAC 1 \"\" \"Volta " VOLTA_VERSION "\"\n.SH NAME\n"
                "voltac \\- compile and play Volta programs on a GPU, a processor or LEDs\n.SH SYNOPSIS\n",
                out);
    for (const command_info *command = cli_commands; command < cli_commands + COMMAND_COUNT; command++) {
        (void)fputs(".TP\n\\fBvoltac ", out);
        put_roff(out, command->usage);
        (void)fputs("\\fR\n", out);
        put_roff(out, command->summary);
        (void)fputs("\n", out);
    }
    (void)fputs(".SH OPTIONS\n", out);
    for (const flag_info *flag = cli_flags; flag < cli_flags + FLAG_COUNT; flag++) {
        (void)fprintf(out, flag->letter ? ".TP\n\\fB\\-%c, \\-\\-" : ".TP\n\\fB\\-\\-", flag->letter);
        put_roff(out, flag->name);
        (void)fprintf(out, "\\fR \\fI%s\\fR\n\\&", flag->value ? flag->value : "");
        put_roff(out, flag->help);
        const char *joint = "\n.br\nFor:";
        for (command_id command = 0; command < COMMAND_COUNT && flag->commands != FOR_ALL; command++) {
            if (flag->commands & 1U << command) {
                (void)fprintf(out, "%s %s", joint, command ? cli_commands[command].name : "voltac FILE");
                joint = ",";
            }
        }
        (void)fputs("\n", out);
    }
    (void)fputs(".SH EXIT STATUS\n" FLAGS_EXIT_STATUS
                ".SH SEE ALSO\nThe manual is in\n.IR share/doc/volta ,\nbeside this page's folder.\n",
                out);
}

static void write_completion(FILE *out) {
    (void)fputs("# Completion of voltac, for bash. In zsh, load bashcompinit and source this file.\n"
                "_voltac() {\n    local word=${COMP_WORDS[COMP_CWORD]} choices\n    case ${COMP_WORDS[1]} in\n",
                out);
    for (command_id command = COMMAND_COUNT; command--;) {
        (void)fprintf(out, "    %s) choices='", command ? cli_commands[command].name : "*");
        for (const flag_info *flag = cli_flags; flag < cli_flags + FLAG_COUNT; flag++)
            if (flag->commands & 1U << command)
                (void)fprintf(out, " --%s", flag->name);
        (void)fputs("' ;;\n", out);
    }
    (void)fputs(
        "    esac\n    [[ $word == -* ]] || choices=\n    if ((COMP_CWORD == 1)) && [[ $word ]]; then choices+='", out);
    for (command_id command = 1; command < COMMAND_COUNT; command++)
        (void)fprintf(out, " %s", cli_commands[command].name);
    (void)fputs("'; fi\n    case ${COMP_WORDS[COMP_CWORD - 1]} in\n", out);
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++)
        if (flags_choices(flag))
            (void)fprintf(out, "    --%s) choices='%s' ;;\n", cli_flags[flag].name, flags_choices(flag));
    (void)fputs("    esac\n    COMPREPLY=($(compgen -W \"${choices//,/}\" -- \"$word\"))\n}\n"
                "complete -o default -F _voltac voltac\n",
                out);
}

static bool write_file(const char *path, void (*write)(FILE *)) {
    FILE *out = fopen(path, "w");
    if (out)
        write(out);
    return out && !ferror(out) && !fclose(out);
}

int main(int count, char **arguments) {
    return !(count == 3 && write_file(arguments[1], write_manual) && write_file(arguments[2], write_completion));
}

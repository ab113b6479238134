#!/bin/sh
# porting.sh DOCS: in the current folder, writes the Volta of DOCS/from-*.md as programs. A block that has a `screen` is
# a program. PAGE-rows.volta has the page's other blocks, and a binding for each piece of code in a table's column "Volta"
# and for each `vis.` name in the prose. Each binding is named after its line in the page.
set -eu
for page in "$1"/from-*.md; do
    awk -v name="$(basename "$page" .md)" '
        function bind_each(text, wanted,    parts, count, i) {
            count = split(text, parts, "`")
            for (i = 2; i < count; i += 2)
                if (parts[i] ~ wanted)
                    print "line" NR "_" i " = " parts[i] >rows
        }
        BEGIN { rows = name "-rows.volta"; print "screen = vis.ramp" >rows }
        /^```./ { language = $0; block = ""; next }
        /^```$/ {
            if (language == "```volta")
                printf "%s", block >(block ~ /(^|\n)screen = / ? name "-" NR ".volta" : rows)
            language = ""
        }
        language { block = block $0 "\n"; next }
        !/^\|/ { in_table = 0; bind_each($0, "^vis\\.."); next }
        in_table {
            gsub(/\\\|/, "\001")
            split($0, cells, "|")
            gsub(/\001/, "|", cells[3])
            bind_each(cells[3], "^([^-]|-[^-])") # Not a flag.
        }
        /\| Volta \|$/ { in_table = 1 }
    ' "$page"
done

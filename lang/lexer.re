// The tokens of the language. Every rule stops at a zero byte, and one follows each file, so none checks bounds.
#include "lang/lexer.h"

#include "ir/base/text.h"

#include "grammar.h"

#include <string.h>

enum { BLANK = -1, NEWLINE = -2 };

/*!re2c
    re2c:yyfill:enable = 0;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:api = custom;
    re2c:api:style = free-form;
    re2c:define:YYPEEK = "(unsigned char)**cursor";
    re2c:define:YYSKIP = "++*cursor;";
    re2c:define:YYBACKUP = "marker = *cursor;";
    re2c:define:YYRESTORE = "*cursor = marker;";

    more      = [\x80-\xBF];
    multibyte = [\xC2-\xDF] more
              | ("\xE0" [\xA0-\xBF] | [\xE1-\xEC\xEE\xEF] more | "\xED" [\x80-\x9F]) more
              | ("\xF0" [\x90-\xBF] | [\xF1-\xF3] more | "\xF4" [\x80-\x8F]) more more;
    newline   = "\r\n" | [\r\n];
    inline    = [^\r\n\x00];
    word      = [a-zA-Z_] [a-zA-Z0-9_]*;
    number    = ([0-9]+ ("." [0-9]*)? | "." [0-9]+) ([eE] [+-]? [0-9]+)?;
    quoted    = inline \ ["\\] | "\\" inline;
*/

static int scan(const char **cursor) {
    const char *marker = *cursor;
    /*!re2c
        newline                         { return NEWLINE; }
        ([ \t\f] | "\xC2\xA0")+         { return BLANK; } // Text pasted from a web page has no-break spaces.
        "--" inline*                    { return BLANK; }

        "as"                            { return TOKEN_AS; }
        "else"                          { return TOKEN_ELSE; }
        "extern"                        { return TOKEN_EXTERN; }
        "false"                         { return TOKEN_FALSE; }
        "if"                            { return TOKEN_IF; }
        "import"                        { return TOKEN_IMPORT; }
        "in"                            { return TOKEN_IN; }
        "let"                           { return TOKEN_LET; }
        "then"                          { return TOKEN_THEN; }
        "true"                          { return TOKEN_TRUE; }
        "use"                           { return TOKEN_USE; }
        "@identity"                     { return TOKEN_IDENTITY; }
        "@shared"                       { return TOKEN_SHARED; }
        word                            { return TOKEN_NAME; }
        "." word                        { return TOKEN_MEMBER; }

        number word?                    { return TOKEN_NUMBER; }
        "#" [a-zA-Z0-9]+                { return TOKEN_COLOUR; }
        ["] quoted* ["]                 { return TOKEN_STRING; }
        "!" ["] (quoted | newline+ [ \t])* ["] { return TOKEN_NOTES; }
        "!"? ["] quoted*                { return TOKEN_OPEN_STRING; }

        "("                             { return TOKEN_LPAREN; }
        ")"                             { return TOKEN_RPAREN; }
        "["                             { return TOKEN_LBRACKET; }
        "]"                             { return TOKEN_RBRACKET; }
        "{"                             { return TOKEN_LBRACE; }
        "}"                             { return TOKEN_RBRACE; }
        ","                             { return TOKEN_COMMA; }
        ":"                             { return TOKEN_COLON; }
        "="                             { return TOKEN_EQUALS; }
        "\\"                            { return TOKEN_LAMBDA; }
        "->"                            { return TOKEN_ARROW; }
        "|>"                            { return TOKEN_PIPE; }
        "||"                            { return TOKEN_OR; }
        "&&"                            { return TOKEN_AND; }
        "=="                            { return TOKEN_EQ; }
        "!="                            { return TOKEN_NE; }
        "<"                             { return TOKEN_LT; }
        "<="                            { return TOKEN_LE; }
        ">"                             { return TOKEN_GT; }
        ">="                            { return TOKEN_GE; }
        "+"                             { return TOKEN_PLUS; }
        "-"                             { return TOKEN_MINUS; }
        "*"                             { return TOKEN_STAR; }
        "/"                             { return TOKEN_SLASH; }
        "%"                             { return TOKEN_PERCENT; }

        // What other languages would accept is taken whole, so that the error can name the habit.
        ("//" | "/*" | "#" [ \t!#]) inline* { return TOKEN_FOREIGN_COMMENT; }
        "```" | "**" | "=>" | "===" | "!==" | [+*/:] "=" | "@" word { return TOKEN_STRAY; }
        multibyte                       { return TOKEN_STRAY; }
        *                               { return TOKEN_STRAY; }
    */
}

uint32_t lexer_character_length(const char *at) {
    const char *start = at, *marker = at, **cursor = &at;
    /*!re2c
        [\x00-\x7F] | multibyte { return (uint32_t)(at - start); }
        *                       { return 0; }
    */
}

lexer lexer_open(const workspace *ws, volta_span range) {
    const char *bytes = source_get(ws, range.file)->text;
    if (range.start == 0)
        range.start = (uint32_t)text_mark_length(bytes);
    return (lexer){.text = bytes, .rest = range, .line_start = range.start};
}

token lexer_next(lexer *in) {
    while (in->rest.start < in->rest.end) {
        uint32_t start = in->rest.start;
        const char *cursor = in->text + start;
        int kind = scan(&cursor);
        in->rest.start = (uint32_t)(cursor - in->text);
        if (kind == NEWLINE) {
            in->line_start = in->rest.start;
            in->line_used = false;
        } else if (kind != BLANK) {
            token found = {kind, {in->rest.file, start, in->rest.start}, start == in->line_start, !in->line_used};
            in->line_used = true;
            return found;
        }
    }
    return (token){TOKEN_END, {in->rest.file, in->rest.end, in->rest.end}, true, true};
}

" Syntax of Volta.
if exists("b:current_syntax")
  finish
endif

syntax keyword voltaKeyword as else extern if import in let then use
syntax keyword voltaBoolean true false
syntax match voltaOperator "|>\|->\|\\"
syntax match voltaNumber "\(\<\d\+\(\.\d*\)\=\|\w\@<!\.\d\+\)\([eE][-+]\=\d\+\)\=\(ms\|s\|kHz\|Hz\|bpm\|deg\|dB\|c\)\=\>"
syntax match voltaColour "#\x\{3,8}\>"
syntax match voltaLibrary "\<vis\.\h\w*"
syntax match voltaType "\<\u\w*"
syntax match voltaAttribute "@\h\w*"
syntax match voltaDeclaration "^\h\w*"
syntax region voltaString start=+"+ skip=+\\.+ end=+"+
syntax region voltaPattern start=+!"+ end=+"+
syntax match voltaComment "--.*$" contains=@Spell

highlight default link voltaKeyword Keyword
highlight default link voltaBoolean Boolean
highlight default link voltaOperator Operator
highlight default link voltaNumber Number
highlight default link voltaColour Constant
highlight default link voltaLibrary Function
highlight default link voltaType Type
highlight default link voltaAttribute PreProc
highlight default link voltaDeclaration Identifier
highlight default link voltaString String
highlight default link voltaPattern Special
highlight default link voltaComment Comment

let b:current_syntax = "volta"

autocmd BufRead,BufNewFile *.volta setfiletype volta
autocmd FileType volta setlocal commentstring=--\ %s

#!/usr/bin/env bash
# package.sh CASE: Volta as others get it, fetched by their build, installed, or packaged.
# shellcheck source=tests/cli/drive.sh
. "$ROOT/tests/cli/drive.sh"

check_embedding() {
    cp "$ROOT/examples/embed/tint.volta" mine
    cmake --build "$1"
    expect 0 $'the source draws #cc00ff\nthe image draws #ff8800' "$1/embed"
    echo 'tint = #0088ff' >mine/tint.volta
    cmake --build "$1"
    expect 0 'the image draws #0088ff' "$1/embed"
}

# A project fetches Volta, and then uses it installed, moved, and with its source gone.
fetched() {
    cp -r "$ROOT/examples/embed" mine
    git init -qb main volta
    git -C "$ROOT" ls-files -z | tar -C "$ROOT" --null -T - -c | tar -C volta -x
    git -C volta add .
    git -C volta -c user.name=test -c user.email=test@example.invalid commit -qm Copy
    cmake -S mine -B fetched -G Ninja -DVOLTA_GIT="file://$PWD/volta" -DVOLTA_INSTALL=ON -DCMAKE_BUILD_TYPE=None
    rm -rf volta
    check_embedding fetched
    cmake --install fetched --prefix first
    mv first moved
    rm -rf fetched

    cmake -S mine -B found -DCMAKE_PREFIX_PATH="$PWD/moved"
    check_embedding found
    local modules=(moved/lib*/pkgconfig) tunnel=moved/share/doc/volta/examples/tunnel.volta
    PKG_CONFIG_PATH=${modules[0]} pkg-config --cflags --libs volta voltavm | xargs cc mine/embed.c -Ifound -o by-hand
    expect 0 '#cc00ff' env LD_LIBRARY_PATH="${modules[0]}/.." ./by-hand
    moved/bin/voltac diff $tunnel --size 64x36 --backend vm,gl
    [[ ! -e $BUILD/volta-jit ]] || expect 0 'LLVM JIT' moved/bin/voltac diff $tunnel --size 64x36 --backend cpu
}

# The libraries export only their own names, and neither print nor exit.
symbols() {
    nm -D --defined-only "$BUILD/api/libvolta.so" >names
    grep -q volta_render names
    expect 1 '' grep -v ' T volta_' names
    nm -D --defined-only "$BUILD/api/libvoltavm.so" >names
    grep -q vvm_prepare names
    expect 1 '' grep -v ' vvm_' names
    nm -Du "$BUILD"/api/libvolta*.so >needs
    expect 1 '' grep -Ew 'exit|_exit|printf|puts|stdout|stderr|perror' needs
}

complete_line() (
    set +eu
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    # shellcheck source=/dev/null
    . root/usr/share/bash-completion/completions/voltac
    _voltac
    echo "${COMPREPLY[*]}"
)

# The packages hold a manual page, completion and syntax files, which all work.
archives() {
    cpack --config "$BUILD/CPackConfig.cmake" -B .
    expect 0 bin/voltac tar -tzf volta-*.tar.gz
    expect 0 libjansson4 dpkg -f volta_*.deb Depends
    dpkg -x volta_*.deb root
    MANWIDTH=200 man --warnings -l root/usr/share/man/man1/voltac.1 >manual 2>warnings
    grep -q -- --av-offset-ms manual
    [[ ! -s warnings ]]
    [[ $(complete_line voltac ren) == render ]]
    [[ $(complete_line voltac play --mix) == --mixer ]]
    [[ $(complete_line voltac a --emit w) == 'wgsl web' ]]

    echo 'x = if vis.sin 5ms #f80 !"c2" -- note' >a.volta
    printf '%s\n' "call writefile(map([1, 5, 8, 16, 20, 26, 33], {_, at -> synIDattr(synID(1, at, 1), 'name')[5:]}), 'kinds')" q >kinds.vim
    vim -Nes -u NONE -i NONE --cmd 'set rtp+=root/usr/share/vim/vimfiles | syntax on' -S kinds.vim a.volta </dev/null || true
    [[ $(xargs <kinds) == 'Declaration Keyword Library Number Colour Pattern Comment' ]]
    [[ $(node -p 'require("./root/usr/share/volta/vscode/volta.tmLanguage.json").scopeName') == source.volta ]]
}

# The manual's recipe for CI works as it is written.
recipe() {
    mkdir effects
    cp "$ROOT"/examples/{tunnel,smoke}.volta effects
    # shellcheck disable=SC2016 # The backquotes are Markdown's.
    sed -n '/^```sh/,/^```$/p' "$ROOT/docs/embedding.md" | grep -v '^```\|^apt-get' >recipe
    sed -n '/^for/,$p' recipe | sh -e
    sh -e recipe
    [[ -s parity.xml ]]
}

"$1"

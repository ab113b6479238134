// Volta as others get it: fetched by their build, installed, and packaged.
#include "tests/cli/drive.h"

DRIVE_SUITE(package);

static void expect_embedding_works(const char *folder) {
    outcome drawn =
        drive(0, "cp \"$ROOT\"/examples/embed/tint.volta mine && cmake --build %s >&2 && %s/embed", folder, folder);
    expect_out(drawn, "the source draws #cc00ff\nthe image draws #ff8800\n");
    save("mine/tint.volta", "tint = #0088ff\n");
    expect_out(drive(0, "cmake --build %s >&2 && %s/embed", folder, folder), "the image draws #0088ff\n");
}

Test(package, a_project_fetches_volta_and_then_uses_it_installed_with_its_source_gone) {
    drive(0, "cp -r \"$ROOT\"/examples/embed mine && mkdir volta && git -C \"$ROOT\" ls-files -z | tar -C \"$ROOT\" "
             "--null -T - -c | tar -C volta -x &&"
             "cd volta && git init -qb main && git add . && git -c user.name=test -c user.email=test@example.invalid "
             "commit -qm Copy");
    drive(0, "cmake -S mine -B fetched -G Ninja -DVOLTA_GIT=\"file://$PWD/volta\" -DVOLTA_INSTALL=ON "
             "-DCMAKE_BUILD_TYPE=None && rm -rf volta");
    expect_embedding_works("fetched");
    drive(0, "cmake --install fetched --prefix first && mv first moved && rm -rf fetched");

    drive(0, "cmake -S mine -B found -DCMAKE_PREFIX_PATH=\"$PWD/moved\"");
    expect_embedding_works("found");
    expect_out(drive(0, "export PKG_CONFIG_PATH=$(echo moved/lib*/pkgconfig) && cc mine/embed.c -Ifound -o by-hand "
                        "$(pkg-config --cflags --libs volta voltavm) && LD_LIBRARY_PATH=$PKG_CONFIG_PATH/.. ./by-hand"),
               "#cc00ff");
    drive(0, "moved/bin/voltac diff moved/share/doc/volta/examples/tunnel.volta --size 64x36 --backend vm,gl");
    drive(0, "test ! -e '" VOLTA_BINARIES "'/volta-jit ||"
             "moved/bin/voltac diff moved/share/doc/volta/examples/tunnel.volta --size 64x36 --backend cpu | grep "
             "'LLVM JIT'");
}

Test(package, the_libraries_export_their_own_names_and_neither_print_nor_exit) {
    expect_out(drive(0, "nm -D --defined-only '" VOLTA_BINARIES
                        "'/api/libvolta.so | tee names && ! grep -v ' T volta_' names"),
               "volta_render");
    expect_out(
        drive(0, "nm -D --defined-only '" VOLTA_BINARIES "'/api/libvoltavm.so | tee names && ! grep -v ' vvm_' names"),
        "vvm_prepare");
    drive(0, "nm -Du '" VOLTA_BINARIES
             "'/api/libvolta*.so >needs && ! grep -Ew 'exit|_exit|printf|puts|stdout|stderr|perror' needs");
}

Test(package, the_packages_hold_a_manual_page_completion_and_syntax) {
    need_tools("dpkg-shlibdeps file man vim");
    drive(0, "cpack --config '" VOLTA_BINARIES
             "'/CPackConfig.cmake -B . && tar -tzf volta-*.tar.gz | grep -q bin/voltac && dpkg -x volta_*.deb root");
    expect_out(drive(0, "dpkg -f volta_*.deb Depends"), "libjansson4");
    outcome manual = drive(0, "MANWIDTH=200 man --warnings -l root/usr/share/man/man1/voltac.1");
    expect_out(manual, "--av-offset-ms");
    cr_expect_str_empty(manual.err);
    expect_out(drive(0, "bash -c '. root/usr/share/bash-completion/completions/voltac; for line in \"voltac ren\" "
                        "\"voltac play --mix\" "
                        "\"voltac a --emit w\"; do COMP_WORDS=($line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _voltac; "
                        "echo ${COMPREPLY[*]}; done'"),
               "render\n--mixer\nwgsl web\n");
    save("a.volta", "x = if vis.sin 5ms #f80 !\"c2\" -- note\n");
    save("kinds.vim", "call writefile(map([1, 5, 8, 16, 20, 26, 33], {_, at -> synIDattr(synID(1, at, 1), "
                      "'name')[5:]}), 'kinds')\nq\n");
    expect_out(drive(0, "vim -Nes -u NONE -i NONE --cmd 'set rtp+=root/usr/share/vim/vimfiles | syntax on' -S "
                        "kinds.vim a.volta; paste -s kinds"),
               "Declaration\tKeyword\tLibrary\tNumber\tColour\tPattern\tComment\n");
    cr_expect_str_eq(string_at(drive_json(0, "cat root/usr/share/volta/vscode/volta.tmLanguage.json"), "scopeName"),
                     "source.volta");
}

Test(package, the_recipe_for_ci_works_as_it_is_written) {
    drive(0, "mkdir effects && cp \"$ROOT\"/examples/tunnel.volta \"$ROOT\"/examples/smoke.volta effects &&"
             "sed -n '/^```sh/,/^```$/p' \"$ROOT\"/docs/embedding.md | grep -v '^```\\|^apt-get' >recipe &&"
             "sed -n '/^for/,$p' recipe | sh -e && sh -e recipe && test -s parity.xml");
}

// Volta built on a machine that lacks the optional libraries.
#include "tests/cli/drive.h"

DRIVE_SUITE(parts);

static void expect_lack(int status, const char *command, const char *package) {
    outcome result = drive(status, "bare/voltac %s", command);
    expect_err(result, "Volta was built without");
    expect_err(result, package);
}

static void build_with_no_package(void) {
    drive(0, "cmake -S \"$ROOT\" -B bare -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON "
             "-DVOLTA_WITH_WGPU=OFF -DVOLTA_JIT=OFF -DVOLTA_WERROR=ON && cmake --build bare && cmake --install bare "
             "--prefix there");
    cr_expect_str_eq(
        drive(0, "readelf -d there/lib*/libvolta.so | sed -n 's/.*NEEDED.*\\[\\(.*\\)\\.so.*/\\1/p' | sort | paste -s")
            .out,
        "libc\tlibm\n");
    expect_out(drive(0, "cc \"$ROOT\"/tests/fit/compile_only.c -Ithere/include -Lbare/api -lvolta -o user && "
                        "LD_LIBRARY_PATH=bare/api ./user"),
               "plan.json plan.json program.vbc program.h program.c program.html program.fs volta_render needs Volta's "
               "runtime, which this build lacks: install libuv1-dev");
    expect_out(drive(1, "cmake --build bare --target voltac"), "voltac needs libuv1-dev and libjansson-dev");
}

static void build_with_what_voltac_needs(void) {
    drive(0, "mkdir modules && cp $(pkg-config --path libuv jansson) modules && PKG_CONFIG_PATH= "
             "PKG_CONFIG_LIBDIR=$PWD/modules "
             "cmake -B bare -S \"$ROOT\" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=OFF && cmake --build bare");
    save("plain.volta", "screen = vis.noise");
    drive(0,
          "bare/voltac diff plain.volta --size 8x8 --backend cpu,vm && bare/voltac plain.volta --emit web -o a.html");
    save("text.volta", "screen = vis.text \"a\"");
    save("sound.volta", "t = audioFile \"plain.volta\"\nscreen = vis.grey (follow (tapLive t))");
    save("bands.volta", "t = play \"bass\" !\"c2\"\nscreen = vis.grey (vis.bands (tapLive t)).low");
    save("a.xmodel", "<custommodel/>");
    expect_lack(3, "render plain.volta --size 8x8 -o a.png", "libpng-dev");
    expect_lack(1, "text.volta --emit wgsl -o out", "libfreetype-dev");
    expect_lack(1, "check sound.volta", "libsndfile1-dev");
    expect_lack(3, "check bands.volta", "libkissfft-dev");
    expect_lack(3, "check plain.volta --host a.so", "libffi-dev");
    expect_lack(3, "plain.volta --map a.xmodel", "libexpat1-dev");
    expect_lack(3, "check plain.volta --backend gl", "libepoxy-dev");
    expect_lack(3, "check plain.volta --backend wgpu", "wgpu-native");
    expect_lack(3, "play plain.volta", "libsdl2-dev");
    const char *stream = "stream plain.volta --size 4x4 --to ddp://127.0.0.1:9 --duration 0.05";
    expect_err(drive(3, "bare/voltac %s --osc 9", stream), "liblo-dev");
    expect_err(drive(0, "bare/voltac %s --midi all", stream), "librtmidi-dev");
}

// One test, so that the second build can start from the first.
Test(parts, the_compiler_needs_no_optional_package_and_each_missing_part_is_named) {
    build_with_no_package();
    build_with_what_voltac_needs();
}

#!/usr/bin/env bash
# Volta built on a machine that lacks the optional libraries.
# shellcheck source=tests/cli/drive.sh
. "$ROOT/tests/cli/drive.sh"

# With no package at all, there is a libvolta that needs only libc and emits every target.
cmake -S "$ROOT" -B bare -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON \
    -DVOLTA_WITH_WGPU=OFF -DVOLTA_JIT=OFF -DVOLTA_WERROR=ON
cmake --build bare
cmake --install bare --prefix there
[[ $(readelf -d there/lib*/libvolta.so | sed -n 's/.*NEEDED.*\[\(.*\)\.so.*/\1/p' | sort | xargs) == 'libc libm' ]]
cc "$ROOT/tests/fit/compile_only.c" -Ithere/include -Lbare/api -lvolta -o user
expect 0 'plan.json plan.json program.vbc program.h program.c program.html program.fs ' env LD_LIBRARY_PATH=bare/api ./user
expect 0 'which this build lacks: install libuv1-dev' env LD_LIBRARY_PATH=bare/api ./user
expect 1 'voltac needs libuv1-dev and libjansson-dev' cmake --build bare --target voltac

# With only those two, voltac works and names each part that it lacks.
mkdir modules
pkg-config --path libuv jansson | xargs cp -t modules
PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD/modules cmake -S "$ROOT" -B bare -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=OFF
cmake --build bare
PATH=$PWD/bare:$PATH
echo 'screen = vis.noise' >plain.volta
echo 'screen = vis.text "a"' >text.volta
printf '%s\n' 't = audioFile "plain.volta"' 'screen = vis.grey (follow (tapLive t))' >sound.volta
printf '%s\n' 't = play "bass" !"c2"' 'screen = vis.grey (vis.bands (tapLive t)).low' >bands.volta
echo '<custommodel/>' >a.xmodel
stream=(voltac stream plain.volta --size 4x4 --to ddp://127.0.0.1:9 --duration 0.05)

voltac diff plain.volta --size 8x8 --backend cpu,vm
voltac plain.volta --emit web -o a.html
expect 3 'built without picture files: install libpng-dev' voltac render plain.volta --size 8x8 -o a.png
expect 1 libfreetype-dev voltac text.volta --emit wgsl -o out
expect 1 libavformat-dev voltac check sound.volta
expect 3 libkissfft-dev voltac check bands.volta
expect 3 libffi-dev voltac check plain.volta --host a.so
expect 3 libexpat1-dev voltac plain.volta --map a.xmodel
expect 3 libepoxy-dev voltac check plain.volta --backend gl
expect 3 'built without the wgpu back end' voltac check plain.volta --backend wgpu
expect 3 libsdl2-dev voltac play plain.volta
expect 3 libcurl4-openssl-dev "${stream[@]}" --to wled://127.0.0.1:9
expect 3 liblo-dev "${stream[@]}" --osc 9
expect 0 librtmidi-dev "${stream[@]}" --midi all

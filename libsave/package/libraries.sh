#!/usr/bin/env bash
# libraries.sh windows|linux FOLDER
# Fills FOLDER/include and FOLDER/lib with the static libraries of a self-contained savetool, and
# FOLDER/licences with their terms. All come from Debian's packages, binary or source.
set -euo pipefail
readonly target=$1 optimisation=-O2
here=$(dirname "$(readlink -f "$0")")
mkdir -p "$2"/{include,lib,licences,src}
cd "$2"
readonly prefix=$PWD
exec 3>&2 >log 2>&1
trap '[[ -e $prefix/complete ]] || { tail -n 30 "$prefix/log"; echo "see $prefix/log"; } >&3' EXIT

# Unpacks each source package into src/NAME, and leaves the system's apt settings alone.
download() {
  local options=(-qq -o Dir::Etc::sourcelist="$prefix/src/list" -o Dir::Etc::sourceparts=/dev/null
    -o Dir::State::lists="$prefix/src/lists" -o Dir::Cache="$prefix/src/cache")
  local mirror package
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
  printf 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n' \
    "$mirror" bookworm "$mirror" trixie >src/list
  mkdir -p src/lists/partial src/cache/archives/partial
  apt-get "${options[@]}" update
  for package; do
    mkdir "src/${package%/*}"
    (
      cd "src/${package%/*}"
      apt-get "${options[@]}" source --download-only "$package"
      if [[ $package == mariadb/* ]]; then # The client is a hundredth of it.
        tar xf ./*.orig.tar.gz --strip-components 2 --wildcards '*/libmariadb/*' --one-top-level=code
        cp code/COPYING.LIB "$prefix/licences/libmariadb"
      else
        dpkg-source -x ./*.dsc code
        cp code/debian/copyright "$prefix/licences/${package%/*}"
      fi
    )
  done
}

# compile NAME 'COMPILER AND FLAGS' SOURCE...
compile() {
  mkdir "src/$1.o"
  # shellcheck disable=SC2086 # The flags are words.
  (cd "src/$1.o" && printf '%s\0' "${@:3}" | xargs -0 -n 4 -P "$(nproc)" $2 "$optimisation" -w -c)
  "$archiver" rcs "lib/lib$1.a" "src/$1.o"/*.o
}

# installed PACKAGE FILE...: takes headers or libraries of an installed package.
installed() {
  local file
  cp "/usr/share/doc/$1/copyright" "licences/$1"
  for file in "${@:2}"; do
    if [[ $file == *.a ]]; then cp "$file" lib/; else cp -rL "/usr/include/$file" include/; fi
  done
}

# Debian's own static client cannot log in to MySQL 8, whose default method is a plugin.
mariadb() {
  cmake -S src/mariadb/code -B src/mariadb/out -G Ninja -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="$optimisation -w" -DWITH_SSL=OPENSSL -DOPENSSL_USE_STATIC_LIBS=ON \
    -DWITH_UNIT_TESTS=OFF -DWITH_CURL=OFF -DWITH_EXTERNAL_ZLIB=ON \
    -DCLIENT_PLUGIN_{CACHING_SHA2_PASSWORD,SHA256_PASSWORD,CLIENT_ED25519}=STATIC "$@"
  cmake --build src/mariadb/out --target mariadbclient
  cp src/mariadb/out/libmariadb/libmariadbclient.a lib/
  mkdir include/mariadb
  cp -r src/mariadb/{code,out}/include/*.h src/mariadb/code/include/mysql include/mariadb/
}

for_linux() {
  local archiver=ar lib
  lib=/usr/lib/$(g++ -print-multiarch)
  download fmtlib/bookworm mariadb/bookworm
  compile fmt "g++ -std=c++20" "$prefix/src/fmtlib/code/src/format.cc"
  mariadb
  installed libsqlite3-dev "$lib/libsqlite3.a"
  installed zlib1g-dev "$lib/libz.a"
  installed libzstd-dev "$lib/libzstd.a"
  installed liblz4-dev "$lib/liblz4.a"
  installed libpcre2-dev "$lib/libpcre2-8.a"
  installed libutf8proc-dev "$lib/libutf8proc.a"
  installed libssl-dev "$lib"/lib{ssl,crypto}.a
  installed libhiredis-dev hiredis "$lib/libhiredis.a"
  cp "$lib/liblua5.4-c++.a" lib/liblua.a
  installed liblua5.4-dev lua5.4/{lua.h,luaconf.h,lualib.h,lauxlib.h}
  cp "/usr/include/${lib##*/}/lua5.4-deb-multiarch.h" include/
}

# Its folder is one that only an administrator can write to, and it loads no configuration or module
# from anywhere.
openssl() (
  cd src/openssl/code
  perl Configure mingw64 --cross-compile-prefix=x86_64-w64-mingw32- CC=gcc-posix "$optimisation" \
    --openssldir='C:/Program Files/Common Files/SSL' \
    no-{shared,tests,module,dso,engine,legacy,autoload-config,makedepend,dtls,comp} \
    no-{cmp,cms,ct,ocsp,ts,srp,srtp,psk,dsa,ec2m,sm2,sm3,sm4} \
    no-{aria,bf,blake2,camellia,cast,idea,md4,mdc2,ocb,rc2,rc4,rmd160,scrypt,seed,siphash,siv,whirlpool}
  make -s -j "$(nproc)" build_libs
  cp libssl.a libcrypto.a "$prefix/lib/"
  cp -r include/openssl "$prefix/include/"
)

for_windows() {
  local cc=x86_64-w64-mingw32-gcc-posix cxx=x86_64-w64-mingw32-g++-posix
  local archiver=x86_64-w64-mingw32-ar s=$prefix/src
  # Debian 12's hiredis has no code for Windows.
  download {fmtlib,mariadb,sqlite3,lua5.4,libzstd,lz4,pcre2,utf8proc,pugixml,openssl}/bookworm \
    {hiredis,rapidcheck}/trixie
  installed libz-mingw-w64 /usr/x86_64-w64-mingw32/lib/libz.a
  installed mingw-w64-common
  installed doctest-dev doctest
  compile fmt "$cxx -std=c++20 -Iinclude -I$prefix/include" "$s/fmtlib/code/src/format.cc"
  make -s -C src/sqlite3 -f code/Makefile.linux-gcc TOP="$s/sqlite3/code" sqlite3.c
  compile sqlite3 "$cc -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_ENABLE_COLUMN_METADATA" "$s/sqlite3/sqlite3.c"
  rm src/lua5.4/code/src/{lua,luac}.c
  sed -i '/lua5.4-deb-multiarch.h/d' src/lua5.4/code/src/luaconf.h*
  compile lua "$cxx -x c++" "$s"/lua5.4/code/src/*.c
  compile zstd "$cc -DZSTD_DISABLE_ASM" "$s"/libzstd/code/lib/{common,compress,decompress}/*.c
  compile lz4 "$cc -DXXH_NAMESPACE=LZ4_" "$s"/lz4/code/lib/{lz4,lz4hc,lz4frame,xxhash}.c
  compile utf8proc "$cc -DUTF8PROC_STATIC" "$s/utf8proc/code/utf8proc.c"
  compile hiredis "$cc" "$s"/hiredis/code/{alloc,async,hiredis,net,read,sds,sockcompat}.c
  compile pugixml "$cxx -O0" "$s/pugixml/code/src/pugixml.cpp"
  find src/rapidcheck/code/src -name '*.cpp' -printf "#include \"$prefix/%p\"\n" >src/rapidcheck.cpp
  compile rapidcheck "$cxx -Wa,-mbig-obj -I$s/rapidcheck/code/include" "$s/rapidcheck.cpp"
  cmake -S src/pcre2/code -B src/pcre2/out -G Ninja --toolchain "$here/mingw.cmake" \
    -DCMAKE_C_FLAGS="$optimisation" -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF
  cmake --build src/pcre2/out --target pcre2-8-static
  cp src/pcre2/out/libpcre2-8.a lib/
  mkdir include/hiredis
  cp src/hiredis/code/*.h include/hiredis/
  cp -r src/{sqlite3/sqlite3.h,pcre2/out/pcre2.h,utf8proc/code/utf8proc.h,libzstd/code/lib/zstd*.h} \
    src/lua5.4/code/src/{lua.h,luaconf.h,lualib.h,lauxlib.h} src/lz4/code/lib/lz4*.h \
    src/pugixml/code/src/*.hpp src/rapidcheck/code/include/* include/
  openssl
  mariadb --toolchain "$here/mingw.cmake" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_STAGING_PREFIX="$prefix"
}

installed libfmt-dev fmt
installed nlohmann-json3-dev nlohmann
installed libcli11-dev CLI
installed librang-dev rang.hpp
installed libxxhash-dev xxhash.h
"for_$target"
rm -rf src
touch complete

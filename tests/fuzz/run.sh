#!/usr/bin/env bash
# run.sh PROGRAM SECONDS [TARGET...]: runs fuzz targets side by side, each on a corpus that it keeps.
set -euo pipefail

fixtures=$(readlink -f "$(dirname "$0")/../../fixtures")
program=$(readlink -f "$1")
seconds=$2
shift 2
(($# > 0)) || set -- json xml gvas registry nrbf godot wrappers paths locations checkpoint wal stategraph ini godot-text
mkdir -p "$(dirname "$program")/../corpus"
cd "$(dirname "$program")/../corpus"

each_as_a_file() {
  local number=0 text
  for text in "$@"; do
    number=$((number + 1))
    printf '%b' "$text" >"seed$number"
  done
}

seed() {
  # shellcheck disable=SC2016  # The dollars are those of the saves.
  case $1 in
    json)
      cp "$fixtures"/{zoa/after.json,es3/*.es3,rooms/studio.json,cocoflow/v1-edge/*1.json} .
      each_as_a_file "{a:'x',/*c*/3:[inf,],}//d" '{"a":1}\n[2]\n' '{"x":1,5,"y":"{\\"n\\":1}"}' \
        '{"$id":0,"$type":"T","v":{"$type":1,2,3},"r":$iref:0,"s":{"$ref":"0"}}'
      ;;
    xml) cp "$fixtures"/{xml/*.xml,bksavegame/*.xml} . ;;
    registry) cp "$fixtures"/prefs/{*.reg,prefs,*.xml,*.plist} . ;;
    nrbf)
      mcs -warn:0 -out:../game.exe "$fixtures"/../tests/nrbf/game.cs
      rm -f seed.sav
      mono ../game.exe write seed.sav
      ;;
    godot)
      cp "$fixtures"/../tests/godot/game.gd .
      LC_ALL=C HOME=$PWD/.. godot3-server -s game.gd write >/dev/null
      rm game.gd
      each_as_a_file '\x14\0\0\0\x1c\0\1\0\2\0\0\0\1\0\0\0\2\0\0\0\7\0\0\0'
      ;;
    gvas)
      local build='\5\0\4\0\0\0\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0' name='\2\0\0\0a\0'
      local int='\x0c\0\0\0IntProperty\0' map='\x0c\0\0\0MapProperty\0' none='\5\0\0\0None\0'
      local struct='\x0f\0\0\0StructProperty\0' array='\x0e\0\0\0ArrayProperty\0' z='\0\0\0\0' one='\1\0\0\0'
      each_as_a_file \
        "GVAS\2\0\0\0\x0a\2\0\0$build$name$map\x15\0\0\0$z$int$struct\0$z$one$one$none$name$int\4\0\0\0$z\0$one$none$z" \
        "GVAS\3\0\0\0\x0a\2\0\0\xf4\3\0\0$build\0$name$array$one$int$z\x08\0\0\0\0$one$one$none$z"
      ;;
    wrappers)
      echo '{"a":1}' | gzip >seed.gz
      echo '{"a":1}' | zstd >seed.zst
      base64 seed.gz >seed.base64
      iconv -t UTF-16LE seed.base64 >seed.utf16
      each_as_a_file '\x78\x9c\xab\xae\x05\x00\x01\x75\x00\xf9'
      ;;
    ini) each_as_a_file '[G]\r\nL="1.000000"\r\nN="a"\r\n' 'a=1\n;c\n[U]\n+K=(A=True,B=("x",2))\n!K\n' ;;
    godot-text)
      each_as_a_file '[a]\n\nv=Rect2( 1, 2.5, 3, 4 )\nd={\n1: [ &"x\\n", null ]\n}\np=PoolColorArray( 0, 0, 0, 1 )\n' \
        '[gd_resource format=3]\n[sub_resource id="a"]\nn = 1.0\n[resource]\nl = Array[Resource]([SubResource("a")])\n'
      ;;
    paths) each_as_a_file 'a.b[0][id=x,n="y"].*.**["o.k"][#1][-]' '/a/0/~0~1' ;;
    locations) each_as_a_file 'sqlite:a%20b.db?slot=x&table=t' 'mysql://u:p@h:1/d?slot=%C3%A9' a/b ;;
    checkpoint) cp "$fixtures"/wyrd/{binary/before-save.bin,json/before-save.json} . ;;
    wal) cp "$fixtures"/wyrd/binary/wal/*.wal.* . ;;
    stategraph)
      base64 -d >frame <<'FRAME'
UEdTQwEAAAABAAAAAAAAAAIAAAAAAAAAAAAAAAAA4D8AAAAAAAD0P6AAAABQRkNDAgAAAAIAAAAFAAAAAAAAAAYAAAAAAAAA
AQAAAP//////////AQAAAAAAAAAIAAAAAAAAAAkAAAAAAAAAAwAAAAAAAAACAAAAAAAAAAAAAAAAAAAACwAAAAAAAAAMAAAA
AAAAAAEAAAADAAAAAAAAAAcAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABjAAAAAAAAAAQAAAAUAAAA
FRAME
      ;;
  esac
}

for target in "$@"; do
  mkdir -p "$target"
  (cd "$target" && seed "$target")
  (exec -a "fuzz-$target" "$program" "$target" -max_total_time="$seconds" -max_len=8192 -timeout=20 \
    -print_final_stats=1 -artifact_prefix="$target-" >"$target.log" 2>&1) &
done
wait

status=0
for target in "$@"; do
  if grep -q '^Done ' "$target.log"; then
    echo "$target: $(grep '^Done ' "$target.log"), no finding"
  else
    echo "$target: a finding; see $PWD/$target.log"
    status=1
  fi
done
exit "$status"

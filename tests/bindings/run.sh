#!/usr/bin/env bash
# Runs the C checks, or the C# package's checks and example, against a build.
# usage: run.sh BUILD c|mono|dotnet|wine CALLS
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export LD_LIBRARY_PATH=$build/lib
cp -r "$source/libsave/csharp" .
mkdir Checks Crafting
cp "$source/tests/bindings/Checks.cs" Checks
cp csharp/Samples~/Crafting/Crafting.cs Crafting

case $2 in
  c)
    cc -std=c99 -Wall -Wextra -Wpedantic -Werror -I"$source/libsave/include" \
      "$source/tests/bindings/calls.c" -L"$build/lib" -lsave -o calls
    ./calls "$3"
    exit
    ;;
  mono)
    mcs -warnaserror -target:library -out:LibSave.dll csharp/Runtime/*.cs
    run() { mcs -warnaserror -r:LibSave.dll -out:"$1.exe" "$1/$1.cs" && mono "$1.exe" "${@:2}"; }
    ;;
  dotnet | wine)
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
    export DOTNET_CLI_HOME=$scratch DOTNET_LTTNG=0 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    echo '<configuration><packageSources><clear/></packageSources></configuration>' >nuget.config
    for name in Checks Crafting; do
      echo '<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework>
          <UseAppHost>false</UseAppHost></PropertyGroup>
        <ItemGroup><ProjectReference Include="../csharp/Build~/LibSave.csproj" /></ItemGroup>
      </Project>' >"$name/$name.csproj"
      dotnet build "$name" -o out -m:1 -v:q --disable-build-servers -p:NuGetAudit=false
    done
    run() { dotnet "out/$1.dll" "${@:2}"; }
    ;;
esac
if [[ $2 == wine ]]; then
  # shellcheck source=tests/windows/wine.sh
  . "$source/tests/windows/wine.sh"
  trap 'stop_wine; rm -rf "$scratch"' EXIT
  cp "$build/bin/save.dll" out/
  # .NET needs Wine's mscoree, which downloads nothing once the prefix is made.
  run() { WINEDLLOVERRIDES='' timeout -s KILL 300 "$WINE" "$build/dotnet/dotnet/dotnet.exe" "out/$1.dll" "${@:2}"; }
fi

run Checks "$3"
# The game's own step and the project file's give savetool's bytes, and a trace that it accepts.
cp "$source"/fixtures/zoa/{savetool,before}.json .
"$build/bin/savetool" migrate before.json -o expected.json --quiet
for steps in - savetool.json; do
  rm -f before.trace.json
  run Crafting "$steps" before.json | cmp - expected.json
  grep -q unlockedRecipeIds before.trace.json
  "$build/bin/savetool" replay before.json --quiet
done

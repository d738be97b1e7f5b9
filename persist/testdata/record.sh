#!/usr/bin/env bash
# Usage: record.sh SERVER CLI PORT FOLDER
# Has a real server store dataset.txt in two databases, with a rewrite in between, and keeps its files in FOLDER.
set -euo pipefail
here=$(dirname "$0") server=$1 port=$3 folder=$4
cli=("$2" -p "$port")
rm -rf "$folder" && mkdir "$folder"
"$server" --bind 127.0.0.1 --port "$port" --dir "$folder" --appendonly yes --list-max-ziplist-size 4 \
  --list-compress-depth 1 --stream-node-max-entries 2 --maxmemory-policy allkeys-lfu >/dev/null &
sleep 1
fill() { cat "$here/dataset.txt" "$here/field-ttls.txt" | "${cli[@]}" -n "$1" >/dev/null; }
fill 0
"${cli[@]}" FUNCTION LOAD "#!lua name=greeter
redis.register_function('greet', function() return 'hello' end)" >/dev/null
"${cli[@]}" BGREWRITEAOF >/dev/null
sleep 1
fill 3
"${cli[@]}" SHUTDOWN SAVE
wait

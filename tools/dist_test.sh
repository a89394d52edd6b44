#!/usr/bin/env bash
# For several nodes, run it on each with NNODES, NODE_RANK, MASTER_ADDR and PORT set.
set -euo pipefail
: "${3:?usage: dist_test.sh CONFIG CHECKPOINT PROCESSES [flags of test.py]}"
exec bash "$(dirname "$0")/launch.sh" "$3" test.py "$1" "$2" "${@:4}"

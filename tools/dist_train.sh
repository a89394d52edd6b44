#!/usr/bin/env bash
# For several nodes, run it on each with NNODES, NODE_RANK, MASTER_ADDR and PORT set.
set -euo pipefail
: "${2:?usage: dist_train.sh CONFIG PROCESSES [flags of train.py]}"
exec bash "$(dirname "$0")/launch.sh" "$2" train.py "$1" "${@:3}"

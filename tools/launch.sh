#!/usr/bin/env bash
# launch.sh PROCESSES SCRIPT ARGUMENTS...: what dist_train.sh and dist_test.sh share.
set -euo pipefail
exec python -m torch.distributed.run \
    --nnodes="${NNODES:-1}" --node_rank="${NODE_RANK:-0}" --nproc_per_node="$1" \
    --master_addr="${MASTER_ADDR:-127.0.0.1}" --master_port="${PORT:-29500}" \
    "$(dirname "$0")/$2" "${@:3}" --launcher pytorch

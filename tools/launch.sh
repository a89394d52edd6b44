#!/usr/bin/env bash
# launch.sh PROCESSES SCRIPT ARGUMENTS...: what dist_train.sh and dist_test.sh share.
set -euo pipefail
if [[ ${NNODES:-1} == 1 && -z ${PORT:-} ]]; then
    # This takes a free port, so that several runs can share a machine.
    meeting=(--standalone)
else
    meeting=(--nnodes="${NNODES:-1}" --node_rank="${NODE_RANK:-0}")
    meeting+=(--master_addr="${MASTER_ADDR:-127.0.0.1}" --master_port="${PORT:-29500}")
fi
exec python -m torch.distributed.run "${meeting[@]}" --nproc_per_node="$1" \
    "$(dirname "$0")/$2" "${@:3}" --launcher pytorch

#!/usr/bin/env bash
# clvet as a Slurm job array, followed by a job that joins the shards into results.json.
#     SHARDS=8 SBATCH_GPUS=1 ci/slurm.sh --level exhaustive --baseline baseline.csv
# Arguments go to `clvet run`. Run it in a folder that the nodes share, with clvet on their PATH.
# It waits for the jobs, and exits 0 if nothing was unexpected.
set -euo pipefail

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
    # After a requeue, --resume goes on from the journal.
    exec clvet run "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_MAX" --resume \
        --output "shard-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.json"
fi

array=$(sbatch --parsable --job-name clvet --requeue --array "1-${SHARDS:-4}" "$0" "$@")
array=${array%%;*}
sbatch --wait --job-name clvet-merge --dependency "afterany:$array" \
    --wrap "clvet merge shard-$array-*.json --output results.json --gate"

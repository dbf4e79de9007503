#!/bin/bash
# Written by `tourmeet slurm`. Submit it with sbatch, and again to finish whatever is missing.
#SBATCH --job-name=tourmeet
#SBATCH --output=tourmeet-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
# SETTINGS

set -eo pipefail
task=${SLURM_ARRAY_TASK_ID:?submit this script with sbatch}
cd "$folder"
parts=${db%.db}-shards
mkdir -p "$parts"

# The first task to start queues the merge, which waits for the whole array.
if mkdir "$parts/.merge-$SLURM_ARRAY_JOB_ID" 2>/dev/null; then
  merge="$(printf '%q ' "$program" merge "--db=$db" "--journal-mode=$journal_mode")$(printf %q "$parts")/*.db"
  printf '#!/bin/bash\n%s\n' "$merge" |
    sbatch --job-name=tourmeet-merge --output=tourmeet-merge-%j.log \
      --dependency="afterany:$SLURM_ARRAY_JOB_ID" \
      ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} "${merge_options[@]}" ||
    echo "The merge could not be queued. When the array ends, run: $merge" >&2
fi

# For the hook: a port of this task's own, and a wait for the server that it has just started.
export PORT=$((20000 + SLURM_JOB_ID % 10000))
wait_for() {
  local server=$!
  until curl --silent --fail --noproxy '*' --max-time 5 --output /dev/null "$1"; do
    kill -0 "$server" 2>/dev/null || { echo "The model server ended before $1 answered." >&2; exit 1; }
    sleep 1
  done
}

# SIGTERM is pre-emption, which Slurm requeues, or scancel. SIGUSR1 warns of the time limit.
runner='' out_of_time=''
stop() { if [[ $runner ]]; then kill -TERM "$runner" 2>/dev/null || true; else exit 143; fi; }
trap stop TERM
trap 'out_of_time=1; stop' USR1
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT

if [[ $hook ]]; then
  # shellcheck source=/dev/null
  source "$hook"
fi

"$program" run "${run[@]}" --quiet --shard="$task/$shards" --db="$parts/$task.db" \
  --journal-mode="$journal_mode" &
runner=$!
# A signal ends the wait early, while the calls in flight are still being stored.
while kill -0 "$runner" 2>/dev/null; do wait "$runner" || true; done
wait "$runner" && status=0 || status=$?

if [[ $out_of_time && $status == 143 ]]; then
  scontrol requeue "${SLURM_ARRAY_JOB_ID}_$task"
fi
exit "$status"

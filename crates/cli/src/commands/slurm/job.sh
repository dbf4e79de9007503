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

# From here on, names are long so that the hook's own do not replace them.
tourmeet_run=("$program" run "${run[@]}" --quiet "--shard=$task/$shards" "--db=$parts/$task.db"
  "--journal-mode=$journal_mode")
tourmeet_pid='' tourmeet_out_of_time=''
tourmeet_signal() {
  if [[ $tourmeet_pid ]]; then kill "-$1" "$tourmeet_pid" 2>/dev/null || true; else exit 143; fi
}
# SIGTERM is pre-emption, which Slurm requeues, or scancel.
trap 'tourmeet_signal TERM' TERM
# SIGUSR1 warns of the time limit. A first SIGINT waits for the calls in flight, and a second does not.
trap 'tourmeet_out_of_time=1; tourmeet_signal INT; (sleep 100; tourmeet_signal INT) &>/dev/null &' USR1
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT

if [[ $hook ]]; then
  # shellcheck source=/dev/null
  source "$hook"
fi

"${tourmeet_run[@]}" &
tourmeet_pid=$!
# A signal ends the wait early, while the calls in flight are still being stored.
while kill -0 "$tourmeet_pid" 2>/dev/null; do wait "$tourmeet_pid" || true; done
wait "$tourmeet_pid" && status=0 || status=$?

if [[ $tourmeet_out_of_time && $status == 130 ]]; then
  scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"

#!/bin/bash
# One run in one allocation: Redis and the teacher on the first node, and workers on all of them.
# Its arguments are those of `lemmata bootstrap`. See docs/slurm.md.
#
#   sbatch --nodes=4 examples/cluster.sbatch --config-name bootstrap_cluster theory=nat-mul
#
#SBATCH --job-name=lemmata
#SBATCH --nodes=1
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=4:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
#SBATCH --open-mode=append
set -euo pipefail

say() { echo "cluster.sbatch: $*" >&2; }
refuse() { say "$*"; exit 2; }
is_running() { kill -0 "$1" 2>/dev/null; }
stop() { if [[ $1 ]]; then kill "$1" 2>/dev/null || true; wait "$1" || true; fi; }

[[ ${SLURM_JOB_ID-} ]] || refuse "submit this script with sbatch"
for program in lemmata redis-server; do
    command -v "$program" >/dev/null || refuse "$program is not on the PATH that sbatch was given"
done

# A requeued job keeps its id. The teacher resumes when it finds its own run there.
arguments=("$@" "hydra.run.dir=outputs/slurm-$SLURM_JOB_ID")
for argument; do
    if [[ $argument =~ ^\+*(hydra\.run\.dir|continue)= ]]; then arguments=("$@"); fi
done

redis='' workers='' teacher='' signal='' scratch=$(mktemp -d)
stop_all() {
    stop "$teacher"; stop "$workers"; stop "$redis"
    teacher='' workers='' redis=''
    rm -rf "$scratch"
}
trap stop_all EXIT
trap 'signal=USR1' USR1
trap 'signal=TERM' TERM

# The password is in no command line and no lasting file, where other users could read it.
password=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
port=${REDIS_PORT:-$((20000 + SLURM_JOB_ID % 10000))}
touch "$scratch/redis.log"
redis-server - >>"$scratch/redis.log" 2>&1 <<END &
bind ${REDIS_HOST:-0.0.0.0}
port $port
requirepass $password
save ""
dir "$scratch"
END
redis=$!
until grep -q 'Ready to accept' "$scratch/redis.log"; do
    if ! is_running "$redis"; then
        cat "$scratch/redis.log" >&2
        refuse "Redis did not start on port $port; choose another with REDIS_PORT"
    fi
    sleep 0.1 || true
done
export DISTRIBUTED=1 REDIS="redis://:$password@${REDIS_HOST:-$SLURMD_NODENAME}:$port"

read -ra options <<<"${WORKER_OPTIONS-}"
if [[ ${SLURM_GPUS_ON_NODE:-0} != 0 ]]; then options+=(--each-gpu); fi
# A node whose workers end does not end the others'.
srun --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 --whole --cpu-bind=none --export=ALL \
    --kill-on-bad-exit=0 --wait=0 lemmata worker --loglevel=warning ${options[@]+"${options[@]}"} &
workers=$!
lemmata bootstrap "${arguments[@]}" &
teacher=$!

while [[ ! $signal ]] && is_running "$teacher" && is_running "$workers" && is_running "$redis"; do
    sleep 0.5 || true
done

if [[ $signal == TERM ]]; then
    # It was cancelled or preempted, and Slurm decides whether it runs again.
    exit 143
elif ! is_running "$teacher"; then
    wait "$teacher"
elif [[ $signal == USR1 ]]; then
    say "the time limit is near, so the job is requeued"
    stop "$teacher"
    teacher=''
    scontrol requeue "$SLURM_JOB_ID"
elif is_running "$redis"; then
    # The teacher would wait for them, and hold the allocation.
    say "all workers have ended"
    exit 1
else
    tail "$scratch/redis.log" >&2
    say "Redis has ended"
    exit 1
fi

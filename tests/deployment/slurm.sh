#!/usr/bin/env bash
# Run a study through a one-node Slurm on loopback, which this script starts and stops.
# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
source "$(dirname "$0")/study.sh"

CLUSTER="$SCRATCH/cluster"
mkdir -p "$CLUSTER"/{state,spool}
chmod 755 "$SCRATCH" "$CLUSTER"
daemons=()
trap 'kill "${daemons[@]}" 2> /dev/null; wait; rm -rf "$SCRATCH"' EXIT

export SLURM_CONF="$CLUSTER/slurm.conf"
node=$(hostname --short)
cat > "$SLURM_CONF" <<END
ClusterName=strokerisk
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$CLUSTER/munge.socket
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/spool
SlurmctldPidFile=$CLUSTER/slurmctld.pid
SlurmdPidFile=$CLUSTER/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0
MinJobAge=600
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=only Nodes=$node Default=YES State=UP
END

# The executor drops SLURM_CONF from a job's environment, so each client gets it from a wrapper.
mkdir "$CLUSTER/bin"
for client in srun sbatch squeue scancel sinfo scontrol sacct sacctmgr; do
    printf '#!/bin/sh\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v $client)" > "$CLUSTER/bin/$client"
    chmod +x "$CLUSTER/bin/$client"
done
PATH="$CLUSTER/bin:$PATH"

mungekey --create --keyfile "$CLUSTER/munge.key"
munged --foreground --force --key-file "$CLUSTER/munge.key" --socket "$CLUSTER/munge.socket" \
    --pid-file "$CLUSTER/munge.pid" --seed-file "$CLUSTER/munge.seed" &> "$CLUSTER/munge.log" &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
    "$daemon" -D &> "$CLUSTER/$daemon.log" &
    daemons+=($!)
done
for _ in $(seq 30); do
    [ "$(sinfo --noheader --format %t 2> /dev/null)" = idle ] && break
    sleep 1
done
[ "$(sinfo --noheader --format %t)" = idle ] || { tail "$CLUSTER"/*.log; exit 1; }

# The executor goes beside the project's environment, not into it.
quietly "$ROOT/.venv/bin/pip" install --no-deps --target "$SCRATCH/plugins" \
    snakemake-executor-plugin-slurm snakemake-executor-plugin-slurm-jobstep
enter_study slurm
# This Slurm keeps no accounts, so job states come from squeue.
PYTHONPATH="$SCRATCH/plugins" quietly "$ROOT/.venv/bin/strokerisk" run small.yaml \
    --profile "$ROOT/profiles/slurm" --cores 2 --slurm-status-command squeue --slurm-no-account \
    --slurm-init-seconds-before-status-checks 3 --seconds-between-status-checks 3 --retries 0 ||
    { find .snakemake/slurm_logs -type f -exec tail -n 20 {} +; exit 1; }
echo "Slurm completed $(squeue --noheader --states COMPLETED | wc -l) jobs."
same_tables_as_local "Through Slurm"

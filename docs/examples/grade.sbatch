#!/bin/sh
# Grades a class as a Slurm job array, in a folder that every node can see:
#
#   phasebook doctor     # once, where there is a network: fills the cache that the nodes share
#   sbatch --wait grade.sbatch download.zip --course course.toml --assignment parsing
#   phasebook merge shards/* --out marks
#
#SBATCH --job-name=phasebook
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=2G
#SBATCH --time=30

exec phasebook grade "$@" --jobs "$SLURM_CPUS_PER_TASK" \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --out "shards/$SLURM_ARRAY_TASK_ID"

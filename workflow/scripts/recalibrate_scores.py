"""Recalibrate each existing score in every split."""

from strokerisk.jobs import running
from strokerisk.steps.existing import recalibrate
from strokerisk.storage import load, save

with running(snakemake):
    extras = load(snakemake.input.scores[0])
    fits = [
        {
            name: recalibrate(extras["ids"], values, training)
            for name, values in extras["columns"].items()
        }
        for training in map(load, snakemake.input.training)
    ]
    save(snakemake.output[0], fits)

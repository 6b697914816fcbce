"""Write provenance.json."""

import json
from pathlib import Path

from strokerisk.jobs import running
from strokerisk.provenance import provenance, without_ids
from strokerisk.storage import load
from strokerisk.study import sources

with running(snakemake) as settings:
    path = Path(snakemake.output[0])
    settings["study"] = study = without_ids(
        settings["study"], load(snakemake.input.cohort).identifying
    )
    inputs = [source["table"] for source in sources(study)] + [study.get("frozen_model", "")]
    record = provenance(
        settings,
        [name for name in inputs if Path(name).is_file()],
        list(snakemake.input.results),
        path.parent,
    )
    path.write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

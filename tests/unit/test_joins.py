"""Several tables, a table of events, and ways of coding the event."""

import numpy as np
import pandas as pd
import pytest

from cohorts import table, write_chs, write_study
from stages import cleaned
from strokerisk.errors import InputError
from strokerisk.plan import checked_studies
from strokerisk.provenance import without_ids

LABS = ["id", "assay", "pressure"]


def joined(folder, labs, **options):
    labs.to_parquet(folder / "labs.parquet")
    data = {"join": [{"table": "labs.parquet"} | options]}
    return cleaned(write_study(folder, table().drop(columns=LABS[1:]), data=data))


def test_a_join_gives_the_cohort_of_the_single_table(tmp_path):
    whole = cleaned(write_study(tmp_path))
    labs = table()[LABS].sample(frac=1, random_state=0)
    labs = labs.assign(id=labs["id"].map("{:09}".format)).rename(columns={"id": "Person"})
    np.testing.assert_array_equal(joined(tmp_path, labs, id="person").X, whole.X)
    partial = joined(tmp_path, table()[LABS][:-3], unmatched="allow")
    assert np.isnan(partial.X[-3:, partial.names.index("assay")]).all()


@pytest.mark.parametrize(
    ("labs", "message"),
    [
        (table()[LABS].iloc[[*range(320), 1]], r'"id" repeats \(900008\).*duplicate people'),
        (table()[LABS][2:], r"lacks people of small.csv: 2 ids \(900001, 900008\)"),
        (table(people=321)[LABS], r"has people whom small.csv lacks: 1 id \(902241\)"),
        (table()[[*LABS, "age"]], "both have age"),
    ],
)
def test_a_join_that_would_duplicate_or_lose_is_refused(labs, message, tmp_path):
    with pytest.raises(InputError, match=message):
        joined(tmp_path, labs)


@pytest.mark.parametrize(
    ("codes", "event", "competing"),
    [([1, 2, 3], [2], [3]), (["alive", "Stroke", "died"], ["stroke", "TIA"], ["Died"])],
)
def test_any_event_coding_gives_the_same_outcome(codes, event, competing, tmp_path):
    raw = table()
    outcome = {
        "event": {"column": "cause", "values": event},
        "competing": {"column": "cause", "values": competing},
    }
    cohort = cleaned(
        write_study(tmp_path, raw.assign(cause=np.take(codes, raw["cause"])), outcome=outcome)
    )
    assert list(cohort.event + 2 * cohort.competing) == list(raw["cause"][20:])


@pytest.mark.parametrize(
    ("column", "value"), [("site", "wets"), ("site", 1), ("earlier", "stroke")]
)
def test_text_that_matches_no_row_is_refused(column, value, tmp_path):
    with pytest.raises(
        InputError, match=f'data.exclude looks for {value} in "{column}", which holds only'
    ):
        cleaned(write_study(tmp_path, data={"exclude": [{"column": column, "values": [value]}]}))


def test_follow_up_ends_at_the_first_event_of_either_kind(tmp_path):
    people = pd.DataFrame({"id": range(1, 8), "start": 10, "end": 100, "x": range(7)})
    events = [
        (1, "stroke", 70),
        (1, "stroke", 30),
        (1, "death", 80),
        (2, "death", 50),
        (2, "fall", 20),
    ]
    events += [
        (3, "stroke", 60),
        (3, "death", 60),
        (4, "stroke", 150),
        (5, "stroke", 5),
        (6, "stroke", 100),
    ]
    pd.DataFrame(events, columns=["ID", "kind", "day"]).to_csv(tmp_path / "events.csv", index=False)

    def cohort(**options):
        outcome = {
            "events": {"table": "events.csv", "time": "day"} | options,
            "time": {"from": "start", "to": "end"},
            "event": {"column": "kind", "values": ["stroke"]},
            "competing": {"column": "kind", "values": ["death"]},
        }
        return cleaned(
            write_study(
                tmp_path, people, data={"exclude": [], "missing_codes": {}}, outcome=outcome
            )
        )

    with pytest.raises(InputError, match=r"before follow-up starts in 1 row \(id 5\)"):
        cohort()
    assert cohort(earlier="ignore").time[4] == 90
    kept = cohort(earlier="exclude")
    assert (list(kept.ids), kept.names) == (list("123467"), ["x"])
    assert list(kept.time) == [20, 40, 50, 90, 90, 90]
    assert list(kept.event + 2 * kept.competing) == [1, 2, 1, 0, 1, 0]


@pytest.mark.parametrize(("end_in", "earlier"), [("events", "STBLMOD"), ("baseline", "strkbase")])
def test_the_chs_study_file_reads_files_in_its_layout(end_in, earlier, tmp_path):
    path, truth = write_chs(tmp_path, end_in, earlier)
    assert list(checked_studies([path])) == ["chs"]
    cohort = cleaned(path)
    assert len(cohort.names) == 12
    assert list(cohort.time) == list(truth["days"])
    assert list(cohort.event + 2 * cohort.competing) == list(truth["cause"])


def test_one_misspelt_value_among_several_is_refused(tmp_path):
    with pytest.raises(InputError, match=r'"nort".*Did you mean "north"'):
        cleaned(
            write_study(
                tmp_path, data={"exclude": [{"column": "site", "values": ["nort", "west"]}]}
            )
        )


def test_values_that_point_to_people_are_not_repeated(tmp_path):
    raw = table().assign(mrn=table()["id"].map("M{}".format))
    rule = {"column": "mrn", "values": ["M900008"]}
    cohort = cleaned(write_study(tmp_path, raw, data={"exclude": [rule]}))
    assert cohort.flow["listed by mrn"] == 1
    assert "M900008" not in str(without_ids({"data": {"exclude": [rule]}}, cohort.identifying))

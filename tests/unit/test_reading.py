import csv
import gzip
import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cohorts import NHANES, table, write_study
from stages import cleaned
from strokerisk.errors import InputError
from strokerisk.reading.read import read_table

FORMATS = NHANES.with_name("formats")
REFERENCES = {
    "CDQ_D.csv": ["CDQ_D.XPT", "CDQ_D.sav"],
    "HSQ_D.csv": ["HSQ_D.XPT"],
    "sample.csv": [
        f"sample{end}"
        for end in [".dta", ".sas7bdat", ".sav", ".xpt", ".zsav", "_bincompressed.sas7bdat"]
    ],
    "sample_missing.csv": ["sample_missing.sav"],
    "missing_unformatted.csv": ["missing_test.dta", "missing_test.sas7bdat"],
}


@pytest.mark.skipif(not FORMATS.is_dir(), reason="the sample files are not beside this checkout")
@pytest.mark.parametrize(
    ("reference", "name"), [(r, n) for r, names in REFERENCES.items() for n in names]
)
def test_files_from_sas_stata_and_spss_read_to_their_reference_values(reference, name):
    expected = pd.read_csv(FORMATS / reference, na_values=["#NULL!"]).dropna(how="all")
    found = read_table({"table": FORMATS / name})
    assert len(found.frame.columns) == len(expected.columns)
    for column, values in expected.items():
        if values.dtype != object:
            np.testing.assert_allclose(found[column], values, rtol=1e-7)
        else:
            plain = (
                values.str.replace("T", " ")
                .str.removesuffix(".000000")
                .str.replace(r"^0:", "00:", regex=True)
            )
            assert list(found[column].fillna("")) == list(plain.fillna(""))


def same_cohort(first, second):
    assert [name.casefold() for name in first.names] == [name.casefold() for name in second.names]
    assert list(first.ids.astype(int)) == list(second.ids.astype(int))
    for field in ("X", "time", "event", "competing"):
        np.testing.assert_array_equal(getattr(first, field), getattr(second, field))


def dated(seed):
    raw = table(seed, people=80).replace({"site": {"west": "côte d’or"}})
    entry = pd.Timestamp("2001-01-20") + pd.to_timedelta(np.arange(80) * 5, "D")
    return raw.assign(entry=entry, exit=entry + pd.to_timedelta(raw.pop("days"), "D")).drop(
        columns="days", errors="ignore"
    )


def study_of(folder, name, **data):
    outcome = {"time": {"from": "entry", "to": "exit"}}
    return write_study(folder, dated(0), data={"table": name} | data, outcome=outcome)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    seed=st.integers(0, 99),
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", ",,", "|."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    blank=st.sampled_from(["", "NA", "N/A", ".", "?"]),
    truths=st.sampled_from([("0", "1"), ("no", "yes"), ("FALSE", "TRUE")]),
    dates=st.sampled_from(
        [
            "%Y-%m-%d",
            "%d/%m/%Y",
            "%m/%d/%y",
            "%d.%m.%Y",
            "%d%b%Y",
            "%B %d, %Y",
            "%Y%m%d",
            "%Y-%m-%d %H:%M",
        ]
    ),
    habits=st.sets(
        st.sampled_from(
            ["title", "empty rows", "empty column", "padding", "capitals", "zeros", "gzip"]
        )
    ),
)
def test_a_table_as_people_save_it_cleans_to_the_same_cohort(
    tmp_path_factory, seed, marks, encoding, line_end, blank, truths, dates, habits
):
    folder, raw = tmp_path_factory.mktemp("saved"), dated(seed)
    raw.to_csv(folder / "clean.csv", index=False)

    def cell(value):
        if isinstance(value, bool):
            return truths[value]
        if isinstance(value, pd.Timestamp):
            return value.strftime(dates)
        return blank if pd.isna(value) else str(value).replace(".", marks[1])

    raw["id"] = raw["id"].map("{:09}".format) if "zeros" in habits else raw["id"]
    rows = [[name.upper() if "capitals" in habits else name for name in raw]]
    rows += [[cell(value) for value in row] for row in raw.itertuples(index=False)]
    if "padding" in habits:
        rows = [[f" {each} " for each in row] for row in rows]
    if "empty column" in habits:
        rows = [[*row[:2], "", *row[2:], ""] for row in rows]
    if "empty rows" in habits:
        rows = [*rows[:9], [], [""] * len(rows[0]), *rows[9:], [""] * len(rows[0])]
    if "title" in habits:
        rows = [["Stroke study, wave 1"], [], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=marks[0], lineterminator=line_end).writerows(rows)
    name, pack = ("saved.csv.gz", gzip.compress) if "gzip" in habits else ("saved.csv", bytes)
    (folder / name).write_bytes(pack(text.getvalue().encode(encoding)))
    same_cohort(cleaned(study_of(folder, name)), cleaned(study_of(folder, "clean.csv")))


WRITERS = {
    "xlsx": lambda raw, path: raw.to_excel(path, index=False, startrow=2, startcol=1),
    "parquet": lambda raw, path: (
        raw.astype({"site": "category"}).sample(frac=1, random_state=0).to_parquet(path)
    ),
    "dta": pyreadstat.write_dta,
    "sav": pyreadstat.write_sav,
    "xpt": pyreadstat.write_xport,
}


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_cleans_to_the_same_cohort_and_is_refused_when_cut_short(form, tmp_path):
    path = tmp_path / f"cohort.{form}"
    WRITERS[form](dated(0), path)
    before = path.read_bytes()
    same_cohort(cleaned(study_of(tmp_path, path.name)), cleaned(study_of(tmp_path, "small.csv")))
    assert path.read_bytes() == before
    for content in (
        before[: len(before) // 120 * 80],
        before[: len(before) * 2 // 3 | 1],
        b"",
        b"a,b\n1,2\n",
    ):
        path.write_bytes(content)
        with pytest.raises(
            InputError, match=rf"^cohort\.{form}: it (cannot be read|is empty|is cut short)[^\n]*$"
        ):
            cleaned(study_of(tmp_path, path.name))


def test_stata_labels_are_kept_and_codes_that_share_one_stay_distinct(tmp_path):
    raw = table().assign(
        race=np.arange(320) % 3 + 1, treated=np.resize(np.array([1, 2, np.nan, "a"], object), 320)
    )
    pyreadstat.write_dta(
        raw,
        tmp_path / "cohort.dta",
        column_labels={"race": "Race"},
        variable_value_labels={
            "race": {1: "White", 2: "Other", 3: "Other"},
            "cause": {1: "Stroke"},
        },
        missing_user_values={"treated": ["a"]},
    )
    data = {"table": "cohort.dta", "categorical": ["race"], "fill": {"treated": 2}}
    cohort = cleaned(
        write_study(
            tmp_path, data=data, outcome={"event": {"column": "cause", "values": ["stroke"]}}
        )
    )
    assert [label for label in cohort.labels if "Race" in label] == [
        "Race: White",
        "Race: Other (2)",
        "Race: Other (3)",
    ]
    assert list(cohort.event) == list(raw["cause"][20:] == 1)
    # A blank is filled; a refusal stays missing.
    np.testing.assert_array_equal(cohort.X[:4, cohort.names.index("treated")], [1, 2, 2, np.nan])


@pytest.mark.parametrize(
    ("column", "cells", "message", "settled_by", "first"),
    [
        (
            "assay",
            ["1,234", "2,500"],
            r'"assay" holds "1,234".*data\.decimal',
            {"decimal": "."},
            1234,
        ),
        (
            "assay",
            ["<0.5", "2"],
            r'"assay" holds .*"<0.5".*data\.missing_codes',
            {"missing_codes": {"assay": ["<0.5"]}},
            None,
        ),
        (
            "assay",
            ["25 kg/m²", "31 kg/m²"],
            r'"assay" holds .*"25 kg/m²"',
            {"drop": ["assay"]},
            None,
        ),
        (
            "assay",
            ["1,2", "22.5"],
            r'"assay" holds .*"1,2".*data\.decimal',
            {"drop": ["assay"]},
            None,
        ),
        (
            "assay",
            ["12 kg", "14 kg"],
            r'"assay" holds .*"12 kg".*data\.categorical',
            {"categorical": ["assay"]},
            None,
        ),
        (
            "entry",
            ["03/04/2000", "05/04/2000"],
            r'"entry" holds "03/04/2000".*data\.date_format',
            {"date_format": "%d/%m/%Y"},
            None,
        ),
        (
            "born",
            ["3 May 1931", "4 May 1932"],
            r'"born" holds dates.*data\.drop',
            {"drop": ["born"]},
            None,
        ),
        (
            "notes",
            [f"seen by {a}{b}" for a in "abcdefgh" for b in "abcdefghij"],
            r'"notes" holds free text.*data\.drop',
            {"drop": ["notes"]},
            None,
        ),
    ],
)
def test_an_ambiguous_column_names_itself_a_value_and_the_key_that_settles_it(
    column, cells, message, settled_by, first, tmp_path
):
    dated(0).assign(**{column: np.resize(cells, 80)}).to_csv(tmp_path / "odd.csv", index=False)
    with pytest.raises(InputError, match=message):
        cleaned(study_of(tmp_path, "odd.csv"))
    cohort = cleaned(study_of(tmp_path, "odd.csv", **settled_by))
    assert len(cohort.ids) == 60
    assert first is None or cohort.X[0, cohort.names.index(column)] == first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n\n", "it is empty"),
        (b"a,b,c\n1,2,3\n4,5,6\n7,8", "row 3 below the header has 2 cells, not 3"),
        (b"a,b,A\n1,2,3\n", "more than one column is named a, A"),
        (b"a,,b\n1,2,3\n", "column 2 has values but no name"),
        (b"PK\x03\x04\x00\x00\x08", "it is not text"),
        (b"a;b\n1,5;1.234\n", r'"b" holds "1.234".*data.decimal'),
        (b"a;b\n7;1.234\n8;987\n", r'"b" holds "1.234".*data.decimal'),
        (b'a,b,c\n1,2,x\n3,4,"felt dizzy\n5,6,y\n', 'row 2 below the header opens a quote in "c"'),
        (b"a,b\n" + b"1,2\n" * 2_000_100, "more than 2,000,000 rows"),
        (",".join(f"c{j}" for j in range(20_001)).encode(), "more than 20,000 columns"),
    ],
    ids=range(10),
)
def test_a_bad_text_file_gets_one_line(content, message, tmp_path):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=f"^t.csv: .*{message}"):
        read_table({"table": tmp_path / "t.csv"})


def test_stated_options_win(tmp_path):
    (tmp_path / "t.txt").write_bytes("x:y:z\nwiek:płeć:waga\n1.234,5:Ż:2\n".encode("cp1250"))
    stated = {"encoding": "cp1250", "separator": ":", "decimal": ",", "header_row": 2}
    frame = read_table({"table": tmp_path / "t.txt"} | stated).frame
    assert frame.to_dict("records") == [{"wiek": 1234.5, "płeć": "Ż", "waga": 2}]


def test_a_column_with_decimal_points_keeps_them_beside_columns_with_commas(tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n1,5;1.234\n2;0.987\n")
    frame = read_table({"table": tmp_path / "t.csv", "decimal": ","}).frame
    assert frame.to_numpy().tolist() == [[1.5, 1.234], [2, 0.987]]


@pytest.mark.parametrize("form", ["stata", "parquet"])
def test_single_precision_keeps_the_decimal_that_was_typed(form, tmp_path):
    path = tmp_path / {"stata": "t.dta", "parquet": "t.parquet"}[form]
    getattr(pd.DataFrame({"a": np.float32([99.9, np.nan]), "b": 1}), f"to_{form}")(path)
    np.testing.assert_array_equal(read_table({"table": path})["a"], [99.9, np.nan])


def test_an_accent_reads_the_same_however_it_is_composed(tmp_path):
    (tmp_path / "t.csv").write_text("a\u0302ge,site\n1,co\u0302te\n2,côte\n", encoding="utf-8")
    assert read_table({"table": tmp_path / "t.csv"}).frame.to_dict("list") == {
        "âge": [1, 2],
        "site": ["côte"] * 2,
    }


@pytest.mark.parametrize(("separator", "decimal"), [",.", ";,", "\t,", ",,"])
def test_a_very_wide_table_under_a_title_is_read_whole(separator, decimal, tmp_path):
    values = np.random.default_rng(0).normal(size=(12, 900)).round(2)
    rows = pd.DataFrame(values).add_prefix("x").to_csv(index=False, sep=separator, decimal=decimal)
    (tmp_path / "wide.csv").write_text("Visit one, all sites\n\n" + rows)
    assert read_table({"table": tmp_path / "wide.csv"}).frame.to_numpy() == pytest.approx(values)

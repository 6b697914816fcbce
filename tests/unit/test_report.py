import numpy as np
import pandas as pd

from strokerisk.report.sheet import Sheet, interval, latex, markdown, write_csv


def test_intervals_read_as_in_a_journal():
    assert interval(-0.0001, -0.02, 0.0151, sign="+") == "+0.000 (−0.020 to +0.015)"
    assert interval(0.7, np.nan, np.nan) == "0.700"


def test_text_stays_text(tmp_path):
    sheet = Sheet("T", ["a"], [["[50% & up] $x_$ | <b>\\"]], [])
    assert r"\[50% \& up\] \$x\_\$ \| \<b\>\\" in markdown(sheet)
    assert (
        r"{[}50\% \& up{]} \$x\_\$ \textbar{} \textless{}b\textgreater{}\textbackslash{}"
        in latex(sheet)
    )
    write_csv(tmp_path / "t.csv", pd.DataFrame({"a": ["=1+1", "-5", "-A1", "a+b"]}), "stamp")
    assert (
        tmp_path / "t.csv"
    ).read_text() == "a,note\n'=1+1,stamp\n-5,stamp\n'-A1,stamp\na+b,stamp\n"

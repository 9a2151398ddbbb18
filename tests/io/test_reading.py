import gzip

import duckdb
import numpy as np
import pandas as pd
import pytest

from ctrviz import read_table

LINES = [
    "도시,price,visits,day,bought",
    "서울,1.5,3,2024-01-31,yes",
    "Zürich,,12,2024-02-01,no",
    "NA,1200.25,,2024-02-29,no",
]
CLEAN = "\n".join(LINES) + "\n"
EXPECTED = {
    "도시": ["서울", "Zürich", "NA"],
    "price": [1.5, None, 1200.25],
    "visits": [3, 12, None],
    "day": pd.to_datetime(["2024-01-31", "2024-02-01", "2024-02-29"]).tolist(),
    "bought": ["yes", "no", "no"],
}


def dated(first, second, third):
    days = zip(
        ("2024-01-31", "2024-02-01", "2024-02-29"), (first, second, third), strict=True
    )
    text = CLEAN
    for old, new in days:
        text = text.replace(old, new)
    return text


SPELLINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "european": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,,\n  \n"),
    "title": "Sales, by city\n\n" + CLEAN,
    "padded title": "Sales,,,,\n" + CLEAN,
    "spaces": CLEAN.replace(",", " , "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "header twice": "\n".join([*LINES[:2], LINES[0], *LINES[2:]]),
    "named blanks": CLEAN.replace(",,", ",N/A,"),
    "money": CLEAN.replace("1.5", "$1.50").replace("1200.25", '"$1,200.25"'),
    "decomposed": CLEAN.replace("ü", "u\u0308"),
    "day first": dated("31/01/2024", "01/02/2024", "29/02/2024"),
    "month first": dated("1/31/24", "2/1/24", "2/29/24"),
    "month names": dated("31 Jan 2024", '"February 1, 2024"', "29-Feb-24"),
    "korean dates": dated("2024. 1. 31.", "2024년 2월 1일", "2024/02/29"),
}


def cells(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.fixture
def read(tmp_path):
    def read(content, name="table[1].csv", **options):
        file = tmp_path / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(file, **options)

    return read


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_table(read, spelling):
    assert cells(read(SPELLINGS[spelling])) == EXPECTED


def test_gzip_and_encodings(read):
    assert cells(read(gzip.compress(CLEAN.encode()), "table.csv.gz")) == EXPECTED
    assert cells(read(CLEAN.encode("utf-16"), encoding="utf-16")) == EXPECTED


def test_ids_keep_every_digit(read):
    table = read(
        "a,b,zip,hex\n10000169349117863715,9007199254740993,01234,1e5\n1,,9,7\n",
        text=["HEX"],
    )
    assert cells(table) == {
        "a": ["10000169349117863715", "1"],
        "b": [9007199254740993, None],
        "zip": ["01234", "9"],
        "hex": ["1e5", "7"],
    }


def test_a_late_surprise_changes_a_columns_type_and_loses_nothing(read):
    table = read("a,b\n" + "1,2\n" * 50_000 + 'x,"two\nlines"\n')
    assert table.iloc[[0, -1]].to_numpy().tolist() == [["1", "2"], ["x", "two\nlines"]]


def test_parquet(tmp_path):
    file = tmp_path / "table.parquet"
    duckdb.sql(
        "SELECT 10000169349117863715::DECIMAL(38, 0) AS id, ['a', 'b'] AS tags, 1.5 AS x"
    ).write_parquet(str(file))
    row = read_table(file).iloc[0]
    assert (row["id"], list(row["tags"]), row["x"]) == (
        "10000169349117863715",
        ["a", "b"],
        1.5,
    )


@pytest.mark.parametrize(
    ("content", "option", "value"),
    [
        ("a,b\n01/02/2024,1\n", {"dayfirst": True}, pd.Timestamp("2024-02-01")),
        ("a,b\n01/02/2024,1\n", {"dayfirst": False}, pd.Timestamp("2024-01-02")),
        ("a;b\n1.234;1\n", {"decimal": ","}, 1234),
        ("a;b\n1,234;1\n", {"decimal": ","}, 1.234),
    ],
)
def test_an_ambiguous_column_is_asked_about(read, content, option, value):
    with pytest.raises(ValueError, match=r"Column 'a' .* two ways"):
        read(content)
    assert read(content, **option)["a"].item() == value


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "Line 4 does not split into 2 cells"),
        ("title\na,b\n1,2\n3,4\n5\n", "Line 5 does not split into 2 cells"),
        ("a,a\n1,2\n", "two columns 'a'"),
        ("a,,c\n1,2,3\n", "column 2 no name"),
        ("5,6\n1,2\n", "not a header"),
        (CLEAN.encode("cp949", "ignore"), "give its encoding"),
    ],
)
def test_bad_files_name_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_cut_off_files_are_refused(read):
    numbers = "\n".join(f"{n},{n}" for n in np.arange(5000))
    with pytest.raises(ValueError, match="ended before"):
        read(gzip.compress(f"a,b\n{numbers}".encode())[:-40], "table.csv.gz")
    with pytest.raises(ValueError, match=r"Cannot read table\.parquet"):
        read(b"PAR1 and no more of it", "table.parquet")


def test_a_long_id_written_with_a_point_keeps_its_digits(tmp_path):
    (tmp_path / "t.csv").write_text("id,y\n9007199254740993.0,1\n5.0,0\n")
    assert read_table(tmp_path / "t.csv")["id"].tolist() == [9007199254740993, 5]


def prices(tmp_path, last_line):
    rows = [
        f"2024-01-{day:02},{day}.25,{day},{day + 30 * turn}"
        for turn in (0, 1)
        for day in range(1, 31)
    ]
    file = tmp_path / "prices.csv"
    file.write_text(
        "\n".join(["day,price,shop,won", *rows, last_line]), encoding="utf-8"
    )
    return file


@pytest.mark.parametrize(
    ("line", "column", "word"),
    [
        ("Total,945,,", "day", "Total"),
        (",about 3.5,1,1", "price", "about 3.5"),
        (",,,KRW", "won", "KRW"),
    ],
)
def test_a_stray_word_does_not_turn_a_column_into_text(tmp_path, line, column, word):
    with pytest.raises(ValueError, match=f"'{column}' holds .* also '{word}'"):
        read_table(prices(tmp_path, line))
    assert read_table(prices(tmp_path, line), text=[column])[column].iloc[-1] == word


def test_formula_errors_are_blanks_and_ids_may_be_words(tmp_path):
    table = read_table(prices(tmp_path, "#REF!,#DIV/0!,online,1"))
    assert table["price"].sum() == 945
    assert table["day"].dt.day.sum() == 930
    assert table["shop"].tolist()[-2:] == ["30", "online"]


def test_full_width_digits_are_numbers(tmp_path):
    assert read_table(prices(tmp_path, ",１２．５,1,1"))["price"].iloc[-1] == 12.5


def test_words_are_never_rewritten(read):
    assert cells(read("a,b\nYES,Y\nno,n\n")) == {"a": ["YES", "no"], "b": ["Y", "n"]}


@pytest.mark.parametrize(
    "written",
    [["1.1", "1.10", "2"], ["192.168.100.200"], ["+4915112345678"], ["1.2.10"]],
)
def test_codes_that_look_like_numbers_stay_as_they_are(read, written):
    assert read("a,b\n" + "".join(f"{c},1\n" for c in written))["a"].tolist() == written


def test_amounts_may_be_written_with_and_without_a_last_zero(read):
    assert read("a\n1.5\n1.50\n2.05\n")["a"].tolist() == [1.5, 1.5, 2.05]
    assert read("a\n1.5\n1.50\n2.25\n")["a"].tolist() == [1.5, 1.5, 2.25]
    many = "a\n1.10\n" + "".join(f"{n / 10}\n" for n in range(99))
    with pytest.raises(ValueError, match=r"both '1.1' and '1.10'.* text.* decimal"):
        read(many)
    assert read(many, decimal=".")["a"].nunique() == 99


def test_one_column_settles_another_only_if_it_is_surely_an_amount(read):
    assert read('tags,x\n"1,2",1.250\n')["x"].item() == 1.25
    assert read("price;x\n12,05;1.250\n")["x"].item() == 1250
    for content in ("tags;x\n1,2;1.250\n", "tags\tx\n1,2\t1.250\n", "v;x\n1.2;1,250\n"):
        with pytest.raises(ValueError, match=r"'x' .* decimal"):
            read(content)
    with pytest.raises(ValueError, match=r"'x' .*dayfirst"):
        read("other,x\n01/25/2024,03/02/2024\n")


@pytest.mark.parametrize("mark", ".-/")
def test_a_short_year_may_come_first(read, mark):
    content = "day,y\n24.01.15,1\n".replace(".", mark)
    with pytest.raises(ValueError, match="yearfirst"):
        read(content)
    assert read(content, yearfirst=True)["day"].item() == pd.Timestamp("2024-01-15")
    assert read(content, dayfirst=True)["day"].item() == pd.Timestamp("2015-01-24")


def test_each_column_takes_the_order_that_it_can(read):
    row = read("a,b\n24.01.15,03/02/2024\n", yearfirst=True, dayfirst=True).iloc[0]
    assert row.tolist() == [pd.Timestamp("2024-01-15"), pd.Timestamp("2024-02-03")]


def test_dayfirst_is_obeyed_with_dots(read):
    assert read("a,b\n03.02.2024,1\n")["a"].item().month == 2
    assert read("a,b\n03.02.2024,1\n", dayfirst=False)["a"].item().month == 3


@pytest.mark.parametrize(
    "written",
    [
        ["2024-01-01T08:00:00+09:00"],
        ["2024-03-30 23:30+0100", "2024-03-31 23:30:01.5+02"],
        ["Mon, 1 Jan 2024 8:05 PM -05:30"],
    ],
)
def test_a_time_keeps_its_hour_and_its_instant(read, written):
    found = read("at;y\n" + "".join(f"{cell};1\n" for cell in written))["at"]
    expected = [pd.Timestamp(cell) for cell in written]
    assert [(t, t.hour) for t in found] == [(t, t.hour) for t in expected]


def test_parquet_keeps_the_zone_that_pandas_noted(tmp_path):
    note = '{"columns": [{"name": "t", "metadata": {"timezone": "Asia/Seoul"}}]}'
    duckdb.sql(
        f"""COPY (SELECT TIMESTAMPTZ '2024-01-01 08:00+09' AS t)
        TO '{tmp_path / "t.parquet"}' (KV_METADATA {{pandas: '{note}'}})"""
    )
    assert read_table(tmp_path / "t.parquet")["t"].item().hour == 8


@pytest.mark.parametrize("between", [0, 5000])
def test_stray_quotes_swallow_no_rows(read, between):
    rows = ["1\tplain\t0"] * 400 + ['2\t"best deal\t1']
    rows += ["3\tplain\t0"] * between + ['4\tTV 55"\t1']
    content = "id\ttitle\ty\n" + "\n".join(rows)
    with pytest.raises(ValueError, match="Line 402 opens a quote"):
        read(content)
    assert read(content, quote="")["title"].tolist() == [r.split("\t")[1] for r in rows]
    assert len(read(content, quote='"')) == 401


@pytest.mark.parametrize("above", [1, 400])
def test_a_huge_cell_is_refused_with_its_line(read, above):
    with pytest.raises(ValueError, match=f"Line {above + 2} has 35,000,003 characters"):
        read("a,b\n" + "1,2\n" * above + f"3,{'x' * 35_000_000}\n5,6\n")
    assert len(read("a,b\n" + "1,2\n" * above + f"3,{'x' * 200_000}\n")) == above + 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("u1,i5\nu2,i7\nu3,i5\n", "Line 1 looks like data"),
        ("ann,Up,5\nbob,Her,3\n", "Line 1 looks like data"),
        ("ann,Up\nbob,Her\nann,Her\n", "Line 1 looks like data"),
        ("guest,17,5\nu12,40,3\nu13,41,4\n", "Line 1 looks like data"),
        ("a3f9c1d2,b0c1d2e3\n77aa12ef,0c0c3d3d\n", "Line 1 looks like data"),
        (
            'a,b,c\nx,"two\nlines",1\nx,"best,1\nx,y,2\nx,55",1\n',
            "Line 4 opens a quote",
        ),
        ("1::1193::5\n1::661::3\n", "Line 1 looks like data"),
        ("1 0:1 7:1\n0 2:1 9:0.5\n", "libfm"),
        ("user,item,time\n" + "1,2,3\n" * 30 + "Total,60879,\n", "Line 32 .* totals"),
        ("user,item,n\n" + "ann,Up,3\n" * 30 + "합계,,90\n", "Line 32 .* totals"),
        ("a,b\n" + "1,2\n" * 500 + "3,x\0\n", "Line 502 has a NUL"),
        ('a,b\n1,"two\nlines"\n2,3\n4,5\n5,6,7\n', "Line 6 does not split"),
        ('a,b\n1,2\n3,"open\n5,6\n', "Line 3 does not split"),
    ],
)
def test_what_is_not_a_row_of_data_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_options_settle_the_header(read):
    assert cells(read("1::9\n", names=["user", "item"])) == {"user": [1], "item": [9]}
    assert list(read("2023,2024\n1,2\n", header=True)) == ["2023", "2024"]
    assert cells(read("a,b\n1,2\n", header=True, names=pd.Index([0, 1]))) == {
        "0": [1],
        "1": [2],
    }
    assert list(read("y,0,1\n1,2,3\n")) == ["y", "0", "1"]
    assert len(read("city\ncity\ntown\n", header=True)) == 2

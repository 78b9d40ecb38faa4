"""Layouts that archives, statistical offices and instruments use, around invented numbers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.data.read.options import ReadOptions
from linreg_gui.data.read.reader import read_table, read_text

ROWS = [(2001, 3.5, 12), (2002, -4.25, 7), (2003, 11.5, 31), (2004, 6.75, 9), (2005, 2.5, 18)]


def lines(form, rows=ROWS):
    return "".join(form.format(*row) + "\n" for row in rows)


def written(dataset):
    rows = [[column.text(row) for column in dataset.columns] for row in range(len(dataset))]
    return "".join(",".join(row) + "\n" for row in [dataset.names, *rows])


BODY, FIXED = lines("{},{},{}"), lines("{:6}{:8.2f}{:6}")
NAMES = "  year    temp  rain\n"
TABLE, BARE = "year,temp,rain\n" + BODY, "column1,column2,column3\n" + BODY
PROSE = "Station notes, as of 2006\nThe gauge, moved once, is read at 9\nValues are rounded\n"
YEARS = ",".join(map(str, range(2000, 2016)))
CASES = {
    "prose above": (PROSE * 4 + NAMES + "          degC    mm\n" + FIXED, TABLE),
    "prose and no names": (PROSE + FIXED, BARE),
    "prose below": (NAMES + FIXED + "\nDivide by 100\n        then add 14.0 degC\n", TABLE),
    "names in a comment": ("# Some hill station\n#\n# year temp rain\n" + FIXED, TABLE),
    "names against the mark": ("#year temp rain\n#yr degC mm\n" + FIXED, TABLE),
    "names after a percent sign": ("% Made by hand\n% year, temp, rain\n\n" + FIXED, TABLE),
    "a comment that names nothing": ("# Some hill station\n# Last changed in May\n" + FIXED, BARE),
    "a column called #": ("#  temp rain\n" + FIXED, "#,temp,rain\n" + BODY),
    "labelled names": ("b1 = 1 2 3 4\nb2 = 5 6 7 8\n\nData:  year  temp  rain\n" + FIXED, TABLE),
    "dot leaders": ("year        temp  rain\n" + lines("{}......{:6.2f}{:6}"), TABLE),
    "pages": (f"Hill, page 1\n{TABLE}\nHill, page 2\n{TABLE}", TABLE + BODY),
    "same names under another title": (f"Hill\n{TABLE}\nValley\n{TABLE}{BODY}", TABLE),
    "sections": (f"[Setup]\n{TABLE}[Raw]\nwell,cycle,signal\n" + "1,2,3.5\n" * 30, TABLE),
    "a row of facts above": ("site,lat,lon\nHill,51.5,0.25\n" + TABLE, TABLE),
    "settings and bare readings": ("Mode,scan\nTime,today\n" + "b,c\n[a]\n" * 7 + BODY, BARE),
    "descriptions below": (
        "year,temp,rain\nCode,T1,R1\nPrefix,,\nUnit,C,mm\nReleased,2006-03-01,2006-03-01\n" + BODY,
        TABLE,
    ),
    "a byte order mark on each line": (TABLE.replace("\n2", "\n\ufeff2"), TABLE),
    "numbers that touch": (
        NAMES + FIXED + "  2006 -100.25-12345\n",
        TABLE + "2006,-100.25,-12345\n",
    ),
    "a remark after the last column": (
        NAMES + FIXED * 3 + "  2006    1.50*    4  Provisional\n",
        "year,temp,rain,column4\n" + lines("{},{},{},") * 3 + "2006,1.5,4,Provisional\n",
    ),
    "wrapped names": (
        "        Air    Soil\n"
        "Year   temper- temper-        Days\n"
        "       ature   ature   Rain   of     Sun   Wind   Snow\n"
        "                              frost\n"
        + lines("{}  {:6}  {:6}      1     2      3      4      5"),
        "Year,Air temperature,Soil temperature,Rain,Days of frost,Sun,Wind,Snow\n"
        + lines("{},{},{},1,2,3,4,5"),
    ),
    "series that start late": (
        "year,a,b,c,d,e,f\nUnit,t,t,t,t,t,t\nType,x,x,x,x,x,x\n2000,1,2,,,,\n"
        + lines("{},{},{},1,2,3,4"),
        "year,a,b,c,d,e,f\n2000,1,2,,,,\n" + lines("{},{},{},1,2,3,4"),
    ),
    "a plate with empty wells": (
        "Plate 1\n\n,1,2,3,4,5,6\nA,9,8,,,,7\nB,4,6,,,,5\nC,3,1,,,,2\n",
        "column1,1,2,3,4,5,6\nA,9,8,,,,7\nB,4,6,,,,5\nC,3,1,,,,2\n",
    ),
    "answers that are sometimes numbers": (
        "size,shade\nbig,blue\nsmall,red\nwide,dark\ntall,pale\n12,7\nthin,grey\n",
    )
    * 2,
    "blanks above the standards": ("dose,y\nBlank,0.1\nControl,0.2\n" + lines("{2},{1}") * 3,) * 2,
    "years that fall": ("geo,2021,2020\nAT,1.5,2\nBE,3,4\nCZ,5,7\n",) * 2,
    "a gap in the first row": ("what,A,B,C\ndose,1,,3\ny,2,4,7\n",) * 2,
    "times under a title": (
        "Lap times\n\nfirst,second\n0:01:10,0:01:15\n0:01:20,0:01:30\n",
        "first,second\n70,75\n80,90\n",
    ),
    "groups named once": (
        "site,plot,y\neast,a,1\n,,2\n,b,4\n,,3\nwest,a,7\n,,5\n",
        "site,plot,y\neast,a,1\neast,a,2\neast,b,4\neast,b,3\nwest,a,7\nwest,a,5\n",
    ),
    "years named once": (
        "year,half\n2001,1\n,2\n2002,1\n,2\n2003,1\n,2\n",
        "year,half\n2001,1\n2001,2\n2002,1\n2002,2\n2003,1\n2003,2\n",
    ),
    "remarks are no groups": ("note,y\nlate,1\n,2\n,4\nlate,3\n,7\n,5\n",) * 2,
    "few measurements are no groups": ("x,y\n1.5,1\n,2\n2.5,4\n,3\n4.5,7\n,5\n",) * 2,
    "a count that is the sum by chance": (
        "state,n,income\nTexas,37,34\n"
        + "".join(
            f"{chr(97 + at)},{n},{30 + at}\n" for at, n in enumerate([9, 8, 6, 4, 3, 3, 2, 2])
        ),
    )
    * 2,
    "years above quarters": (
        "when,y\n2001,9\n2002,8\n" + "".join(f"2001 Q{n},{n}\n" for n in range(1, 5)),
        "when,y\n2001-01-01,1\n2001-04-01,2\n2001-07-01,3\n2001-10-01,4\n",
    ),
    "years and quarters above months": (
        "when,y\n2001,9\n2001 Q1,8\n2001 JAN,1\n2001 FEB,2\n2001 MAR,4\n2001 APR,3\n",
        "when,y\n2001-01-01,1\n2001-02-01,2\n2001-03-01,4\n2001-04-01,3\n",
    ),
    "counts among the descriptions": (
        ",hay,oats,rye\nType,flow,flow,flow\nNo. Obs,5,5,5\nSeries,H1,O1,R1\n"
        + lines("{},{},{},4"),
        "column1,hay,oats,rye\n" + lines("{},{},{},4"),
    ),
    "doses under repeated names": (
        "t,wt,wt,wt,wt,wt\n,9,5,2,1,0\n" + lines("{},{},{},4,2,3"),
        "t,wt,wt_2,wt_3,wt_4,wt_5\n" + lines("{},{},{},4,2,3"),
    ),
    "a first row with no time": ("t,a,b,c\n,9,5,2\n" + lines("{},{},{},4"),) * 2,
    "a second table with no gap": (TABLE + "year,wind,sun\n" + BODY, TABLE),
    "a title over the second column": (f"{TABLE},Valley\n{TABLE}", TABLE),
    "a closing time beside the table": (
        "well,y,,\n" + lines("A{2},{1},,") + ",,,\nEnd Time,,,2020-01-02 15:08\n",
        "well,y\n" + lines("A{2},{1}"),
    ),
    "cycles above their times": (
        "Cycle,1,2,3,4,5,6,7,8,9\nTime,0,11,20,31,42,50,61,70,82\nA1,3,1,4,1,5,9,2,6,5\n",
    )
    * 2,
    "names under a merged name": (
        "year,a,b,Fare,,\n,,,Air,Taxi/Car,Bus/Tram\n" + lines("{},{},{},4,2,3"),
        "year,a,b,Fare Air,Fare Taxi/Car,Fare Bus/Tram\n" + lines("{},{},{},4,2,3"),
    ),
    "semicolons in the texts": ("id,label\n" + lines("a{},Total; All; Homes"),) * 2,
    "readings out of range first": ("a,b\n<0.5,BLQ\n" + lines("{1},{2}"),) * 2,
    "a time after a colon": ("t,y\n20180101:0130,1\n", "t,y\n2018-01-01 01:30:00,1\n"),
    "double spacing": (
        ("Hill\n  yyyy    tmax  rain\n          degC    mm\n" + FIXED).replace("\n", "\r\r\n"),
        "yyyy,tmax,rain\n" + BODY,
    ),
    "one unit over all the numbers": (
        "item,May,June\n,2002=100,\n" + lines("i{},{},{}"),
        "item,May,June\n" + lines("i{},{},{}"),
    ),
    "a title far above bare readings": (
        "HDR Ice Mass\n" + "HDR\nHDR Notes\n" * 5 + FIXED * 2,
        BARE + BODY,
    ),
    "long settings below": (TABLE + "\n" + "Axis=auto\n" * 400, TABLE),
    "a day of marks only": ("a,b,c\n1,..,..t\n2,..t,4\n", "a,b,c\n1,,\n2,,4\n"),
    "names that repeat over those that differ": (
        ",Hill,Hill,Hill,Vale,Vale,Vale\n,low,mid,top,low,mid,top\n" + lines("{},{},{},1,2,3,4"),
        "column1,Hill low,Hill mid,Hill top,Vale low,Vale mid,Vale top\n"
        + lines("{},{},{},1,2,3,4"),
    ),
    "a title with separators, and two columns unnamed": (
        "Deaths: all; months; sex;\nCounts;;;\n;;men;women\n" + lines("{0};May;{2};{2}"),
        "column1,column2,men,women\n" + lines("{0},May,{2},{2}"),
    ),
    "thousands among the units": (
        "year,a,b,c\n,'000,$m,$m\n" + lines("{},{},{},4"),
        "year,a,b,c\n" + lines("{},{},{},4"),
    ),
    "widths under the names": (
        "site,day,a,b\n5s,10d,8s,8s\n" + lines("P,{}-03-01,{},{}"),
        "site,day,a,b\n" + lines("P,{}-03-01,{},{}"),
    ),
    "a wavelength over an empty corner": (
        ",220.5\n" + lines("{},{}") * 2,
        "column1,220.5\n" + lines("{},{}") * 2,
    ),
    "the first column named on its own row": (
        "TIME,2008,2009\nGEO (Labels),,\n" + lines("r{},{},{}"),
        "GEO (Labels),2008,2009\n" + lines("r{},{},{}"),
    ),
    "a narrower table below": (TABLE + "End of scan\nBegin factors\n0.5\n0.7\n", TABLE),
    "a last section with fewer values": (
        "t,a,b,c,d\n" + lines("{},{},{},1,2") + "Planned,,,,\n2006,4,,,\n",
    )
    * 2,
    "a logger through midnight": (
        "t\n01/01/2021 23:50\n01/02/2021 00:00\n01/02/2021 00:10\n01/02/2021 00:20\n",
        "t\n2021-01-01 23:50:00\n2021-01-02\n2021-01-02 00:10:00\n2021-01-02 00:20:00\n",
    ),
    "names after a semicolon": (
        "; Made by hand, in May\n; year temp rain\n" + FIXED * 3,
        TABLE + BODY * 2,
    ),
    "years with marks, and remarks under them": (
        f",{YEARS},2016(h),revised\n{',' * 17}2015,2016/2015\n" + lines("r{0}" + ",{1},{2}" * 9),
        f"column1,{YEARS},2016(h),revised\n" + lines("r{0}" + ",{1},{2}" * 9),
    ),
    "a unit over a day with no values": (
        "item,Sun,Mon,Tue\n,Percent,,\n" + lines("i{},..,{},{}"),
        "item,Sun,Mon,Tue\n" + lines("i{},,{},{}"),
    ),
    "padded months": ("year,month\n2001,09\n2001,10\n", "year,month\n2001,9\n2001,10\n"),
    "a small total on top": (
        "area,x,y\nEverywhere,60,45\nA,10,20\nB,30,10\nC,20,15\n",
        "area,x,y\nA,10,20\nB,30,10\nC,20,15\n",
    ),
}


@pytest.mark.parametrize(("text", "table"), CASES.values(), ids=CASES)
def test_every_cell_is_right(text, table):
    assert written(read_text(text).dataset) == table


@pytest.mark.parametrize("doses", [(0, 10, 20, 30, 40, 100), (0, 1, 1, 2, 4, 8, 16, 32, 64, 128)])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("labels", ["", "abcdefghij"])
def test_top_standard_is_no_total(doses, step, labels):
    rows = [f"{labels[at : at + 1]},{dose},{dose * 0.0123:.4f}\n" for at, dose in enumerate(doses)]
    assert len(read_text(",conc,signal\n" + "".join(rows[::step])).dataset) == len(doses)


def test_an_instruments_dta_file_is_text(tmp_path):
    (tmp_path / "run.DTA").write_text("EXPLAIN\nTAG\tSCAN\n" + TABLE.replace(",", "\t"))
    assert written(read_table(tmp_path / "run.DTA").dataset) == TABLE


def test_filling_can_be_undone():
    text = CASES["groups named once"][0]
    [note] = read_text(text).notes
    assert note.other == ReadOptions(keep_blank_cells=True)
    assert read_text(text, note.other).dataset["site"].gap_count == 4


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    st.lists(st.sampled_from([*PROSE.splitlines(), "", "# 1 2", "Gain: 5", "-----"]), max_size=12),
    st.sampled_from([TABLE, NAMES + FIXED, TABLE.replace(",", "\t")]),
)
def test_no_preamble_changes_the_table(preamble, table):
    assert written(read_text("\n".join([*preamble, table])).dataset) == TABLE

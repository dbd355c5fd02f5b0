"""Rosters as teachers keep and paste them."""

import pytest
from giron.models.errors import GironError
from giron.server.classes.grouping import groups_from


def people(text, count=None):
    return [(group.name, one.name, one.number) for group in groups_from(text, count, "ja") for one in group.people]


@pytest.mark.parametrize(
    "roster",
    [
        "番号,氏　名,班番号\n1,田中 花子,1\n2,Ann Lee,01\n3,林 翼,2\n合計,3名,",
        "出席番号,氏名（漢字）,氏名（カナ）,班\n１,田中 花子,タナカ,1.0\n2.0,Ann Lee,アン,1班\n3,林 翼,ハヤシ,2",
        "Name:,Ms Ito,,\nNo.,Name,Surname,Group #\n1,花子,田中,1\n2,Ann,Lee,\n3,翼,林,2",
        "番号,氏名,班\n,,1\n1,田中 花子,\n2,Ann Lee,\n,,2\n3,林 翼,",
        "2年B組 名簿\n担任：伊藤\n【1班】\n1.田中 花子\n②Ann Lee\n【2班】\n3: 林 翼",
        "1 田中 花子 1班\n2 Ann Lee 1班\n3 林 翼 2班",
        "1班\t2班\n1 田中 花子\t3 林 翼\n2 Ann Lee\t",
    ],
)
def test_numbers_and_groups_are_kept(roster):
    assert people(roster) == [("1班", "田中 花子", "1"), ("1班", "Ann Lee", "2"), ("2班", "林 翼", "3")]


@pytest.mark.parametrize(
    "roster",
    [
        "1班：田中、佐藤\n2班：林",
        "1班\n田中、佐藤\n2班\n林",
        "1班:\n・田中\n- 佐藤\n2班:\n林",
        "メンバー\n1班\n田中\n佐藤\n2班\n林",
    ],
)
def test_names_may_be_listed_under_their_group(roster):
    assert people(roster) == [("1班", "田中", ""), ("1班", "佐藤", ""), ("2班", "林", "")]


@pytest.mark.parametrize(
    ("roster", "names"),
    [
        ('"Lee, Ann"\n"Kim, Bo"', ["Lee, Ann", "Kim, Bo"]),
        ('Student,ID\n    Points Possible,\n"Lee, Ann",12', ["Lee, Ann"]),
        ("First name\nAnn\nBo", ["Ann", "Bo"]),
        ("Class 2B\nTeamo\nAnn 1\nAnn 2", ["Teamo", "Ann 1", "Ann 2"]),
        ("Name,Group\nAnn,1\nBo,\nCy,1", ["Ann", "Bo", "Cy"]),
    ],
)
def test_only_people_are_taken_for_people(roster, names):
    assert [name for _, name, _ in people(roster, 1)] == names


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("番号,氏名,番号,氏名\n1,田中,21,佐藤", "two columns headed 氏名"),
        ("Name,Group\nAnn,1\nBo,\nCy,1", "Bo has no group"),
        ("班,氏名\n1,田中、佐藤", "several names"),
        ("田中　佐藤　鈴木", "several names"),
        ("番号 氏名 班\n1 田中 1", "commas or tabs"),
        ("学籍番号,氏名\n1.23457E+11,田中", "line 2.*format it as text"),
        pytest.param("Name,Group" + "".join(f"\nP{n},1" for n in range(30)), "would have 30", id="large"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(roster, cause):
    with pytest.raises(GironError, match=cause):
        people(roster)

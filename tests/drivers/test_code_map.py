import pytest

from drivers.shoe.code_map import format_code_map, missing_cards
from hw_sim.codes import CODE_MAP, CODE_MAP_CSV
from tablemgr.refusal import BadInput
from tablemgr.service.devices.shoe_settings import load_code_map


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "codes.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_code_map(path)

    return load


@pytest.mark.parametrize(
    "content",
    [
        "code,card\n0010,As\nab12,Th\n",
        "0010,AS\rAB12,10h",
        "\ufeffCode;Card\r\n0010;as\r\n;\r\nAB12;TH\r\n",
        "sep=;\nTable 4, blue decks;\n\nCODE;CARD;Note\n0010;A♠;new, sealed\nAB12;10 ♥;\n",
        "Blue decks\nStrichcode,Karte\n0010,As\nAB12,Th\n",
        "Card\tCode\nAce of Spades\t0010\n10 of hearts\tAB12\n".encode("utf-16"),
        "As,0010\nTh,AB12\n",
        ',"code", "card"\n,"=""0010""", "As"\n,\'AB12 , Th\n',
        "Décks\ncode,card\n0010,As\n# spare\ncode,card\n0010,As\nAB12,Th\n".encode("cp1252"),
        "カード、\n0010,As\nAB12,Th\n".encode("shift_jis"),
    ],
)
def test_maps_as_people_save_them(load, content):
    assert load(content) == {"0010": "As", "AB12": "Th"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("code,card\nab,As\n\nAB,Kd\n", "line 4: the code AB is Kd here but As on line 2"),
        ("1010,1s\n1020,2s\n", 'line 1: "1s" is not a card'),
        ("code,card\n1010\n1020,2s\n", 'line 2: "" is not a card'),
        ("code,card\n,As\n", "line 2: the card has no code"),
        ("code,card\n1.23457E+11,As\n", "line 2: .* a spreadsheet has reformatted"),
        ("code;card\n1010,0;As\n", "line 2: .* a spreadsheet has reformatted"),
        ("code,card\nnr,As\n", "line 2: NR is what a scanner sends"),
        ("code,card\n", "has no codes"),
        ("", "has no codes"),
        (b"PK\x03\x04\0\0", "save it as CSV"),
    ],
)
def test_refusals_name_the_line(load, content, message):
    with pytest.raises(BadInput, match=message):
        load(content)


def test_a_card_may_have_a_tag_in_each_deck(load):
    tags = load("E001,As\nE002,As\n")
    assert tags == {"E001": "As", "E002": "As"}
    assert len(missing_cards(tags)) == 51


def test_the_simulators_map_is_whole_and_survives_saving(load):
    assert load(CODE_MAP_CSV) == load(format_code_map(CODE_MAP)) == CODE_MAP
    assert (CODE_MAP["1010"], CODE_MAP["4130"], missing_cards(CODE_MAP)) == ("As", "Kd", [])

"""Card sheets as people save them."""

import copy
import io
import pickle
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.worksheet.filters import AutoFilter, FilterColumn, Filters
from openpyxl.worksheet.table import Table, TableColumn

from simcli.authoring.cards import Sheet
from simcli.errors import InputError

CLEAN = "name,cost,weight,count\nKnight,3,2.5,2\nÉlan,-1,0.5,1\n"
ROWS = [["name", "cost", "weight", "count"], ["Knight", 3, 2.5, 2], ["Élan", -1, 0.5, 1]]
CARDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def sheet(content, name="cards.csv"):
    return Sheet.read(Path(name), content.encode() if isinstance(content, str) else content)


def read(content, name="cards.csv"):
    return [vars(card) for card in sheet(content, name).cards({})]


def workbook(rows, change=lambda book: None, edits=()):
    """`edits` replace bytes in its XML, to give what openpyxl does not write."""
    book, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as target:
        parts = {
            name: source.read(name).replace(b" />", b"/>").replace(b"<v></v>", b"<v/>") for name in source.namelist()
        }
        for old, new in edits:
            assert any(old in part for part in parts.values())
            parts = {name: part.replace(old, new) for name, part in parts.items()}
        for name, part in parts.items():
            target.writestr(name, part)
    return edited.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"),
        "sep=:\n" + CLEAN.replace(",", ":"),
        CLEAN.replace(",", " | ").replace("name", "NAME"),
        CLEAN.replace("Knight", ' "Knight" ').replace("2.5", "\uff12\uff0e\uff15"),
        CLEAN.replace("\n", "\n\n"),
        "".join(f",{line},,\n" for line in CLEAN.splitlines()) + ",,0,FALSE,\n",
        "My cards, second draft\nVersion,3\n\n" + CLEAN,
        "Title,My game\n" + CLEAN,
        "Cards, and more, and more\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("Élan", "# the rare ones\nname,cost,weight,count\nÉlan"),
        CLEAN + "Total,2,3,3\n\nPrices are still to be tested.\n",
        CLEAN + ",,,3\n",
        ",name,cost,weight,count\n0,Knight,3.0,2.5,2\n1,Élan,-1.0,0.5,1\n",
        CLEAN.replace("name", ""),
        f"```csv\n{CLEAN}```\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(content):
    assert read(content) == CARDS


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["+2", "1 000", "", "\N{MINUS SIGN}3", "-", "(4)", "$5"], [2, 1000, 0, -3, 0, -4, 5]),
        (["2,5", "5/2", "2½", "1 1/2", "1.234,5", "1.000", "1,125"], [2.5, 2.5, 2.5, 1.5, 1234.5, 1000.0, 1.125]),
        (["1,000", "0.5"], [1000.0, 0.5]),
        (["100%", ""], [1.0, 0.0]),
        (["Yes", "FALSE", "", "WAHR", "1"], [True, False, False, True, True]),
        (["x", ""], [True, False]),
        (["0", "1"], [0, 1]),
        (["draw\ntwo", "5", "", "a; b", "'=1"], ["draw\ntwo", "5", "", "a; b", "=1"]),
    ],
)
def test_a_column_has_one_type(cells, expected):
    content = "name;a;b\n" + "".join(f'c{at};"{cell}";1\n' for at, cell in enumerate(cells))
    assert [(card["a"], type(card["a"])) for card in read(content)] == [(value, type(value)) for value in expected]


def test_a_header_may_choose_the_type():
    cards = read("Unit,Rank (text),Odds (decimal),Rate\nA,2,1,1.125\nB,K,2,3\n")
    assert cards[0] == {"name": "A", "unit": "A", "rank": "2", "odds": 1, "rate": 1.125}
    assert isinstance(cards[0]["odds"], float)


def test_a_list_of_names_keeps_its_commas():
    assert sheet("name\nKnight, the bold\n#1 Fan\nMage\n").deck({}) == ["Knight, the bold", "#1 Fan", "Mage"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "Mage,3 gold,1,1", "line 4: cost must be a number, not '3 gold'"),
        (CLEAN + "Mage,2²,1,1", "line 4: cost must be a number"),
        ('name,text,cost\nA,"x\ny",1\nB,#REF!,2', "line 4: text holds the spreadsheet error #REF!"),
        (CLEAN + 'Mage,"1,000",1,1', "line 4: cost: '1,000' could mean 1000 or 1"),
        (CLEAN + "Mage,1,1,-1", "line 4: count must be from 0"),
        (CLEAN + "Mage,1,1,1.5", "line 4: count must be a whole number"),
        (CLEAN + "Mage,1,2,5,1", "line 4: '1' is in a column that has no name"),
        (CLEAN + "KNIGHT,1,1,1", "line 4: The card 'KNIGHT' repeats 'Knight' of line 2"),
        (CLEAN + ",7,7,7", "line 4: This row holds '7', but no name"),
        (CLEAN + "Total,9,9,9", "line 4: 'Total' is not the sum"),
        (CLEAN + "\nSpells\nBolt,1,1,1", "line 5: 'Spells' stands alone"),
        (CLEAN + '"Mage,1,1,1\n"Imp",1,1,1', "line 4: A cell opens with a quotation mark"),
        ("name,fly\nA,yes\nB,no\nC,maybe", "line 4: fly must be yes or no"),
        ("name,Hit points,hit_points\nA,1,2", "'Hit points' and 'hit_points' are both called"),
        ("name,count,copies\nA,1,2", "Both count and copies"),
        ("Knight,3\nMage,4", "has no header"),
        ("name,cost\n", "no rows"),
        (",,\n", "is empty"),
        ("name,cost\n" + "a," * 300, "200 columns at most"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_sheet_is_refused_with_its_line(content, message):
    with pytest.raises(InputError, match=message):
        sheet(content)


def test_a_workbook_gives_saved_values_percentages_and_merged_cells():
    def change(book):
        book.active["C4"].number_format = "0%"
        book.active.merge_cells("D4:D5")
        book.create_sheet("Empty")

    rows = [["Title"], [], ROWS[0], ["A", "=1+2", 0.07, 2], ["B", '=""', 1.125]]
    edits = [(b"1+2</f><v/>", b"1+2</f><v>3</v>"), (b'<c r="B5">', b'<c r="B5" t="str">'), (b"A1:D5", b"A1:A1")]
    assert read(workbook(rows, change, edits), "c.xlsx") == [
        {"name": "A", "cost": 3, "weight": 0.07, "count": 2},
        {"name": "B", "cost": 0, "weight": 1.125, "count": 2},
    ]
    for placeholder in ([], [(b"<v/>", b"<v>0</v>")]):
        with pytest.raises(InputError, match="line 4: cost is a formula with no saved value"):
            sheet(workbook(rows, change, placeholder), "c.xlsx")


def test_one_of_several_worksheets_must_be_named():
    Path("c.xlsx").write_bytes(workbook(ROWS, lambda book: book.create_sheet("My notes").append(["hello"])))
    assert [vars(card) for card in Sheet.read(Path("c.xlsx#sheet")).cards({})] == CARDS
    for name, message in (("c.xlsx", "worksheets Sheet and My notes"), ("c.xlsx#Shet", "Did you mean 'Sheet'")):
        with pytest.raises(InputError, match=message):
            Sheet.read(Path(name))


def test_other_files_are_refused_with_the_fix():
    for name, content, message in [
        ("c.ods", b"PK\x03\x04", r"as \.xlsx or CSV"),
        ("c.xlsx", b"\xd0\xcf\x11\xe0", "old Excel file"),
        ("c.xlsx", workbook(ROWS)[:-40], "damaged"),
        ("c.xlsx", workbook(ROWS, edits=[(b"<sheetData>", b"<sheetData>" + b" " * 30_000_000)]), "unpacks to more"),
        ("c.xlsx", workbook(ROWS, lambda book: book.active.cell(1_000_000, 16_000, "x")), "columns at most"),
    ]:
        with pytest.raises(InputError, match=message):
            sheet(content, name)


def test_a_card_is_its_name_with_columns():
    (card,) = sheet("Name,Title,Count,Victory Points,Class\nKnight,Sir,2,4,melee").cards({"card.Knight.count": 5})
    for each in (card, pickle.loads(pickle.dumps(card))):
        assert (each, each.name, each.title, each.count, each.victory_points) == ("Knight", "Knight", "Sir", 5, 4)
    assert ({"Knight": 1}[card], card.class_) == (1, "melee")
    assert copy.copy(card) is card is copy.deepcopy(card)
    with pytest.raises(AttributeError, match="It has: name, title, count, victory_points, class"):
        _ = card.victory
    with pytest.raises(AttributeError, match="Cannot change"):
        card.count = 1


def test_a_deck_follows_the_counts_in_force():
    assert sheet(CLEAN).deck({}) == ["Knight", "Knight", "Élan"]
    assert sheet(CLEAN).deck({"card.Knight.count": 0}) == ["Élan"]
    with pytest.raises(InputError, match="100,001 cards"):
        sheet(CLEAN).deck({"card.Knight.count": 100_000})


@pytest.mark.parametrize(
    ("content", "deck"),
    [
        ("Name,Cost,Count\nA,3,4\nB,2,3\nTotal cards,,7", "AAAABBB"),
        ("Name,Cost,Count\nA,3,4\nB,1,2\n\nTotal,4,6\nAverage,2,3", "AAAABB"),
        ("Name,Count\nA,1\nB,2\nSubtotal,3\nC,2\nSubtotal,2\nGrand total,5", "ABBCC"),
        ("Name,Count\nTotal,3\nA,1\nB,2", "ABB"),
        ("Name,Cost\nA,1\nB,2\nC,3", "ABC"),
        ("Name,Amount\nA,2\nB,1", "AAB"),
        ("Name,Amount,Qty\nA,9,2\nB,9,1", "AAB"),
        ("label,item-count,power\nA,2,1\nB,0,2", "AA"),
        ("Name,# in deck (count),Count (number)\nA,2,9\nB,1,9", "AAB"),
        ("Name;Anzahl\nA;2\nB;1", "AAB"),
        ("Cost,Unit (name),Name\n3,A,x\n3,B,y", "AB"),
        ("#,Name\n1,A\n2,B", "AB"),
        ("Qty,Unit\n2,A\n1,B", "AAB"),
        ("Name,Cost\nA,1\nA,1\nB,5", "AAB"),
        ("Quest,Box,1,2,3\nA,base,5,3,1\nB,base,4,2,0", "AB"),
        ("Quest (name),1,2\nA,5,3\nB,4,2", "AB"),
        ("Name,Flying\nA,\nB,x", "AB"),
    ],
)
def test_the_deck_is_the_one_that_the_designer_sees(content, deck):
    assert "".join(sheet(content).deck({})) == deck


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name,Cost,Count\nA,3,4\nB,8,", "line 3: Count is empty.* Write 0 or 1"),
        ("Name,Cost\nCreatures,\nA,3\nSpells,\nB,1", "line 2: 'Creatures' stands alone"),
        ("Name,Cost,Count\nA,3,4\nB,2,3\nRazem,,7", "line 4: 'Razem' may be a card, or may sum up"),
        ("Name,Cost,Count\nA,3,4\nB,2,3\nTotal cards,,9", "line 4: 'Total cards' is not the sum"),
        ("Name,Cost,Count\nA,3,4\nB,1,2\nTotal,4,6\nSchnitt,2,3", "line 5: 'Schnitt' is below the total"),
        ("Name,Cost,Swims\n,,67%\nA,2,X", "line 2: .* To skip the row, write '# note' in its first cell"),
        ("Name,Dice count\nA,2\nB,1", r"'Dice count \(count\)'. If not, call it 'Dice count \(number\)'"),
        ("Name,Number\nA,2\nB,1", "may say how often each card is in the deck"),
        ("Name,Power/Toughness\nA,1/2\nB,2/3", "'1/2' could be a fraction, or two numbers"),
        ("Name,Stats\nA,3/2\nB,1/4", "could be a fraction, or two numbers"),
        ("Name,Stats\nA,2\nB,5/5", "line 3: Stats: '5/5' could be a fraction"),
        ("Name,Cost,Count\nA,3,4\nB,8,NA", "line 3: Count is empty"),
        ("Name,Cost\rBäcker,1\rMühle,2\rKönig,3\rJäger,4\rHändler,5\r".encode("mac_roman"), "save it as UTF-8"),
        ("Name,Cost\r\nDragón,1\r\nLadrón,2\r\nMontaña,3\r\nPoción,4\r\n".encode("cp850"), "save it as UTF-8"),
        ("Name;Cost\r\nŁucznik;3\r\nKsiążę;2\r\n".encode("cp1250"), "save it as UTF-8"),
        ("Name;Cost\r\nРыцарь;3\r\nДракон;2\r\n".encode("cp1251"), "save it as UTF-8"),  # noqa: RUF001
    ],
    ids=lambda value: repr(value[-16:]),
)
def test_a_sheet_that_could_mean_two_decks_is_refused_with_the_remedy(content, message):
    with pytest.raises(InputError, match=message):
        sheet(content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_short_sheets_in_the_usual_encodings_read_exactly(encoding):
    for name in ("Élan", "Größe", "Señor", "Château", "Œuvre", "Þór", "Coração", "Orc – chief", "Café™", "£3 bribe"):  # noqa: RUF001
        assert sheet(f"Name;Cost\r\n{name};2\r\n".encode(encoding)).deck({}) == [name]


def test_cards_need_no_names_and_headers_no_letters():
    assert [(card.tier, card.clay) for card in sheet("Tier,Clay\n1,2\n1,0\n1,0\n2,4").deck({})] == [
        *[(1, 2), (1, 0), (1, 0), (2, 4)]
    ]
    assert [(card, card.rank) for card in sheet("Rank,Points\n1,5\n2,0").deck({})] == [("1", 1), ("2", 2)]
    (card,) = sheet("Name,🪵,Cost 🐟,Cost 🪵,%,2\nRaft,3,0,4,40,7").deck({})
    assert (card.wood, card.cost_fish, card.cost_wood, card.percent) == (3, 0, 4, 40)
    assert (getattr(card, "🪵"), getattr(card, "2")) == (3, 7)


def test_unlike_cards_of_one_name_equal_that_name_but_not_each_other():
    first, calm, _, second = sheet("Name,Qty,Slot\nStorm,1,4\nCalm,2,5\nStorm,1,9").deck({"card.Storm (2).slot": 7})
    assert first == "Storm" == second != first != calm and (first.slot, second.slot) == (4, 7)
    assert pickle.loads(pickle.dumps(second)) == second


def test_accountants_zeros_and_marked_fractions_are_numbers():
    assert [card["cost"] for card in read("Name,Cost\nA, $3.00 \nB, $-   \nC, $-   \nD, $(2.00)")] == [3, 0, 0, -2]
    assert [card["odds"] for card in read("Name,Odds (decimal)\nA,2/4\nB,5/5")] == [0.5, 1]


def test_a_text_that_may_mean_no_is_no_condition():
    words = "Name,Flying,Kind,Power\nA,nee,elf,-\nB,ja,orc,fly\nC,nee,imp,swim"
    knight, *_ = sheet(words).deck({})
    for cell in (knight.flying, knight.power):
        with pytest.raises(ValueError, match=r"used as a condition.*\(flag\)"):
            bool(cell)
    assert knight.flying == "nee" and knight.kind
    assert [card["flying"] for card in read(words.replace("Flying", "Flying (flag)"))] == [False, True, False]
    assert sheet(words.replace("Flying", "Flying (text)")).deck({})[0].flying


def test_a_workbook_is_read_as_it_looks():
    def merge(*ranges):
        return lambda book: [book.active.merge_cells(each) for each in ranges]

    rows = [["My cards"], ["Name", "Attack", "Defence"], ["Creatures"], ["Knight", 3], ["Orc", 1, 2]]
    cards = read(workbook(rows, merge("A1:C1", "A3:C3", "B4:C4")), "c.xlsx")
    assert [list(card.values()) for card in cards] == [["Knight", 3, 3], ["Orc", 1, 2]]

    def hide(book):
        book.active.row_dimensions[3].hidden = True

    def strike(book):
        book.active["A3"].font = openpyxl.styles.Font(strike=True)

    for change, how in ((hide, "hidden"), (strike, "struck through")):
        with pytest.raises(InputError, match=f"line 3: The row of 'Élan' is {how}"):
            sheet(workbook(ROWS, change), "c.xlsx")


def test_only_the_rows_that_an_excel_tables_filter_hides_are_cards():
    def with_table(cells, column):
        def change(book):
            headers = [TableColumn(id=at, name=name) for at, name in enumerate(ROWS[0], 1)]
            table = Table(displayName="Cards", ref=cells, tableColumns=headers, autoFilter=AutoFilter(cells, [column]))
            book.active.add_table(table)
            book.active.row_dimensions[3].hidden = True

        return workbook(ROWS, change)

    knights = FilterColumn(0, filters=Filters(filter=["Knight"]))
    assert read(with_table("A1:D3", knights), "c.xlsx") == CARDS
    for content in (with_table("A1:D2", knights), with_table("A1:D3", FilterColumn(0, hiddenButton=True))):
        with pytest.raises(InputError, match="line 3: The row of 'Élan' is hidden"):
            sheet(content, "c.xlsx")


@pytest.mark.parametrize("empty", ["NA", "N/A", "n/a", "n.a."])
def test_not_available_is_an_empty_cell_except_among_texts(empty):
    cards = read("Name,Power,Flying,Region\nA,_,yes,EU\nB,_,_,_\nC,2.5,_,Asia".replace("_", empty))
    assert [list(card.values())[1:] for card in cards] == [[0, True, "EU"], [0, False, empty], [2.5, False, "Asia"]]


def test_a_strict_open_xml_workbook_reads_like_any_other():
    edits = [
        (f"http://schemas.openxmlformats.org/{part}/2006/".encode(), f"http://purl.oclc.org/ooxml/{part}/".encode())
        for part in ("spreadsheetml", "officeDocument")
    ]
    assert read(workbook(ROWS, edits=edits), "c.xlsx") == CARDS

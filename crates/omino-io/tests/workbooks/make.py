"""Writes the workbooks that tests/xlsx.rs and the command's tests read. Needs openpyxl."""

from datetime import date
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

SHEETS = {
    "plain": [[1, 2, 3], [4, 5.5, -6]],
    "report": [["Yield 2024"], [], [None, None, "a", "b"], [None, "north", 1, None], [None, "south", "3", "#N/A"]],
    "symbols": [["oak", 'a"b'], ["ash tree", "oak"]],
    "typo": [[], [None, 1, 2], [None, 3, "4O"]],
    "formula": [[1, 2], [3, "=A1+B1"]],
    "error": [[1, "#DIV/0!"], [3, 4]],
    "date": [[1, 2], [date(2024, 1, 2), 4]],
    "empty": [],
    "huge": [[1]],
}


def workbook(sheets: dict[str, list[list[object]]]) -> Workbook:
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


book = workbook(SHEETS)
book["huge"]["XFD1048576"] = 1
book.save(Path(__file__).with_name("sheets.xlsx"))

# A small file with a megabyte of shared strings.
book = Workbook()
book.active["A1"] = 1
book.save(path := Path(__file__).with_name("strings.xlsx"))
with ZipFile(path, "a", ZIP_DEFLATED) as archive:
    archive.writestr("xl/sharedStrings.xml", "<sst>" + "<si><t>a</t></si>" * 60_000 + "</sst>")

# calamine counts the open brackets of a number format in a byte.
book.active["A1"].number_format = "[" * 256
book.save(Path(__file__).with_name("brackets.xlsx"))

# As people keep a workbook, and as some Windows programs pack it.
KEPT = {
    "Read me": [["Soil survey of the north field"], [], ["Values are in per cent"]],
    "axes": [[None, 10, 20, 30], [100, 1, 2, 3], [200, 4, 5, 6]],
    "labelled": [["name", "a", "b", "c"], ["one", 1, 2, 3], [], ["two", 4, 5, 6]],
    "spaced": [[1, 2, 3], [], [4, 5, 6]],
    "islands": [[1, None, 3], [], [4, 5, 6]],
    "words": [["Exported:", "2020-01-02"], ["Land use"], [], ["oak", "ash", "ash"], ["oak", "a\\tb", "oak"]],
}
workbook(KEPT).save(packed := BytesIO())
with ZipFile(packed) as parts, ZipFile(Path(__file__).with_name("backslashes.xlsx"), "w", ZIP_DEFLATED) as archive:
    for name in parts.namelist():
        archive.writestr(name.replace("/", "\\"), parts.read(name))

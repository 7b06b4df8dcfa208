"""The headers of survey exports, which take several rows."""

from fairfit.tables.cells import Record

_IMPORT_ID = '{"ImportId":'  # starts each cell in the third row from Qualtrics
_SOLE_ANSWERS = {"Response", "Open-Ended Response"}  # in the second row from SurveyMonkey
_RESPONDENT = ["respondentid", "collectorid"]  # how its first row starts


def with_one_header(head: list[Record]) -> list[Record]:
    """Return the first records of a file, with the header of a survey export as one record."""
    rows = [record.cells for record in head[:3]]
    for position, cells in enumerate(rows[1:], 1):
        if cells and all(cell.startswith(_IMPORT_ID) for cell in cells):
            return [head[0], *head[position + 1 :]]
    if len(rows) > 1 and _has_answer_row(rows[0], rows[1]):
        return [Record(head[0].line, _joined(rows[0], rows[1])), *head[2:]]
    return head


def _has_answer_row(questions: list[str], answers: list[str]) -> bool:
    if len(questions) != len(answers) or not any(answers) or answers[0] or not questions[0]:
        return False
    first = ["".join(filter(str.isalpha, cell)).lower() for cell in questions[: len(_RESPONDENT)]]
    return first == _RESPONDENT or not _SOLE_ANSWERS.isdisjoint(answers)


def _joined(questions: list[str], answers: list[str]) -> list[str]:
    """Name each column by its question, which is written only over the first of its options."""
    names, question = [], ""
    for cell, answer in zip(questions, answers, strict=True):
        question = cell or question
        names.append(f"{question}: {answer}" if answer and answer not in _SOLE_ANSWERS else cell)
    return names

"""An evaluation's figures as lines of text."""

from collections.abc import Mapping, Sequence

from annotate.queries.score_sheet import Sheet, SheetRow, title_of


def sheet_text(sheet: Sheet) -> str:
    def scores(found: Mapping[str, float | None], names: Sequence[str]) -> list[str]:
        return ["-" if found[name] is None else f"{found[name]:.3f}" for name in names]

    def rows(title: str, size: str, some: Sequence[SheetRow], names: Sequence[str]) -> list[list[str]]:
        outcomes = sheet["outcomes"]
        return [[title, size, *names, *map(title_of, outcomes)]] + [
            [row["title"], f"{row['size']:,}", *scores(row["scores"], names)]
            + [f"{row['counts'][name]:,}" for name in outcomes]
            for row in some
        ]

    several = len(sheet["events"]) > 1
    events = rows("Event", "Items", [*sheet["events"], *[sheet["overall"]] * several], sheet["scores"])
    if several:
        events.append(["Mean of the events", "", *scores(sheet["mean_of_events"], sheet["scores"])])
    return "\n\n".join(map(_aligned, [events, rows("Label", "Given", sheet["labels"], sheet["label_scores"])]))


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(len(rows[0]))]
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)

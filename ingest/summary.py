"""What a run did, for a person and for a script."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field

from ingest.console import say, show_table, warn
from ingest.deliveries import Delivery, Reasons
from ingest.staging import Staged

COMMAND = "python -m ingest"
COUNTS = ("read", "loaded", "updated", "unchanged", "removed", "rejected", "held")
# Updated rows are among the loaded ones.
TITLES = {name: name.title() for name in COUNTS} | {"updated": "(Updated)"}


@dataclass
class FileResult:
    """One delivery, or one file that made none. The counts are the delivery's, not only this run's."""

    file: str
    state: str
    delivery: int | None = None
    table: str | None = None
    read: int = 0
    loaded: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    rejected: int = 0
    held: int = 0
    reasons: dict[str, int] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)
    exit_status: int = 0


@dataclass
class Summary:
    files: list[FileResult] = field(default_factory=list)
    tables: dict[str, int] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)
    timings: dict[str, float] = field(default_factory=dict)
    dry_run: bool = False
    error: str | None = None

    @property
    def exit_status(self) -> int:
        statuses = {file.exit_status for file in self.files} - {0}
        return 1 if self.error else min(statuses, default=0)

    def table(self) -> tuple[list[str], list[list[object]]]:
        """Headers and rows. Counts that are zero for every file are left out, but for the main three."""
        files = [file for file in self.files if file.delivery and file.state != "skipped"]
        main = ("read",) if all(file.state == "staged" for file in files) else ("read", "loaded", "rejected")
        counts = [name for name in COUNTS if name in main or any(getattr(file, name) for file in files)]
        rows: list[list[object]] = [
            ["" if self.dry_run else str(file.delivery), file.file, file.state]
            + [getattr(file, name) for name in counts]
            + [", ".join(f"{reason} {count:,}" for reason, count in file.reasons.items())]
            for file in files
        ]
        why = "Why rejected" if any(file.reasons for file in files) else ""
        return ["Delivery", "File", "State", *(TITLES[name] for name in counts), why], rows

    def remarks(self) -> list[str]:
        """Everything but the table, errors included."""
        lines = [message for file in self.files for message in file.messages]
        lines += [f"{name} holds {count:,} rows." for name, count in self.tables.items()]
        lines += [f"Wrote {path}." for path in self.written]
        if any(file.reasons for file in self.files) and not self.dry_run:
            lines.append(f"See the rejected rows with: {COMMAND} rejects")
        if not self.files and not self.error:
            lines.insert(0, "Nothing new.")
        return lines + ["This was a dry run. Nothing was changed."] * self.dry_run + [self.error] * bool(self.error)  # type: ignore[list-item]

    def show(self, as_json: bool = False) -> None:
        faults = {message for file in self.files if file.state == "refused" for message in file.messages} | {self.error}
        headers, rows = self.table()
        if as_json:
            print(json.dumps(asdict(self) | {"exit_status": self.exit_status}, indent=2))
        elif rows:
            show_table(headers, rows)
            say("")
        for line in self.remarks():
            if line in faults:
                warn(line, "red")
            elif not as_json:
                say(line)


def summarise(
    staged: list[Staged], before: dict[int, Delivery], after: dict[int, Delivery], reasons: Reasons, has_run: bool
) -> list[FileResult]:
    """The deliveries that are new, changed or waiting, then the files that were skipped or refused."""
    new = {number for outcome in staged for number in outcome.delivery_ids}
    notes = {outcome.delivery_ids[0]: outcome.notes for outcome in staged if outcome.delivery_ids}
    results = []
    for number, delivery in after.items():
        if number in new or delivery != before.get(number) or (has_run and delivery.state in ("held", "staged")):
            result = _delivery_result(delivery, before.get(number), after, reasons.get(number, {}), has_run)
            result.messages[:0] = notes.get(number, [])
            results.append(result)
    listed = {result.delivery for result in results}
    for outcome in staged:
        if outcome.error:
            results.append(
                FileResult(
                    outcome.path, "refused", messages=[str(outcome.error)], exit_status=outcome.error.exit_status
                )
            )
        elif outcome.same_as:
            unlisted = (same for same in outcome.same_as.values() if same.delivery_id not in listed)
            results += [_skipped_result(outcome, same, after) for same in unlisted]
        elif outcome.notes and not outcome.delivery_ids:
            results.append(FileResult(outcome.path, "skipped", messages=outcome.notes))
    return results


def hold_message(delivery: Delivery, deliveries: dict[int, Delivery], is_trial: bool = False) -> str:
    """Why a delivery is held, and the commands that settle it."""
    number, earlier = delivery.delivery_id, deliveries[delivery.earlier_id or delivery.delivery_id]
    earlier = deliveries[earlier.mends_id or earlier.delivery_id]
    mends = [d for d in deliveries.values() if d.mends_id == earlier.delivery_id and d.state == "loaded"]
    name = f"delivery {earlier.delivery_id} ({earlier.file_path})"
    ways = {"To drop it:": f"undo {number}"}
    if delivery.hold_reason == "max_rejects":
        why = f"Faulty rows: {delivery.rows_rejected:,}, which is over max_rejects. Mend the file and load it again."
    elif delivery.hold_reason == "faulty":
        why = f"Every row is faulty, so it does not replace {name}. Mend the file and load it again."
    else:
        total = max(sum(part.rows_loaded + part.rows_unchanged for part in (earlier, *mends)), delivery.rows_lacking)
        lacks = f"It lacks {delivery.rows_lacking:,} of the {total:,} rows loaded from {name}."
        if mended := sum(part.rows_loaded for part in mends):
            lacks += (
                f" Mended rejects are {mended:,} of the {total:,}; replacing removes those not mended in this file."
            )
        why = lacks if delivery.rows_lacking else "A later delivery has passed it by."
        ways = {
            "If it is a correction:": f"settle {number} --replace",
            "If it is the next export:": f"settle {number} --append",
        } | ways
    if is_trial:
        again = f"run {delivery.file_path} "
        ways = {case: way.replace(f"settle {number} ", again) for case, way in ways.items() if "--" in way}
    commands = "".join(f"\n  {case:26} {COMMAND} {command}" for case, command in ways.items())
    return f"{delivery.file_path} is held, and none of its {delivery.rows_read:,} rows is loaded. {why}{commands}"


def _delivery_result(
    delivery: Delivery, before: Delivery | None, deliveries: dict[int, Delivery], reasons: dict[str, int], has_run: bool
) -> FileResult:
    counts = {name: getattr(delivery, f"rows_{name}") for name in COUNTS}
    result = FileResult(
        delivery.file_path, delivery.state, delivery.delivery_id, delivery.target_name, **counts, reasons=reasons
    )
    was_decided = before is not None and before.state not in ("staged", "trial", "held")
    if delivery.state == "held" and not has_run and delivery.request != (before and before.request):
        result.messages.append(f"The next run will {delivery.request} {delivery.file_path}.")
    elif delivery.state == "held":
        result.messages.append(hold_message(delivery, deliveries, is_trial=delivery.staged_at is None))
        result.exit_status = 3
    elif delivery.state == "staged" and has_run:
        result.messages.append(
            f"{delivery.file_path} is staged, but no model in this run loads {delivery.source_name}."
        )
    elif delivery.state == "undone":
        result.messages.append(f"Undid delivery {delivery.delivery_id} ({delivery.file_path}).")
    elif before and was_decided and (healed := delivery.rows_loaded - before.rows_loaded) > 0:
        result.messages.append(
            f"Rows of {delivery.file_path} that were rejected before and have now loaded: {healed:,}."
        )
    elif (
        not was_decided
        and reasons
        and delivery.rows_rejected == delivery.rows_read
        and not {"duplicate", "already_settled"} & set(reasons)
    ):
        result.messages.append(f"Every row of {delivery.file_path} is rejected. Check that it is the right file.")
        result.exit_status = 3
    return result


def _skipped_result(outcome: Staged, same: Delivery, deliveries: dict[int, Delivery]) -> FileResult:
    if same.state == "held":
        return FileResult(
            outcome.path, "skipped", same.delivery_id, messages=[hold_message(same, deliveries)], exit_status=3
        )
    message = f"Skipped {outcome.path}: it has the same bytes as delivery {same.delivery_id}"
    if same.state in ("replaced", "undone"):
        message += f", which was {same.state}. Name the file to deliver it again"
    elif same.file_path != outcome.path:
        message += f" ({same.file_path})"
    if same.state == "loaded":
        message += f", which loaded {same.rows_loaded:,} of its {same.rows_read:,} rows"
    return FileResult(outcome.path, "skipped", same.delivery_id, messages=[message + "."])

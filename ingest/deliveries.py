"""The delivery log. Python adds deliveries and people's requests to it, and dbt records their outcomes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, fields
from datetime import UTC, datetime

from ingest.errors import IngestError
from ingest.warehouses import Warehouse
from ingest.warehouses.base import Row

STORAGE_FORMAT = 1
ROWS_PER_DELIVERY = 1_000_000_000

Reasons = dict[int, dict[str, int]]


@dataclass(frozen=True)
class Delivery:
    """A row of ingest_deliveries; docs/storage.md describes the columns."""

    delivery_id: int
    source_name: str
    file_path: str
    file_name: str
    state: str
    content_hash: str | None = None
    file_stamp: str | None = None
    offered_to: str | None = None
    mends_id: int | None = None
    staged_at: datetime | None = None
    request: str | None = None
    hold_reason: str | None = None
    earlier_id: int | None = None
    successor_id: int | None = None
    target_name: str | None = None
    rows_read: int = 0
    rows_loaded: int = 0
    rows_updated: int = 0
    rows_unchanged: int = 0
    rows_rejected: int = 0
    rows_held: int = 0
    rows_removed: int = 0
    rows_lacking: int = 0

    @classmethod
    def from_row(cls, row: Row) -> Delivery:
        return cls(**{name: row[name] for name in COLUMNS if name in row})


COLUMNS = [field.name for field in fields(Delivery)]


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def read_settings(warehouse: Warehouse) -> dict[str, str]:
    """Empty for a warehouse that has not been set up."""
    if not warehouse.columns("ingest_settings"):
        return {}
    settings = {
        row["setting"]: row["setting_value"] for row in warehouse.rows("select * from {schema}.ingest_settings")
    }
    if int(settings.get("format", 0)) > STORAGE_FORMAT:
        raise IngestError(
            f"This warehouse is stored in format {settings['format']}, and this version knows formats up to "
            f"{STORAGE_FORMAT}. Nothing was changed. Upgrade the loader, then run again."
        )
    return settings


def read_deliveries(warehouse: Warehouse) -> dict[int, Delivery]:
    """Every delivery by its id, oldest first. Empty for a warehouse that has not been set up."""
    if "format" not in read_settings(warehouse):
        return {}
    rows = warehouse.rows(f"select {', '.join(COLUMNS)} from {{schema}}.ingest_deliveries order by delivery_id")
    return {row["delivery_id"]: Delivery(**row) for row in rows}


def open_reasons(warehouse: Warehouse) -> Reasons:
    """For each delivery, how many of its rows are open rejects for each reason."""
    reasons: Reasons = defaultdict(dict)
    for row in warehouse.rows(
        "select delivery_id, reason, count(distinct row_id) as total from {schema}.ingest_rejects"
        " where closed_by is null group by delivery_id, reason order by reason"
    ):
        reasons[row["delivery_id"]][row["reason"]] = row["total"]
    return reasons


def set_request(warehouse: Warehouse, delivery: Delivery, request: str | None) -> None:
    with warehouse.transaction():
        wait_for_loads(warehouse)
        warehouse.execute(
            "update {schema}.ingest_deliveries set request = :request where delivery_id = :id",
            request=request,
            id=delivery.delivery_id,
        )


def reference(delivery: Delivery, row_id: int) -> str:
    """What ties a row of the rejects workbook to the first delivery that held it. The hash tells warehouses apart."""
    return f"R{delivery.delivery_id}.{row_id % ROWS_PER_DELIVERY}.{(delivery.content_hash or '')[:4]}"


def wait_for_loads(warehouse: Warehouse) -> None:
    """Take the lock that dbt's loads take, until the transaction ends."""
    warehouse.execute("update {schema}.ingest_settings set setting_value = 'yes' where setting = 'load'")

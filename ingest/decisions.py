"""What a person can decide about a delivery, and when."""

from ingest.deliveries import Delivery, read_deliveries, set_request, wait_for_loads
from ingest.errors import WrongCallError
from ingest.project import Project
from ingest.warehouses import Warehouse


def make_request(project: Project, warehouse: Warehouse, name: str, request: str) -> Delivery:
    """Note replace, append or undo in the log. The next dbt run carries it out."""
    deliveries = read_deliveries(warehouse)
    delivery = find_delivery(deliveries, name)
    if request == "undo":
        _require_undoable(project, delivery, deliveries)
    elif delivery.state not in ("held", "staged"):
        raise WrongCallError(
            f"Delivery {delivery.delivery_id} is {delivery.state}, not held, so there is nothing to settle."
        )
    set_request(warehouse, delivery, request)
    return delivery


def withdraw_request(warehouse: Warehouse, delivery: Delivery) -> None:
    """A request that could not be carried out must not stop every later load."""
    if read_deliveries(warehouse)[delivery.delivery_id].state == delivery.state:
        set_request(warehouse, delivery, None if delivery.request == "undo" else delivery.request)


def dismiss_rejects(warehouse: Warehouse, name: str) -> int:
    """Return how many rows were dismissed. A reject that its own delivery closes is never reopened."""
    delivery = find_delivery(read_deliveries(warehouse), name)
    number = delivery.delivery_id
    if delivery.state == "held":
        raise WrongCallError(f"Delivery {number} is held. To drop it whole: python -m ingest undo {number}")
    its_rejects = (
        "where closed_by is null and delivery_id in"
        " (select delivery_id from {schema}.ingest_deliveries where :id in (delivery_id, mends_id))"
    )
    with warehouse.transaction():
        wait_for_loads(warehouse)
        count = warehouse.value(
            f"select count(distinct row_id) from {{schema}}.ingest_rejects {its_rejects}", id=number
        )
        warehouse.execute(f"update {{schema}}.ingest_rejects set closed_by = delivery_id {its_rejects}", id=number)
    return int(count)


def find_delivery(deliveries: dict[int, Delivery], name: str) -> Delivery:
    """By its number, or by its file where that leaves no doubt."""
    if name.isdecimal() and int(name) in deliveries:
        return deliveries[int(name)]
    found = [
        delivery
        for delivery in deliveries.values()
        if name in (delivery.file_name, delivery.file_path) and delivery.state in ("staged", "held", "loaded")
    ]
    if len(found) == 1:
        return found[0]
    numbers = ", ".join(str(delivery.delivery_id) for delivery in found)
    problem = f"{name} could be any of the deliveries {numbers}" if found else f"There is no delivery {name}"
    raise WrongCallError(f"{problem}. Give a number from `python -m ingest status`.")


def _require_undoable(project: Project, delivery: Delivery, deliveries: dict[int, Delivery]) -> None:
    number = delivery.delivery_id
    if delivery.state == "undone":
        raise WrongCallError(f"Delivery {number} is undone already.")
    if delivery.state in ("staged", "held"):
        return
    models = {node.alias.lower(): node.config.materialized for node in project.manifest.nodes.values()}
    if models.get(delivery.target_name or "") != "ledgered":
        raise WrongCallError(
            f"Delivery {number} went into {delivery.target_name}, which keeps no ledger, so it can't be undone. "
            "Load a file with the right values instead; an earlier one needs --replace."
        )
    # Undoing an earlier round of mending would reopen rejects that a later round has loaded.
    later_on = (other for other in deliveries.values() if other.delivery_id > number and other.state != "undone")
    mends = [other.delivery_id for other in later_on if other.mends_id == (delivery.mends_id or number)]
    if later := delivery.successor_id or max(mends, default=None):
        raise WrongCallError(
            f"Delivery {later} builds on delivery {number}. Undo that first: python -m ingest undo {later}"
        )

"""Has dbt create what the warehouse lacks, and load the sample where it is wanted."""

from ingest.deliveries import STORAGE_FORMAT, read_settings
from ingest.errors import WrongCallError
from ingest.project import Project
from ingest.warehouses import Warehouse


def set_up(project: Project, warehouse: Warehouse, sample: bool | None) -> bool:
    """Return whether the warehouse holds the sample. dbt starts only if something is missing."""
    settings = read_settings(warehouse)
    if settings.get("format") != str(STORAGE_FORMAT) or not _has_raw_tables(project, warehouse):
        project.dbt("run-operation", "prepare_warehouse")
        settings = read_settings(warehouse)

    state = settings.get("sample")
    if sample and state in (None, "declined"):
        state = _mark_sample(warehouse, "wanted")
    elif sample is False and state == "wanted":
        state = _mark_sample(warehouse, "declined")
    if state in ("wanted", "filling"):
        # The seeds turn "wanted" into "filling" if the star is empty.
        if seeds := project.sample_seeds():
            project.dbt("seed", "--threads", "1", "--select", *seeds)
        state = _mark_sample(warehouse, "loaded" if read_settings(warehouse)["sample"] == "filling" else "declined")
    if sample and state != "loaded":
        raise WrongCallError("The sample needs its seeds and an empty star, so none was loaded. Leave out --sample.")
    return state == "loaded" and sample is not False


def _has_raw_tables(project: Project, warehouse: Warehouse) -> bool:
    return all(
        {column.name for column in source.columns} <= warehouse.columns(source.raw_table) for source in project.sources
    )


def _mark_sample(warehouse: Warehouse, state: str) -> str:
    with warehouse.transaction():
        warehouse.execute("delete from {schema}.ingest_settings where setting = 'sample'")
        warehouse.insert("ingest_settings", setting="sample", setting_value=state)
    return state

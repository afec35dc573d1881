"""Which bytes the warehouse has already, so that staging them again would be needless or harmful."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from ingest.deliveries import Delivery


@dataclass(frozen=True)
class Offer:
    """One version of a file. `stamp` is when it was written, and `is_named` whether a person asked for it by name."""

    path: str
    content_hash: str
    stamp: str
    is_named: bool


class Known:
    def __init__(
        self,
        deliveries: dict[int, Delivery],
        request: str | None,
        replacing_sources: Collection[str],
        keeps_ledger: Callable[[str], bool],
    ) -> None:
        self.deliveries = deliveries
        self.request = request
        self.replacing_sources = replacing_sources
        self.keeps_ledger = keeps_ledger
        self.by_hash: dict[str | None, list[Delivery]] = defaultdict(list)
        self.latest_at: dict[str, Delivery] = {}
        for delivery in deliveries.values():
            if delivery.state != "trial":
                self.by_hash[delivery.content_hash].insert(0, delivery)
                self.latest_at[delivery.file_path] = delivery

    def parts(self, offer: Offer, offered_with: Collection[str] = ()) -> dict[str, Delivery | None]:
        """For each source that has had these bytes, the delivery that still stands for them, or None if none does.

        `offered_with` holds the hashes of the other files in the same command.
        """
        parts: dict[str, Delivery | None] = {}
        for delivery in self.by_hash[offer.content_hash]:
            if not parts.get(delivery.source_name):
                parts[delivery.source_name] = delivery if self._stands(delivery, offer, offered_with) else None
        return parts

    def _stands(self, delivery: Delivery, offer: Offer, offered_with: Collection[str]) -> bool:
        if delivery.state == "held":
            return delivery.file_path == offer.path or not offer.is_named
        if self._is_in_force(delivery) and not self._is_going_back(delivery, offer):
            return True
        # A file that was not saved again has not been sent again: it merely lies in its folder, or is named
        # together with its own correction, as when a command is repeated.
        is_corrected = any(later.content_hash in offered_with for later in self._successors(delivery))
        return delivery.file_stamp == offer.stamp and (not offer.is_named or is_corrected)

    def _is_in_force(self, delivery: Delivery) -> bool:
        """A delivery that a successor only added to is in force for as long as that successor is."""
        *earlier, last = delivery, *self._successors(delivery)
        is_whole = all(version.state == "extended" for version in earlier)
        return is_whole and last.state in ("staged", "loaded") and last.request != "undo"

    def _is_going_back(self, delivery: Delivery, offer: Offer) -> bool:
        """Whether bytes in force are meant to take back what came after them."""
        latest = self.latest_at.get(offer.path, delivery)
        is_back_at_its_path = delivery.file_path == offer.path and latest.content_hash != offer.content_hash
        if is_back_at_its_path and latest.state == "staged":
            return True
        if delivery.state == "extended":
            return self.request == "replace" or (is_back_at_its_path and delivery.source_name in self.replacing_sources)
        # Without a ledger there is no telling what later files have overwritten.
        return self.request == "replace" and bool(delivery.target_name and not self.keeps_ledger(delivery.target_name))

    def _successors(self, delivery: Delivery) -> Iterator[Delivery]:
        while delivery.successor_id:
            delivery = self.deliveries[delivery.successor_id]
            yield delivery

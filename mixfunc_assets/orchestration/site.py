"""A city in its warehouse: what every asset works on."""

from dataclasses import dataclass
from functools import cached_property

import dagster as dg

from mixfunc_assets import months
from mixfunc_assets.settings import City
from mixfunc_assets.text.word_lists import WordLists
from mixfunc_assets.warehouse.database import Database
from mixfunc_assets.warehouse.folder import Warehouse
from mixfunc_assets.warehouse.ledger import Ledger


@dataclass(frozen=True)
class Site:
    city: City
    warehouse: Warehouse

    @cached_property
    def database(self) -> Database:
        return Database.of(self.warehouse)

    @cached_property
    def word_lists(self) -> WordLists:
        words = WordLists.load(self.city.city.language, self.city.model.words)
        return words if self.city.model.cleaning.adverts_and_templates else words.without_phrases()

    @cached_property
    def partitions(self) -> dg.MonthlyPartitionsDefinition:
        about = self.city.city
        return dg.MonthlyPartitionsDefinition(
            start_date=about.first_month,
            end_date=about.last_month and months.shift(about.last_month, 1),
            timezone=about.timezone,
            fmt="%Y-%m",
            # The running month has data too.
            end_offset=1,
        )

    def ledger(self, kind: str) -> Ledger:
        return Ledger(self.city, self.warehouse, kind)

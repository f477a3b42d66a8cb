"""The settings file as frozen models."""

from mixfunc_assets.settings.city import City, Compute
from mixfunc_assets.settings.model import Model
from mixfunc_assets.settings.sources import Source

__all__ = ["City", "Compute", "Model", "Source"]

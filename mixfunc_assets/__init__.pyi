from mixfunc_assets.api.results import Results as Results
from mixfunc_assets.api.results import load as load
from mixfunc_assets.api.running import run as run
from mixfunc_assets.api.source import Source as Source
from mixfunc_assets.api.texts import activities as activities
from mixfunc_assets.errors import MixfuncError as MixfuncError

__version__: str

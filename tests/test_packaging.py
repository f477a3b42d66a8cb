import os
import subprocess
import sys

from helpers import small_city

from mixfunc_assets.fingerprints import PACKAGE


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "mixfunc_assets", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"dagster", "duckdb", "numpy", "pydantic", "torch"}


def test_the_installed_wheel_runs_and_is_not_written_to(tmp_path):
    installed = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--compile", "--target", installed, PACKAGE.parent], check=True)
    before = sorted(installed.rglob("*"))
    settings = small_city(tmp_path / "city", months=("2024-03",))

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        ).stdout

    assert str(installed) in python(
        "-c", "from mixfunc_assets import fingerprints as f; print(f.DBT_PROJECT)"
    )
    python("-m", "mixfunc_assets", "run", settings)
    assert "Ward" in python("-m", "mixfunc_assets", "sql", settings, "most_mixed_zones")
    assert sorted(installed.rglob("*")) == before

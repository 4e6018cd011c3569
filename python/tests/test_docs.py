import doctest
import shutil
from pathlib import Path

import pytest

import omino
import omino.xarray

ROOT = Path(__file__).parents[2]


def run(text, name):
    examples = doctest.DocTestParser().get_doctest(text, {"omino": omino}, name, name, 0)
    return doctest.DocTestRunner().run(examples)


FUNCTIONS = [
    getattr(module, name)
    for module in (omino, omino.dask)
    for name in module.__all__
    if name.islower() and name[0] != "_"
]


@pytest.fixture(autouse=True)
def beside_the_examples(own_folder):
    """What an example writes stays out of the checkout."""
    shutil.copytree(ROOT / "examples", "examples")


@pytest.mark.parametrize("function", [*FUNCTIONS, omino.Raster, omino.xarray.Accessor])
def test_every_function_has_a_working_example(function):
    failed, attempted = run(function.__doc__, function.__name__)
    assert attempted and not failed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/gis.md", "docs/planning.md"])
def test_the_manuals_examples_work(page):
    require_working_examples(page)


def test_the_comparisons_with_other_libraries_hold():
    for library in ("skimage", "cv2", "cc3d", "fill_voids"):
        pytest.importorskip(library)
    require_working_examples("docs/migrating.md")


def require_working_examples(page):
    failed, attempted = run((ROOT / page).read_text("utf-8").replace("```", ""), page)
    assert attempted and not failed

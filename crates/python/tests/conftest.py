import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[3] / "xtask/scripts"))

from serving import stub_model


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """With none of the developer's own keys or addresses."""
    monkeypatch.chdir(tmp_path)
    for name in os.environ.keys() - {"PYTHONPATH"}:
        monkeypatch.delenv(name)


@pytest.fixture
def model(request, monkeypatch):
    """A server for any `vllm/` model. A test may give it flags as its parameter."""
    with stub_model(*getattr(request, "param", [])) as stub:
        monkeypatch.setenv("VLLM_BASE_URL", stub.url)
        yield stub


@pytest.fixture
def pair():
    return {
        "participants": [{"name": "Ana"}, {"name": "Ben"}],
        "constraints": {"start": "09:00", "end": "18:00", "budget": "$100"},
        "settings": {"enable_post_eval": False},
        "model": "vllm/m",
    }

import json

import outcap
import pytest
from support import ROOT, cli


@pytest.mark.parametrize("manifest", ["package.json", "mcp-server/package.json"])
def test_there_is_one_version_number(manifest):
    package = json.loads((ROOT / manifest).read_text())
    versions = {package["version"], package.get("peerDependencies", {}).get("outcap")} - {None}
    assert versions == {outcap.__version__} == {cli("--version").stdout.split()[1].decode()}

import shutil

import pytest

from proofcheck import prove
from proofcheck.api.sources import load

WRONG = {
    "dilation": ("change <= L * C * eps + O", "change <= (L - 1) * C * eps + O"),
    "additive": ("change <= L * C * published * eps", "change <= L * C * eps"),
    "relative": ("change <= 2 * L * C * published * eps", "change <= L * C * published * eps"),
}
CLASSICAL = {"spectral calculus", "Löwner's identity", "the Hadamard bound"}


@pytest.mark.slow
def test_the_three_bounds_are_proved_and_wrong_constants_are_not(root, tmp_path, proofs_in):
    proofs = proofs_in(root / "derivations" / "gnn_stability.py")
    assert all(proofs)
    named = {proved.step.name: proved for proved in proofs}
    assert set(named["additive"].library) >= CLASSICAL | {"the spectral theorem"}
    assert "the Daleckii–Krein expansion" in named["relative"].library
    assert "the Daleckii–Krein expansion" not in named["additive-exact"].library
    users = [proved.step.name for proved in proofs if named["relabelled-first-order"] in proved.lemmas]
    assert users == ["dilation", "additive-sharp", "relative-sharp"]

    path = shutil.copytree(root / "derivations", tmp_path / "derivations") / "gnn_stability.py"
    source = path.read_text("utf-8")
    for right, wrong in WRONG.values():
        assert source.count(right) == 1
        source = source.replace(right, wrong)
    path.write_text(source, "utf-8")
    for position, step in enumerate(load(str(path)).steps):
        if step.name in WRONG:
            assert prove.prove(step, proofs[:position], thorough=False) is None

"""Memory that grows, and memory that runs out."""

import pytest
from programs import TORCH_DATA, TORCH_LOOP, TORCH_MLP, alarms, blamed

from zoo import ZOO

pytestmark = pytest.mark.xdist_group("torch")


@pytest.mark.parametrize("line", ["total += loss", "total = total + loss", "losses.append(loss)"])
def test_a_kept_graph_is_found_at_its_line(diagnose, line):
    report = diagnose(TORCH_DATA, TORCH_MLP, "total, losses = 0, []", TORCH_LOOP + f"    {line}\n")

    assert (alarms(report), blamed(report)) == (["memory-grows"], ("memory-grows", line))


@pytest.mark.parametrize(
    "line", ["total += loss.item()", "losses.append(loss.detach())", "total = total + loss if step % 12 else 0"]
)
def test_numbers_small_tensors_and_sums_that_start_again_are_left_alone(diagnose, line):
    assert alarms(diagnose(TORCH_DATA, TORCH_MLP, "total, losses = 0, []", TORCH_LOOP + f"    {line}\n")) == []


def test_the_batch_size_that_is_offered_fits(diagnose):
    source = (ZOO / "faulty/torch-digits-enlarged-whole-set.py").read_text()

    (finding,) = diagnose(source, outcome="crashed")["findings"]

    fits = finding["evidence"]["batch_that_fits"]
    assert finding["evidence"]["weights"] == 4 * (24 + 24 + 1536 * 10 + 10)
    assert 128 <= fits < 1500
    assert diagnose(source.replace("batch_size = 1500", f"batch_size = {fits}"))["steps"]

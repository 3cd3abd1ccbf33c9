"""`with nndoctor.watch():`."""

from programs import QUICK_FAULTY


def test_it_reports_alerts_and_lets_go(project):
    project.write(
        QUICK_FAULTY,
        """
        import sys, nndoctor

        def patched():
            owners = torch.nn.Module, torch.Tensor, torch.optim.Optimizer
            return [vars(owner).copy() for owner in owners], sys.excepthook

        before = patched()
        with nndoctor.watch() as run, nndoctor.watch() as inner:
            train(5)
            print(inner is run, run.report.outcome)
        print(patched() == before, torch._C._len_torch_function_stack(), run.report.outcome, run.findings[0].rule)
        try:
            with nndoctor.watch(ignore=["activation-applied-twice"], quiet=True) as run:
                train(3)
                raise KeyError
        except KeyError:
            print(run.report.outcome, run.report.steps, run.findings)
        """,
    )

    result = project.python("train.py")

    assert result.stdout == "True stopped\nTrue 0 finished activation-applied-twice\ncrashed 3 []\n", result.stderr
    assert result.stderr.count("nndoctor: FAULT") == result.stderr.count("\nFAULT  activation-applied-twice") == 1


def test_under_the_command_line_there_is_one_report(project):
    project.write(
        QUICK_FAULTY, "import nndoctor\nwith nndoctor.watch() as run:\n    train(5)\nprint(len(run.findings))"
    )

    result = project.nndoctor("run", "train.py")

    assert (result.stdout, result.stderr.count("Watched 5 steps")) == ("1\n", 1)


def test_importing_the_package_loads_nothing_from_a_third_party(project):
    project.write("""
        import sys
        before = set(sys.modules)
        import nndoctor
        print({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
    """)

    assert project.python("train.py").stdout == "{'nndoctor'}\n"

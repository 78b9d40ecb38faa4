"""`linreg fit`."""

from argparse import Namespace
from functools import partial

from linreg_gui.cli.applying import open_project, with_groups, with_model
from linreg_gui.cli.fit_brief import print_brief, refuse_more
from linreg_gui.errors import LinregError
from linreg_gui.present.notices import fit_notices
from linreg_gui.stats.inference import distributions
from linreg_gui.stats.questions.question import Importance
from linreg_gui.threads import together


def run(arguments: Namespace) -> None:
    if arguments.brief:
        refuse_more(arguments)
    # The verdicts look at the unused columns too, for a time order or a hidden group.
    is_narrow = arguments.brief and not (arguments.report or arguments.script)
    project, _ = together(partial(open_project, arguments, is_narrow), distributions.preload)
    project = with_groups(with_model(project, arguments, several=True), arguments.by)
    if project.spec is None:
        raise LinregError("Give the model with --formula, as in --formula 'y ~ x + z'.")
    if arguments.by is not None or (arguments.formula is not None and project.split.responses):
        from linreg_gui.cli import fit_each

        if arguments.mend:
            raise LinregError("--mend takes one model, so it cannot go with --by or cbind.")

        fit_each.run(project, arguments)
        return
    fit = project.fit()
    mended: dict[str, object] = {}
    if arguments.mend:
        from linreg_gui.cli.mend import mend_and_tell

        project, fit, mended = mend_and_tell(project, fit, arguments.json)
    notices = project.source.notices + fit_notices(fit)
    if project.split.by is not None or project.split.responses:
        notices.append(
            "This is the project's present model. For its other fits, give --by or cbind."
        )
    if arguments.save or arguments.report or arguments.script or arguments.figure:
        from linreg_gui.cli.outputs import write_outputs

        if arguments.importance or arguments.anova == 3:
            project = project.asking(Importance(arguments.anova))
        write_outputs(project, fit, arguments)
    if arguments.brief:
        print_brief(fit, notices, arguments.json, mended)
    else:
        from linreg_gui.cli.fit_whole import print_whole

        print_whole(project, fit, notices, arguments, mended)

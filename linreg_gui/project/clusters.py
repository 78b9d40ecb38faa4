"""Choosing the column that groups the rows, with the standard errors that go with it."""

from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.project.project import Project
from linreg_gui.stats.inference.covariance import COVARIANCES, Fault
from linreg_gui.stats.inference.cr2 import best_clustered
from linreg_gui.stats.preparation import prepare

_MIN_GROUPS = 4  # fewer are rather levels of a category, or a few long series


def clustered_by(project: Project, name: str | None) -> Project:
    """Declare the groups. Classical errors become clustered ones: CR2 where that is quick."""
    if project.spec is None:
        return project
    spec = project.spec.replace(cluster=name)
    if spec.cluster is None and Fault.CLUSTERING in COVARIANCES[spec.errors].answers:
        spec = spec.replace(errors=CovarianceType.CLASSICAL)
    elif name and spec.errors is CovarianceType.CLASSICAL and spec.method is Method.NORMAL:
        try:
            problem = prepare(project.dataset, spec, project.omitted)
        except LinregError:  # the fit will say why
            return project.with_spec(spec)
        if _MIN_GROUPS <= problem.clusterings[0][1] < problem.n:
            spec = spec.replace(errors=best_clustered(problem))
    return project.with_spec(spec)

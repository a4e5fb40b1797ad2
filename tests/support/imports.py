"""A contract for import-linter, whose own wildcards cannot match part of a name."""

from importlinter import Contract, ContractCheck, output


class PrivateModules(Contract):
    """A module whose name begins with `_` is imported only from its own folder."""

    def check(self, graph, verbose):
        private = [name for name in graph.modules if name.rpartition(".")[2].startswith("_")]
        breaches = [
            f"{importer} -> {name}"
            for name in private
            for importer in graph.find_modules_that_directly_import(name)
            if name.rpartition(".")[0] not in (importer, importer.rpartition(".")[0])
        ]
        return ContractCheck(kept=not breaches, metadata={"breaches": sorted(breaches)})

    def render_broken_contract(self, check):
        for breach in check.metadata["breaches"]:
            output.print_error(breach)

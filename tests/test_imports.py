from graphlib import TopologicalSorter

import grimp

PACKAGES = ("agentlife.plugins", "agentlife.sim", "agentlife.tui", "agentlife.worldmaps")


def test_no_modules_import_each_other_in_a_cycle():
    """Imports for type checking count too, and import-linter is set to ignore those."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert imports["agentlife.tui.app"]
    TopologicalSorter(imports).prepare()  # Raises a CycleError that lists the modules.

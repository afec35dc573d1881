"""Draw docs/images/lineage.svg from dbt's graph. Needs Graphviz."""

import subprocess

from ingest.project import Project

COLOURS = {"source": "#e8e8e8", "view": "#ffffff", "kept": "#d6e6f7", "ledgered": "#fbe3b5", "snapshot": "#e2f1dc"}


def main() -> None:
    manifest = Project().manifest
    boxes = {key: (source.identifier, "source") for key, source in manifest.sources.items()}
    boxes |= {key: (node.name, node.config.materialized) for key, node in manifest.nodes.items()}
    boxes = {key: box for key, box in boxes.items() if box[1] in COLOURS and not key.startswith("operation")}
    lines = [f'"{key}" [label="{name}", fillcolor="{COLOURS[kind]}"]' for key, (name, kind) in boxes.items()]
    for key in sorted(boxes.keys() & manifest.nodes.keys()):
        lines += [f'"{parent}" -> "{key}"' for parent in manifest.nodes[key].depends_on_nodes]
    style = 'rankdir=LR; ranksep=0.35; node [shape=box, style="filled,rounded", fontname=Helvetica, fontsize=11]'
    graph = f'digraph {{ {style}; edge [color="#888888"]; {"; ".join(lines)} }}'
    subprocess.run(["dot", "-Tsvg", "-odocs/images/lineage.svg"], input=graph, text=True, check=True)


if __name__ == "__main__":
    main()

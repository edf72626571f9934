"""The worldmap format: schema, loader, importers and the bundled worlds."""

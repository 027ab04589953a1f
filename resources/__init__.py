"""Data only: plate types, presets, tables of bands, the icon and the report's page."""
